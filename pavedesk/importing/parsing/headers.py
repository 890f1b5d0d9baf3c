"""What a header says: its role, its unit, and the wheel path, lane or year that it is for."""

import re
import tomllib
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache, lru_cache

from pavedesk.domain.indicators import BUILT_IN
from pavedesk.importing.roles import CHAINAGE, Role, roles_with
from pavedesk.runtime.resources import resource

# Ranks, after those of the known names: the name with a remark in brackets, and the name among other words.
REMARKED, MENTIONED = 20, 30

_LONGEST = 160
_SHORTEST_CONTRACTION = 4  # fewer letters fit too many words
_ADDED_WORDS = ("filler", "left", "right")
_BRACKETS = r"[(\[{]([^)\]}]*)[)\]}]"
_BEFORE, _AFTER = r"(?<![^\W_])", r"(?![^\W_])"
_WHEN = r"(?<![\d.])((?:19[5-9]|20[0-9])\d(?:-\d\d-\d\d|[-/]\d\d)?)(?!\d)"
_NAMED_LANE = "(left|right|slow|fast|inner|outer|middle)[ _]lane"
_LANE = rf"(?i){_BEFORE}(?:(?:lane|ln)[ _]?([LR]?\d|(?<=[ _])[A-E])|([LR]\d)|{_NAMED_LANE}){_AFTER}"
_BOUND = "[NSEW]B|(?:north|south|east|west) ?bound"
_DIRECTION = rf"(?i){_BEFORE}({_BOUND}|forward|backward|reverse|(?:in|de)creasing|up|down|上行|下行){_AFTER}"
_BUILT_IN_ROLES = roles_with(BUILT_IN)


@dataclass(frozen=True)
class Facet:
    """What sets apart columns that stand side by side."""

    when: str = ""
    direction: str = ""
    lane: str = ""


@dataclass(frozen=True)
class Meaning:
    role: str = ""
    unit: str = ""
    rank: int = 0  # lower is surer
    side: str = ""  # the wheel path


@cache
def _vocabulary() -> dict[str, dict[str, list[re.Pattern[str]]]]:
    names = tomllib.loads(resource("column_names.toml").read_text("utf-8"))
    parts = names.pop("parts")
    names["roles"] |= {name: indicator.facts.headers for name, indicator in BUILT_IN.items()}
    return {
        group: {
            key: [re.compile(entry.format_map(parts)) for entry in ([listed] if isinstance(listed, str) else listed)]
            for key, listed in entries.items()
        }
        for group, entries in names.items()
    }


@cache
def vocabulary_words() -> tuple[str, ...]:
    """The words that the vocabulary's names, fillers and units are made of."""
    groups = _vocabulary()
    patterns = [each for listed in (*groups["roles"].values(), *groups["units"].values()) for each in listed]
    text = " ".join(each.pattern for each in (*patterns, *(groups["words"][kind][0] for kind in _ADDED_WORDS)))
    return tuple(sorted(set(re.findall(r"[a-z]{3,}", text))))


@lru_cache(maxsize=8192)
def written_out(word: str) -> tuple[str, ...]:
    """The vocabulary's words that it may stand for, by custom or with vowels left out."""
    customary = [full for full, patterns in _vocabulary()["abbreviations"].items() if patterns[0].fullmatch(word)]
    if len(word) < _SHORTEST_CONTRACTION or not word.isalpha() or word in vocabulary_words():
        return tuple(customary)
    contracted = re.compile(f"(?!{word})" + "[aeiou]*".join(word) + "e?")  # "stat" is a station as well as a state
    return (*customary, *(full for full in vocabulary_words() if contracted.fullmatch(full)))


@lru_cache(maxsize=8192)
def is_word(kind: str, word: str) -> bool:
    """Whether it is one of a list under [words] in the vocabulary."""
    return bool(_vocabulary()["words"][kind][0].fullmatch(word))


def has_word(kind: str, text: str) -> bool:
    """Whether one of its words is, or all of them together are."""
    return any(is_word(kind, word) for word in (*words(text), key(text)))


def words(text: str) -> list[str]:
    """In lower case and without accents, split at punctuation, CamelCase and run-together forms such as "begmp"."""
    return list(_words(text))


