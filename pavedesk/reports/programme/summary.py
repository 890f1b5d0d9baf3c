"""A programme's findings in a few sentences."""

import math
from collections.abc import Mapping

from pavedesk.domain.driver_changes import changes_in
from pavedesk.domain.forecast import OLD_SURVEY_YEARS
from pavedesk.domain.indicators import Indicator
from pavedesk.domain.units import UnitSystem, shown_unit, unit_in_prose
from pavedesk.domain.wording import counted
from pavedesk.programme.comparison import ProjectChanges
from pavedesk.programme.inputs.catalogue import default_catalogue, reference_catalogue
from pavedesk.programme.results import BudgetStudy, Programme
from pavedesk.reports.programme.contracts import contract_findings
from pavedesk.reports.programme.figures import length_text, rough
from pavedesk.reports.programme.report import Report
from pavedesk.reports.programme.review import review
from pavedesk.reports.programme.wording import Wording


def headline(programme: Programme, units: UnitSystem) -> str:
    projects, budget = programme.projects, programme.by_year["budget"].sum()
    if projects.empty:
        if waiting := programme.poor_roads.never:
            return f"No works, although a limit is passed on {counted(waiting, 'section')}."
        return "No works: none are both worth their price and within the budget."
    return (
        f"{counted(len(projects), 'project')}, {length_text(projects['length_m'].sum(), units)} in all, for "
        f"{rough(programme, programme.cost)}: {math.floor(1000 * programme.cost / max(budget, 1)) / 10:g}% of "
        "the budget."
    )


def outcome(programme: Programme, indicators: Mapping[str, Indicator], units: UnitSystem) -> str:
    """A sentence on each indicator's mean, with the programme and without. One of format 1 has only its score."""
    today, last = programme.by_year.iloc[0], programme.by_year.iloc[-1]

    def sentence(label: str, column: str, unit: str = "", factor: float = 1.0) -> str:
        values = [factor * each for each in (today[column], last[column], last[f"{column}_untreated"])]
        start, end, alone = (f"{value:,.{1 if max(values) >= 10 else 2}f}" for value in values)
        start = f"{start} {unit_in_prose(unit)}".rstrip()
        return (
            f"{label} goes from {start} in {today['year']:.0f} to {end} in {last['year']:.0f}, "
            f"against {alone} with no works."
        )

    known = [indicator for name, indicator in indicators.items() if f"mean_{name}" in today]
    means = [
        sentence(f"{each.label}, on average,", f"mean_{each.name}", *shown_unit(each.unit, units)) for each in known
    ]
    return " ".join(means) or sentence("The mean condition score", "score")


def _road_users(programme: Programme) -> list[str]:
    if "user_cost" not in programme.by_year:
        return []
    years = programme.by_year[1:]
    works = f"The works themselves emit about {_tonnes(years['works_co2_t'].sum())} of CO2."
    if years["user_cost"].isna().all():
        return [f"{works} Road users' costs and fuel cannot be estimated without both roughness and traffic counts."]
    money, carbon = ((years[f"{name}_untreated"] - years[name]).sum() for name in ("user_cost", "user_co2_t"))
    uncounted = programme.gaps.no_user_cost
    return [
        f"Over these years, road users save about {rough(programme, money)} in fuel and repairs, and "
        f"{_tonnes(carbon)} of CO2"
        + f", not counting {counted(uncounted, 'section')} without roughness or vehicles a day" * (uncounted > 0)
        + f". {works}"
    ]


def _tonnes(amount: float) -> str:
    return f"{float(f'{amount:.2g}'):,.0f} t"


def optimality_text(programme: Programme) -> str:
    """A sentence on how near to optimal the programme is proven to be."""
    if programme.gap is None:
        return f"It was made by the {programme.settings.method} rule, and not by the optimiser."
    scope = "under the same constraints" if programme.complete else "among the sequences of works that were searched"
    if programme.gap < 1e-7:
        return f"No programme {scope} has more modelled benefit."
    most = math.ceil(1e4 * programme.gap / (1 - programme.gap)) / 100 if programme.gap < 1 else math.inf
    return f"No programme {scope} has over {most:g}% more modelled benefit."


def holding_budget_text(programme: Programme, study: BudgetStudy, words: Wording) -> str:
    """On the budget that would hold today's condition. A study of format 1 has it for the score."""
    if study.hold:
        return words.need(study.hold)
    today, last = programme.by_year["score"].iat[0], programme.years[-1]
    if study.holding is None:
        return (
            f"No budget holds today's score of {today:.1f} until {last}: within the catalogue's triggers and spacing, "
            f"unlimited money ends at {study.best_score:.1f}."
        )
    if not study.holding:
        return f"Today's score of {today:.1f} holds until {last} with no works."
    return f"Holding today's score of {today:.1f} until {last} takes about {rough(programme, study.holding)} a year."


