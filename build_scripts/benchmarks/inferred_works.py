"""Score inferred works against LTPP's records, which the import does not get to see.

    python build_scripts/benchmarks/inferred_works.py ../shared/data/ltpp

Found: of the recorded major works that lie between two IRI surveys, the share with an inferred one between the same
two. Matched: of the inferred works, the share with a recorded one that is not routine between the same two IRI surveys,
or, where roughness was not surveyed around them, between the two surveys that showed them.
"""

import argparse
import contextlib
import io
import tempfile
from pathlib import Path

import pandas as pd

from pavedesk.cli.main import main as pavedesk


def between_surveys(works: pd.DataFrame, surveys: pd.DataFrame) -> pd.DataFrame:
    """The works with the dates of the surveys `before` and `after` them. A survey on their day follows them."""
    works, dates = works.sort_values("date"), surveys[["section_id", "date"]].sort_values("date")
    for name, direction in (("before", "backward"), ("after", "forward")):
        options = {"direction": direction, "allow_exact_matches": name == "after"}
        works = pd.merge_asof(works, dates.assign(**{name: dates["date"]}), on="date", by="section_id", **options)
    return works


def share_with(windows: pd.DataFrame, works: pd.DataFrame) -> float:
    pairs = windows[["section_id", "before", "after"]].reset_index().merge(works[["section_id", "date"]])
    return pairs.loc[pairs["date"].between(pairs["before"], pairs["after"]), "index"].nunique() / len(windows)


def scores(inferred: pd.DataFrame, recorded: pd.DataFrame, surveys: pd.DataFrame) -> dict[str, float]:
    roughness = surveys.dropna(subset="iri_m_km")
    major = between_surveys(recorded[recorded["treatment_class"] == "major"], roughness).dropna(
        subset=["before", "after"]
    )
    inferred = between_surveys(inferred, roughness)
    own = inferred.assign(before=inferred["date"] - (inferred["seen"] - inferred["date"]), after=inferred["seen"])
    inferred = inferred.where(inferred[["before", "after"]].notna().all(axis=1), own)
    real = recorded[recorded["treatment_class"] != "routine"]
    return {
        "recorded major": len(major),
        "inferred": len(inferred),
        "found": share_with(major, inferred),
        "found as major": share_with(major, inferred[inferred["treatment_class"] == "major"]),
        "matched": share_with(inferred, real),
        "matched within their own two surveys": share_with(own, real),
    }


def by_half(inferred: pd.DataFrame, folder: Path) -> pd.DataFrame:
    recorded, surveys = (
        pd.read_csv(folder / f"{name}.csv", parse_dates=["date"]) for name in ("treatments", "surveys")
    )
    sections = pd.read_csv(folder / "sections.csv")
    odd = pd.factorize(sections["site"], sort=True)[0] % 2 == 1
    parts = {"all": sections, "even sites": sections[~odd], "odd sites": sections[odd]}
    tables = (inferred, recorded, surveys)
    return pd.DataFrame(
        {name: scores(*(t[t["section_id"].isin(part["section_id"])] for t in tables)) for name, part in parts.items()}
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("data", type=Path, help="the folder with sections.csv, surveys.csv and treatments.csv")
    folder = parser.parse_args().data
    with tempfile.TemporaryDirectory() as scratch, contextlib.redirect_stdout(io.StringIO()):
        project, output = f"{scratch}/ltpp.pavedesk", f"{scratch}/works.csv"
        if pavedesk(["import", project, str(folder / "sections.csv"), str(folder / "surveys.csv")]):
            raise SystemExit("The import failed.")
        pavedesk(["export", project, "treatments", "--output", output])
        inferred = pd.read_csv(output, parse_dates=["date", "seen"], date_format="ISO8601")
    print(by_half(inferred, folder).round(3).to_string())


if __name__ == "__main__":
    main()
