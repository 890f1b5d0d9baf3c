"""What a treatment does to a road's curve: as the model has it, or as the engineer typed it."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from pavedesk.domain.forecast import P50, USUAL_SHAPE
from pavedesk.domain.treated import AGES, Estimate, TreatedModel
from pavedesk.forecasting.treated.kinds import (
    FULL_SCATTER,
    KINDS,
    MOSTLY,
    figures_of,
    kind_of,
    name_key,
    surface_wear,
    with_figures,
)
from pavedesk.runtime.caching import cached_property
from pavedesk.works.classification import wording

TYPED = "typed"
LONGEST_LIFE, LONGEST_MODELLED = 60, 30  # years: that can be typed, and that the model vouches for
_YEARS = np.arange(AGES[-1] + 1)


@dataclass(frozen=True)
class Specification:
    """What is said of a treatment's effect. All that it leaves open follows from the model."""

    name: str
    treatment_class: str
    kind: str = ""  # one of KINDS; empty for that of its name and class
    life: int | None = None
    effects: dict[str, float] = field(default_factory=dict)  # indicator -> the share of its wear that is removed
    other_effect: float | None = None
    measure: bool = True  # whether the project's own works count
    typical: bool = False  # of the works on record that name no more than their class


def specification_for(name: str, treatment_class: str, known: Sequence[Specification]) -> Specification:
    """Of works on record: that of their name, or else the typical one of their class unless their name says more."""
    alike = [each for each in known if each.treatment_class == treatment_class]
    plain = kind_of(name, treatment_class) == kind_of("", treatment_class) != ""
    named = (each for each in alike if wording(each.name) == wording(name))
    typical = (replace(each, name=name) for each in alike if each.typical and plain)
    return next(named, None) or next(typical, None) or Specification(name, treatment_class)


@dataclass(frozen=True)
class Course:
    """A road's course after works, on the working scale: `share` of the way to a new surface, and then less."""

    share: float
    median: tuple[float, ...]  # of the new surface, at the first so many AGES
    below: tuple[float, ...]
    above: tuple[float, ...]
    fade: float = 0.0
    life: int | None = None  # typed. The road is then back at its old condition in so many years

    @cached_property
    def _tables(self) -> dict[tuple[object, ...], tuple[np.ndarray, np.ndarray]]:
        return {}

    def _table(self, levels: Sequence[int], late: float) -> tuple[np.ndarray, np.ndarray]:
        """The share [year, 1, 1] and the new surface [year, level, 1]. No quantile of it improves with age."""
        if (key := (*levels, late)) not in self._tables:
            since, shape = _YEARS + late, np.array(USUAL_SHAPE)[list(levels)]
            median, below, above = (
                np.interp(since, AGES[: len(each)], each)[:, None] for each in (self.median, self.below, self.above)
            )
            surface = np.maximum.accumulate(median + shape * np.where(np.less(levels, P50), -below, above))
            share = self.share * np.exp(-self.fade * since)
            self._tables[key] = share.astype("float32")[:, None, None], surface.astype("float32")[..., None]
        return self._tables[key]

    def apply(self, z: np.ndarray, levels: Sequence[int], late: float = 0.0) -> None:
        """Change a road's curve [year, level, road], which begins `late` years after the works. It is never made worse.

        `levels` are the places of its quantiles among the forecast's.
        """
        if not self.share:
            return
        share, surface = self._table(levels, late)
        if (life := self.life) is None:
            years = np.minimum(np.arange(len(z)), _YEARS[-1])
            wear = z - surface[years]
            np.maximum(wear, 0, out=wear)
            wear *= share[years]
            z -= wear
            return
        # It wears evenly back to its old condition, and from there follows its old curve that many years late.
        removed = self.share * (1 - (np.arange(min(life + 1, len(z)), dtype=z.dtype) + late) / life).clip(0)
        wearing = z[0] - removed[:, None, None] * np.maximum(z[0] - surface[0], 0)
        z[life + 1 :] = np.minimum(z[1:-life], z[life + 1 :])
        z[: life + 1] = np.minimum(wearing, z[: life + 1])


def estimate_for(model: TreatedModel, indicator: str, said: Specification) -> Estimate:
    """A typed share takes the default's place, and gives way to the project's works as the default would."""
    kind, usual = said.kind or kind_of(said.name, said.treatment_class), kind_of("", said.treatment_class)
    if not kind:
        estimate, own = Estimate(share=0.0, fade=KINDS["patching"].fade), 0.0
    elif not said.measure:
        estimate, own = model.defaults[kind], 0.0
    else:
        named = model.named.get(name_key(kind, said.name))
        estimate, own = named or model.kinds[kind], named.weight if named else 0.0
        if said.typical and usual and (of_class := model.kinds[usual]).weight > own:
            estimate = estimate if kind == usual else _between(estimate, of_class, of_class.weight - own)
            own = of_class.weight
    if (share := said.effects.get(indicator, said.other_effect)) is None:
        return estimate
    typed = replace(estimate, share=share, offset=0.0, source=TYPED, works=0, weight=0.0)
    return _between(typed, estimate, own) if share else typed


def _between(start: Estimate, learned: Estimate, weight: float) -> Estimate:
    if not weight:
        return start
    source = learned.source if weight >= MOSTLY else f"{weight:.0%} learned from your works, the rest {start.source}"
    return with_figures(
        replace(learned, source=source), (1 - weight) * figures_of(start) + weight * figures_of(learned)
    )


def course_of(model: TreatedModel, indicator: str, said: Specification) -> Course:
    estimate, usual = estimate_for(model, indicator, said), np.array(model.usual)
    median = np.maximum(
        usual[0] + estimate.offset + (estimate.speed, 1) @ surface_wear(usual, np.array(AGES)), model.best
    )
    # The road gets `share` of the new surface's band.
    halves = np.array([model.below, model.above]) / np.maximum(
        estimate.share * np.exp(-estimate.fade * np.array(AGES)), FULL_SCATTER
    )
    below, above = (tuple(half.tolist()) for half in (np.minimum(halves[0], median - model.best), halves[1]))
    if said.life is not None and estimate.source == TYPED:
        below = above = (0.0,)  # The engineer has given the whole course.
    return Course(estimate.share, tuple(median.tolist()), below, above, estimate.fade, said.life)


def jump_and_life(model: TreatedModel, course: Course, before: float) -> tuple[float, int]:
    """For a usual road in the condition `before`: the share of its wear removed, and the years until it is back."""
    usual = np.array(model.usual)
    before = max(before, usual[0] + 1e-3)
    # Past the end of the network's curve, a road stays as it is.
    age = np.interp(before, usual, AGES) + np.arange(LONGEST_MODELLED + 1)
    z = np.maximum(np.interp(age, AGES, usual), before).astype("float32")[:, None, None]
    course.apply(z, [P50])
    share = float(np.clip((before - z[0, 0, 0]) / (before - usual[0]), 0, 1))
    life = round(float(np.interp(before - 1e-4, z.ravel(), np.arange(len(z)))))
    return round(share, 3), course.life or max(life, int(share > 0))
