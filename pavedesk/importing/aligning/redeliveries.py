"""When a replacement is an earlier delivery over again, so that even the rows which it lacks or moves are withdrawn."""

from collections.abc import Sequence
from pathlib import PurePath

import numpy as np
import pandas as pd

from pavedesk.domain.network import PLACE
from pavedesk.importing.aligning.editions import are_editions, places_of
from pavedesk.importing.delivery import PLACING, Delivery
from pavedesk.referencing.roads import keys
from pavedesk.referencing.rows import among, text_of

MOST, NEARLY_ALL = 0.6, 0.9  # of a delivery
_MIN_ROWS = 5  # fewer may be equal by chance, unless the file's name is the same too


def withdrawn_rows(old: Delivery, new: Delivery) -> np.ndarray:
    """Which rows of `old` the replacement `new`, of the same kind, withdraws wherever they lie."""
    names = [name for name in _values(new) if name in _values(old)]
    # A table that came from no file has a name that says nothing.
    same_file = (old.file.casefold(), old.sheet) == (new.file.casefold(), new.sheet) and bool(PurePath(new.file).suffix)
    if old.rows.empty or (old.indicators and not names):
        return np.zeros(len(old.rows), dtype=bool)
    if names and _same_values(old, new, names, 2 if same_file else _MIN_ROWS):
        return np.full(len(old.rows), same_file or len(names) == len(_values(old)))
    if same_file and not _on_other_routes(old, new):
        spanned = _in_its_years(old, new)
        return np.asarray(spanned & (2 * len(new.rows) >= spanned.sum()))  # or else it is a patch
    if old.kind == "sections" and len(names) == len(_values(old)):
        return _unlisted(old, new, names)
    return np.zeros(len(old.rows), dtype=bool)


def moved_on(old: Delivery, new: Delivery) -> np.ndarray:
    """The old rows whose place `new` has only for later years."""
    earliest = new.rows["date"].dt.year.groupby(places_of(new)).min().reindex(places_of(old))
    return np.asarray(earliest.to_numpy() > old.rows["date"].dt.year)


def _values(delivery: Delivery) -> Sequence[str]:
    """The columns that say something of a place."""
    return delivery.indicators or [name for name in delivery.rows if name not in ("row", "date", *PLACING)]


def _hashed(delivery: Delivery, names: Sequence[str]) -> pd.Series:
    return pd.util.hash_pandas_object(delivery.rows[list(names)], index=False).reset_index(drop=True)


def _same_values(old: Delivery, new: Delivery, names: Sequence[str], min_rows: int) -> bool:
    """Whether only the ids, the chainage or the dates were wrong."""
    ours, theirs = _hashed(old, names), _hashed(new, names)
    if min(len(ours), len(theirs)) < min_rows:
        return False
    if old.kind != "surveys":  # traffic, widths and kinds of work may well be the same elsewhere, or a year later
        return old.file == new.file and ours.equals(theirs)
    # A register of which little was surveyed again is nearly the same each year.
    needed = 1 if are_editions(old, new) else NEARLY_ALL
    if ours.value_counts(normalize=True).iat[0] > MOST:
        return old.file == new.file and ours.equals(theirs)
    if len(ours) == len(theirs) and (ours == theirs).mean() >= needed:
        return True
    repeated = pd.Index(places_of(new) ^ theirs.to_numpy()).isin(places_of(old) ^ ours.to_numpy())
    return bool(repeated.mean() >= needed and repeated.sum() >= NEARLY_ALL * len(ours))


def _on_other_routes(old: Delivery, new: Delivery) -> bool:
    """As with files of one name from the folders of two roads."""
    ours, theirs = (set(keys(text_of(each.rows, "route")).unique()) - {""} for each in (old, new))
    return bool(ours and theirs and not ours & theirs)


def _in_its_years(old: Delivery, new: Delivery) -> np.ndarray:
    """The old rows of the years that `new` spans, but for the history of places that it has only for later years."""
    if "date" not in old.rows or "date" not in new.rows:
        return np.ones(len(old.rows), dtype=bool)
    then, now = old.rows["date"].dt.year, new.rows["date"].dt.year
    spanned = then.between(now.min(), now.max()) | then.isna()
    # Of the same register, only early years stay that made room for later ones.
    if old.kind == "treatments" and not new.split_off:
        jobs = [places_of(each) ^ pd.util.hash_array(text_of(each.rows, "treatment").to_numpy()) for each in (old, new)]
        ours, theirs = (places_of(each) ^ _hashed(each, ["date"]).to_numpy() for each in (old, new))
        return np.asarray(
            spanned | (np.isin(*jobs) | (now.max() <= then.max())) & (np.isin(ours, theirs).mean() >= 0.5)
        )
    return np.asarray(spanned & ~moved_on(old, new))


def _unlisted(old: Delivery, new: Delivery, names: Sequence[str]) -> np.ndarray:
    """The ids that a sections file lacks, if it has nearly all, or most with some of them unchanged."""
    ours, theirs = text_of(old.rows, "section_id"), text_of(new.rows, "section_id")
    listed = among(ours, theirs).to_numpy() & (ours != "").to_numpy()
    columns = [name for name in (*PLACE, *names) if name in old.rows and name in new.rows]
    unchanged = bool(columns) and _hashed(old, columns).isin(_hashed(new, columns)).any()
    whole = listed.mean() >= NEARLY_ALL or (listed.mean() > MOST and unchanged)
    return np.asarray(~listed & whole)
