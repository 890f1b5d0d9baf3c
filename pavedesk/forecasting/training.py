"""From a network and a recipe to a forecast, and to the scorecard that says how far to trust it."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial

import numpy as np

from pavedesk.domain.forecast import YEARS_AHEAD
from pavedesk.domain.network import Network
from pavedesk.forecasting.bands import Bands
from pavedesk.forecasting.evaluation.backtest import Trial, run_trial, scored_cases, tuned
from pavedesk.forecasting.evaluation.splits import Sample, cutoffs_of
from pavedesk.forecasting.features.history import Histories
from pavedesk.forecasting.features.inputs import unused_inputs
from pavedesk.forecasting.forecaster import Forecaster, ForecastInParts
from pavedesk.forecasting.members import fit_members, members_of, runner_of
from pavedesk.forecasting.protocol import OWN, Past
from pavedesk.forecasting.registry import SIMPLE, model_named
from pavedesk.forecasting.results import Recipe, Trained
from pavedesk.forecasting.sampling import SAMPLE_SECTIONS, sample_of, sections_read, stretches
from pavedesk.forecasting.scorecard_notes import scorecard_with_notes
from pavedesk.forecasting.treated.effects import Specification
from pavedesk.forecasting.treated.learning import learn_treated
from pavedesk.forecasting.treated.paths import with_recorded_works
from pavedesk.forecasting.trees import TreeCache, Trees
from pavedesk.forecasting.unusual import training_range_of
from pavedesk.runtime.errors import Refusal
from pavedesk.runtime.parallel import run_in_turn
from pavedesk.runtime.progress import SILENT, Part, Progress


def train(
    network: Network,
    indicator_name: str,
    recipe: Recipe,
    progress: Progress = SILENT,
    known: Sequence[Specification] = (),
) -> Trained:
    """`known` is what the catalogue says of its treatments, for works that are on record after a last survey."""
    name = network.indicator(indicator_name).name
    if isinstance(trained := train_each(network, {name: recipe}, progress, known)[name], Refusal):
        raise trained
    return trained


def train_each(
    network: Network,
    recipes: Mapping[str, Recipe],
    progress: Progress,
    known: Sequence[Specification] = (),
    earlier: Mapping[str, Trees] | None = None,
) -> dict[str, Trained | Refusal]:
    """By indicator. `earlier` trees save time, and change nothing.

    Each stage is done for all indicators together, so that both cores are busy and they share their histories.
    """
    fitting = 0.9 - 0.8 * len(network.sections) / (len(network.sections) + 15 * SAMPLE_SECTIONS)
    run, trainings = runner_of(recipes.values()), _fitted(network, recipes, earlier or {}, Part(progress, 0, fitting))
    run([each.step(each.score) for each in trainings], Part(progress, fitting, fitting + 0.05))

    def forecast(positions: range, cut: Callable[[], Network], part: Progress) -> None:
        histories = Histories(cut())
        run_in_turn([each.step(partial(each.forecast, positions, histories)) for each in trainings], part)

    parts: list[Callable[[Progress], None]] = [partial(forecast, *stretch) for stretch in stretches(network).items()]
    run(parts + [each.step(each.learn_treated) for each in trainings], Part(progress, fitting + 0.05, 1))
    return {each.name: each.refusal or each.result(known) for each in trainings}


def refit(network: Network, indicator_name: str, recipe: Recipe, progress: Progress = SILENT) -> Forecaster:
    """The model that `train` forecasts with."""
    (training,) = _fitted(network, {network.indicator(indicator_name).name: recipe}, {}, progress)
    if training.refusal:
        raise training.refusal
    return training.forecaster


def restored(network: Network, trained: Trained, earlier: Mapping[str, Trees], progress: Progress) -> Forecaster:
    """The model behind a forecast's median, for explaining it. Its bands are not calibrated, which takes backtests."""
    name, recipe = trained.forecast.indicator.name, trained.recipe
    past = _past(_samples(network, [name])[name], name, recipe, TreeCache(earlier))
    weights = trained.scorecard.weights or {recipe.model: 1.0}
    members = fit_members(past, recipe, weights, progress)
    if members.refused:
        raise next(iter(members.refused.values()))
    return Forecaster(members, weights, Bands(), training_range_of(past), _years(network))


