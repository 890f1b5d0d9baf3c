"""`pavedesk programme`: everything about the programme but making it."""

import argparse
from collections.abc import Callable
from dataclasses import asdict, replace
from datetime import date

from pavedesk.cli.console import add_output, add_project, progress_bar, summarise
from pavedesk.cli.places import add_place, place_named
from pavedesk.cli.programme import inputs as programme_inputs
from pavedesk.cli.sheets import listing
from pavedesk.cli.where import add_where, filtered
from pavedesk.programme.inputs.amounts import amount_of
from pavedesk.programme.inputs.choices import Choice
from pavedesk.referencing.locator import Locator
from pavedesk.referencing.place import Place
from pavedesk.reports.programme.contracts import contract_sheet
from pavedesk.reports.programme.input_sheets import choice_sheet
from pavedesk.reports.programme.sheets import change_sheet
from pavedesk.reports.programme.summary import change_counts, headline
from pavedesk.reports.tables import write_table
from pavedesk.runtime.errors import Refusal
from pavedesk.workspace.programme import approvals
from pavedesk.workspace.programme.commitments import commit_offers, offer_sheet
from pavedesk.workspace.programme.exports import FORMATS, export_programme
from pavedesk.workspace.programme.inputs import CHOICES, add_choices, remove_choices
from pavedesk.workspace.programme.plans import (
    APPROVED,
    current_programme,
    project_choices,
    section_reasons,
)
from pavedesk.workspace.programme.road import road_outlook, road_plan
from pavedesk.workspace.state.letterhead import letterhead_of
from pavedesk.workspace.state.project import Workspace
from pavedesk.workspace.state.slots import CATALOGUE, NETWORK, PREFERENCES

Handler = Callable[[argparse.Namespace, Workspace], None]

_CHOICES = {
    "pin": "fix a treatment and its year",
    "commit": "enter works that are already under contract",
    "defer": "allow no works before a year",
    "exclude": "allow no works",
}


def configure(parser: argparse.ArgumentParser) -> None:
    add_project(parser)
    actions = parser.add_subparsers(dest="action", required=True, metavar="ACTION")

    def add(name: str, act: Handler, text: str) -> argparse.ArgumentParser:
        action = actions.add_parser(name, help=text, description=f"{text[0].upper()}{text[1:]}.")
        action.add_argument("--json", action="store_true", default=argparse.SUPPRESS, help="print the summary as JSON")
        action.set_defaults(act=act)
        return action

    programme_inputs.add_settings(add("settings", programme_inputs.settings, "show or change prices and assumptions"))
    programme_inputs.add_catalogue(add("catalogue", programme_inputs.catalogue, "show or change the treatments"))
    for kind, text in _CHOICES.items():
        _add_choice(add(kind, _choose, text), kind)
    add("choices", _choices, "list your choices").add_argument("--remove", type=int, action="append", metavar="NUMBER")
    planned = add("planned", _planned, "list the planned and awarded works in your files, or commit them")
    planned.add_argument("--commit", type=int, nargs="*", metavar="NUMBER", help="with no number, all that can be")
    planned.add_argument("--treatment", default="", help="commit them as this one of the catalogue")
    add("why", _why, "say why a section is in the programme, or why not").add_argument("section", metavar="SECTION_ID")
    add("contracts", _contracts, "list the current programme's contracts")

    add("approve", _approve, "freeze the current programme").add_argument("name")
    add("approved", _approved, "list the approved programmes").add_argument("--withdraw", metavar="NAME")
    compare = add("compare", _compare, "write what the current programme changes in an approved one")
    compare.add_argument("--later", metavar="NAME", help="another approved programme, in place of the current one")
    done = add("done", _done, "put approved projects on record as works")
    done.add_argument("ids", nargs="+", metavar="PROJECT_ID")
    done.add_argument(
        "--date", type=date.fromisoformat, help="YYYY-MM-DD; default: 1 July of the planned year, or today"
    )
    for action in (compare, done):
        action.add_argument("--approved", default="", metavar="NAME", help="default: the latest")
    add_output(compare, ".csv, .xlsx or .pdf")
    export = add("export", _export, "write the current programme again, or an approved one")
    export.add_argument("--approved", metavar="NAME")
    add_where(export)
    add_output(export, " or ".join(FORMATS))


def run(args: argparse.Namespace) -> None:
    args.act(args, Workspace.open(args.project))


def _add_choice(parser: argparse.ArgumentParser, kind: str) -> None:
    parser.add_argument("--id", metavar="PROJECT_ID", help="a project of the last programme, in place of where")
    add_place(parser)
    parser.add_argument("--note", default="")
    parser.set_defaults(year=None, treatment="", cost=None)
    if kind == "defer":
        parser.add_argument("--until", dest="year", type=int, help="the first year allowed; default: a year later")
    elif kind != "exclude":
        parser.add_argument("--year", type=int, help="default: the project's")
        parser.add_argument("--treatment", default="", help="its name in the catalogue; default: the project's")
        parser.add_argument("--cost", metavar="AMOUNT", help="the contract sum; default: the catalogue's price")


