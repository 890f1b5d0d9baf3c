"""What a programme is asked to do."""

from dataclasses import dataclass

import numpy as np

from pavedesk.domain.errors import Refusal

METHODS = {"optimal": "Optimal", "worst-first": "Worst first", "benefit-cost": "Benefit-cost"}
MOST_YEARS = 20
MOST_MONEY = 1e15  # below this, whole amounts add up exactly in floating point


@dataclass(frozen=True)
class Settings:
    budgets: tuple[float, ...] = ()  # one amount for every year, or one for each, in that year's money
    years: int = 10
    first_year: int | None = None  # by default the year after the latest survey
    method: str = "optimal"
    inflation: float = 0.0
    discount: float = 0.04  # real
    project_length_m: float = 500.0
    most_works: int = 3  # on one road in the programme's years, besides pinned and committed works
    traffic_power: float = 0.5
    lanes: float = 2.0  # where the data gives neither lanes nor a width
    lane_width_m: float = 3.6576  # 12 ft
    section_length_m: float = 1000.0  # where no section has a length
    skip_old_surveys: bool = False

    def check(self) -> None:
        for sound, remedy in (
            (self.method in METHODS, f"The method must be one of {', '.join(METHODS)}"),
            (1 <= self.years <= MOST_YEARS, f"A programme has at least 1 year, and its limit is {MOST_YEARS}"),
            (
                len(self.budgets) in (0, 1, self.years),
                f"There are {len(self.budgets)} budgets for {self.years} years. Give one amount for every year, or "
                "one for each, without separators between thousands",
            ),
            (
                all(0 <= amount <= MOST_MONEY for amount in self.budgets),
                f"A budget must be 0 or more, and its limit is {MOST_MONEY:,.0f}",
            ),
            (-0.2 <= self.inflation <= 1, "Inflation must be from -20 to 100% a year"),
            (0 <= self.discount <= 0.5, "The discount rate must be from 0 to 50% a year"),
            (0 <= self.project_length_m <= 50_000, "The least length of a project must be from 0 to 50 km"),
            (1 <= self.most_works <= 5, "The most works on one road must be from 1 to 5"),
            (0 <= self.traffic_power <= 1, "The weight of traffic must be from 0 (none) to 1 (in proportion)"),
            (0 < self.lanes <= 20, "The number of lanes must be above 0 and at most 20"),
            (1 <= self.lane_width_m <= 10, "A lane's width must be from 1 to 10 m"),
            (1 <= self.section_length_m <= 100_000, "A section's length must be from 1 m to 100 km"),
        ):
            if not sound:
                raise Refusal(f"{remedy}.")

    def span(self, latest_survey_year: int) -> range:
        first = latest_survey_year + 1 if self.first_year is None else self.first_year
        return range(first, first + self.years)

    @property
    def yearly_budgets(self) -> np.ndarray:
        """In whole money, as costs are, so that no rounding can overspend a year."""
        return np.full(self.years, np.floor(self.budgets), dtype="float64")

    def price_level(self, years_on: np.ndarray | int) -> np.ndarray:
        return np.asarray((1 + self.inflation) ** np.asarray(years_on, dtype="float64"))

    def present_worth(self, years_on: np.ndarray | int) -> np.ndarray:
        """What a year's benefit, or its money at the first year's prices, is worth in the first year."""
        return np.asarray((1 + self.discount) ** -np.asarray(years_on, dtype="float64"))