@lru_cache(maxsize=8192)
def _words(text: str) -> tuple[str, ...]:
    text = re.sub(r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z]{2})(?=[A-Z][a-z]{2})", " ", text)
    text = unicodedata.normalize("NFKD", text.casefold()).replace("μ", "u").replace("%", " pct ").replace('"', " in ")
    text = "".join(letter for letter in text if not unicodedata.combining(letter))
    text = re.sub(r"(?<![a-z])(l|r|[lr]wp|avg)?(iri|rut)(l|r|[lr]wp|avg)?(?![a-z])", r"\1 \2 \3", text)
    text = re.sub(r"(?<![a-z])(beg|begin|start|end|from|to)(mp|km|mile|milepost)(?![a-z])", r"\1 \2", text)
    text = re.sub(r"^bmp\b", "begin mp", re.sub(r"^emp\b", "end mp", text))
    text = re.sub(r"^(beg|begin|start|end|from|to)[ _]?mm$", r"\1 mp", text)  # a mile marker
    return tuple(word for word in re.findall(r"[a-z]+|\d+|[^\W\da-z_]+", text) if word != "per")


@lru_cache(maxsize=8192)
def key(text: str) -> str:
    """Equal for two spellings of one header."""
    return "".join(words(text)) or text


def unit_named(text: str, units: Iterable[str]) -> str:
    """Which of `units` the text spells, if any."""
    spelled = words(text)
    spellings = _vocabulary()["units"]
    for candidate in ("".join(spelled), "".join(spelled[1:]) if spelled[:1] in (["in"], ["en"]) else ""):
        for unit in units if candidate else ():
            if candidate == key(unit) or (unit in spellings and spellings[unit][0].fullmatch(candidate)):
                return unit
    return ""


@lru_cache(maxsize=8192)
def is_unit(text: str) -> bool:
    return bool(unit_named(text, _vocabulary()["units"]))


def scale_of(header: str) -> float:
    """What a count is counted in, as in "AADT (000s)" or "ESAL (millions)"."""
    for remark in re.findall(_BRACKETS, header):
        spelled = "".join(words(remark))
        for kind, scale in (("millions", 1e6), ("thousands", 1e3)):
            if is_word(kind, spelled):
                return scale
    return 1


@lru_cache(maxsize=8192)
def split_facet(header: str) -> tuple[str, Facet]:
    """The header without its year, direction and lane, and those."""
    found = []
    for pattern in (_WHEN, _DIRECTION, _LANE):
        match = re.search(pattern, header)
        found.append(match[match.lastindex or 0] if match else "")
        header = re.sub(pattern, " ", header, count=1)
    return re.sub(r"\s+", " ", re.sub(r"[(\[]\s*[)\]]", "", header)).strip(" _-,:"), Facet(*found)


def side_of(header: str) -> str:
    """The wheel path that it names: "left", "right" or none."""
    return next((side for word in words(header) for side in ("left", "right") if is_word(side, word)), "")


def meaning(header: str, roles: Mapping[str, Role]) -> Meaning:
    """Of a header whose facet has been split off."""
    if len(header) > _LONGEST:
        return Meaning()
    if found := named(words(header), roles):
        return found
    remarks = words(" ".join(re.findall(_BRACKETS, header)))
    if found := named(words(re.sub(_BRACKETS, " ", header)), roles):
        measured = roles[found.role].form in ("reading", "number")
        if not (measured and any(is_word("decoy", word) for word in remarks)):
            unit = stated_unit(header, roles[found.role]) or found.unit
            return replace(found, unit=unit, rank=REMARKED, side=side_of(header))
    return _mentioned(header, roles)


@lru_cache(maxsize=4096)
def names_a_role(cell: str) -> bool:
    if not re.search(r"[^\W\d]", cell) or (len(cell) == 1 and cell.isascii()):
        return False
    found = meaning(split_facet(cell)[0], _BUILT_IN_ROLES)
    return bool(found.role) and found.rank < MENTIONED


def stated_unit(header: str, role: Role) -> str:
    """The unit in a header's brackets, or in its last words."""
    for remark in re.findall(_BRACKETS, header):
        if unit := next(filter(None, (unit_named(part, role.units) for part in (remark, *remark.split(",")))), ""):
            return unit
    spelled = [] if re.search(_BRACKETS, header) else words(header)
    for start in range(max(0, len(spelled) - 4), len(spelled)):
        # A number before it may scale it, as in "1/32 in".
        if (unit := unit_named(" ".join(spelled[start:]), role.units)) and not "".join(
            spelled[start - 1 : start]
        ).isdigit():
            return unit
    return ""