def findings(report: Report) -> list[str]:
    """The sentences that follow the headline."""
    programme, study = report.programme, report.study
    today, last = programme.by_year.iloc[0], programme.by_year.iloc[-1]
    lines = [
        outcome(programme, report.indicators, report.units),
        f"The poor share goes from {today['poor']:.1%} to {last['poor']:.1%}, against {last['poor_untreated']:.1%}, "
        f"and the backlog from {rough(programme, today['backlog'])} to {rough(programme, last['backlog'])}, against "
        f"{rough(programme, last['backlog_untreated'])}.",
        *contract_findings(programme),
        *review(programme, report.units),
        *(
            []
            if report.changes is None
            else [f"Projects that differ from the approved programme. {change_counts(report.changes)}"]
        ),
        *_road_users(programme),
    ]
    if not study:
        return [*lines, optimality_text(programme)]
    mean = report.wording.main(study.budgets)
    less, more = (mean.text(study.budgets.set_index("share").loc[share, mean.key]) for share in (0.8, 1.2))
    lines.append(f"{mean.heading} ends at {less} with 20% less money, and at {more} with 20% more.")
    lines.append(holding_budget_text(programme, study, report.wording))
    benefit = study.methods.set_index("method")["benefit"]
    margins = ""
    if programme.settings.method == "optimal" and benefit.min() > 0:
        gains = [benefit["optimal"] / benefit[name] - 1 for name in ("worst-first", "benefit-cost")]
        worst, ratio = (f"{abs(each):.1%} {'below' if each < 0 else 'above'}" for each in gains)
        margins = f" Its modelled benefit is {worst} worst-first's, and {ratio} benefit-cost's."
    return [*lines, optimality_text(programme) + margins]


def cautions(programme: Programme, units: UnitSystem) -> list[str]:
    """What a reader must know before any money is spent."""
    gaps, works, notes = programme.gaps, programme.works, []
    references = default_catalogue(), reference_catalogue(programme.catalogue.currency)
    usual = {(t.name, t.unit_cost) for each in references for t in each.treatments}
    if any((t.name, t.unit_cost) in usual for t in programme.catalogue.treatments if t.name in set(works["treatment"])):
        notes.append("Some unit costs are PaveDesk's reference values from US cities, not the agency's own prices.")
    if programme.survey_year and programme.first_year - programme.survey_year > OLD_SURVEY_YEARS:
        notes.append(
            f"The latest survey is of {programme.survey_year}, and the roads are taken to have had no works since but "
            "those on record: survey them again before you spend."
        )
    if changes := changes_in(programme.settings.changes):
        notes.append(
            f"Roads wear as they would with {', '.join(each.text(units) for each in changes)}, and not as in the "
            "forecast. Unless your records show that effect, it is assumed: a scenario with these changes says which."
        )
    if gaps.untested:
        notes.append(
            f"There are too few surveys to test the forecast of {', '.join(gaps.untested)}, so the outlook and the "
            "timing of later works are rough."
        )
    if len(old := works[works["old_survey"]]):
        notes.append(
            f"Works for {rough(programme, old['cost'].sum())} rest on an old survey, and are flagged: survey those "
            "roads again first."
        )
    if gaps.no_length:
        assumed = length_text(gaps.assumed_length_m, units)
        notes.append(f"With no length given, {counted(gaps.no_length, 'section')} had to be priced as {assumed} each.")
    if gaps.no_lanes:
        lanes = counted(programme.settings.lanes, "lane")
        notes.append(
            f"With no lanes or width given, {counted(gaps.no_lanes, 'section')} had to be priced as {lanes} wide."
        )
    if gaps.both_ways:
        notes.append(
            f"Nothing says that the roads surveyed both ways are divided, so {counted(gaps.both_ways, 'section')} "
            "each pay for half of one pavement."
        )
    if unknown := [name for name, surface in gaps.surfaces.items() if name and not surface]:
        notes.append(f"Pavement types that are not understood are planned as asphalt, such as '{unknown[0]}'.")
    if gaps.no_forecast:
        notes.append(f"Not planned, for want of a forecast: {counted(gaps.no_forecast, 'section')}.")
    if gaps.recorded:
        notes.append(
            f"Works on record in these years, on {counted(gaps.recorded, 'section')}, are not charged to the budget."
        )
    if lost := gaps.lost_choices:
        notes.append(
            f"Not applied, as no section lies there now: {counted(len(lost), 'choice')}, the first at "
            f"{lost[0].place.text(units)}."
        )
    if untimely := gaps.untimely_choices:
        earlier = any((choice.year or 0) < programme.first_year for choice in untimely)
        notes.append(
            f"Outside these years, so not charged: {counted(len(untimely), 'pinned or committed project')}."
            + f" Those before {programme.first_year} are taken as done, unless a later survey shows the road." * earlier
        )
    return notes


def change_counts(changes: ProjectChanges) -> str:
    counts = changes["change"].value_counts().sort_index().sort_values(ascending=False, kind="stable")
    return (
        "; ".join(f"{change}: {count:,}" for change, count in counts.items()) + "." if len(counts) else "No projects."
    )
