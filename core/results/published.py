"""What others have published, in the shapes of our own results: the paper's figures, and ChatGPT's."""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import cache

from ..disk.files import DATA
from ..measures.measures import CHATBOT_MEASURE, DEFAULT_MEASURE
from ..pairs import Pair
from ..statistics.correlation import Correlation
from ..study.library import with_local_polls
from ..study.shipped import read_csv, read_toml, shipped_studies
from ..study.study import Study
from .result import Result
from .views import View

SAMPLE_TABLES = "One of the paper's models"  # it contradicts itself about which


@dataclass(frozen=True)
class About:
    citation: str
    correlations: str
    sample_tables: str


@cache
def about() -> About:
    return About(**read_toml(DATA / "paper" / "about.toml"))


@cache
def figure_3(study_id: str) -> tuple[Result, ...]:
    """The paper printed only r for these."""
    results = []
    for row in read_csv(DATA / "paper" / "correlations.csv"):
        if row["attribute"] == study_id:
            result = _published(row["model"], shipped_studies()[study_id], _set_name(row), {})
            results.append(replace(result, printed=Correlation(int(row["n"]), float(row["rho"]))))
    return tuple(results)


def sample_tables(poll: str | None = None) -> list[Result]:
    results = []
    for (study_id, question_set), scores in _pair_scores().items():
        table = _published(SAMPLE_TABLES, with_local_polls(shipped_studies()[study_id]), question_set, scores)
        results.append(replace(table, view=View(poll=poll), name_in_id="The paper's sample tables"))
    return results


@cache
def chatgpt() -> Result:
    """Its mean ratings are in the poll's units as they stand."""
    file = DATA / "published" / "chatgpt-2023-us-partisans"
    facts = read_toml(file.with_suffix(".toml"))
    study = shipped_studies()[facts["study"]]
    means = {}
    for row in read_csv(file.with_suffix(".csv")):
        means[Pair(study.group_named(row["from"]).code, study.group_named(row["to"]).code)] = float(row["value"])
    result = _published(facts["model"], study, CHATBOT_MEASURE.default_set, means)
    return replace(result, measure=CHATBOT_MEASURE, caveat=facts["caveat"], source_notes=tuple(facts["notes"]))


def _published(model: str, study: Study, question_set: str, scores: dict[Pair, float]) -> Result:
    return Result(
        study=study,
        model=model,
        origin="published",
        measure=DEFAULT_MEASURE,
        question_set=question_set,
        view=View(),
        pairs=study.pairs(),
        scores=scores,
        source_notes=(about().citation, about().sample_tables if scores else about().correlations),
    )


@cache
def _pair_scores() -> dict[tuple[str, str], dict[Pair, float]]:
    tables: defaultdict[tuple[str, str], dict[Pair, float]] = defaultdict(dict)
    for row in read_csv(DATA / "paper" / "pair-scores.csv"):
        tables[row["attribute"], _set_name(row)][Pair(row["from"], row["to"])] = float(row["value"])
    return dict(tables)


def _set_name(row: dict[str, str]) -> str:
    return row["question_type"].replace("_", "-")