def _choose(args: argparse.Namespace, workspace: Workspace) -> None:
    snapshot, place = workspace.snapshot, place_named(args)
    if bool(place) == bool(args.id):
        raise Refusal("A choice needs one place.", "Give --id, --section or --route.")
    choice = Choice(args.action, place) if place else project_choices(snapshot, args.action, [args.id])[0]
    year = choice.year if args.year is None else args.year
    cost = None if args.cost is None else amount_of(args.cost)
    choice = replace(choice, year=year, treatment=args.treatment or choice.treatment, cost=cost, note=args.note)
    draft = add_choices(snapshot, [choice])
    workspace.apply(draft.change(args.action.capitalize()))
    _list_choices(args, workspace)


def _choices(args: argparse.Namespace, workspace: Workspace) -> None:
    if args.remove:
        draft = remove_choices(workspace.snapshot, {number - 1 for number in args.remove})
        workspace.apply(draft.change("Remove choices"))
    _list_choices(args, workspace)


def _planned(args: argparse.Namespace, workspace: Workspace) -> None:
    if args.commit is not None:
        workspace.apply(commit_offers(workspace.snapshot, args.commit, args.treatment).change("Commit planned works"))
        _list_choices(args, workspace)
    else:
        sheet = offer_sheet(workspace.snapshot)
        summarise(args, listing(sheet), {"planned": sheet.table.to_dict("records")})


def _list_choices(args: argparse.Namespace, workspace: Workspace) -> None:
    snapshot = workspace.snapshot
    choices = snapshot.get(CHOICES)
    sheet = choice_sheet(
        choices, snapshot.get(CATALOGUE), snapshot.get(PREFERENCES).units, snapshot.get(NETWORK).sections
    )
    summarise(args, listing(sheet) if choices else "There are no choices.", {"choices": [asdict(c) for c in choices]})


def _why(args: argparse.Namespace, workspace: Workspace) -> None:
    lines = section_reasons(workspace.snapshot, args.section)
    section = Locator(workspace.snapshot.get(NETWORK).sections).require(Place((args.section,)))[0]
    road = road_plan(workspace.snapshot, int(section))
    figures = {"section_id": args.section, "sentence": road.sentence, "reasons": lines}
    summarise(
        args,
        "\n".join([*lines, "", f"In short: {road.sentence}"]),
        figures | {"outlook": road_outlook(workspace.snapshot, int(section)).to_dict("records")},
    )


def _contracts(args: argparse.Namespace, workspace: Workspace) -> None:
    sheet = contract_sheet(current_programme(workspace.snapshot), workspace.snapshot.get(PREFERENCES).units)
    text = listing(sheet) if len(sheet.table) else "There are no contracts."
    summarise(args, text, {"contracts": sheet.table.to_dict("records")})


def _approve(args: argparse.Namespace, workspace: Workspace) -> None:
    with progress_bar() as progress:
        workspace.apply(approvals.approve(workspace.snapshot, args.name, progress).change("Approve the programme"))
    _list_approved(args, workspace)


def _approved(args: argparse.Namespace, workspace: Workspace) -> None:
    if args.withdraw:
        workspace.apply(approvals.withdraw(workspace.snapshot, args.withdraw).change("Withdraw an approval"))
    _list_approved(args, workspace)


def _list_approved(args: argparse.Namespace, workspace: Workspace) -> None:
    every, units = workspace.snapshot.get(APPROVED), workspace.snapshot.get(PREFERENCES).units
    lines = [f"{a.name} ({a.on}): {headline(a.programme, units)} Done: {len(a.done):,}." for a in every]
    figures = [{"name": a.name, "on": a.on, "cost": a.programme.cost, "done": a.done} for a in every]
    summarise(args, "\n".join(lines) or "No programme has been approved.", {"approved": figures})


def _compare(args: argparse.Namespace, workspace: Workspace) -> None:
    snapshot = workspace.snapshot
    frozen = approvals.approved(snapshot, args.approved)
    later = approvals.approved(snapshot, args.later).programme if args.later else current_programme(snapshot)
    changes = approvals.compare(snapshot, frozen, later)
    sheet = change_sheet(changes, later.catalogue, snapshot.get(PREFERENCES).units)
    write_table(
        args.output,
        replace(sheet, table=changes.drop(columns="section")),
        frozen.about,
        letterhead=letterhead_of(snapshot),
    )
    figures = {"changes": changes["change"].value_counts().to_dict(), "output": args.output}
    summarise(args, f"{change_counts(changes)}\nWrote {args.output}.", figures)


def _done(args: argparse.Namespace, workspace: Workspace) -> None:
    with progress_bar() as progress:
        draft = approvals.mark_done(workspace.snapshot, args.approved, args.ids, args.date, progress)
    workspace.apply(draft.change("Mark works as done"))
    _list_approved(args, workspace)


def _export(args: argparse.Namespace, workspace: Workspace) -> None:
    draft = workspace.snapshot
    frozen = None if args.approved is None else approvals.approved(draft, args.approved)
    with progress_bar() as progress:
        draft, remarks = export_programme(filtered(args, draft), args.output, progress, frozen=frozen)
    workspace.apply(draft.change("Try other budgets"))
    summarise(args, "\n".join([*remarks, f"Wrote {args.output}."]), {"notes": remarks, "output": args.output})
