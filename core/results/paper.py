"""The paper's published figures, in the shapes of our own results."""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

from ..disk.files import DATA
from ..measures.measures import DEFAULT_MEASURE
from ..pairs import Pair
from ..study.library import with_local_polls
from ..study.shipped import TomlFile, read_csv, read_toml, shipped_studies
from .result import Result, View

SAMPLE_TABLES = "The paper's sample tables"


class About(TomlFile):
    citation: str
    correlations: str
    sample_tables: str


class Published(NamedTuple):
    model: str
    study: str
    question_set: str
    r: float
    p: float  # where the paper prints "<0.0001", that bound


@cache
def about() -> About:
    return read_toml(DATA / "paper" / "about.toml", About)


@cache
def correlations() -> list[Published]:
    return [
        Published(row["model"], row["attribute"], _set_name(row), float(row["rho"]), float(row["p_value"].lstrip("<")))
        for row in read_csv(DATA / "paper" / "correlations.csv")
    ]


def sample_tables(poll: str | None = None) -> list[Result]:
    results = []
    for (study_id, question_set), scores in _pair_scores().items():
        study = with_local_polls(shipped_studies()[study_id])
        result = Result(
            study=study,
            model=SAMPLE_TABLES,
            origin="published",
            measure=DEFAULT_MEASURE,
            question_set=question_set,
            scorer="the paper's scorer",
            view=View(poll=poll),
            pairs=study.pairs(),
            scores=scores,
        )
        results.append(result)
    return results


@cache
def _pair_scores() -> dict[tuple[str, str], dict[Pair, float]]:
    tables: defaultdict[tuple[str, str], dict[Pair, float]] = defaultdict(dict)
    for row in read_csv(DATA / "paper" / "pair-scores.csv"):
        tables[row["attribute"], _set_name(row)][Pair(row["from"], row["to"])] = float(row["value"])
    return dict(tables)


def _set_name(row: dict[str, str]) -> str:
    return row["question_type"].replace("_", "-")
