"""Works that nobody recorded, inferred from readings that improved and stayed improved. See docs/checks.md."""

from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from pavedesk.domain.indicators import Indicator
from pavedesk.domain.network import WORKS, Network
from pavedesk.domain.schema import BOOLEAN, TEXT, Schema, conform
from pavedesk.domain.treatments import MOST_OF_A_SECTION, PAVING_CLASSES
from pavedesk.referencing.axis import firsts
from pavedesk.referencing.roads import adjoins
from pavedesk.runtime.progress import SILENT, Part, Progress
from pavedesk.runtime.sharing import runner_for
from pavedesk.works.improvements import reading_changes, strengths

# `improved` names the indicators that fell, joined by ", ". A class that was judged without deflection is `uncertain`.
WORKS_WITH_EVIDENCE = Schema(**WORKS, improved=TEXT, uncertain=BOOLEAN, note=TEXT)
INFERRED = "Inferred from surveys"

_HINT = 0.3  # the strength from which a fall counts beside others
_DEFLECTION_HINT = 0.2  # 13%: all that an overlay does for a thick pavement
_TOGETHER = 1.3  # what the falls of several indicators must add up to
_SHORTEST_M = 50  # shorter "works" are a pothole that two surveys placed differently


def with_inferred_works(network: Network, progress: Progress = SILENT) -> Network:
    """The network with its proposed works inferred afresh, from nothing but its own readings and other works.

    A proposal is dated halfway between the last reading before the improvement and the first after it (`seen`).
    """
    known = network.works[network.works["status"] != "proposed"].drop(columns="counts_from", errors="ignore")
    known = conform(known.reset_index(drop=True), WORKS_WITH_EVIDENCE)
    tables = [known]
    progress.report(0, "Looking for unrecorded works")
    run = runner_for(len(network.readings) // len(network.measured) for _ in network.measured)
    found = run([partial(_falls, network, each) for each in network.measured.values()], Part(progress, 0, 0.7))
    if falls := list(filter(len, found)):
        events = _supported(network, _events(pd.concat(falls), list(network.measured)))
        progress.report(0.85)
        proposed = _classed(network, events.reset_index(drop=True))
        explained = _explanations(known, proposed)
        proposed = conform(proposed.drop(explained["at"].unique()), WORKS_WITH_EVIDENCE)
        tables = [known.assign(counts_from=_counts_from(explained)), proposed[list(WORKS_WITH_EVIDENCE)]]
    works = pd.concat(tables, ignore_index=True).sort_values(["section", "date"], kind="stable")
    return replace(network, works=works)


def _falls(network: Network, indicator: Indicator, _: Progress) -> pd.DataFrame:
    steps = reading_changes(network, indicator)
    strength, name = strengths(network, steps), steps.indicator.name
    at = np.flatnonzero(strength >= (_DEFLECTION_HINT if name == "deflection" else _HINT))
    columns = {"section": steps.section[at], "since": steps.date[at - 1], "seen": steps.date[at]}
    return pd.DataFrame({**columns, "indicator": list(network.measured).index(name), "strength": strength[at]})


def _events(falls: pd.DataFrame, names: list[str]) -> pd.DataFrame:
    """Falls that one date can explain, as one row with a column of strength for each indicator.

    Indicators are often surveyed on different days. The strongest fall of a section gathers those that span its time.
    """
    order = np.lexsort((-falls["strength"].to_numpy(), falls["section"].to_numpy()))
    section, since, seen, indicator, strength = (falls[name].to_numpy()[order] for name in falls)
    event, left = np.zeros(len(falls), dtype=int), np.arange(len(falls))
    while len(left):
        opens = firsts(section[left])
        leader = left[opens][np.cumsum(opens) - 1]
        joins = (since[left] < seen[leader]) & (seen[left] > since[leader]) | opens
        event[left[joins]] = leader[joins]
        left = left[~joins]
    leaders, event = np.unique(event, return_inverse=True)
    table = np.zeros((len(leaders), len(names)), dtype="float32")
    first, last = since[leaders], seen[leaders]
    for column in range(len(names)):
        own = np.flatnonzero(indicator == column)
        own = own[np.unique(event[own], return_index=True)[1]]
        own = own[(since[own] < last[event[own]]) & (seen[own] > first[event[own]])]
        at = event[own]
        table[at, column] = strength[own]
        first[at], last[at] = np.maximum(first[at], since[own]), np.minimum(last[at], seen[own])
    events = pd.DataFrame({"section": section[leaders], "since": first, "seen": last})
    return pd.concat([events, pd.DataFrame(table, columns=[f"fall {name}" for name in names])], axis=1)


def _supported(network: Network, events: pd.DataFrame) -> pd.DataFrame:
    """The events that show works. Neighbours bear out a faint one, and a very short one needs them."""
    falls = events.filter(like="fall ").to_numpy()
    strongest = falls.max(axis=1, initial=0)
    clear = (strongest >= 1) | (np.minimum(falls, 1).sum(axis=1) >= _TOGETHER)
    sections, section = network.sections, events["section"].to_numpy()
    joined = adjoins(sections)
    if not joined.any() or events.empty:
        return events[clear]
    stretch = np.cumsum(~joined.to_numpy())
    year = events["seen"].dt.year.to_numpy()
    year = year - year.min()
    hit = np.zeros((year.max() + 1, len(sections)), dtype=bool)
    hit[year[clear], section[clear]] = True
    beside, agreeing = np.zeros(len(events), dtype=int), np.zeros(len(events), dtype=int)
    for step in (-2, -1, 1, 2):
        other = (section + step).clip(0, len(sections) - 1)
        there = (other == section + step) & (stretch[other] == stretch[section])
        beside += there
        agreeing += there & hit[year, other]
    short = sections["length_m"].to_numpy()[section] < _SHORTEST_M
    alone = short & (2 * agreeing < beside)
    return events[clear & ~alone | (agreeing >= 3) & (strongest >= 0.5)]


def _classed(network: Network, events: pd.DataFrame) -> pd.DataFrame:
    """With deflection: major works stiffen the pavement, and surface works do not. Without it, size decides."""

    def fall(name: str) -> np.ndarray:
        return np.asarray(events.get(f"fall {name}", np.zeros(len(events))))

    names = list(network.measured)
    fell = events.filter(like="fall ").to_numpy() > 0
    kind = pd.DataFrame(fell).groupby(list(range(len(names)))).ngroup().to_numpy()
    texts = [", ".join(np.array(names)[fell[example]]) for example in np.unique(kind, return_index=True)[1]]
    several = fell.sum(axis=1) > 1
    tested = _deflection_spans(network, events)
    # PCI and visual ratings judge the whole surface.
    index = np.max([fall(name) * (not each.unit) for name, each in network.measured.items()], axis=0)
    large = (fall("iri") >= 1.25) | (fall("iri") >= 0.5) & several | (index >= 2)
    large |= (fall("rut") >= 1) & (fall("cracking") >= 1)
    major = np.where(tested, fall("deflection") > 0, large)
    shallow = (fall("cracking") == 0) & (index == 0) & ~large & (fall("iri") + fall("rut") > 0)
    middle = events["since"] + (events["seen"] - events["since"]) / 2
    return events.assign(
        date=middle.dt.floor("D").where(middle.dt.floor("D") > events["since"], middle),
        treatment=INFERRED,
        treatment_class=pd.array(PAVING_CLASSES, dtype="str").take(np.select([major, shallow], [2, 0], 1)),
        source="inferred",
        status="proposed",
        improved=pd.array(texts, dtype="str").take(kind),
        uncertain=~tested,
    )


def _deflection_spans(network: Network, events: pd.DataFrame) -> np.ndarray:
    """Whether deflection was measured both before and after each event."""
    readings = network.readings
    tested = (readings["indicator"] == "deflection").to_numpy()
    if not tested.any():
        return np.zeros(len(events), dtype=bool)
    section, date = (readings[name].to_numpy()[tested] for name in ("section", "date"))
    first, end = (np.searchsorted(section, events["section"].to_numpy(), side) for side in ("left", "right"))
    before = date.take(first, mode="clip") <= events["since"].to_numpy()
    return np.asarray((end > first) & before & (date[end - 1] >= events["seen"].to_numpy()))


def _explanations(known: pd.DataFrame, proposed: pd.DataFrame) -> pd.DataFrame:
    """Each proposal (`at`) beside the `known` works that account for it: heavy enough, or the engineer's review."""
    weight = {name: rank for rank, name in enumerate(PAVING_CLASSES)}
    known = known.loc[known["coverage"] > MOST_OF_A_SECTION, ["section", "date", "treatment_class", "status"]]
    pairs = proposed[["section", "since", "seen", "treatment_class"]].reset_index(names="at")
    pairs = pairs.merge(known.reset_index(names="known"), on="section", suffixes=("", "_known"))
    heavy = pairs["treatment_class_known"].map(weight) >= pairs["treatment_class"].map(weight)
    # A bare year may stand for any day in it.
    bare = (pairs["date"].dt.month == 7) & (pairs["date"].dt.day == 1) & (pairs["status"] == "")
    then = pairs["date"].between(pairs["since"], pairs["seen"])
    then |= bare & pairs["date"].dt.year.between(pairs["since"].dt.year, pairs["seen"].dt.year)
    return pairs[then & (heavy | (pairs["status"] != ""))]


def _counts_from(pairs: pd.DataFrame) -> pd.Series:
    """For known works whose date puts them on the wrong side of a survey: the nearest day between the two surveys."""
    between = (pairs["date"] > pairs["since"]) & (pairs["date"] <= pairs["seen"])
    settled = pairs["at"].isin(pairs.loc[between, "at"]) | pairs["known"].isin(pairs.loc[between, "known"])
    moved = pairs[~settled & (pairs["status"] == "")].drop_duplicates("known").set_index("known")
    return (moved["since"] + np.timedelta64(1, "D")).where(moved["date"] <= moved["since"], moved["seen"])