def _without_unit(spelled: list[str]) -> Iterator[tuple[list[str], str]]:
    """The words with each run taken out that may be a unit, longest first, and then with none."""
    for size in (4, 3, 2, 1):
        for start in range(len(spelled) - size, -1, -1):
            yield spelled[:start] + spelled[start + size :], " ".join(spelled[start : start + size])
    yield spelled, ""


def named(spelled: list[str], roles: Mapping[str, Role]) -> Meaning | None:
    """The meaning of these words, if the vocabulary has them, apart from a unit, a wheel path and fillers."""
    return _naming(tuple(roles), tuple(roles.values()))(tuple(spelled))


@lru_cache(maxsize=16)
def _naming(names: tuple[str, ...], roles: tuple[Role, ...]) -> Callable[[tuple[str, ...]], Meaning | None]:
    """`named` under one set of roles. It keeps its answers, as a header is asked about often, and in every file."""
    by_name = dict(zip(names, roles, strict=True))
    own = [name for name, role in by_name.items() if role is not _BUILT_IN_ROLES.get(name)]
    return lru_cache(maxsize=16_384)(lambda spelled: _named(list(spelled), by_name, own))


def _named(spelled: list[str], roles: Mapping[str, Role], own: list[str]) -> Meaning | None:
    """`own` are the roles that the project has defined."""
    spelled = spelled[:-1] if spelled[-1:] in (["vn"], ["vt"], ["vd"]) else spelled  # HPMS: the value's type
    if not 0 < len(spelled) <= 12:
        return None
    own_units = {key(unit) for name in own for unit in roles[name].units}
    for rest, run in _without_unit(spelled):
        if run and not is_unit(run) and key(run) not in own_units:
            continue
        side = side_of(" ".join(rest))
        whole = "".join(rest)
        bare = "".join(word for word in rest if not any(is_word(kind, word) for kind in ("left", "right", "filler")))
        found = [(name, -1) for name in own if {whole, bare} & {key(name), key(roles[name].label)}]
        found += [pair for pair in known_as(whole) if pair[0] in roles and pair[0] not in own]
        filled = [(name, rank) for name, rank in known_as(bare) if name in roles and name not in own]
        found += [(name, rank) for name, rank in filled if _takes_fillers(roles[name], side)]
        if not rest and unit_named(run, ("km", "mi")):
            found = [("chainage", 1)]
        elif not rest and len(key(run)) > 2 and unit_named(run, roles["area"].units):
            found = [("area", 2)]
        elif is_word("how_far", run) and (not rest or is_word("measured_along", whole)):
            found.append(("length", 2))
        for name, rank in found:
            unit = unit_named(run, roles[name].units)
            # "Trucks" is a count, and only "Trucks %" a share.
            if unit or not (run or (name == "truck_share" and "share" not in rest)):
                return Meaning(name, unit, rank, side if roles[name].form == "reading" else "")
            if name in ("pci", "humidity_pct") and run == "pct":
                return Meaning(name, "", rank)
    # "From milepost (mi)" names its unit twice.
    if len(spelled) > 2 and (unit := unit_named(spelled[-1], ("km", "mi"))):
        shorter = named(spelled[:-1], roles)
        return replace(shorter, unit=unit) if shorter and shorter.role in CHAINAGE else None
    return None


def _takes_fillers(role: Role, side: str) -> bool:
    return role.form == "reading" or (role.form in ("number", "chainage") and not side)


@lru_cache(maxsize=8192)
def known_as(name: str) -> list[tuple[str, int]]:
    """The entries of the vocabulary that a header's key matches, with their ranks."""
    return [
        (role, rank)
        for role, patterns in _vocabulary()["roles"].items()
        for rank, pattern in enumerate(patterns)
        if name and pattern.fullmatch(name)
    ]


def _mentioned(header: str, roles: Mapping[str, Role]) -> Meaning:
    """An indicator's name among words that are unknown, but not known to change its meaning."""
    spelled = words(header)
    named = indicators_in(header, roles)
    if len(named) != 1 or any(is_word("decoy", word) for word in spelled):
        return Meaning()
    name = named.pop()
    return Meaning(name, stated_unit(header, roles[name]), MENTIONED, side_of(header))


def indicators_in(header: str, roles: Mapping[str, Role]) -> set[str]:
    named = {name for word in words(header) for name, _ in known_as(word)}
    return {name for name in named if name in roles and name in BUILT_IN}
