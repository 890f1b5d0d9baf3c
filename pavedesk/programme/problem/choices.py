"""What the engineer's choices order and forbid on each section. `placed` has the sections of each choice."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from pavedesk.programme.inputs.catalogue import Catalogue
from pavedesk.programme.inputs.choices import Choice
from pavedesk.programme.measures.condition import SectionWorks


def chosen_works(
    choices: Sequence[Choice],
    placed: Sequence[np.ndarray],
    catalogue: Catalogue,
    first_year: int,
    price: Callable[[np.ndarray, int, int], np.ndarray],
) -> SectionWorks:
    """Pinned and committed works: `section, year` (counted from 0), `option, cost, choice`."""
    parts = [pd.DataFrame(dict.fromkeys(("section", "year", "option", "cost", "choice"), np.empty(0, "int64")))]
    for number, (choice, sections) in enumerate(zip(choices, placed, strict=True)):
        if choice.is_works and choice.year is not None and len(sections):
            year, option = choice.year - first_year, catalogue.position(choice.treatment)
            cost = price(sections, option, year)
            if choice.cost is not None:
                cost = np.diff(np.rint(cost.cumsum() / cost.sum() * np.ceil(choice.cost)), prepend=0)
            columns = {"section": sections, "year": year, "option": option, "cost": cost, "choice": number}
            parts.append(pd.DataFrame(columns))
    # A section has one treatment a year: a contract's before a pin's, and else the latest choice's.
    works = pd.concat(parts, ignore_index=True)
    firmness = [(choice.kind == "commit") * (1 + (choice.cost is not None)) for choice in choices]
    works = works.assign(firmness=np.array(firmness)[works["choice"]]).sort_values("firmness", kind="stable")
    # Contracts that share a section must all be paid.
    owed = works["cost"].where(works["firmness"] == 2).groupby([works["section"], works["year"]])
    works["cost"] = owed.transform("sum").where(works.pop("firmness") == 2, works["cost"])
    return works.drop_duplicates(["section", "year"], keep="last").sort_index()


def restrictions(choices: Sequence[Choice], placed: Sequence[np.ndarray], count: int) -> np.ndarray:
    """For each of `count` sections, the exclusion or else the longest deferral that holds it back, or -1."""
    restriction = np.full(count, -1)
    holds = [number for number, choice in enumerate(choices) if not choice.is_works]
    for number in sorted(holds, key=lambda number: choices[number].year or np.inf):
        restriction[placed[number]] = number
    return restriction
