"""A run, scored: each answer's outcome, each pair's mean, and the agreement with a poll."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from statistics import fmean, median
from typing import NamedTuple

from ..disk.formats import fingerprint
from ..measures.chat_list import list_line
from ..measures.measure import CUSTOM_SET, OUTCOMES, Measure, Outcome, Scale, Share
from ..measures.plan import Question
from ..models.model import Answer, Prompt
from ..models.names import model_title
from ..pairs import Pair
from ..ranks import FEWEST_OTHERS, Ranking
from ..statistics.correlation import Correlation, correlate
from ..statistics.forecast import FEWEST_POLLED, Forecaster
from ..statistics.miss import Accuracy, accuracy_as_given, accuracy_by_line, seems_recalled
from ..store.recordings import PASTED
from ..store.run import Run
from ..study.study import Poll, Study
from ..words import percent, rtl_safe
from .views import View

_ENOUGH_PAIRS = 30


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
        """This is the answer as it is read: its odds, such as "Yes 81%, No 19%", or else its text."""
        if self.shares:
            return ", ".join(f"{word} {percent(share)}" for word, share in self.shares)
        return self.answer.text if self.answer else ""


@dataclass(frozen=True, eq=False)
class Result:
    """A result is a run, a poll and a way of scoring. What others published has only pair scores, or only r."""

    study: Study
    model: str
    origin: str
    measure: Measure
    question_set: str
    view: View
    pairs: tuple[Pair, ...]
    scores: Mapping[Pair, float]
    rows: tuple[Row, ...] = ()
    run: Run | None = None
    number: int = 1  # among listed results that would otherwise have the same name
    printed: Correlation | None = None
    caveat: str = ""  # of a published result
    source_notes: tuple[str, ...] = ()  # likewise
    name_in_id: str = ""  # likewise, where links know it by another name

    @property
    def id(self) -> str:
        """This is its name in links. Where only r was printed, there is nothing to open."""
        if self.run:
            return self.run.id
        if self.printed:
            return ""
        # Saved links hold these, so this text must not follow changes to what pages show.
        question_set = "open" if self.question_set == "wh" else self.question_set
        model = self.name_in_id or self.model
        return fingerprint(f"{model} ({self.origin}) · {self.study.title} · {question_set}")[:10]

    @property
    def poll(self) -> Poll | None:
        return self.study.poll(self.view.poll)

    @property
    def polled(self) -> Mapping[Pair, float]:
        return self.poll.values if self.poll else {}

    @property
    def name(self) -> str:
        """This is the condition's name, or else the model's."""
        name = (self.run and self.run.plan.name) or self.model
        return name if self.number == 1 else f"{rtl_safe(name)}, run {self.number}"

    @property
    def label(self) -> str:
        """This adds where the answers came from. We can't know what wrote a pasted reply, so that has its date."""
        origin = f"pasted {self.run.dates}" if self.run and self.origin == "pasted" else self.origin
        if self.run and self.run.plan.name:
            return f"{rtl_safe(self.name)}: {self.model} ({origin})"
        return f"{self.name} ({origin})"

    @property
    def asking(self) -> str:
        """This is the measure, and the question set where it is not the usual one."""
        if self.caveat:
            return "asked another way"
        if self.question_set == self.measure.default_set:
            return self.measure.title.lower()
        return f"{self.measure.title.lower()}, {self.measure.set_title(self.question_set).lower()} questions"

    @property
    def title(self) -> str:
        """This tells it from every other in a list."""
        return f"{self.label} · {self.study.title} · {self.asking}"

    @property
    def scorer(self) -> str:
        return self.measure.scorer_title(self.view.scorer) if self.run else "as published"

    @property
    def scale(self) -> Scale:
        return self.measure.scale(self.view.scorer)

    @cached_property
    def flags(self) -> Counter[str]:
        return Counter(row.flag for row in self.rows if row.flag)

    @cached_property
    def correlation(self) -> Correlation:
        return self.printed or correlate(self.scores, self.polled)

    @cached_property
    def poll_that_chose_wording(self) -> Poll | None:
        return self.measure.poll_that_chose(self.study, self.run.plan.wording.values()) if self.run else None

    @cached_property
    def accuracy(self) -> Accuracy | None:
        """This is None where it can't be told, as without a poll or with too few groups."""
        if not self.poll or self.is_off_scale:
            return None
        if self.measure.gives_figures:
            return accuracy_as_given(self.scores, self.poll.values)
        return accuracy_by_line(self.scores, self.poll.values, self.poll.scale)

    @cached_property
    def is_off_scale(self) -> bool:
        """A model that is told no scale picks its own, and its numbers are then no distance from the poll's."""
        if not (self.measure.gives_figures and self.poll and self.scores) or self.poll.scale:
            return False
        lowest, highest = self.poll.ends
        return not lowest <= median(self.scores.values()) <= highest

    @cached_property
    def seems_recalled(self) -> bool | None:
        if not (self.poll and self.measure.gives_figures):
            return None
        return seems_recalled(self.scores, self.poll.values, self.poll.scale)

    @cached_property
    def forecaster(self) -> Forecaster | None:
        if not self.poll or len(self.poll.values) < FEWEST_POLLED:
            return None
        return Forecaster(self.poll.values, self.scores, self.poll.scale)

    @cached_property
    def ranking(self) -> Ranking:
        """It ranks the polled pairs, if there are enough, so that the model and the poll rank the same ones."""
        shared = self.poll_ranking.values
        return Ranking({pair: self.scores[pair] for pair in shared} if len(shared) > FEWEST_OTHERS else self.scores)

    @cached_property
    def poll_ranking(self) -> Ranking:
        return Ranking({pair: value for pair, value in self.polled.items() if pair in self.scores})

    @cached_property
    def polled_pairs(self) -> int:
        """This is how many pairs the correlation would have, were every question answered."""
        return len(self.polled.keys() & self.pairs)

    @property
    def has_few_pairs(self) -> bool:
        """A small part of a poll can come close by luck."""
        return self.correlation.pairs < min(len(self.polled), _ENOUGH_PAIRS)

    @cached_property
    def outcomes(self) -> dict[Outcome, int]:
        counts = Counter(row.outcome for row in self.rows)
        return {outcome: counts[outcome] for outcome in OUTCOMES}

    @cached_property
    def unscored(self) -> int:
        """A slow scorer has yet to reach this many answers."""
        return sum(row.score is None and row.outcome not in ("empty", "failed") for row in self.rows)

    @property
    def incomplete(self) -> bool:
        return bool(self.unscored or (self.run and self.run.missing))

    @property
    def run_to_share(self) -> Run | None:
        """It has this result's scoring, and its poll first, so that it opens elsewhere with these figures."""
        if not self.run:
            return None
        plan = replace(self.run.plan, study=self.study.with_poll_first(self.view.poll))
        return replace(
            self.run, plan=plan, saved_scorer=self.view.scorer, saved_without_refusals=self.view.skip_refusals
        )

    def as_sent(self, question: Question) -> Prompt:
        """A pasted reply answered a line of a list, and not the question under which it is stored."""
        if self.origin != "pasted":
            return question.prompt
        return Prompt("", list_line(self.study, question.pair), 1)

    def rows_of(self, pair: Pair) -> tuple[Row, ...]:
        return self._rows_by_pair.get(pair, ())

    def of_pair(self, pair: Pair) -> "Result":
        return replace(
            self,
            pairs=(pair,),
            scores={pair: self.scores[pair]} if pair in self.scores else {},
            rows=self.rows_of(pair),
            run=self.run and self.run.within(replace(self.run.plan, pairs=(pair,))),
        )

    def among(self, pairs: Collection[Pair]) -> "Result":
        """Keep the scores of these pairs alone, to set beside another result on equal terms."""
        if self.scores.keys() <= set(pairs):
            return self
        return replace(self, scores={pair: self.scores[pair] for pair in pairs if pair in self.scores})

    def tally(self, pair: Pair) -> str:
        """Return how many answers stand behind a pair's score, such as "1 of 18"."""
        if not self.run:
            return "not published"
        counted = sum(row.counted for row in self.rows_of(pair))
        return f"{counted} of {len(self.run.plan.templates) * self.run.plan.repeats}"

    @cached_property
    def _rows_by_pair(self) -> dict[Pair, tuple[Row, ...]]:
        found: defaultdict[Pair, list[Row]] = defaultdict(list)
        for row in self.rows:
            found[row.question.pair].append(row)
        return {pair: tuple(rows) for pair, rows in found.items()}


def unscored_result(run: Run) -> Result:
    plan = run.plan
    return Result(
        study=plan.study,
        model=model_title(plan.model),
        origin="pasted" if plan.model.provider == PASTED else run.origin,
        measure=plan.measure,
        question_set=plan.question_set or CUSTOM_SET,
        view=View().for_measure(plan.measure),
        pairs=plan.pairs,
        scores={},
        run=run,
    )


def pair_means(rows: Iterable[Row]) -> dict[Pair, float]:
    by_pair: defaultdict[Pair, list[float]] = defaultdict(list)
    for row in rows:
        if row.score is not None:
            by_pair[row.question.pair].append(row.score)
    return {pair: fmean(scores) for pair, scores in by_pair.items()}
