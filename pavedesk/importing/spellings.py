"""Names in a new delivery that are nearly those of the project, such as 0012 and 12, or ab-1 and AB-1."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from pavedesk.domain.streets import STREETS
from pavedesk.importing.delivery import Delivery
from pavedesk.referencing.parts import without_part
from pavedesk.referencing.roads import ROAD, keys
from pavedesk.referencing.streets import street_key

# By column: a name as it is written, and as it is known.
Spellings = dict[str, dict[str, str]]


def near_spellings(new: Sequence[Delivery], held: Sequence[Delivery]) -> list[Spellings]:
    """For each new delivery, its names that match none of the project's or an earlier file's, but nearly one.

    Spellings that merge anyway, such as "US 56" and "us-56", are not listed, nor are two that one file has.
    """
    found: list[Spellings] = [{} for _ in new]
    # Surveys and inventories name the roads, whatever the order of the files.
    order = sorted(range(len(new)), key=lambda at: new[at].kind not in ("surveys", "sections"))
    for column in ("section_id", *ROAD):
        known: dict[str, str] = {}
        for delivery in reversed(held):
            known |= _names(delivery, column)
        # Each known name's outline is worked out once, when it is first missed.
        outlined, waiting = defaultdict[str, list[str]](list), set(known)
        for at in order:
            own = _names(new[at], column)
            unknown = {key: name for key, name in own.items() if key not in known}
            if unknown and len(known) > len(own) - len(unknown):
                for key in waiting - own.keys():
                    outlined[_outline(known[key])].append(key)
                waiting &= own.keys()
                near = {}
                for outline, name in _by_outline(list(unknown.values())).items():
                    if len(missed := [key for key in outlined[outline] if key not in own]) == 1:
                        near[name] = known[missed[0]]
                if column == "route" and _finds_streets(new[at]):
                    near = {name: other for name, other in near.items() if street_key(name) != street_key(other)}
                if near:
                    found[at][column] = near
            added = {key: name for key, name in unknown.items() if name not in found[at].get(column, ())}
            known |= added
            waiting.update(added)
    return found


def respelled_as(delivery: Delivery, spellings: Mapping[str, Mapping[str, str]]) -> Delivery:
    """The delivery with the names as they are known."""
    rows = delivery.rows
    changed = {name: rows[name].map(dict(known)).fillna(rows[name]).astype("str") for name, known in spellings.items()}
    return replace(delivery, rows=rows.assign(**changed)) if changed else delivery


def _finds_streets(delivery: Delivery) -> bool:
    """Whether its rows reach "Main St" as "Main Street" anyway."""
    rows = delivery.rows
    return delivery.kind in ("treatments", "drivers") or (set(STREETS) <= set(rows) and "from_m" not in rows)


def _names(delivery: Delivery, column: str) -> dict[str, str]:
    """By what they are matched on. Blocks that are named for their streets match in any spelling."""
    if column not in delivery.rows:
        return {}
    written, blocks = delivery.rows[column].astype("str").unique().tolist(), "from_street" in delivery.rows
    written = [name for name in written if isinstance(name, str) and name and not (blocks and ": " in name)]
    names = pd.Series(written, name=column, dtype="str")
    names = without_part(names) if any(name.endswith("]") for name in written) else names
    return dict(zip((names if column == "section_id" else keys(names)).tolist(), names.tolist(), strict=True))


def _by_outline(names: list[str]) -> dict[str, str]:
    """By their letters and numbers alone, where no other of them has the same."""
    outlines = list(map(_outline, names))
    alone = ~pd.Index(outlines).duplicated(keep=False)
    return {outline: name for outline, name, kept in zip(outlines, names, alone, strict=True) if kept and outline}


def _outline(name: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+|[1-9]\d*|0(?!\d)", _plain(name)))


def _plain(name: str) -> str:
    """Without the ".0" that a spreadsheet adds, and with the words of a street's name in one spelling."""
    name = re.sub(r"^(\d+)[.,]0+$", r"\1", name)
    return re.sub(r"(?<=[^\W\d])[ _](?=[^\W\d])", "", street_key(name))
