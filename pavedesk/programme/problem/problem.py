"""The problem that every method solves: the stretches, what may be done to each and when, and what that costs."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from pavedesk.domain.forecast import P50, Forecast
from pavedesk.domain.indicators import Indicator
from pavedesk.domain.network import Network
from pavedesk.forecasting.features.scale import from_working, to_working
from pavedesk.forecasting.treated.paths import untreated
from pavedesk.programme.inputs.catalogue import PCI, RATES, Catalogue
from pavedesk.programme.inputs.choices import Choice
from pavedesk.programme.inputs.policies import Standard, standards_in
from pavedesk.programme.inputs.settings import ProgrammeSettings
from pavedesk.programme.measures.condition import Rated, SectionWorks
from pavedesk.programme.measures.score import AS_NEW
from pavedesk.programme.pavements.road_users import RoadUsers, road_users
from pavedesk.programme.pavements.roads import NEVER, SectionFacts
from pavedesk.programme.problem.benefit import Aim, aim_of
from pavedesk.programme.problem.choices import chosen_works, restrictions
from pavedesk.programme.problem.costing import full_repairs, repair_prices, repair_steps, section_prices
from pavedesk.programme.problem.phases import Phases
from pavedesk.programme.problem.standards import Minimum, minimum_of, stop_gap_in
from pavedesk.programme.problem.stretches import NEEDS_REPAIR, Stretches, cut_stretches
from pavedesk.programme.problem.work_kinds import WorkKinds, work_kinds
from pavedesk.referencing.rows import RANGES
from pavedesk.runtime.caching import cached_property

_POINTS_PER_YEAR_PAVED = 25  # a year between two pavings splits a road as much as this difference in score
_USUAL_MINIMUM_CONTRACT, _MINIMUM_OF_NETWORK = 25_000, 1e-3  # in money, and against a repair of every section
_PROJECTS_IN_A_CONTRACT = 25  # at most, if all are of the minimum value
_PART_IN_MINIMUMS = 20
_VERY_POOR = 30  # a score well past the limit


@dataclass(frozen=True, eq=False)
class Problem:
    """A year is counted from 0 where it indexes an array. An "option" is a treatment's place in the catalogue."""

    network: Network
    catalogue: Catalogue
    settings: ProgrammeSettings
    choices: Sequence[Choice]
    years: range
    rated: Sequence[Rated]
    roads: SectionFacts
    chosen_sections: Sequence[np.ndarray]  # for each choice
    approved: SectionWorks  # by calendar year: the works that a plan should stay near
    weak: np.ndarray  # whether each section is structurally weak
    dearest_phase: float = np.inf  # the most that any year can pay for one stretch, at the first year's prices
    divided: "tuple[Problem, Phases] | None" = None  # where sections are in phases: the problem with all of them whole

    def cost(self, sections: np.ndarray, option: np.ndarray | int, year: np.ndarray | int) -> np.ndarray:
        """Each section's price in whole money. Every other cost is a sum of these, so exports add up exactly."""
        return np.asarray(np.rint(self._prices[sections, option] * self.settings.price_level(year)).clip(1))

    @property
    def indicators(self) -> list[Indicator]:
        """Those that are planned on."""
        return [each.forecast.indicator for each in self.rated]

    @property
    def horizon(self) -> int:
        """The years that are planned: the programme's, and then the look-ahead, whose works are not listed.

        Without it, the last year would be every road's last chance, and would be spent on light works done early.
        """
        return len(self.years) + self.settings.look_ahead

    def extended(self, budgets: np.ndarray) -> np.ndarray:
        """Over the horizon: the last year's budget goes on."""
        return np.pad(budgets, (0, self.settings.look_ahead), "edge")

    def dearest_phase_under(self, budgets: np.ndarray | float) -> float:
        money = (budgets - self.committed) / self.settings.price_level(np.arange(len(self.years)))
        return float(max(money.max() - self.settings.mobilisation, 0) or np.inf)

    @property
    def whole(self) -> "Problem":
        """With the network's own sections, none of them divided into phases."""
        return self.divided[0] if self.divided else self

    @property
    def phases(self) -> np.ndarray:
        """For each section here: of how many phases it is one."""
        return self.divided[1].count if self.divided else np.ones(len(self.network.sections), dtype="int64")

    def in_phases(self, most: float) -> "Problem":
        """With what costs over `most` to repair divided: a stretch between its sections, and a section evenly."""
        whole, cost = replace(self.whole, dearest_phase=most), self.whole.repair_due[self.whole.roads.carriageways.lead]
        limit = min(self.settings.most_phases, len(self.years))
        counts = np.ceil(cost * max(self.settings.price_level(limit - 1), 1) / most).astype("int64")
        divided = (cost > most) & (counts <= limit)
        if not divided.any():
            return whole
        phases = Phases(np.where(divided, counts, 1))
        return replace(
            whole,
            network=phases.network(whole.network),
            rated=[phases.rated(each) for each in whole.rated],
            roads=phases.roads(whole.roads),
            chosen_sections=[np.flatnonzero(np.isin(phases.section, each)) for each in whole.chosen_sections],
            approved=phases.works(whole.approved),
            weak=whole.weak[phases.section],
            divided=(whole, phases),
        )

    @cached_property
    def repair_due(self) -> np.ndarray:
        """For each section that leads a pavement: the price of the repair that it will need, if none is ordered."""
        lead, worse = self.roads.carriageways.lead, self.worst_score(self.years[-1])
        np.minimum.at(worse, lead, worse.copy())
        due = (worse <= NEEDS_REPAIR) & ~np.isin(lead, lead[self.ordered["section"]])
        return np.asarray(np.bincount(lead, self.repair_cost_in(self.years[0]), len(lead)) * due)

    @cached_property
    def _prices(self) -> np.ndarray:
        if self.divided:
            return np.asarray(self.whole._prices[self.divided[1].section] / self.phases[:, None])
        return section_prices(self.catalogue, self.network.sections, self.roads, self.settings.lane_width_m)

    @cached_property
    def survey_year(self) -> np.ndarray:
        """Of each section's latest scored reading; 0 where it has none."""
        return self._latest(lambda forecast: forecast.starts["last_date"].dt.year.to_numpy("int16"))

    @cached_property
    def old_survey(self) -> np.ndarray:
        """Whether any of its scored indicators rests on an old survey."""
        return np.asarray(self._latest(lambda forecast: forecast.old_survey.astype("int16")) > 0)

    def _latest(self, of: Callable[[Forecast], np.ndarray]) -> np.ndarray:
        latest = np.zeros(len(self.network.sections), dtype="int16")
        for each in self.rated:
            sections = each.forecast.sections
            latest[sections] = np.maximum(latest[sections], np.where(np.isfinite(each.edges[1]), of(each.forecast), 0))
        return latest

    @cached_property
    def repair_cost(self) -> np.ndarray:
        """Each section's price for a full repair."""
        edges = ((each.forecast, each.edges) for each in self.rated)
        return repair_prices(self.catalogue, self.roads.suits, self._prices, edges)

    @cached_property
    def _full_repairs(self) -> np.ndarray:
        return full_repairs(self.catalogue, ((each.forecast, each.edges) for each in self.rated))

    @cached_property
    def repair_steps(self) -> dict[float, np.ndarray]:
        """By the PCI under which a heavier repair is needed: what that adds to each section's `repair_cost`."""
        return repair_steps(self.catalogue, self.roads.suits & self._full_repairs, self._prices, self.repair_cost)

    def repair_cost_in(self, year: int) -> np.ndarray:
        """Of the full repair that each section's median forecast for that year allows."""
        cost = self.repair_cost.copy()
        for forecast in (each.forecast for each in self.rated if each.forecast.indicator.name == PCI):
            pci = from_working(forecast.indicator, untreated(forecast, slice(None), year)[P50])
            for level, added in self.repair_steps.items():
                cost[forecast.sections] += added[forecast.sections] * (pci < level)
        return cost

    @cached_property
    def _usual_minimum(self) -> float:
        """Of a contract. It is lowered for a small network."""
        usual = _USUAL_MINIMUM_CONTRACT * RATES.get(self.catalogue.currency, 1)
        return float(f"{min(usual, _MINIMUM_OF_NETWORK * self.repair_cost.sum()):.2g}")

    @property
    def minimum_contract(self) -> float:
        return self.settings.minimum_contract or self._usual_minimum

    @property
    def smallest_part(self) -> float:
        """Into which a wide contract is divided. Without a typed minimum, fewer and larger ones are preferred."""
        return self.settings.minimum_contract or _PART_IN_MINIMUMS * self._usual_minimum

    @property
    def minimum_project(self) -> float:
        return self.settings.minimum_project or self._usual_minimum / _PROJECTS_IN_A_CONTRACT

    @cached_property
    def too_small(self) -> np.ndarray:
        """[stretch, treatment]: preventive works that are not worth a crew's stop. A repair never is too small."""
        preventive = ~self._full_repairs & ~stop_gap_in(self.catalogue)
        return np.asarray((self.stretches.total(self._prices) < self.minimum_project) & preventive)

    @cached_property
    def too_weak(self) -> np.ndarray:
        """[stretch, treatment]: whether its deflection, or the share of its deducts from load, rules that out."""
        treatments, stretches, share = self.catalogue.treatments, self.stretches, self.roads.load_share
        barred = stretches.reduce(np.maximum, self.weak)[:, None] & [each.needs_sound_base for each in treatments]
        area = self.roads.lane_km * np.isfinite(share)
        with np.errstate(invalid="ignore"):
            mean = (stretches.total(np.nan_to_num(share) * area) / stretches.total(area)).round(6)[:, None]
        least, most = np.array([(each.least_load_share, each.most_load_share) for each in treatments]).T
        return np.asarray(barred | (mean < least) | (mean > most))

    @cached_property
    def users(self) -> RoadUsers:
        if self.divided:
            return RoadUsers(*(each / self.phases for each in vars(self.whole.users[self.divided[1].section]).values()))
        return road_users(self.network, self.roads.centre_line_m, self.settings)

    @cached_property
    def aim(self) -> Aim:
        return aim_of(self.network, self.rated, self.roads, self.users, self.repair_cost, self.settings)

    @property
    def value_of_money(self) -> float:
        """The benefit that one unit of money must buy."""
        return 1.0 if (usual := self.aim.usual_value) is None else self.settings.least_value * usual

    @property
    def start_year(self) -> int:
        """Whose condition the programme starts from: the year before its first, or that of a later survey."""
        return max(self.years[0] - 1, self.network.latest_year)

    @cached_property
    def minimums(self) -> list[Minimum]:
        return [minimum_of(each, self.rated, self.network.sections) for each in standards_in(self.settings.standards)]

    @cached_property
    def _in_groups(self) -> np.ndarray:
        """[section, policy]. A pavement that was surveyed both ways is where its leading direction is."""
        masks = [policy.group.sections(self.network.sections) for policy in self.settings.policies]
        return np.asarray(
            np.array(masks, dtype=bool).reshape(-1, len(self.restriction)).T[self.roads.carriageways.lead]
        )

    @cached_property
    def kinds(self) -> WorkKinds:
        policies = [policy for policy in self.settings.policies if not isinstance(policy, Standard)]
        treatments = np.array([policy.group.treatments(self.catalogue) for policy in policies], dtype=bool)
        treatments = treatments.reshape(-1, len(self.catalogue.treatments)).T
        sections = self._in_groups[:, len(self.minimums) :]
        return work_kinds(policies, sections, treatments, self.stretches, self.fixed, self.horizon)

    @cached_property
    def as_approved(self) -> np.ndarray:
        """[stretch, year, treatment]: whether these works were approved for most of it."""
        stretches, area = self.stretches, self.roads.lane_km
        stretch = np.full(len(area), -1)
        stretch[stretches.sections] = np.repeat(np.arange(len(stretches)), stretches.sizes)
        works = self.approved[self.approved["year"].isin(self.years) & (stretch[self.approved["section"]] >= 0)]
        covered = np.zeros((len(stretches), self.horizon, len(self.catalogue.treatments)))
        cells = stretch[works["section"]], works["year"] - self.years[0], works["option"]
        np.add.at(covered, cells, area[works["section"]])
        return np.asarray(covered > stretches.total(area)[:, None, None] / 2)

    @cached_property
    def ordered(self) -> SectionWorks:
        """Pinned and committed works: `section, year` (counted from 0), `option, cost, choice`.

        Without those that a later survey has overtaken, since it shows the road as it is.
        """
        return self._chosen_works[~self._overtaken]

    @cached_property
    def _overtaken(self) -> pd.Series:
        return self._chosen_works["year"] + self.years[0] < self.survey_year[self._chosen_works["section"]]

    @cached_property
    def earliest(self) -> np.ndarray:
        """[stretch, treatment]: the first year that past works allow, as a calendar year.

        Works that nobody confirmed hold a stretch back only until it needs repair. Those on record do so unless a
        survey in a later year found it very poor.
        """
        roads, stretches, old = self.roads, self.stretches, self._chosen_works[self._overtaken]
        doubtful, years = roads.unconfirmed.earliest.copy(), (old["year"] + self.years[0]).to_numpy("int16")
        np.maximum.at(doubtful, old["section"].to_numpy(), years[:, None] + self.catalogue.waits[old["option"]])
        doubtful, recorded = (stretches.reduce(np.maximum, each) for each in (doubtful, roads.recorded.earliest))

        def mean(scores: np.ndarray) -> np.ndarray:
            return np.asarray(stretches.total(scores * roads.length_m) / stretches.total(roads.length_m))

        for year in range(self.years[0], min(doubtful.max(initial=0), self.years[0] + self.horizon)):
            due = mean(self.worst_score(year)) <= NEEDS_REPAIR
            doubtful[due] = doubtful[due].clip(max=year)
        since = np.where(self.survey_year > roads.recorded.paved, self.worst_score(None), AS_NEW)
        recorded[mean(since) < _VERY_POOR] = NEVER
        return np.asarray(np.maximum(doubtful, recorded))

    @cached_property
    def _chosen_works(self) -> SectionWorks:
        return chosen_works(self.choices, self.chosen_sections, self.catalogue, self.years[0], self.cost)

    @cached_property
    def fixed(self) -> SectionWorks:
        """The ordered works that fall in the programme's years."""
        return self.ordered[self.ordered["year"].between(0, len(self.years) - 1)]

    @cached_property
    def earlier(self) -> SectionWorks:
        """The ordered works before the programme that no survey or record shows yet, with their calendar `year`."""
        works = self.ordered.assign(year=self.ordered["year"] + self.years[0])
        known = np.maximum(self.survey_year, self.roads.paved)[works["section"]]
        return works[(works["year"] < self.years[0]) & (works["year"] > known)]

    @cached_property
    def already_let(self) -> np.ndarray:
        """For each choice, and last for none: whether its works are committed or have a sum, and so are a contract."""
        return np.array([*(choice.kind == "commit" or choice.cost is not None for choice in self.choices), False])

    @cached_property
    def committed(self) -> np.ndarray:
        return np.bincount(self.fixed["year"], self.fixed["cost"].astype("float64"), len(self.years))

    @cached_property
    def restriction(self) -> np.ndarray:
        """For each section, the choice that holds it back, or -1."""
        return restrictions(self.choices, self.chosen_sections, len(self.network.sections))

    @cached_property
    def stretches(self) -> Stretches:
        kind = pd.DataFrame(np.packbits(np.hstack([self.roads.suits, self._in_groups]), axis=1))
        kind = kind.assign(restriction=self.restriction)
        kind = kind.groupby(list(kind.columns)).ngroup().to_numpy().copy()
        for _, works in self.ordered.groupby("choice"):
            sections = works["section"].to_numpy()
            kind[sections] = kind.max() + 1 + pd.factorize(kind[sections])[0]
        fixed = np.isin(np.arange(len(kind)), self.fixed["section"])
        planned = (self.survey_year > 0) & ~(self.old_survey & self.settings.skip_old_surveys) | fixed

        traits = [self.worst_score(year) for year in (self.years[0], self.years[-1])]
        paved = np.where(traits[0] <= NEEDS_REPAIR, self.roads.recorded.paved, self.roads.paved)
        # Pavings that no longer hold any treatment back are all alike.
        paved = paved.clip(self.years[0] - self.catalogue.waits.max())
        traits.append(_POINTS_PER_YEAR_PAVED * (paved - float(self.years[0])))
        places = self.network.sections[list(RANGES)].assign(
            length_m=self.roads.length_m, kind=kind, paved=paved, fixed=fixed
        )
        # A pavement that was surveyed both ways is cut once, by the worse of its directions.
        lead, worse = self.roads.carriageways.lead, np.stack(traits, axis=1)
        np.minimum.at(worse, lead, worse.copy())
        places = places.assign(score=worse[:, 0], last_score=worse[:, 1])
        leads = np.unique(lead[planned])
        whole = cut_stretches(places.take(leads), worse[leads], self.settings.project_length_m)
        return whole.in_phases(self.repair_due, self.dearest_phase).with_followers(lead)

    def worst_score(self, year: int | None) -> np.ndarray:
        """Of each section's worst indicator in that year's median forecast, or without a year in its last readings."""
        worst = np.full(len(self.network.sections), float(AS_NEW))
        for each in self.rated:
            forecast = each.forecast
            if year is None:
                level = to_working(forecast.indicator, forecast.starts["last_value"].to_numpy())
            else:
                level = untreated(forecast, slice(None), year)[P50]
            worst[forecast.sections] = np.fmin(worst[forecast.sections], each.scale.score(level))
        return worst
