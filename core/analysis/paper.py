"""The paper's published figures, in the shapes of our own results."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from ..files import DATA
from ..study.library import with_local_polls
from ..study.shipped import read_csv, read_toml, shipped_studies
from ..study.study import Pair
from .result import Result, View

SAMPLE_TABLES = "The paper's sample tables"


class About(NamedTuple):
    citation: str
    correlations: str
    sample_tables: str


class Published(NamedTuple):
    model: str
    study: str
    questions: str
    r: float
    p: float  # where the paper prints "<0.0001", that bound


@cache
def about() -> About:
    return About(**read_toml(DATA / "paper" / "about.toml"))


@cache
def correlations() -> list[Published]:
    return [
        Published(row["model"], row["attribute"], _set_name(row), float(row["rho"]), float(row["p_value"].lstrip("<")))
        for row in read_csv(DATA / "paper" / "correlations.csv")
    ]


def sample_tables(poll: str | None = None) -> list[Result]:
    results = []
    for (study_id, questions), scores in _pair_scores().items():
        study = with_local_polls(shipped_studies()[study_id])
        scorer = "the paper's scorer"
        results.append(
            Result(study, SAMPLE_TABLES, "published", questions, scorer, View(poll=poll), study.pairs(), scores)
        )
    return results


@cache
def _pair_scores() -> dict[tuple[str, str], dict[Pair, float]]:
    tables: defaultdict[tuple[str, str], dict[Pair, float]] = defaultdict(dict)
    for row in read_csv(DATA / "paper" / "pair-scores.csv"):
        tables[row["attribute"], _set_name(row)][Pair(row["from"], row["to"])] = float(row["value"])
    return dict(tables)


def _set_name(row: dict[str, str]) -> str:
    return row["question_type"].replace("_", "-")
