"""The families of graphs, each centred on the change of class, and their comparison by description length."""

import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import combinations

import numpy as np

from pavedesk.forecasting.bayes.arc_search import Arc, shortest_description
from pavedesk.forecasting.bayes.settings import STRUCTURES, BayesSettings, Link
from pavedesk.forecasting.bayes.tables import ProbabilityTable, Records, States
from pavedesk.forecasting.bayes.variables import AGE, CHANGE, CHANGES, GAP, HEAVY_TRAFFIC, Variable
from pavedesk.runtime.caching import cached_property
from pavedesk.runtime.progress import Progress

_MOST_SPOUSES = 2  # parents of a driver, beside the change
_MOST_PARENTS = 7  # of the change

# Linked to the change unless the engineer forbids it. Scenarios ask about the first two, whose effect in one year is
# often too small for MDL to pay for, and traffic can only be read fairly between pavements that are equally thick.
USUALLY_LINKED = (AGE, HEAVY_TRAFFIC, "asphalt_mm")


@dataclass(frozen=True)
class Structure:
    name: str
    arcs: tuple[Arc, ...]
    data_bits: float  # to describe each record's change, given all else
    model_bits: float  # to describe the arcs that touch the change

    @property
    def mdl(self) -> float:
        return self.data_bits + self.model_bits

    @property
    def linked(self) -> set[str]:
        """The variables that share an arc with the change."""
        return {name for arc in self.arcs if CHANGE in arc for name in arc} - {CHANGE}


def tables_of(records: Records, arcs: Collection[Arc]) -> dict[str, ProbabilityTable]:
    """The tables that bear on the change: its own and its sons'."""
    children = [name for name in records.states if name == CHANGE or (CHANGE, name) in arcs]
    return {
        child: records.table(child, [name for name in records.states if (name, child) in arcs]) for child in children
    }


def chances_of_change(tables: Mapping[str, ProbabilityTable], states: States) -> np.ndarray:
    """[..., change], by Bayes' rule. A son that `states` lacks is summed out; so must its own sons be."""
    each = {name: column[..., None] for name, column in states.items()} | {CHANGE: np.arange(len(CHANGES))}
    weights = tables[CHANGE].given(states)
    for name, table in tables.items():
        if name != CHANGE and name in states:
            weights = weights * table.chance(each[name], each)
    return np.asarray(weights / (weights @ np.ones(len(CHANGES)))[..., None])


class Search:
    def __init__(
        self, records: Records, variables: Sequence[Variable], settings: BayesSettings, progress: Progress
    ) -> None:
        self._records, self._progress, self._done = records, progress, 0.0
        names = [variable.name for variable in variables]
        self._nodes, self._drivers = [*names, CHANGE], names[2:]
        # Passing variables stay downstream of the rest, so that summing them out is just leaving them out.
        self._lasting = [variable.name for variable in variables if variable.role in ("age", "lasting")]
        self._between = {(parent, child) for parent, child in combinations(names, 2) if child in self._drivers}
        self._sons = {(CHANGE, name) for name in self._drivers}
        self._forbidden = {frozenset(link) for link in settings.forbidden}
        wanted = self._arcs_of([*settings.required, *((name, CHANGE) for name in USUALLY_LINKED)])
        self._required = {(names[0], CHANGE), (GAP, CHANGE)} | self._permitted(wanted)
        self._bits = cache(records.bits)

    def structures(self, names: Sequence[str] = tuple(STRUCTURES)) -> tuple[Structure, ...]:
        found = []
        for number, name in enumerate(names):
            self._done = number / len(names)
            found.append(self._scored(name, self._arcs(name)))
        return tuple(found)

    def _arcs(self, name: str) -> set[Arc]:
        match name:
            case "naive":
                return self._with(self._sons)
            case "tree-augmented":
                return self._climb(self._between, self._with(self._sons), spouses=1)
            case "augmented":
                return self._climb(self._between, self._with(self._sons))
            case "sons-and-spouses":
                return self._climb(self._between | self._sons, self._required)
            case "blanket":
                return self._blanket
            case "tree-augmented-blanket":
                inside = {node for arc in self._blanket for node in arc}
                sons = {arc for arc in self._sons if {arc, arc[::-1]} & self._blanket}
                return self._climb(
                    {arc for arc in self._between if inside.issuperset(arc)}, self._with(sons), spouses=1
                )
            case _:
                return self._minimal(self._blanket)

    @cached_property
    def _blanket(self) -> set[Arc]:
        causes = {(name, CHANGE) for name in self._lasting}
        required = {arc[::-1] if arc[::-1] in causes else arc for arc in self._required}
        return self._climb(self._between | self._sons | causes, required)

    def _minimal(self, arcs: set[Arc]) -> set[Arc]:
        """Take arcs from the change, one at a time, while the description gets shorter."""
        shortest = self._scored("", arcs).mdl
        optional = [arc for arc in arcs if not {arc, arc[::-1]} & self._required]
        for arc in sorted(optional, key=lambda arc: [-self._nodes.index(node) for node in arc]):
            if CHANGE in arc and (mdl := self._scored("", fewer := self._bearing(arcs - {arc})).mdl) < shortest:
                arcs, shortest = fewer, mdl
        return arcs

    def _climb(self, allowed: set[Arc], required: set[Arc], spouses: int = _MOST_SPOUSES) -> set[Arc]:
        def bits(child: str, parents: tuple[str, ...]) -> float:
            self._progress.report(self._done, "Searching for arcs")
            most = _MOST_PARENTS if child == CHANGE else spouses + (CHANGE in parents)
            if len(parents) > most and not all((parent, child) in required for parent in parents):
                return math.inf
            return self._bits(child, parents)

        return self._bearing(shortest_description(self._nodes, self._permitted(allowed), required, bits))

    def _bearing(self, arcs: set[Arc]) -> set[Arc]:
        """Without the arcs that make no difference to the change."""
        return {arc for arc in arcs if CHANGE in arc or (CHANGE, arc[1]) in arcs or arc in self._required}

    def _with(self, arcs: Collection[Arc]) -> set[Arc]:
        return self._required | self._permitted(arcs)

    def _permitted(self, arcs: Collection[Arc]) -> set[Arc]:
        return {arc for arc in arcs if frozenset(arc) not in self._forbidden}

    def _arcs_of(self, links: Sequence[Link]) -> set[Arc]:
        return {arc for link in links for arc in (link, link[::-1]) if arc in self._between | self._sons}

    def _scored(self, name: str, arcs: set[Arc]) -> Structure:
        """Only the change is described: a graph earns nothing for knowing that cold places freeze often."""
        self._progress.report(self._done, "Comparing structures")
        records, ordered = self._records, tuple(sorted(arcs))
        known = {name: column for name, column in records.states.items() if name != CHANGE}
        chances = chances_of_change(tables_of(records, arcs), known)[np.arange(len(records)), records.states[CHANGE]]
        model_bits = sum(records.arc_bits(*arc) for arc in ordered if CHANGE in arc)
        return Structure(name, ordered, float(-np.log2(chances).sum()), model_bits)
