"""What a programme does for the network, and what it spends."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any, Protocol

import numpy as np
import pyqtgraph as pg

from pavedesk.charts.condition.section import PlannedStage, draw_section
from pavedesk.charts.drawing import Colours, Drawing, caption, dashed, legend, swatch, tint, year_axis
from pavedesk.charts.shapes import DASHED, annotate, line, shortened, stacked_bars, symbol
from pavedesk.domain.forecast import Forecast
from pavedesk.domain.network import Network
from pavedesk.domain.units import UnitSystem
from pavedesk.programme.measures.condition import SectionWorks, under_works
from pavedesk.programme.results import BudgetStudy, Programme

_SIZES = ((1e9, "billion"), (1e6, "million"), (1e3, "thousand"))
_PLANNED: dict[str, Any] = {"width": 2.5, "symbol": "o", "symbolSize": 6}  # the look of a line under the programme


class Mean(Protocol):
    """The column that tells the network's condition, and how it is shown."""

    @property
    def key(self) -> str: ...
    @property
    def heading(self) -> str: ...
    @property
    def factor(self) -> float: ...


def programme_charts(programme: Programme, study: BudgetStudy | None, mean: Mean) -> dict[str, Drawing]:
    charts: dict[str, Drawing] = {
        "condition": partial(draw_condition, programme=programme, mean=mean),
        "backlog": partial(draw_backlog, programme=programme),
        "spending": partial(draw_spending, programme=programme),
    }
    if study:
        charts["budgets"] = partial(draw_budgets, programme=programme, study=study, mean=mean)
    return charts


def _money_scale(programme: Programme, largest: float) -> tuple[float, str]:
    size, word = next(((size, word) for size, word in _SIZES if largest >= 2 * size), (1.0, ""))
    return size, f"{word} {programme.catalogue.currency}".strip()


def _with_and_without(plot: Any, colours: Colours, programme: Programme, name: str, size: float = 1.0) -> np.ndarray:
    table = programme.by_year
    years, values = table["year"].to_numpy(), table[[name, f"{name}_untreated"]].to_numpy() / size
    entries = {
        "With the programme": line(plot, years, values[:, 0], colours.accent, **_PLANNED),
        "With no works": line(plot, years, values[:, 1], colours.poor, 1.5, DASHED),
    }
    if f"{name}_p10" in table:
        edges, shade = table[[f"{name}_p10", f"{name}_p90"]].to_numpy() / size, tint(colours.accent, 0.18)
        plot.addItem(pg.FillBetweenItem(*(pg.PlotCurveItem(years, edge) for edge in edges.T), brush=shade))
        entries["8 in 10 outcomes"], values = swatch(shade), np.hstack([values, edges])
    year_axis(plot, years[0] - 0.4, years[-1] + 0.4)
    legend(plot, colours, entries)
    return np.asarray(values)


def draw_by_year(plot: Any, colours: Colours, *, series: Mapping[str, tuple[np.ndarray, np.ndarray]], y: str) -> None:
    entries = {
        shortened(name, 24): line(plot, years, values, colours.series(number), symbol=symbol(number))
        for number, (name, (years, values)) in enumerate(series.items())
    }
    every = np.concatenate([years for years, _ in series.values()])
    year_axis(plot, every.min() - 0.4, every.max() + 0.4)
    caption(plot, colours, y=y)
    legend(plot, colours, entries, columns=3)


def draw_curve(
    plot: Any, colours: Colours, *, budgets: np.ndarray, values: np.ndarray, today: float, at: float, x: str, y: str
) -> None:
    """`at` is the budget that is asked about."""
    curve = line(plot, budgets, values, colours.accent, **_PLANNED)
    plot.addItem(level := pg.InfiniteLine(today, angle=0, pen=dashed(colours.muted, 1.5)))
    plot.addItem(pg.InfiniteLine(at, pen=pg.mkPen(colours.ink, width=1.5)))
    plot.setYRange(min(values.min(), today), max(values.max(), today), padding=0.06)
    plot.setXRange(0, budgets.max() or 1, padding=0.03)
    caption(plot, colours, x=x, y=y)
    legend(plot, colours, {"In the last year": curve, "Today": pg.PlotDataItem(pen=level.pen)})


def _mean_range(plot: Any, means: np.ndarray) -> None:
    """With room around them, so that a small change does not fill the chart."""
    room = 0.08 * np.abs(means).max() or 1
    plot.setYRange(max(means.min() - room, 0), means.max() + room, padding=0)


def draw_condition(plot: Any, colours: Colours, *, programme: Programme, mean: Mean) -> None:
    _mean_range(plot, _with_and_without(plot, colours, programme, mean.key, 1 / mean.factor))
    caption(plot, colours, title="Mean condition of the network", y=mean.heading)


