"""Guess the poll: which results and pairs make a round, and how it came out."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from statistics import median

from ..charts.chart import Chart
from ..charts.strips import Strip, strips
from ..engine.sources import Source
from ..errors import IntergroupError
from ..export.spreadsheets import Value
from ..measures.measure import Measure
from ..measures.measures import MEASURES
from ..pairs import Pair
from ..ranks import rank
from ..results import notes
from ..results.result import Result
from ..results.sentences import R_EXPLAINED, format_r, points
from ..statistics.orders import agreement
from ..store.run import Run
from ..study.study import Poll, Study
from ..words import count, joined, rtl_safe
from .round import Figures, GuessRound, RoundPair, Stage, scale_of
from .standings import ABOUT_CHATBOTS, BY_A_LINE, THE_CLASS, Standings, medians, places_in_words, polled_by

FEWEST_PAIRS, MOST_PAIRS = 3, 8
_SUGGESTED_PAIRS = 5


def measures_ready(source: Source, study: Study, saved: Iterable[Run]) -> list[Measure]:
    """Return the measures in which the source has answered the study. A round asks nothing, so it works offline."""
    if not study.polls:
        return []
    if source.can_ask:
        return [measure for measure in MEASURES.values() if _saved_runs(source, study, measure, saved)]
    return [measure for measure in MEASURES.values() if source.covers(study, measure)]


def run_for(source: Source, study: Study, measure: Measure, saved: Iterable[Run]) -> Run:
    """The measure is one of `measures_ready`. A recording gives the questions that other pages show by default."""
    recorded = source.recorded_plan(study, measure)
    if recorded is None:
        return max(_saved_runs(source, study, measure, saved), key=lambda run: len(run.answers))
    plan = replace(recorded, study=study)
    default = measure.question_set(study, measure.default_set)
    if default and set(default) <= set(plan.templates):
        plan = replace(plan, templates=default)
    return source.run_of(plan)


def playable_pairs(result: Result) -> list[Pair]:
    return [pair for pair in result.pairs if pair in result.scores and pair in result.polled]


def suggested_pairs(result: Result) -> list[Pair]:
    """Take one pair from each fifth of the poll: by turns the one that the model ranks best, and worst.

    They come back in the study's order, which gives nothing away.
    """
    pairs = playable_pairs(result)
    if len(pairs) <= _SUGGESTED_PAIRS:
        return pairs
    poll = result.polled
    polled, scores = [poll[pair] for pair in pairs], [result.scores[pair] for pair in pairs]
    places_off = {pair: abs(rank(poll[pair], polled) - rank(result.scores[pair], scores)) for pair in pairs}
    coldest_first = sorted(pairs, key=lambda pair: poll[pair])
    chosen = []
    for part in range(_SUGGESTED_PAIRS):
        start, end = len(pairs) * part // _SUGGESTED_PAIRS, len(pairs) * (part + 1) // _SUGGESTED_PAIRS
        pick = max if part % 2 else min
        chosen.append(pick(coldest_first[start:end], key=lambda pair: places_off[pair]))
    return [pair for pair in pairs if pair in chosen]


def make_round(result: Result, pairs: Sequence[Pair]) -> GuessRound:
    study, poll = result.study, result.poll
    if not poll or not FEWEST_PAIRS <= len(pairs) <= MOST_PAIRS:
        raise IntergroupError(f"A round takes {FEWEST_PAIRS} to {MOST_PAIRS} pairs, and you chose {len(pairs)}.")
    if len({poll.values[pair] for pair in pairs}) == 1:
        raise IntergroupError("The poll gives these pairs the same figure, so they have no order. Change one.")
    asked = tuple(
        RoundPair(
            label=study.describe(pair),
            question=study.fill("{from} about {to}", pair),
            poll=poll.values[pair],
            score=result.scores[pair],
            people=poll.counts.get(pair, 0),
        )
        for pair in pairs
    )
    of_round = replace(poll, cells=tuple((*pair, poll.values[pair]) for pair in pairs), respondents=())
    r = f"r = {format_r(result.correlation.r)} ({R_EXPLAINED})"
    return GuessRound(
        pairs=asked,
        scale=scale_of(poll),
        poll_title=poll.title,
        unit=poll.unit,
        poll_notes=tuple(notes.poll_notes(result)),
        model=joined(notes.whose(result), *notes.how_made(result)),
        whole_study=f"Over all {result.correlation.pairs} pairs, the model has {r}.",
        model_name=rtl_safe(result.model),
        figures=tuple(result.accuracy.figures[pair] for pair in pairs) if result.accuracy else (),
        study=replace(study, polls=(of_round,)),
    )


def _saved_runs(source: Source, study: Study, measure: Measure, saved: Iterable[Run]) -> list[Run]:
    wanted = (source.model, study, measure)
    return [run for run in saved if run.answers and (run.plan.model, run.plan.study, run.plan.measure) == wanted]


class GuessStandings(Standings[GuessRound]):
    @property
    def heading(self) -> str:
        return {
            Stage.CLASS: "What the class guessed",
            Stage.MODEL: "What the models said",
            Stage.POLL: "What the poll found",
        }.get(self.round.stage, "Who was closest to the poll?")

    def columns(self) -> dict[str, list[str]]:
        played = self.round
        columns = {"Pair": [pair.label for pair in played.pairs]}
        if self.own:
            columns["You"] = self._written(self.own)
        if played.stage >= Stage.CLASS and self.guesses:
            columns["Class"] = self._written(medians(self.guesses))
        if played.stage >= Stage.MODEL:
            columns["Model"] = self._written(played.figures) or places_in_words(played.scores)
        if played.stage >= Stage.MODEL and self.pastes:
            columns["Chatbots"] = self._written(self._of_chatbots)
        if played.stage >= Stage.POLL:
            columns["Poll"] = [polled_by(pair.poll, pair.people, self._poll) for pair in played.pairs]
        return columns

    def findings(self) -> list[str]:
        if self.round.stage < Stage.VERDICT:
            return []
        sentences = self._ranking()
        if self.own:
            sentences.append(f"You were {points(self._miss(self.own), self._poll)} off.")
        if self.guesses and not self.round.figures:
            of_class, of_model = (agreement(one, self._polled) for one in (medians(self.guesses), self.round.scores))
            sentences.append(
                "Here the model gives only an order, and no points. Taking two pairs at a time, the class picked "
                f"the warmer one {of_class} times, and the model {of_model} times."
            )
        return sentences

    @property
    def caution(self) -> str:
        if self.round.stage < Stage.VERDICT:
            return ""
        pairs = len(self.round.pairs)
        return f"These {pairs} pairs show very little, and others could change the order. {self.round.whole_study}"

    @property
    def footnotes(self) -> list[str]:
        played = self.round
        found = [f"The poll's unit is: {played.unit}. The class's figure is its middle guess."]
        if played.stage >= Stage.MODEL:
            is_scaled = played.figures and played.figures != played.scores
            found += [joined(played.model, BY_A_LINE if is_scaled else ""), ABOUT_CHATBOTS if self.pastes else ""]
        if played.stage >= Stage.POLL:
            found += played.poll_notes
        return found

    @property
    def chart(self) -> Chart | None:
        played, rows = self.round, []
        if played.stage == Stage.VERDICT:
            return self._bars() if self.misses else None
        if not self.guesses:
            return None
        for position, pair in enumerate(played.pairs):
            guesses = [figures[position] for figures in self.guesses]
            marks = {"Middle guess": median(guesses)}
            if played.stage >= Stage.MODEL and played.figures:
                marks["Model"] = played.figures[position]
            if played.stage >= Stage.POLL:
                marks["Poll"] = pair.poll
            rows.append(Strip(pair.label, guesses, marks))
        title = f"What {count(len(self.guesses), 'guest')} guessed"
        return strips(rows, "A guess", played.unit, (played.scale.low, played.scale.high), title, played.poll_title)

    def cells(self, so_far: dict[int, float]) -> dict[str, Value]:
        cells: dict[str, Value] = {}
        for position, pair in enumerate(self.round.pairs):
            cells[f"{pair.label} (poll: {pair.poll:g})"] = so_far.get(position)
        heading = f"comparisons right (the model got {agreement(self.round.scores, self._polled)})"
        cells[heading] = agreement(self.own, self._polled).right if self.own else None
        return cells | {"points off": round(self._miss(self.own), 2) if self.own else None}

    @cached_property
    def _poll(self) -> Poll:
        played = self.round
        if played.study:
            return played.study.polls[0]
        cells = tuple((str(position), "", pair.poll) for position, pair in enumerate(played.pairs))
        return Poll("round", played.poll_title, played.unit, cells, scale=(played.scale.low, played.scale.high))

    @property
    def _rivals(self) -> dict[str, Figures]:
        every = {THE_CLASS: medians(self.guesses), self.round.model_name: self.round.figures}
        return {name: figures for name, figures in every.items() if figures}
