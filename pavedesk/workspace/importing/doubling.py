"""Files that would enter the network's roads a second time, under other names."""

from collections.abc import Collection
from functools import cache

import numpy as np
import pandas as pd

from pavedesk.domain.network import Network, Sections
from pavedesk.domain.wording import counted
from pavedesk.importing.aligning.alignment import Alignment
from pavedesk.importing.recognition.questions import Question, SettingQuestion
from pavedesk.importing.spellings import Spellings
from pavedesk.referencing.roads import road_names
from pavedesk.referencing.sectioning import is_derived
from pavedesk.workspace.importing.account_figures import sections_reached
from pavedesk.workspace.state.slots import Imported

_WHAT = {"section_id": "section ids", "route": "routes", "direction": "directions", "lane": "lanes"}
_LARGE_GROWTH = 0.25  # of the sections that there were
_TELLING_LENGTHS = 5  # different ones, which two networks do not share by chance
_NEARLY_ALL = 0.9


def spelling_question(spellings: Spellings) -> Question:
    """About a delivery's names that nearly match earlier ones."""
    pairs = [pair for names in spellings.values() for pair in names.items()]
    text = (
        f"Its {' and '.join(_WHAT[column] for column in spellings)} nearly match those that came before it, in "
        f"{counted(len(pairs), 'case')}. Taken as written, those roads would be in the network twice."
    )
    samples = tuple(f"'{written}' for '{known}'" for written, known in pairs[:3])
    return SettingQuestion(text, "similar_names", proposal="same", samples=samples)


def unmatched_surveys(
    before: Network, after: Network, aligned: Alignment, imports: tuple[Imported, ...], fresh: Collection[int]
) -> dict[int, Question]:
    """By position among `imports`: a question for each `fresh` survey that shares no road with those before it.

    Files of one import follow one another by year. Another part of a year's survey is simply more of the network.
    """
    surveys = [at for at, each in enumerate(imports) if each.kind == "surveys" and each.years]
    if not set(surveys) & set(fresh) or (len(surveys) < 2 and before.sections.empty):
        return {}
    layout, questions = aligned.layout, {}
    source, section, road = (layout.surveys[name].to_numpy() for name in ("source", "section", "road"))
    # A section on a surveyed road goes by that road, and any other has a number of its own.
    on_road, roads = layout.sections["road"].to_numpy(), max(road.max(initial=0), layout.sections["road"].max()) + 1
    place_of = np.where(on_road >= 0, on_road, roads + np.arange(len(on_road)))
    place = np.where(section >= 0, place_of[section], road)
    known = np.zeros(roads + len(on_road), dtype=bool)
    known[place_of[before.positions(layout.sections["section_id"]) >= 0] if len(before.sections) else []] = True
    years: set[int] = set()
    positions = cache(lambda: after.positions(layout.sections["section_id"]))
    derived = cache(lambda: is_derived(after.sections).to_numpy())
    for at in sorted(surveys, key=lambda at: (at in fresh, imports[at].years)):
        own, span = source == at, set(range(imports[at].years[0], imports[at].years[-1] + 1))
        places = place[own & (place >= 0)]
        if at in fresh and len(places) and known.any() and not known[places].any():
            ours, theirs = positions()[np.unique(sections_reached(layout, own)[0])], positions()[known[place_of]]
            new, held = (each[each >= 0] for each in (ours, theirs))
            lengths = (after.sections["length_m"].take(each[~derived()[each]]) for each in (new, held))
            alike = _same_lengths(*lengths, sections=max(len(new), len(held)))
            if alike or (0 < _LARGE_GROWTH * len(held) <= len(new) and (imports[at].replaces or not span <= years)):
                questions[at] = _question(after.sections.take(new), after.sections.take(held), alike=alike)
        known[places], years = True, years | span
    return questions


def _same_lengths(new: pd.Series, held: pd.Series, *, sections: int) -> bool:
    """Whether they look like the same sections. Lengths are compared to the metre, and with how often each occurs."""
    if min(len(new), len(held)) < (most := _NEARLY_ALL * sections):
        return False
    ours, theirs = (each.round().value_counts() for each in (new, held))
    shared = np.minimum(ours, theirs.reindex(ours.index, fill_value=0))
    return bool((shared > 0).sum() >= _TELLING_LENGTHS and shared.sum() >= most)


def _question(new: Sections, held: Sections, *, alike: bool) -> Question:
    text = (
        f"None of its {counted(len(new), 'section')} matches any of the {len(held):,} that came before it, which are "
        f"named like {', '.join(map(repr, _names(held)))}. "
        + ("Yet their lengths are the same. " if alike else "")
        + "If these are the same roads, correct the file's ids or the roles of its columns, or they will count twice."
    )
    return SettingQuestion(text, "unmatched", proposal="" if alike else "new", samples=_names(new))


def _names(sections: Sections) -> tuple[str, ...]:
    names: pd.Series = sections["section_id"].mask(is_derived(sections), road_names(sections))
    return tuple(names.unique()[:3])
