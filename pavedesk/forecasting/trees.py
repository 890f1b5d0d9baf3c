"""LightGBM's fitted trees as plain arrays, which a project can keep and which are read without loading LightGBM.

A tree's leaves are numbered from the left, and its splits are taken parents first. Every line starts at leaf 0. A
split moves the lines that stand at the first leaf of its left side, and that it sends to the right, to the first leaf
of its right side. So all trees and lines take each step together, with one bit for each line.
"""

import hashlib
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from pavedesk.runtime.caching import cached_property

_ALL_LEAVES = 0xFFFFFFFF  # so a tree has at most 32
_LINES_AT_ONCE = 10_000
# `remaining` has a bit for each leaf, which is set unless the leaf is on the split's left side.
_SPLIT = np.dtype([("tree", "i4"), ("input", "i4"), ("threshold", "f8"), ("missing_right", "?"), ("remaining", "u4")])
_Split = tuple[int, int, float, bool, int]
_LARGEST = float(np.finfo("float32").max)
_FIELDS = re.compile(r"^(split_feature|threshold|decision_type|left_child|right_child|leaf_value)=(.*)", re.MULTILINE)
_DEFAULT_LEFT, _MISSING_IS_NAN = 2, 8  # bits of LightGBM's `decision_type`


class _Tests(NamedTuple):
    """The distinct comparisons of one input that treat a missing value alike."""

    input: int
    missing_right: bool
    rows: slice  # of the table of all answers
    thresholds: np.ndarray


class _Step(NamedTuple):
    """One split of each tree that has so many."""

    tree: np.ndarray
    test: np.ndarray
    left: np.ndarray  # the first leaf of that side
    right: np.ndarray


