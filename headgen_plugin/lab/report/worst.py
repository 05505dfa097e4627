"""Each system's worst headlines: those that the checker faults, that raters marked down, or that ROUGE does."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

SHOWN = 5
Row = dict[str, Any]
"""An article with its headlines and their scores, as `Findings.articles` gives it."""


def worst_of(system: str, articles: Sequence[Row]) -> dict[str, list[int]]:
    """The numbers of the articles with its worst headlines, worst first, under each kind's title."""

    def by_check(row: Row) -> tuple[bool, float, int]:
        check = row["checks"][system]
        return check["verdict"] != "unsupported", check["support"] or 0, -len(check["problems"])

    ordered = sorted(articles, key=lambda row: (row["rouge1"][system], row["number"]))
    kinds = {
        "Not supported by the article": sorted((row for row in ordered if system in row["checks"]), key=by_check),
        "Rated worst": sorted(
            (row for row in ordered if system in row["ratings"]), key=lambda row: fmean(row["ratings"][system].values())
        ),
        "Lowest ROUGE-1": ordered,
    }
    return {title: [row["number"] for row in rows[:SHOWN]] for title, rows in kinds.items() if rows}


def worst_rated(articles: Sequence[Row]) -> list[dict[str, Any]]:
    """The headlines of any system with the lowest mean rating. One that several systems wrote is listed once."""
    found: dict[tuple[int, str], dict[str, Any]] = {}
    for row in articles:
        for system, ratings in row["ratings"].items():
            entry = {"number": row["number"], "systems": [], "rating": fmean(ratings.values())}
            found.setdefault((row["number"], row["headlines"][system]), entry)["systems"].append(system)
    return sorted(found.values(), key=lambda entry: (entry["rating"], entry["number"]))[:SHOWN]
