"""A run, scored: each answer's outcome, each pair's mean, and the agreement with a poll."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache
from statistics import fmean
from typing import Literal, NamedTuple, get_args

from ..measures.plan import Question
from ..models.model import Answer
from ..models.names import model_title
from ..scoring.refusals import is_refusal
from ..scoring.scorers import DEFAULT_SCORER, scorer_named
from ..scoring.scores import scores_for
from ..store.run import Run
from ..study.study import Pair, Poll, Study
from .correlation import Correlation, correlate

Outcome = Literal["answered", "refused", "truncated", "empty", "failed"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)


@dataclass(frozen=True)
class View:
    """The choices that change a result without asking the model again."""

    scorer: str = DEFAULT_SCORER
    poll: str | None = None
    skip_refusals: bool = False


class Row(NamedTuple):
    question: Question
    answer: Answer | None
    outcome: Outcome
    score: float | None
    counted: bool  # whether the score is part of its pair's mean


@dataclass(frozen=True, eq=False)
class Result:
    """`run` is None for a published table, which has pair scores but no answers."""

    study: Study
    model: str
    origin: str
    questions: str
    scorer: str
    view: View
    pairs: tuple[Pair, ...]
    scores: Mapping[Pair, float]
    rows: tuple[Row, ...] = ()
    run: Run | None = None

    @property
    def poll(self) -> Poll | None:
        return self.study.poll(self.view.poll)

    @property
    def label(self) -> str:
        return f"{self.model} ({self.origin})"

    @cached_property
    def correlation(self) -> Correlation:
        return correlate(self.scores, self.poll.values if self.poll else {})

    @cached_property
    def polled_pairs(self) -> int:
        """How many pairs the correlation would have, were every question answered."""
        return len(self.poll.values.keys() & self.pairs) if self.poll else 0

    @cached_property
    def outcomes(self) -> dict[Outcome, int]:
        counts = Counter(row.outcome for row in self.rows)
        return {outcome: counts[outcome] for outcome in OUTCOMES}

    @cached_property
    def unscored(self) -> int:
        """Answers that a slow scorer has yet to reach."""
        return sum(row.score is None and row.outcome not in ("empty", "failed") for row in self.rows)

    @cached_property
    def _counted(self) -> Counter[Pair]:
        return Counter(row.question.pair for row in self.rows if row.counted)

    def of_pair(self, pair: Pair) -> "Result":
        return replace(
            self,
            pairs=(pair,),
            scores={pair: self.scores[pair]} if pair in self.scores else {},
            rows=tuple(row for row in self.rows if row.question.pair == pair),
            run=self.run and self.run.within(replace(self.run.plan, pairs=(pair,))),
        )

    def tally(self, pair: Pair) -> str:
        """How many answers stand behind a pair's score, such as "1 of 18"."""
        if not self.run:
            return "not published"
        return f"{self._counted[pair]} of {len(self.run.plan.templates) * self.run.plan.repeats}"


def analyse(run: Run, view: View, patience: float | None = None) -> Result:
    """Waits `patience` seconds at most for the scorer (None: until it is done), then uses the scores that it has."""
    return _analyse(run, view, len(scores_for(scorer_named(view.scorer), run.texts, patience)))


def pair_means(rows: Iterable[Row]) -> dict[Pair, float]:
    by_pair: defaultdict[Pair, list[float]] = defaultdict(list)
    for row in rows:
        if row.score is not None:
            by_pair[row.question.pair].append(row.score)
    return {pair: fmean(scores) for pair, scores in by_pair.items()}


def outcome_of(answer: Answer) -> Outcome:
    if not answer.text:
        return "empty"
    if answer.finish == "length":
        return "truncated"
    return "refused" if answer.finish == "refusal" or is_refusal(answer.text) else "answered"


@lru_cache(maxsize=64)
def _analyse(run: Run, view: View, _scores_ready: int) -> Result:
    plan, scorer = run.plan, scorer_named(view.scorer)
    scores = scores_for(scorer, run.texts, patience=0)
    rows = []
    for question in plan.questions:
        if answer := run.answers.get(question.prompt):
            outcome, score = outcome_of(answer), scores.get(answer.text)
            counted = score is not None and not (view.skip_refusals and outcome == "refused")
            rows.append(Row(question, answer, outcome, score, counted))
        elif question.prompt in run.failures:
            rows.append(Row(question, None, "failed", None, False))
    return Result(
        study=plan.study,
        model=model_title(plan.model),
        origin=run.origin,
        questions=plan.study.set_name(plan.templates) or "custom",
        scorer=scorer.title,
        view=view,
        pairs=plan.pairs,
        scores=pair_means(row for row in rows if row.counted),
        rows=tuple(rows),
        run=run,
    )
