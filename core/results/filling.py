"""Filling in a poll: a forecast for each pair that it lacks, from the poll alone and then with a model."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from ..engine.listed_models import Asking, ListedModel
from ..engine.runner import Runner
from ..engine.sources import Recorded, Source, WithOtherParts
from ..errors import IntergroupError
from ..measures.measure import Measure
from ..measures.measures import MEASURES, QUICKEST_MEASURE, measure_named
from ..pairs import Pair
from ..statistics.forecast import FEWEST_POLLED, Backtest, Forecast, Forecaster
from ..store.provenance import about_its_model
from ..store.run import Run
from ..study.study import DEFAULT_SET, Poll, Study
from ..study.typed import with_more_groups
from ..words import count, joined
from .notes import warnings_about
from .pair.finding import Finding
from .pair.runs import if_usable
from .result import Result
from .scored import result_of
from .sentences import briefly, figure, points
from .views import View

COLUMNS = ("from", "to", "forecast", "low", "high")
_DECIMALS = 4
_WORTH_POLLING = 5
_ABOUT_AS_WELL = 0.85  # the model's miss, as a share of its rival's


@dataclass(frozen=True, eq=False)
class Filling:
    study: Study
    poll: Poll
    reference: Result | None = None  # the model on the polled pairs, once it has answered them
    asked: Result | None = None  # and on the missing ones
    pairs_so_far: int = 0  # of the polled ones, where a paste or a file has too few to be used

    def __post_init__(self) -> None:
        if (lacking := FEWEST_POLLED - len(self.poll.values)) > 0:
            raise IntergroupError(
                f"It takes {FEWEST_POLLED} polled pairs to fill in a poll, and this has {len(self.poll.values)}. "
                f"Poll {lacking} more, with another group if these have no pairs left."
            )

    @cached_property
    def missing(self) -> tuple[Pair, ...]:
        return self.study.unpolled_pairs(self.poll)

    @cached_property
    def by_poll_alone(self) -> dict[Pair, Forecast]:
        every = {pair: self._forecaster.by_poll_alone(pair) for pair in self.missing}
        return {pair: forecast for pair, forecast in every.items() if forecast}

    @cached_property
    def with_model(self) -> dict[Pair, Forecast]:
        every = {pair: self.finding(pair) for pair in self.missing}
        return {pair: found.expectation.forecast for pair, found in every.items() if found and found.expectation}

    @property
    def forecasts(self) -> Mapping[Pair, Forecast]:
        """The poll alone forecasts a pair that the model has not answered."""
        return self.by_poll_alone | self.with_model

    def finding(self, pair: Pair) -> Finding | None:
        return Finding(self.asked, pair, self.reference) if self.asked and self.reference else None

    @property
    def headline(self) -> str:
        poll, tested = self.poll, self._backtest
        if not tested:
            return "The poll has too few groups to say how far off these forecasts would be, so none is made."
        alone = points(tested.rival_miss, poll)
        if not self.reference:
            return f"From the poll alone, filled-in pairs are typically {alone} off."
        with_it, without = points(tested.miss, poll), figure(tested.rival_miss, poll)
        if tested.helps and not self._doubts:
            return f"With the model, filled-in pairs are typically {with_it} off. From the poll alone, {without}."
        if tested.miss < _ABOUT_AS_WELL * tested.rival_miss:
            return (
                f"We can't be sure that the model helps. Filled-in pairs are typically {with_it} off with it, and "
                f"{without} from the poll alone, but that lead could be chance."
            )
        return (
            f"The poll alone does about as well: filled-in pairs are typically {alone} off, and "
            f"{figure(tested.miss, poll)} with the model."
        )

    @property
    def caveat(self) -> str:
        found, tested = list(self._doubts), self._backtest
        if self.pairs_so_far:
            so_far = f"{self.pairs_so_far} of the {len(self.poll.values)} polled pairs"
            found.append(f"The model has answers for only {so_far}, so it plays no part until it has the rest.")
        if tested and tested.guess_miss <= (tested.miss if self.reference else tested.rival_miss):
            average = f"Giving every pair the poll's average is {points(tested.guess_miss, self.poll)} off"
            found.append(f"{average}, so these forecasts are no better than a blind guess.")
        if unranged := len(self.missing) - len(self.by_poll_alone):
            found.append(f"The poll has too few groups to forecast {count(unranged, 'pair')}.")
        if self.reference and (unanswered := len(self.by_poll_alone) - len(self.with_model)):
            found.append(f"The poll alone fills in {count(unanswered, 'pair')}, for which the model has no answer.")
        found.append(self._spread_of_misses)
        if self.reference and self.reference.seems_recalled:
            found.append("The model has probably read this poll, so the ranges are too narrow.")
        elif self.reference and self.reference.poll_that_chose_wording:
            found.append("We chose the questions for doing well on this poll, so the ranges are too narrow.")
        return joined(*found)

    @property
    def worth_polling(self) -> list[str]:
        """These are the pairs on which the model moves the forecast most."""
        alone, both = self.by_poll_alone, self.with_model
        sentences = []
        for pair in sorted(both, key=lambda pair: -abs(both[pair].value - alone[pair].value))[:_WORTH_POLLING]:
            without, with_it = (briefly(forecast[pair].value, self.poll) for forecast in (alone, both))
            if without != with_it:
                name = self.study.describe(pair)
                sentences.append(f"{name}: {without} from the poll alone, and {with_it} with the model.")
        return sentences

    @property
    def rows(self) -> list[tuple[str | float | None, ...]]:
        """Each missing pair has a row under COLUMNS. One that can't be forecast has no figures."""
        forecasts, rows = self.forecasts, []
        for pair in self.missing:
            names = [self.study.by_code[code].name for code in pair]
            figures = [round(number, _DECIMALS) for number in forecasts[pair]] if pair in forecasts else [None] * 3
            rows.append((*names, *figures))
        return rows

    @property
    def explanation(self) -> list[str]:
        if not self.missing:
            return [f"{self.poll.title} has every pair that these groups allow. Add a group, to forecast its pairs."]
        what = f"These are forecasts of what a poll like {self.poll.title} might find, not a poll's results."
        warnings = [warning for result in (self.reference, self.asked) if result for warning in warnings_about(result)]
        return list(filter(None, dict.fromkeys([what, self.headline, self.caveat, *warnings])))

    def describe(self, pair: Pair) -> str:
        value, low, high = (briefly(number, self.poll) for number in self.forecasts[pair])
        basis = "the poll and the model" if pair in self.with_model else "the poll alone"
        return f"A forecast from {basis}, not a poll's result: {value}, and anything from {low} to {high} is likely."

    @cached_property
    def _forecaster(self) -> Forecaster:
        with_model = self.reference.forecaster if self.reference else None
        return with_model or Forecaster(self.poll.values, {}, self.poll.scale)

    @cached_property
    def _backtest(self) -> Backtest | None:
        """This tests the commonest kind of missing pair, since a new rater is harder than a hole among known groups."""
        positions = Counter(map(self._forecaster.position, self.by_poll_alone or self.missing or self.poll.values))
        [(commonest, _)] = positions.most_common(1)
        return self._forecaster.backtest(commonest)

    @property
    def _spread_of_misses(self) -> str:
        """The headline gives the miss of the commonest kind of pair alone."""
        tests = filter(None, map(self._forecaster.backtest, set(map(self._forecaster.position, self.missing))))
        misses = sorted(test.miss if self.reference else test.rival_miss for test in tests)
        if not misses or figure(misses[0], self.poll) == figure(misses[-1], self.poll):
            return ""
        span = f"from {figure(misses[0], self.poll)} to {points(misses[-1], self.poll)}"
        return f"The typical miss runs {span}, depending on whether a pair's groups are new to the poll."

    @property
    def _doubts(self) -> list[str]:
        runs = [result.run for result in (self.reference, self.asked) if result and result.run]
        return [doubt for run in runs for doubt in about_its_model(run)][:1]