def draw_backlog(plot: Any, colours: Colours, *, programme: Programme) -> None:
    size, unit = _money_scale(programme, programme.by_year["backlog_untreated"].max())
    plot.setYRange(0, _with_and_without(plot, colours, programme, "backlog", size).max() or 1, padding=0.04)
    caption(plot, colours, title="Backlog: repairing all that is past a limit", y=unit)


def planned_stages(
    programme: Programme, works: SectionWorks, forecast: Forecast, section: int, last_year: int
) -> list[PlannedStage]:
    """Each of the section's works up to that year, with what follows it. None where the indicator is not scored."""
    row, response = forecast.row_of(section), programme.responses.get(forecast.indicator.name)
    if row is None or response is None:
        return []
    last_year = min(last_year, forecast.years[-1])
    rows, when = np.flatnonzero(works["section"].to_numpy() == section), works["year"].to_numpy()
    if not len(rows := rows[(when[rows] >= forecast.years[0]) & (when[rows] <= last_year)]):
        return []
    own = works.take(rows[np.argsort(when[rows], kind="stable")])
    alone = replace(forecast, starts=forecast.starts.iloc[[row]], grid=forecast.grid[:, :, [row]])
    stages = []
    for done, (first, last) in enumerate(pairwise([*own["year"], last_year])):
        years = range(first, last + 1)
        treated = under_works(alone, response, own[: done + 1], years)
        name = programme.catalogue.treatments[own["option"].iat[done]].name
        stages.append(PlannedStage(name, years, np.hstack([treated.quantiles(year) for year in years])))
    return stages


def draw_section_with_works(
    plot: Any,
    colours: Colours,
    *,
    programme: Programme,
    works: SectionWorks,
    network: Network,
    forecast: Forecast,
    section: int,
    limit: float,
    units: UnitSystem,
) -> None:
    """A section's chart, over the programme's years."""
    # An out-of-date programme may end before the forecast begins.
    last = min(max(programme.years[-1], forecast.years[0] + 1), forecast.years[-1])
    draw_section(
        plot,
        colours,
        network=network,
        forecast=forecast,
        section=section,
        limit=limit,
        last_year=last,
        units=units,
        planned=planned_stages(programme, works, forecast, section, last),
    )


def draw_spending(plot: Any, colours: Colours, *, programme: Programme) -> None:
    years, budgets = np.array(programme.years), programme.settings.yearly_budgets
    size, unit = _money_scale(programme, budgets.max())
    costs = programme.projects.groupby(["treatment", "year"])["cost"].sum() / size
    layers = {
        treatment.name: (costs[treatment.name].reindex(years, fill_value=0).to_numpy(), colours.series(option))
        for option, treatment in enumerate(programme.catalogue.treatments)
        if treatment.name in costs.index.get_level_values("treatment")
    }
    entries = stacked_bars(plot, colours, years, layers)
    steps = np.column_stack([years - 0.5, years + 0.5]).ravel()
    entries["Budget"] = line(plot, steps, budgets.repeat(2) / size, colours.ink, 1.5, DASHED)
    plot.setYRange(0, 1.06 * budgets.max() / size or 1, padding=0)
    year_axis(plot, years[0] - 0.6, years[-1] + 0.6)
    caption(plot, colours, title="Spending, stacked in the order of the key", y=unit)
    legend(plot, colours, entries, columns=2)


def draw_budgets(plot: Any, colours: Colours, *, programme: Programme, study: BudgetStudy, mean: Mean) -> None:
    table, today = study.budgets, programme.by_year[mean.key].iat[0] * mean.factor
    size, unit = _money_scale(programme, table["budget"].max())
    budgets, means = table["budget"].to_numpy() / size, table[mean.key].to_numpy() * mean.factor
    curve = line(plot, budgets, means, colours.accent, **_PLANNED)
    for share, text in ((0.8, "−20%"), (1.0, "Plan"), (1.2, "+20%")):
        at = int(np.flatnonzero(table["share"] == share)[0])
        annotate(plot, budgets[at], means[at], text, colours.ink, anchor=(0.15, -0.1))
    plot.addItem(level := pg.InfiniteLine(today, angle=0, pen=dashed(colours.muted, 1.5)))
    _mean_range(plot, np.append(means, today))
    plot.setXRange(0, budgets.max() or 1, padding=0.04)
    heading = f"Budget a year ({unit})" if unit else "Budget a year"
    caption(plot, colours, title="Outcome against budget", x=heading, y=mean.heading)
    legend(plot, colours, {f"In {programme.years[-1]}": curve, "Today": pg.PlotDataItem(pen=level.pen)})
