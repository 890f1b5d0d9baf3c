"""The choice of one column for each group within the constraints, as a linear programme."""

from typing import Any

import numpy as np

from pavedesk.programme.solver.constraints import Constraints


class Knapsack:
    """In HiGHS: the constraints' rows, and one for each group, which must choose one of its columns."""

    def __init__(self, constraints: Constraints, groups: int, unit: float) -> None:
        import highspy

        self.highs: Any = highspy.Highs()
        for name, value in {"output_flag": False, "threads": 1, "random_seed": 0}.items():
            self.highs.setOptionValue(name, value)
        self.highs.changeObjectiveSense(highspy.ObjSense.kMaximize)
        # Scaled so that the solver's tolerances mean the same in any currency.
        most, budgets = constraints.most, constraints.most[: constraints.years]
        sizes = np.append(budgets, np.full(len(most) - len(budgets), budgets.max()))
        self.unit, self._money, self._rows = unit or 1.0, np.maximum(sizes, 1) / 1000, len(most)
        lower = np.append(np.full(len(most), -highspy.kHighsInf), np.ones(groups))
        self.highs.addRows(len(lower), lower, np.append(most / self._money, np.ones(groups)), 0, [], [], [])

    def add(self, group: np.ndarray, benefit: np.ndarray, spending: np.ndarray, most: float = np.inf) -> None:
        count, entries = len(group), np.column_stack([spending / self._money, np.ones(len(group))])
        rows = np.column_stack([np.tile(np.arange(self._rows), (count, 1)), self._rows + group])
        sizes = (entries != 0).sum(axis=1)
        limits = np.zeros(count), np.full(count, most)
        matrix = sizes.sum(), sizes.cumsum() - sizes, rows[entries != 0], entries[entries != 0]
        self.highs.addCols(count, benefit / self.unit, *limits, *matrix)

    def solve(self) -> tuple[np.ndarray, np.ndarray, float]:
        """Each column's share, the price of each row, and the benefit."""
        self.highs.run()
        solution = self.highs.getSolution()
        prices = np.abs(solution.row_dual[: self._rows]) * self.unit / self._money
        return np.array(solution.col_value), prices, self.highs.getObjectiveValue() * self.unit
