"""What a programme was given, as tables: the catalogue, its effects, and the engineer's choices."""

from collections.abc import Mapping, Sequence

import pandas as pd

from pavedesk.domain.indicators import Indicator
from pavedesk.domain.streets import STREETS, Named
from pavedesk.domain.units import UnitSystem
from pavedesk.programme.inputs.catalogue import ANY_PCI, Catalogue, Treatment
from pavedesk.programme.inputs.choices import Choice
from pavedesk.programme.inputs.prices import KM_PER_MILE, PRICE_UNITS, TONNES
from pavedesk.programme.measures.condition import Response
from pavedesk.programme.measures.effects import Effect, life_of
from pavedesk.programme.results import Programme
from pavedesk.reports.columns import Column, filled
from pavedesk.reports.places import place_texts
from pavedesk.reports.programme.sheets import money_column
from pavedesk.reports.workbook import Sheet


def trigger_text(
    treatment: Treatment, effects: Mapping[str, Effect], indicators: Mapping[str, Indicator], units: UnitSystem
) -> str:
    """Its range of PCI is given in each of the project's indicators that the treatment improves."""

    def worded(name: str, span: tuple[float, float]) -> str:
        each = indicators[name]
        low, high = (each.text(end, units) for end in span)
        if span[0] > each.minimum and span[1] >= each.maximum:
            return f"{each.label} from {low}"
        return f"{each.label} " + (f"up to {high}" if span[0] <= each.minimum else f"{low.split()[0]} to {high}")

    parts = [worded(name, span) for name, span in treatment.triggers.items() if name in indicators]
    if treatment.pci_range != ANY_PCI:
        own = [
            worded(n, each.trigger) for n, each in effects.items() if each.share and each.trigger and n in indicators
        ]
        parts.insert(0, " or ".join(own) or "PCI {:g} to {:g}".format(*treatment.pci_range))
    if (load := (treatment.least_load_share, treatment.most_load_share)) != (0, 1):
        parts.append("{:.0%} to {:.0%} of deducts from load".format(*load))
    return ", and ".join(parts) or "Any condition"


def shown_price(treatment: Treatment, units: UnitSystem) -> tuple[float, str]:
    """Its price and that price's unit, with a lane's length in the user's own."""
    if treatment.price_unit == "lane-km" and units == "us":
        return treatment.unit_cost * KM_PER_MILE, "lane-mi"
    return treatment.unit_cost, treatment.price_unit


def _price_text(treatment: Treatment, units: UnitSystem) -> str:
    amount, unit = shown_price(treatment, units)
    price = f"{amount:,.{0 if treatment.price_unit == 'lane-km' else 2}f} a {PRICE_UNITS.get(unit, unit)}"
    return price + f", {treatment.thickness_mm:g} mm thick" * (unit in TONNES)


def _extras_text(treatment: Treatment) -> str:
    contingency = f"{100 * treatment.contingency:g}% contingency" * bool(treatment.contingency)
    return "; ".join(filter(None, (treatment.add_ons, contingency)))


def catalogue_sheet(
    catalogue: Catalogue, responses: Mapping[str, Response], indicators: Mapping[str, Indicator], units: UnitSystem
) -> Sheet:
    """A life that is not typed is that which the `responses` give, and blank without them."""
    rows = [
        {
            "name": each.name,
            "class": each.treatment_class,
            "price": _price_text(each, units),
            "class_prices": each.class_prices,
            "extras": _extras_text(each),
            "for": ", ".join(each.pavement_types) or "all",
            "trigger": trigger_text(each, {n: of.effects[option] for n, of in responses.items()}, indicators, units),
            "life": each.life or life_of(response.effects[option] for response in responses.values()),
            "life_from": "typed" if each.life else "model",
            "spacing": each.spacing,
        }
        for option, each in enumerate(catalogue.treatments)
    ]
    table = pd.DataFrame(rows).astype({"life": "float64"})
    columns = [
        Column("name", "Treatment"),
        Column("class", "Class"),
        money_column("price", "Price", catalogue),
        *filled(table, [Column("class_prices", "By road class"), Column("extras", "Added")]),
        Column("for", "For"),
        Column("trigger", "Trigger"),
        Column("life", "Life (years)", 0),
        Column("life_from", "Life from"),
        Column("spacing", "Spacing (years)"),
    ]
    return Sheet("Catalogue", table, columns)


def effect_sheet(programme: Programme, indicators: Mapping[str, Indicator]) -> Sheet:
    rows = [
        (treatment.name, indicators[name].label if name in indicators else name, each.share, each.life, each.source)
        for option, treatment in enumerate(programme.catalogue.treatments)
        for name, response in programme.responses.items()
        if (each := response.effects[option]).share
    ]
    columns = [
        Column("treatment", "Treatment"),
        Column("indicator", "Indicator"),
        Column("share", "Wear removed", percent=True),
        Column("life", "Years gained"),
        Column("source", "Source"),
    ]
    return Sheet("Effects", pd.DataFrame(rows, columns=[column.key for column in columns]), columns)


def programme_choices(programme: Programme, units: UnitSystem) -> Sheet:
    sections = pd.concat([table[["section_id", *STREETS]] for table in (programme.works, programme.left_out)])
    return choice_sheet(programme.choices, programme.catalogue, units, sections)


def choice_sheet(choices: Sequence[Choice], catalogue: Catalogue, units: UnitSystem, sections: Named) -> Sheet:
    where = place_texts([choice.place for choice in choices], sections, units)
    rows = [(n + 1, where[n], c.decision, c.cost, c.note) for n, c in enumerate(choices)]
    columns = [
        Column("number", "No."),
        Column("where", "Where"),
        Column("decision", "Decision"),
        money_column("cost", "Contract sum", catalogue),
        Column("note", "Note"),
    ]
    table = pd.DataFrame(rows, columns=[column.key for column in columns]).astype({"cost": "float64"})
    return Sheet("Choices", table, columns)