@dataclass(frozen=True, eq=False)
class Trees:
    """Several sets of trees on the same inputs. Each set's answer is the sum of its trees'."""

    splits: np.ndarray  # of _SPLIT
    leaves: np.ndarray  # [tree, leaf from the left]
    sizes: tuple[int, ...]  # how many trees each set has

    @cached_property
    def _plan(self) -> tuple[list[_Tests], list[_Step]]:
        left = ~self.splits["remaining"]
        first, width = np.bitwise_count(left ^ (left - 1)) - 1, np.bitwise_count(left)
        # Rounded down, a threshold divides single-precision values just as it did.
        exact = self.splits["threshold"].clip(-_LARGEST, _LARGEST)
        near = exact.astype("float32")
        near = np.where(near > exact, np.nextafter(near, -np.inf, where=near > exact, out=near.copy()), near)
        kind = 2 * self.splits["input"] + self.splits["missing_right"]
        # Complex numbers sort by their real part, and then by the other.
        distinct, test = np.unique(kind + 1j * near.astype("float64"), return_inverse=True)
        kinds, starts = np.unique(distinct.real.astype(int), return_index=True)
        tests = [
            _Tests(each // 2, bool(each % 2), slice(a, b), distinct.imag[a:b, None, None].astype("float32"))
            for each, (a, b) in zip(kinds.tolist(), pairwise([*starts.tolist(), len(distinct)]), strict=True)
        ]
        order = np.lexsort((-width.astype(int), first, self.splits["tree"]))
        table = np.stack([self.splits["tree"], test, first, first + width])[:, order]
        number = np.arange(len(order)) - table[0].searchsorted(table[0])
        return tests, [_Step(*table[:, number == each]) for each in np.unique(number)]

    def predict(self, inputs: Sequence[np.ndarray]) -> np.ndarray:
        """[set, horizon, line], from single-precision inputs that are each [line] or [horizon, line]."""
        horizons, lines = np.broadcast_shapes((1, 1), *(each.shape for each in inputs))
        sums = np.zeros((len(self.sizes), horizons, lines))
        sets = np.arange(len(self.sizes)).repeat(self.sizes)
        for start in range(0, lines, _LINES_AT_ONCE):
            some = sums[..., start : start + _LINES_AT_ONCE]
            reached = self._reached([each[..., start : start + _LINES_AT_ONCE] for each in inputs], *some.shape[1:])
            for place, values, leaf in zip(sets, self.leaves, reached, strict=True):
                some[place] += values.take(leaf, mode="wrap")
        return sums

    def _reached(self, inputs: Sequence[np.ndarray], horizons: int, lines: int) -> np.ndarray:
        """[tree, horizon, line]: the leaf."""
        (tests, steps), shape = self._plan, (horizons, -(-lines // 8))
        sent_right = np.empty((tests[-1].rows.stop if tests else 0, *shape), dtype="uint8")
        for place, missing_right, rows, thresholds in tests:
            answers = np.packbits(inputs[place] <= thresholds if missing_right else inputs[place] > thresholds, axis=-1)
            sent_right[rows] = ~answers if missing_right else answers
        standing = np.zeros((*self.leaves.T.shape, *shape), dtype="uint8")
        standing[0] = 0xFF
        for tree, test, left, right in steps:
            arrived = standing[left, tree]
            standing[right, tree] = moved = arrived & sent_right[test]
            standing[left, tree] = arrived ^ moved
        leaf = np.zeros((len(self.leaves), horizons, 8 * shape[1]), dtype="uint8")
        for bit in reversed(range((len(standing) - 1).bit_length())):
            leaf += leaf
            leaf += np.unpackbits(
                reduce(np.bitwise_or, (each for n, each in enumerate(standing) if n >> bit & 1)), axis=-1
            )
        return leaf[..., :lines]


@dataclass(frozen=True, eq=False)
class TreeCache:
    """Trees by a digest of all that they were fitted to, so that those it gives are the ones that fitting would."""

    earlier: Mapping[str, Trees] = field(default_factory=dict)
    used: dict[str, Trees] = field(default_factory=dict)

    def fitted(self, settings: object, data: Sequence[np.ndarray], fit: Callable[[], Trees]) -> Trees:
        digest = hashlib.sha256(repr((settings, [each.shape for each in data])).encode())
        for each in data:
            digest.update(np.ascontiguousarray(each).data)
        key = digest.hexdigest()[:32]
        self.used[key] = self.earlier.get(key) or fit()
        return self.used[key]


def trees_of(boosters: Sequence[Any]) -> Trees:
    """Of LightGBM regression boosters whose inputs are all numbers."""
    sets = [booster.model_to_string().split("\nTree=")[1:] for booster in boosters]
    trees = [{name: text.split() for name, text in _FIELDS.findall(tree)} for each in sets for tree in each]
    splits: list[_Split] = []
    leaves = np.zeros((len(trees), max(len(tree["leaf_value"]) for tree in trees)))
    for number, tree in enumerate(trees):
        values: list[float] = []
        _walk(tree, number, 0 if tree["left_child"] else -1, splits, values)
        leaves[number, : len(values)] = values
    return Trees(np.array(splits, dtype=_SPLIT), leaves, tuple(map(len, sets)))


def _walk(tree: dict[str, list[str]], number: int, node: int, splits: list[_Split], leaves: list[float]) -> None:
    """Adds the node's splits, and its leaves from the left. A leaf is a negative node."""
    if node < 0:
        leaves.append(float(tree["leaf_value"][~node]))
        return
    first = len(leaves)
    _walk(tree, number, int(tree["left_child"][node]), splits, leaves)
    threshold, decision = float(tree["threshold"][node]), int(tree["decision_type"][node])
    # An input that was never missing in training counts as 0 where it is.
    missing_right = not decision & _DEFAULT_LEFT if decision & _MISSING_IS_NAN else threshold < 0
    remaining = _ALL_LEAVES ^ ((1 << len(leaves)) - (1 << first))
    splits.append((number, int(tree["split_feature"][node]), threshold, missing_right, remaining))
    _walk(tree, number, int(tree["right_child"][node]), splits, leaves)
