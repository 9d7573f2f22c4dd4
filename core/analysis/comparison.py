"""Results side by side: the paper's Figure 3 grid, and two models on the pairs they share."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from ..formats import fingerprint
from ..models.names import model_label, model_title
from ..scoring.scorers import scorer_named
from ..scoring.scores import scores_for
from ..store.run import Run
from ..study.shipped import shipped_studies
from ..study.study import Pair
from . import notes, paper
from .correlation import PairValues, matched, pearson, standardised
from .report import by_question_set
from .result import Result, View
from .scored import result_of


@dataclass(frozen=True)
class Cell:
    """One model, study and question set. Figure 3's own cells have figures but no `source` to open."""

    model: str
    origin: str
    study: str
    questions: str
    r: float | None
    p: float | None
    departs: bool = False
    incomplete: bool = False
    unscored: int = 0
    source: Run | Result | None = None

    @property
    def row(self) -> str:
        return f"{self.model} ({self.origin})"

    @property
    def title(self) -> str:
        return f"{self.row} · {self.study} · {notes.SET_TITLES[self.questions].lower()}"

    @property
    def id(self) -> str:
        return fingerprint(self.title)[:10]

    def likeness(self, other: "Cell") -> tuple[bool, ...]:
        """Highest for the cell that makes the fairest rival."""
        return self.study == other.study, self.model != other.model, self.questions == other.questions

    def result(self, view: View, wait_limit: float | None = None) -> Result:
        assert self.source, "only r and p were published"
        if isinstance(self.source, Run):
            return replace(result_of(self.source, view, wait_limit), model=self.model)
        return replace(self.source, view=View(poll=view.poll))


class Gap(NamedTuple):
    pair: Pair
    first: float
    second: float
    gap: float  # first minus second, each in standard deviations from its own mean

    def warmer(self, first: str, second: str) -> str:
        return first if self.gap > 0 else second


def grid(runs: Iterable[Run], view: View, wait_limit: float | None = None) -> list[Cell]:
    """The paper's cells, then the runs'. Runs that would share a cell get a numbered row each, the fullest first."""
    titles = {study.id: study.title for study in shipped_studies().values()}
    cells = [
        Cell(row.model, "published", titles[row.study], row.question_set, row.r, row.p) for row in paper.correlations()
    ]
    cells += [_cell(result, result.model, result.question_set, result) for result in paper.sample_tables()]
    parts = [(name, part) for run in runs for name, part in by_question_set(run).items() if part.answers]
    scores_for(scorer_named(view.scorer), (text for _, part in parts for text in part.texts), wait_limit)
    kept: list[tuple[Cell, Run]] = []
    for name, part in sorted(parts, key=lambda item: (item[1].origin != "recorded", -len(item[1].answers))):
        label = (model_title if part.origin == "recorded" else model_label)(part.plan.model)
        cell = _cell(result_of(part, view, wait_limit=0), label, name, part)
        rivals = [other for twin, other in kept if twin.id == cell.id]
        if not any(_contains(rival, part) for rival in rivals):
            kept.append((cell, part))
            cells.append(replace(cell, model=f"{cell.model}, run {len(rivals) + 1}") if rivals else cell)
    return cells


def shared_scores(first: Result, second: Result) -> tuple[dict[Pair, float], dict[Pair, float]]:
    """Both results' scores on the pairs they share, under the first's codes. Groups match by name."""
    codes = {group.code: twin.code for group in second.study.groups if (twin := first.study.find_group(group.name))}
    theirs = {
        Pair(codes[pair.rater], codes[pair.target]): score
        for pair, score in second.scores.items()
        if pair.rater in codes and pair.target in codes
    }
    shared = [pair for pair in first.scores if pair in theirs]
    return {pair: first.scores[pair] for pair in shared}, {pair: theirs[pair] for pair in shared}


def largest_gaps(first: PairValues, second: PairValues, most: int = 5) -> list[Gap]:
    """Compared in standard deviations, since scales differ and one model may be warmer about everyone."""
    pairs, x, y = matched(first, second)
    if pearson(x, y) is None:
        return []
    gaps = map(Gap, pairs, x.tolist(), y.tolist(), (standardised(x) - standardised(y)).tolist())
    return sorted(gaps, key=lambda gap: -abs(gap.gap))[:most]


def _contains(whole: Run, part: Run) -> bool:
    return whole.plan.study == part.plan.study and part.answers.items() <= whole.answers.items()


def _cell(result: Result, model: str, questions: str, source: Run | Result) -> Cell:
    return Cell(
        model,
        result.origin,
        result.study.title,
        questions,
        result.correlation.r,
        result.correlation.p,
        departs=bool(notes.departures(result)),
        incomplete=bool(result.unscored or (result.run and result.run.missing)),
        unscored=result.unscored,
        source=source,
    )
