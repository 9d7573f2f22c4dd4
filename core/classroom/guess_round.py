"""Making a round of Guess the poll from a result: which results will do, and which of their pairs."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ..engine.sources import Source
from ..errors import IntergroupError
from ..measures.measure import Measure
from ..measures.measures import MEASURES
from ..pairs import Pair
from ..ranks import rank
from ..results import notes
from ..results.result import Result
from ..results.sentences import R_EXPLAINED, format_r
from ..store.run import Run
from ..study.study import Study
from ..words import joined, rtl_safe
from .round import GuessRound, RoundPair, scale_of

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
