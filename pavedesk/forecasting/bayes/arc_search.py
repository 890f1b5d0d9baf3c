"""The search for arcs, by hill climbing (Koller and Friedman, 2009, section 18.4.3).

pgmpy has one too, but takes several times as long to load as all the searches take.
"""

from collections.abc import Callable, Collection, Iterator, Sequence
from graphlib import CycleError, TopologicalSorter

Arc = tuple[str, str]  # parent, child
Parents = dict[str, frozenset[str]]

_LEAST_GAIN = 1e-4  # bits


def shortest_description(
    nodes: Sequence[str],
    allowed: Collection[Arc],
    required: Collection[Arc],
    bits: Callable[[str, tuple[str, ...]], float],
) -> set[Arc]:
    """From the required arcs on, add, remove or reverse the arc that saves most `bits` of nodes given parents."""
    graph: Parents = {child: frozenset(parent for parent in nodes if (parent, child) in required) for child in nodes}

    def length(child: str, parents: frozenset[str]) -> float:
        places = sorted(map(nodes.index, parents))
        # Of arcs that save alike, that between earlier nodes wins.
        tie_break = sum(1e-6 * (1 + place + nodes.index(child) / len(nodes)) for place in places)
        return bits(child, tuple(nodes[place] for place in places)) + tie_break

    def gain(step: Parents) -> float:
        return sum(length(child, graph[child]) - length(child, parents) for child, parents in step.items())

    while True:
        gains = [(gain(step), step) for step in _steps(graph, allowed, required) if _has_no_cycle(graph | step)]
        best, step = max(gains, key=lambda each: each[0], default=(0, {}))
        if best < _LEAST_GAIN:
            return {(parent, child) for child, parents in graph.items() for parent in parents}
        graph |= step


def _steps(graph: Parents, allowed: Collection[Arc], required: Collection[Arc]) -> Iterator[Parents]:
    """Each change of one arc, as the new parents of the nodes that it touches."""
    for parent, child in sorted({*allowed} - {*required}):
        yield {child: graph[child] ^ {parent}}
        if parent in graph[child] and (child, parent) in allowed:
            yield {child: graph[child] - {parent}, parent: graph[parent] | {child}}


def _has_no_cycle(graph: Parents) -> bool:
    try:
        TopologicalSorter(graph).prepare()
    except CycleError:
        return False
    return True
