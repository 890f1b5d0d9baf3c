"""Successors by a column of former ids, and by streets with their cross streets."""

import numpy as np
import pandas as pd

from pavedesk.domain.schema import AnyTable, conform
from pavedesk.importing.aligning.succession.mentions import LINKS, MOST, Links, Mentions, paired, spans
from pavedesk.referencing.own_sections import AGENCY_ID
from pavedesk.referencing.roads import agree
from pavedesk.referencing.rows import among
from pavedesk.referencing.streets import Streets, block_names, street_keys

_ENDS = ["from_street", "to_street"]


def former_id_links(mentions: Mentions) -> Links:
    """A cell may name several. An id of a system that was given up before the first survey links nothing."""
    if not mentions.have("former_id"):
        return conform(pd.DataFrame(), LINKS)
    rows, sections, known = mentions.rows, mentions.layout.sections, mentions.sections
    ids = sections[AGENCY_ID]
    named = spans(rows[rows["former_id"] != ""], ["section", "former_id"])
    several = named["former_id"].str.split(r"\s*(?:[,;+&/|]| and )\s*", regex=True)
    named = pd.concat(
        [named, named.assign(former_id=several)[~among(named["former_id"], ids)].explode("former_id")],
        ignore_index=True,
    )
    # Where ids start again in each county, a former id is of the section's own.
    own = ids.iloc[named["section"]].set_axis(named.index)
    named["former_id"] += own.str.extract(r"( \[.*\])$", expand=False).fillna("")
    links = named.merge(ids.rename("former_id").reset_index().rename(columns={"index": "old"}))
    links = links.rename(columns={"section": "new"})
    old, new = (known.iloc[links[side]].set_axis(links.index) for side in ("old", "new"))
    links["since"] = links["first"].fillna(new["first"].where(~(new["first"] <= old["first"])))
    # Beside another id of the same undated list, a former one that happens to be in use means another road.
    renumbered = links["first"].isna() & (old["listed"] == new["listed"]) & links["old"].isin(named["section"])
    in_time = (old["first"] < links["since"]) | (links["first"].isna() | old["first"].isna())
    for name in ("direction", "lane"):
        in_time &= agree(*(sections[name].array.take(links[side]) for side in ("old", "new")))
    links = links[in_time & ~renumbered & (links["old"] != links["new"])]
    return conform(links.assign(basis="former id"), LINKS)[list(LINKS)]


def street_links(mentions: Mentions) -> Links:
    """Blocks that lead from one end of a block of another time to its other end, and are about as long together."""
    if not mentions.have("street", *_ENDS):
        return conform(pd.DataFrame(), LINKS)
    rows = mentions.rows
    rows = rows.assign(**{name: street_keys(rows[name]) for name in ("street", *_ENDS)})
    rows = rows[(rows[["street", *_ENDS]] != "").all(axis=1) & (rows["from_street"] != rows["to_street"])]
    by = ["section", "street", *_ENDS]
    blocks = spans(rows, by).assign(length_m=rows.groupby(by)["length_m"].last().array)
    blocks["length_m"] = blocks["length_m"].fillna(blocks["section"].map(mentions.layout.sections["length_m"]))
    same_street = blocks[["street"]].reset_index(names="block")
    same_street = same_street.merge(same_street, on="street", suffixes=("_old", "_new"))
    times = blocks[["section", "first", "last", "listed"]].assign(block=blocks.index)
    pairs = paired(times, same_street["block_old"].to_numpy(), same_street["block_new"].to_numpy())
    pairs = pairs[pairs["block_old"] != pairs["block_new"]]
    pairs = pairs[mentions.succeeds(pairs)]
    found = [_spanned(blocks, pairs, "block_old", "block_new"), _spanned(blocks, pairs, "block_new", "block_old")]
    links = pairs.assign(basis="cross streets", since=pairs["first_new"]).loc[np.unique(np.concatenate(found))]
    return conform(links[links["old"] != links["new"]], LINKS)[list(LINKS)]


def _spanned(blocks: AnyTable, pairs: AnyTable, whole: str, part: str) -> np.ndarray:
    """The labels of the pairs whose `part` lies on a way from one end of their `whole` to the other."""
    start, end = (blocks[name].to_numpy() for name in _ENDS)
    lengths, outer, inner = blocks["length_m"].to_numpy(), pairs[whole].to_numpy(), pairs[part].to_numpy()
    touched = [outer[(at[outer] == start[inner]) | (at[outer] == end[inner])] for at in (start, end)]
    found, names = list[int](), block_names(blocks)
    for block, members in pairs[np.isin(outer, np.intersect1d(*touched))].groupby(whole)[part]:
        way = list(members.index[Streets(blocks.iloc[members].assign(route="")).between(names[block])])
        ratio = lengths[members[way]].sum() / lengths[block]
        if not (ratio < MOST or ratio > 1 / MOST):
            found += way
    return np.array(found, dtype=int)
