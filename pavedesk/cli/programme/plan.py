"""`pavedesk plan`"""

import argparse
import re
from dataclasses import asdict
from typing import Any

from pavedesk.cli.console import add_output, add_project, progress_bar, summarise
from pavedesk.cli.flags import add_flags, given
from pavedesk.cli.forecasts.outlook import save_forecasts
from pavedesk.programme.inputs.amounts import amount_of
from pavedesk.programme.inputs.settings import ProgrammeSettings
from pavedesk.reports.programme.summary import cautions, findings, headline
from pavedesk.runtime.errors import Refusal
from pavedesk.workspace.programme.exports import FORMATS, report_of
from pavedesk.workspace.programme.named_plans import checked_name, name_plan
from pavedesk.workspace.programme.planning import make_plan
from pavedesk.workspace.state.project import Workspace

# As in 1,500k, in 2,5M and in 2500000,00.
_COMMA_WITHIN_AN_AMOUNT = r"(^|,)\s*([1-9]\d{0,2},\d{3}(?!\d)|\d{1,3},\d{1,3} ?[kmb])|,0\d"


def configure(parser: argparse.ArgumentParser) -> None:
    add_project(parser)
    add_flags(parser, ProgrammeSettings, "first_year", "years", "method", "aim", "shares", "funds", "standards")
    parser.add_argument(
        "--budget",
        metavar="AMOUNT[,AMOUNT...]",
        help="one amount for every year, or one for each, such as 2500000 or 2.5M; default: the project's last",
    )
    parser.add_argument(
        "--study", action="store_true", help="also try other budgets and methods, as XLSX and PDF always do"
    )
    parser.add_argument("--name", help="keep its settings and choices under this name, for `pavedesk budget plans`")
    add_output(parser, " or ".join(FORMATS))
    parser.epilog = "What you do not name stays as it was. Prices, the catalogue and choices: `pavedesk programme`."


def _budgets(text: str) -> tuple[float, ...]:
    if re.search(_COMMA_WITHIN_AN_AMOUNT, text.strip().lower()):
        raise Refusal(
            f"The budget '{text}' may be one amount or several.",
            "A comma separates one year's budget from the next, so write one amount as 500000 or 2.5M, and small "
            "ones as 100.0,200.0.",
        )
    return tuple(map(amount_of, text.split(",")))


def run(args: argparse.Namespace) -> None:
    workspace = Workspace.open(args.project)
    named: dict[str, Any] = given(args, ProgrammeSettings) | (
        {} if args.budget is None else {"budgets": _budgets(args.budget)}
    )
    with progress_bar() as progress:
        name = None if args.name is None else checked_name(args.name)
        draft, remarks = make_plan(workspace.snapshot, progress, with_study=args.study, output=args.output, **named)
    save_forecasts(workspace, name_plan(draft, name) if name else draft, "Plan")

    report = report_of(draft)
    programme, notes = report.programme, [*report.notes, *cautions(report.programme, report.units), *remarks]
    figures = {
        "method": programme.settings.method,
        "benefit": programme.benefit,
        **({} if programme.upper_bound is None else {"upper_bound": programme.upper_bound, "gap": programme.gap}),
        "benefit_unit": programme.benefit_unit,
        "cost": programme.cost,
        "unspent": asdict(programme.unspent),
        **{name: [asdict(each) for each in getattr(programme, name)] for name in ("shares", "funds", "standards")},
        "currency": programme.catalogue.currency,
        "projects": len(programme.projects),
        "rows": len(programme.works),
        "by_year": programme.by_year.to_dict("records"),
    }
    if report.study:
        figures |= {"holding_budget": report.study.holding, "budgets": report.study.budgets.to_dict("records")}
        figures["methods"] = report.study.methods.to_dict("records")
    lines = [headline(programme, report.units), *findings(report), *notes, f"Wrote {args.output}."]
    summarise(args, "\n".join(lines), figures | {"notes": notes, "output": args.output})