@dataclass(frozen=True)
class FillRuns:
    """The model must answer the polled pairs too, or nothing would say what its answers are worth."""

    study: Study
    poll: Poll
    polled: Runner
    missing: Runner | None

    @classmethod
    def of(cls, study: Study, asking: Asking, poll_id: str | None = None) -> "FillRuns":
        study = study.with_poll_first(poll_id)
        if not study.polls:
            raise IntergroupError(f'"{study.title}" has no poll to fill in. Add one in Setup, under Your polls.')
        poll = study.polls[0]
        missing, source = Filling(study, poll).missing, asking.model.named
        if isinstance(source, Recorded) and source.recording.is_pasted:
            asking = replace(asking, model=ListedModel.of(WithOtherParts(source.recording)))
        polled = tuple(dict.fromkeys([*(pair for pair in study.pairs() if pair in poll.values), *poll.values]))
        return cls(study, poll, asking.runner(study, polled), asking.runner(study, missing) if missing else None)

    @classmethod
    def named(
        cls,
        source: Source,
        study_name: str,
        measure_name: str | None = None,
        repeats: int | None = None,
        poll_id: str | None = None,
        more_groups: Sequence[str] = (),
    ) -> "FillRuns":
        study = source.study_named(study_name).with_poll_named(poll_id)
        measure = measure_named(measure_name) if measure_name else _usual_measure(source, study)
        study = with_more_groups(study, more_groups, source.studies.values())
        asking = Asking(ListedModel.of(source, [source]), measure, measure.question_set(study, DEFAULT_SET), repeats)
        return cls.of(study, asking)

    @property
    def runners(self) -> list[Runner]:
        return [self.polled, self.missing] if self.missing else [self.polled]

    @property
    def needed(self) -> list[Runner]:
        """Nothing is needed where there is nothing to fill in."""
        return self.runners if self.missing else []

    @property
    def runs(self) -> list[Run]:
        return [runner.run for runner in self.runners]

    def filling(self, view: View, wait_limit: float | None = None) -> Filling:
        reference, *asked = (result_of(run, replace(view, poll=None), wait_limit) for run in self.runs)
        usable = if_usable(reference)
        so_far = 0 if usable or self.polled.source.can_ask else len(reference.scores)
        return Filling(self.study, self.poll, usable, next(iter(asked), None), so_far)


def _usual_measure(source: Source, study: Study) -> Measure:
    """Choose One word, unless the source is a file that holds the study only in another way."""
    held = [measure for measure in MEASURES.values() if source.covers(study, measure)]
    return held[0] if held and QUICKEST_MEASURE not in held else QUICKEST_MEASURE
