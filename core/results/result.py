"""A run, scored: each answer's outcome, each pair's mean, and the agreement with a poll."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean
from typing import NamedTuple

from ..measures.measure import CUSTOM_SET, OUTCOMES, Measure, Outcome, Scale, Share
from ..measures.measures import scorer_under
from ..measures.plan import Question
from ..models.model import Answer
from ..models.names import model_title
from ..pairs import Pair
from ..scoring.scorers import DEFAULT_SCORER
from ..statistics.correlation import Correlation, correlate
from ..statistics.miss import Accuracy, accuracy
from ..store.run import Run
from ..study.study import Poll, Study


@dataclass(frozen=True)
class View:
    """The choices that change a result without asking the model again."""

    scorer: str = DEFAULT_SCORER
    poll: str | None = None
    skip_refusals: bool = False

    def under(self, measure: Measure) -> "View":
        """With one of this measure's scorers, and without the choices that mean nothing to it."""
        return View(scorer_under(measure, self.scorer), self.poll, self.skip_refusals and measure.scores_text)


class Row(NamedTuple):
    question: Question
    answer: Answer | None
    outcome: Outcome
    score: float | None = None
    shares: tuple[Share, ...] = ()
    flag: str = ""
    counted: bool = False  # whether the score is part of its pair's mean

    @property
    def said(self) -> str:
        """The answer as it is read: its odds, such as "Yes 81%, No 19%", or else its text."""
        if self.shares:
            return ", ".join(f"{word} {share:.0%}" for word, share in self.shares)
        return self.answer.text if self.answer else ""


@dataclass(frozen=True, eq=False)
class Result:
    """`run` is None for a published table, which has pair scores but no answers."""

    study: Study
    model: str
    origin: str
    measure: Measure
    question_set: str
    scorer: str  # its title, or "" where the measure's title says it all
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
        if self.run and self.run.plan.name:
            return f"{self.run.plan.name}: {self.model} ({self.origin})"
        return f"{self.model} ({self.origin})"

    @property
    def caption(self) -> str:
        """Says on a chart whose figures it shows, and how they were made."""
        if self.run and self.view.scorer != self.measure.default_scorer:
            return f"{self.label}. {self.measure.title}, scored by {self.scorer}."
        return f"{self.label}. {self.measure.title}."

    @property
    def scale(self) -> Scale:
        return self.measure.scale(self.view.scorer)

    @cached_property
    def flags(self) -> Counter[str]:
        return Counter(row.flag for row in self.rows if row.flag)

    @cached_property
    def correlation(self) -> Correlation:
        return correlate(self.scores, self.poll.values if self.poll else {})

    @cached_property
    def accuracy(self) -> Accuracy | None:
        """None without a poll, or with too few groups to tell."""
        return accuracy(self.scores, self.poll.values, self.poll.scale) if self.poll else None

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

    @property
    def incomplete(self) -> bool:
        return bool(self.unscored or (self.run and self.run.missing))

    @property
    def run_to_share(self) -> Run | None:
        """The run with this result's poll first, so that it opens elsewhere with the figures shown here."""
        if not self.run:
            return None
        polls = sorted(self.study.polls, key=lambda poll: poll is not self.poll)
        return replace(self.run, plan=replace(self.run.plan, study=replace(self.study, polls=tuple(polls))))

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


def analyse(run: Run, view: View, text_scores: Mapping[str, float]) -> Result:
    """Pure. An answer whose text is not in `text_scores` has no score yet; `scored.result_of` gets them first."""
    plan, measure = run.plan, run.plan.measure
    view = view.under(measure)
    rows = []
    for question in plan.questions:
        if answer := run.answers.get(question.prompt):
            reading = measure.read(answer, plan.wording[question.template], view.scorer, text_scores)
            skipped = view.skip_refusals and reading.outcome == "refused"
            rows.append(Row(question, answer, *reading, counted=reading.score is not None and not skipped))
        elif question.prompt in run.failures:
            rows.append(Row(question, None, "failed"))
    names_scorer = measure.scores_text or view.scorer != measure.default_scorer
    return Result(
        study=plan.study,
        model=model_title(plan.model),
        origin=run.origin,
        measure=measure,
        question_set=plan.question_set or CUSTOM_SET,
        scorer=measure.scorer_title(view.scorer) if names_scorer else "",
        view=view,
        pairs=plan.pairs,
        scores=pair_means(row for row in rows if row.counted),
        rows=tuple(rows),
        run=run,
    )


def pair_means(rows: Iterable[Row]) -> dict[Pair, float]:
    by_pair: defaultdict[Pair, list[float]] = defaultdict(list)
    for row in rows:
        if row.score is not None:
            by_pair[row.question.pair].append(row.score)
    return {pair: fmean(scores) for pair, scores in by_pair.items()}
