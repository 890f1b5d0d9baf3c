"""Large networks: a sample to learn from, and stretches to forecast one at a time."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np
import pandas as pd

from pavedesk.domain.network import Network
from pavedesk.forecasting.features.history import History, history_of

SAMPLE_SECTIONS = 12_000
STRETCH_SECTIONS = 20_000
_RUN = 100  # neighbours are drawn together, so that a model can learn what they say about each other


def sections_read(network: Network, name: str) -> np.ndarray:
    """The positions of the sections that have a reading of the indicator."""
    read = np.zeros(len(network.sections), dtype=bool)
    read[network.readings["section"].to_numpy()[(network.readings["indicator"] == name).to_numpy()]] = True
    return np.flatnonzero(read)


def sample_of(network: Network, name: str) -> np.ndarray:
    """The positions of the sections to learn from: all that have the indicator, or random runs along their routes."""
    positions = sections_read(network, name)
    if len(positions) <= SAMPLE_SECTIONS:
        return positions
    positions = positions[np.argsort(network.groups[positions], kind="stable")]
    run = np.arange(len(positions)) // _RUN
    drawn = np.random.default_rng(0).permutation(run[-1] + 1)[: SAMPLE_SECTIONS // _RUN]
    return np.sort(positions[np.isin(run, drawn)])


def sampled_history(network: Network, name: str) -> History:
    """The history of the sections to learn from, as a network of their own."""
    return history_of(network.subset(sample_of(network, name)), name)


def stretches(network: Network) -> dict[range, Callable[[], Network]]:
    """The network in runs of consecutive sections: by their positions, what cuts each out."""
    count = len(network.sections)
    if count <= STRETCH_SECTIONS:
        return {range(count): lambda: network}
    edges = np.linspace(0, count, -(-count // STRETCH_SECTIONS) + 1).astype("int32")

    def cuts(table: pd.DataFrame) -> np.ndarray:
        """[sorted run, edge]: readings are sorted by section within each indicator."""
        section = table["section"].to_numpy()
        runs = [0, *(np.flatnonzero(section[1:] < section[:-1]) + 1), len(section)]
        return np.stack([a + np.searchsorted(section[a:b], edges) for a, b in pairwise(runs)])

    tables = {"readings": network.readings, "works": network.works, "yearly": network.yearly}
    bounds = {name: cuts(table) for name, table in tables.items()}

    def cut(index: int) -> Network:
        (start, stop), parts = edges[index : index + 2], {}
        for name, table in tables.items():
            rows = pd.concat([table.iloc[run[index] : run[index + 1]] for run in bounds[name]])
            parts[name] = rows.assign(section=rows["section"] - start)
        return replace(network, sections=network.sections.iloc[start:stop], lines=pd.DataFrame(), **parts)

    return {range(start, stop): partial(cut, index) for index, (start, stop) in enumerate(pairwise(edges))}
