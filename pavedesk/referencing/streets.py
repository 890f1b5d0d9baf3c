"""Streets, and their blocks between cross streets. A block without an id is named "Main St: 1st Ave to 2nd Ave"."""

import re
from collections import defaultdict
from dataclasses import dataclass

import numpy as np
import pandas as pd

from pavedesk.domain.schema import AnyTable
from pavedesk.domain.streets import STREETS
from pavedesk.referencing.rows import text_of
from pavedesk.runtime.caching import cached_property

BLOCK_NAME = r"^(.+?): (.+?) to (.+)$"

# As the US Postal Service shortens them, with their other spellings.
STREET_TYPES = {
    "aly": ("alley",),
    "ave": ("avenue", "av"),
    "blvd": ("boulevard", "bl", "blv"),
    "cir": ("circle",),
    "cl": ("close",),
    "cres": ("crescent",),
    "ct": ("court",),
    "dr": ("drive",),
    "hwy": ("highway",),
    "ln": ("lane", "la"),
    "pkwy": ("parkway", "pky"),
    "pl": ("place",),
    "rd": ("road",),
    "sq": ("square",),
    "st": ("street", "str"),
    "ter": ("terrace", "terr"),
    "trl": ("trail",),
    "way": ("wy",),
}
_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_SHORT = {spelling: short for short, spellings in STREET_TYPES.items() for spelling in spellings}
_SHORT |= {word: word[0] for word in ("north", "south", "east", "west")} | {"saint": "st"}
_SHORT |= {word: str(number) for number, word in enumerate(_ORDINALS, 1)}
_LONG = {short: [word for word in _SHORT if _SHORT[word] == short] for short in _SHORT.values()}
# A street may have two of these, and they are not one junction.
_OPEN_END = r"(dead )?end|de|cul de sac|cds|(city|town) (limits?|line)"


def street_key(name: str) -> str:
    """The same for "N. First Street" and "NORTH 1ST ST"."""
    words = re.findall(r"\w+", re.sub(r"(?<=\d)(st|nd|rd|th)\b|'", "", name.casefold()))
    return " ".join(_SHORT.get(word, word) for word in words)


def spellings(key: str) -> list[str]:
    """The words of a `street_key`, and every longer way to write each."""
    return [spelling for word in key.split() for spelling in (word, *_LONG.get(word, ()))]


def street_keys(names: pd.Series) -> pd.Series:
    codes, written = pd.factorize(names)
    return pd.Series(pd.array([street_key(name) for name in written], dtype="str").take(codes), index=names.index)


def block_names(rows: AnyTable) -> pd.Series:
    """From the columns STREETS. Without cross streets it is the street's own name."""
    street, start, end = (text_of(rows, name) for name in STREETS)
    names = street + ": " + start.replace("", "end") + " to " + end.replace("", "end")
    return names.where((street != "") & (start + end != ""), street)


def block_keys(rows: AnyTable) -> pd.Series:
    """The same for a block in any spelling, and whichever way round it is written. Empty for what is no block."""
    street, start, end = (street_keys(text_of(rows, name)) for name in STREETS)
    found = street + ":" + start.where(start < end, end) + ":" + end.where(start < end, start)
    return found.where((street != "") & (start + end != ""), "")


@dataclass(frozen=True, eq=False)
class Streets:
    """The streets of some sections, for finding them by name."""

    sections: AnyTable

    def named(self, name: str) -> np.ndarray:
        """The positions of a street's sections, or of one block by its number, as in "100 Main St"."""
        whole, unnumbered = self.by_name
        key = street_key(name)
        return np.union1d(whole.get(key, []), unnumbered.get(key, [])).astype(int)

    def between(self, block: str) -> list[int]:
        """For a name such as "Main St: 1st Ave to 4th Ave", the blocks that lead from the one to the other."""
        if not (parts := re.match(BLOCK_NAME, block)):
            return []
        links: dict[str, dict[str, list[int]]] = defaultdict(lambda: defaultdict(list))
        for position in self.named(parts[1]).tolist():
            one, other = self.ends[position]
            links[one][other].append(position)
            links[other][one].append(position)
        start, end = (_junction(street_key(name), list(links)) for name in parts.groups()[1:])
        if start == end:  # a loop, or a street with two dead ends
            return links[start][end] if start else []
        reached, seen = {start: list[int]()}, {start, ""}
        while reached and end not in reached:
            passable = [at for at in reached if at == start or not re.fullmatch(_OPEN_END, at)]
            steps = [
                (to, reached[at] + blocks) for at in passable for to, blocks in links[at].items() if to not in seen
            ]
            if sum(to == end for to, _ in steps) > 1:
                return []  # round a loop, either way may be meant
            reached = dict(steps)
            seen |= set(reached)
        return reached.get(end, []) if start and end else []

    @cached_property
    def by_name(self) -> tuple[dict[str, np.ndarray], dict[str, np.ndarray]]:
        street = text_of(self.sections, "street")
        street = street.where(street != "", self.sections["route"]).reset_index(drop=True)
        # "100 Main St" is a block of Main St, and "8 Mile Rd" no block of anything.
        written = street, street.str.replace(r"^(\d+00|0) ", "", regex=True)
        whole, unnumbered = (keys.groupby(keys.mask(keys == "")).indices for keys in map(street_keys, written))
        return whole, unnumbered

    @cached_property
    def ends(self) -> list[tuple[str, str]]:
        ends = (street_keys(text_of(self.sections, name).replace("", "end")) for name in list(STREETS)[1:])
        return list(zip(*ends, strict=True))


def _junction(key: str, known: list[str]) -> str:
    """The cross street of this name, or the only one that differs by having or lacking its "St" or "Ave"."""
    typed = [f"{key} {kind}" for kind in STREET_TYPES]
    name, _, kind = key.rpartition(" ")
    alike = [each for each in known if each in typed or (each == name and kind in STREET_TYPES)]
    return key if key in known else alike[0] if len(alike) == 1 else ""