def _samples(network: Network, names: Iterable[str]) -> dict[str, Sample]:
    drawn = {name: sample_of(network, name) for name in names}
    distinct: dict[bytes, np.ndarray] = {positions.tobytes(): positions for positions in drawn.values()}
    samples = {key: Sample(network, positions) for key, positions in distinct.items()}
    return {name: samples[positions.tobytes()] for name, positions in drawn.items()}


def _past(sample: Sample, name: str, recipe: Recipe, trees: TreeCache) -> Past:
    history, unused = sample.histories.sharing(name), unused_inputs(sample.network, recipe)
    return Past(history, unused, seed=recipe.seed, prior=recipe.prior, own_curves=recipe.curves, trees=trees)


def _years(network: Network) -> tuple[int, ...]:
    return tuple(network.latest_year + ahead for ahead in YEARS_AHEAD)


class _Training:
    """One indicator's training, as steps that a runner takes in the order in which they stand here."""

    def __init__(self, network: Network, name: str, recipe: Recipe, earlier: Mapping[str, Trees]) -> None:
        self.name, self._network, self._recipe, self._trees = name, network, recipe, TreeCache(earlier)
        self.refusal: Refusal | None = None
        self._trials: dict[int, Trial] = {}

    def step(self, work: Callable[[Progress], None]) -> Callable[[Progress], None]:
        """A refusal ends this indicator's training, and no other's."""

        def attempt(progress: Progress) -> None:
            try:
                if not self.refusal:
                    work(progress)
            except Refusal as refusal:
                self.refusal = refusal.with_traceback(None)

        return attempt

    def fits(self, sample: Sample) -> list[Callable[[Progress], None]]:
        """The final fit comes first, so that a model that does not apply says so at once."""
        tests = (partial(self._test, sample, cutoff) for cutoff in cutoffs_of(sample.histories[self.name]))
        return [self.step(each) for each in (partial(self._fit, sample), *tests)]

    def _fit(self, sample: Sample, progress: Progress) -> None:
        model_named(self._recipe.model).settings_from(self._recipe.options)
        progress.report(0, f"Learning {self._network.indicator(self.name).label}")
        past = _past(sample, self.name, self._recipe, self._trees)
        self._defaults = members_of(self._recipe, past)
        self._members = fit_members(past, self._recipe, self._defaults, progress)
        if not self._members.fitted:
            raise self._members.refused[self._recipe.model]

    def _test(self, sample: Sample, cutoff: int, progress: Progress) -> None:
        rivals = (*SIMPLE, OWN) if self._recipe.curves else SIMPLE
        self._trials[cutoff] = run_trial(sample, self.name, self._recipe, rivals, cutoff, self._trees, progress)

    def tune(self, _: Progress) -> None:
        past, defaults = self._members.past, {name: self._defaults[name] for name in self._members.fitted}
        weights, bands = tuned(_in_order(self._trials), past.history, past.surveys.breaks, defaults)
        self.forecaster = Forecaster(self._members, weights, bands, training_range_of(past), _years(self._network))

    def score(self, progress: Progress) -> None:
        cases = scored_cases(_in_order(self._trials), self._members.past.history, self._recipe, progress)
        self._trials.clear()  # before the forecast takes its memory
        self._scorecard = scorecard_with_notes(
            self.forecaster, cases, self._recipe, len(sections_read(self._network, self.name))
        )
        self._forecast = ForecastInParts(self.forecaster, self._network)

    def forecast(self, positions: range, histories: Histories, progress: Progress) -> None:
        self._forecast.add(positions, histories.sharing(self.name), progress)

    def learn_treated(self, _: Progress) -> None:
        self._treated = learn_treated(self._members.past)

    def result(self, known: Sequence[Specification]) -> Trained:
        forecast = with_recorded_works(self._forecast.whole(), self._network, self._treated, known)
        del self._forecast  # works since the survey make a second grid
        return Trained(self._recipe, self._scorecard, forecast, dict(sorted(self._trees.used.items())))


def _in_order(trials: Mapping[int, Trial]) -> list[Trial]:
    return [trials[cutoff] for cutoff in sorted(trials)]


def _fitted(
    network: Network, recipes: Mapping[str, Recipe], earlier: Mapping[str, Trees], progress: Progress
) -> list[_Training]:
    run, samples = runner_of(recipes.values()), _samples(network, recipes)
    trainings = [_Training(network, name, recipe, earlier) for name, recipe in recipes.items()]
    run([fit for each in trainings for fit in each.fits(samples[each.name])], Part(progress, 0, 0.95))
    run([each.step(each.tune) for each in trainings], Part(progress, 0.95, 1))
    return trainings
