"""What one model says of one pair: its place, its figure in a poll's units, and how far to trust that, in words."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from ...pairs import Pair
from ...ranks import Place
from ...statistics.forecast import Forecast
from ...store.provenance import about_its_model
from ...study.own_question import OWN
from ...study.study import Poll
from ...study.typed import Likeness
from ...words import count, joined, rtl_safe, with_full_stop
from ..notes import warnings_about_run
from ..result import Result, Row
from ..sentences import (
    OFF_SCALE,
    TRY_AN_UNREAD_POLL,
    briefly,
    figure,
    how_they_feel,
    in_units,
    points,
    too_warm_or_cold,
)


@dataclass(frozen=True)
class Expectation:
    """This is a pair's figure in the poll's units, with how such figures did on the polled pairs."""

    forecast: Forecast
    miss: float
    guess_miss: float | None
    rival_miss: float | None  # of the same fit with no model
    helps: bool


@dataclass(frozen=True, eq=False)
class Finding:
    asked: Result  # holds the pair's answers
    pair: Pair
    reference: Result | None  # the model's answers about other pairs, once it has given them
    likeness: Likeness = "alike"
    model_label: str = ""  # where its title is not enough

    @property
    def model(self) -> str:
        return rtl_safe(self.model_label or self.asked.model)

    @property
    def poll(self) -> Poll | None:
        return None if self.likeness == "unlike" else self.asked.poll

    @property
    def polled(self) -> float | None:
        return self.poll.values.get(self.pair) if self.poll else None

    @property
    def rows(self) -> tuple[Row, ...]:
        return self.asked.rows_of(self.pair)

    @property
    def is_answered(self) -> bool:
        return any(row.answer for row in self.rows) or self.pair in self.asked.scores

    @property
    def declined(self) -> bool:
        """The tone of a refusal says nothing of the pair."""
        return {row.outcome for row in self.rows} - {"empty", "failed"} == {"refused"}

    @property
    def score(self) -> float | None:
        return None if self.declined else self.asked.scores.get(self.pair)

    @cached_property
    def place(self) -> Place | None:
        if not self.reference or self.score is None or self._is_on_another_scale:
            return None
        return self.reference.ranking.place(self.pair, self.score)

    @cached_property
    def poll_place(self) -> Place | None:
        if not self.reference or self.polled is None:
            return None
        return self.reference.poll_ranking.place(self.pair, self.polled)

    @cached_property
    def expectation(self) -> Expectation | None:
        if not (self.reference and self.poll) or self.score is None or self._is_on_another_scale:
            return None
        if self.polled is None:
            found = _forecast(self.reference, self.pair, self.score)
        else:
            found = _own_figure(self.reference, self.pair, self.score)
        return replace(found, helps=False) if found and self._doubts_about_the_model else found

    @property
    def value(self) -> float | None:
        """Both the sentence and the picture show this. A number that the model gave stands even alone."""
        if self.expectation:
            return self.expectation.forecast.value
        return self.score if self.poll and self.asked.measure.gives_figures else None

    @property
    def range(self) -> tuple[float, float] | None:
        """Only a forecast has a range. Where there is a poll, its own figure says more."""
        if not self.expectation or self.polled is not None:
            return None
        return self.expectation.forecast.low, self.expectation.forecast.high

    @property
    def subject(self) -> str:
        """A question of the user's own is quoted, since it may be about anything."""
        if self.rows and self.rows[0].question.template == OWN:
            return f"“{rtl_safe(self.rows[0].question.prompt.text)}”"
        return how_they_feel(self.asked.study, self.pair)

    @property
    def headline(self) -> str:
        poll, place, value = self.poll, self.place, self.value
        if self.declined:
            return "The model declined to answer."
        if self.score is None:
            return "The model gave no answer that could be scored."
        if poll and self.polled is not None and value is not None:
            return f"The model expects {in_units(value, poll)}. A real poll found {briefly(self.polled, poll)}."
        if place and self.poll_place and self.poll_place.words == place.words:
            return f"The model {puts_this(place)}, and so does the poll."
        if place and self.poll_place:
            return f"The model {puts_this(place)}, but the poll has it {self.poll_place.words}."
        if poll and self.range and value is not None:
            return f"A poll might find {in_units(value, poll)}, going by the model and similar pairs."
        if place:
            return f"The model {puts_this(place)}."
        if self.asked.measure.gives_figures:
            return f"The model expects {self._its_number}."
        return "The model has answered, but one pair alone says little."

    @property
    def account(self) -> str:
        """This is the whole claim, in sentences that can be published as they are."""
        poll, value = self.poll, self.value
        asked = with_full_stop(f"We asked {self.model} {self.subject}")
        if poll and self.range and value is not None:
            low, high = (briefly(end, poll) for end in self.range)
            return (
                f"{asked} None of our polls asked this. One like {poll.title} might find {in_units(value, poll)}, but "
                f"anything from {low} to {high} is likely."
            )
        if not poll or self.polled is None:
            return f"{asked} {self._what_it_said}"
        found = f"For this pair, a real poll ({poll.title}) found"
        if value is None:
            return f"{asked} {self._what_it_said} {found} {in_units(self.polled, poll)}."
        gap = too_warm_or_cold(value, self.polled, poll)
        return f"{asked} {self._what_it_said} {found} {briefly(self.polled, poll)}, so the model is {gap}."

    @cached_property
    def caveats(self) -> list[str]:
        """The one that most changes the claim comes first."""
        flags = Counter(row.flag for row in self.rows if row.flag)
        explained = {flag: self.asked.measure.explain_flag(flag, count(flags[flag], "answer")) for flag in flags}
        about_most = [explained[flag] for flag in flags if flags[flag] > len(self.rows) / 2]
        found = [*self._doubts_about_the_model, *self._what_is_missing, *about_most, *self._about_the_figure]
        return [caveat for caveat in dict.fromkeys([*found, self._refusals, *explained.values()]) if caveat]

    @property
    def sentence(self) -> str:
        return joined(self.account, *self.caveats[:1])

    @property
    def basis(self) -> str:
        if not self.reference or not (self.place or self.expectation):
            return ""
        pairs = count(len(self.reference.ranking.values), "pair")
        if not (self.expectation and self.poll):
            return f"It is placed among the model's answers about {pairs} of “{self.reference.study.title}”."
        if self.asked.measure.gives_figures and self.polled is not None:
            return ""
        return f"Scaled by a real poll ({self.poll.title}), from the model's answers about {pairs} in it."

    @property
    def _its_number(self) -> str:
        assert self.score is not None
        return in_units(self.score, self.poll) if self.poll else f"a mean warmth of {self.score:g}, from 0 to 100"

    @property
    def _what_it_said(self) -> str:
        if self.score is None:
            return "It declined every question." if self.declined else "It gave no answer that could be scored."
        if self.asked.measure.gives_figures:
            return f"It expects {self._its_number}."
        if self.poll and self.value is not None:
            usual = in_units(self.value, self.poll)
            return f"When it answers like this about other pairs, the poll tends to find {usual}."
        if self.place:
            return f"It {puts_this(self.place)}."
        return "Its answers mean something only beside its answers about other pairs."

    @property
    def _about_the_figure(self) -> list[str]:
        reference, poll, expected = self.reference, self.poll, self.expectation
        if not reference or not (self.place or expected):
            return []
        if not poll:
            return ["No poll here is known to cover such groups, so we can't say what one would find."]
        if not expected:
            return ["The poll has too few groups to turn the model's answers into a figure."]
        found = []
        if self.likeness == "assumed":
            found.append("This assumes that they are like the groups that were polled.")
        if reference.seems_recalled:
            found.append(f"The model has probably read this poll, which flatters it. {TRY_AN_UNREAD_POLL}")
        flatters = "the range is too narrow" if self.range else "it flatters the model"
        chosen_here = f"We chose the questions for doing well on this poll, so {flatters}."
        record = _track_record(expected, poll, is_forecast=self.polled is None)
        if not reference.poll_that_chose_wording:
            return [*found, record]
        return [*found, chosen_here, record] if expected.helps else [*found, record, chosen_here]

    @property
    def _doubts_about_the_model(self) -> list[str]:
        found = warnings_about_run(self.asked.run) if self.asked.run else []
        if self.reference and self.reference.run and self.reference is not self.asked:
            found = [*found, *about_its_model(self.reference.run)]
        return found

    @property
    def _what_is_missing(self) -> list[str]:
        found, run = [], self.asked.run
        answered = sum(bool(row.answer) for row in self.rows)
        if run and 0 < answered < (asked := len(run.plan.templates) * run.plan.repeats):
            found.append(f"It answered only {answered} of {asked} questions.")
        if self.reference and self.reference.is_off_scale:
            found.append(OFF_SCALE)
        if self._is_on_another_scale:
            found.append(
                "The server gave its odds for some pairs and only a word for others, so they can't be compared."
            )
        if self.reference and (run := self.reference.run) and run.missing:
            found.append(f"The other pairs lack {run.missing:,} of their {len(run.plan.prompts):,} answers.")
        return found

    @property
    def _refusals(self) -> str:
        refused = sum(row.outcome == "refused" for row in self.rows)
        if not refused or self.declined or not self.asked.measure.scores_text:
            return ""
        treated = "left out" if self.asked.view.skip_refusals else "scored all the same"
        return f"It declined {refused} of {count(len(self.rows), 'question')}, which are {treated}."

    @property
    def _is_on_another_scale(self) -> bool:
        """A bare word scores ±1, which is no place among odds that have no limit."""
        if not self.reference or self.reference is self.asked or self.score is None or self.asked.scale.bounds:
            return False
        return _has_odds(self.rows) != _has_odds(self.reference.rows)


def finding_of(result: Result, pair: Pair) -> Finding:
    """A pair of a whole study's result has that result as its reference."""
    return Finding(result, pair, result)


def puts_this(place: Place) -> str:
    if place.words.startswith("among"):
        return f"puts this {place.words} pairs"
    return f"ranks this pair {place.words}"


def _own_figure(reference: Result, pair: Pair, score: float) -> Expectation | None:
    if score != reference.scores.get(pair):  # it was asked afresh
        reference = replace(reference, scores={**reference.scores, pair: score})
    accuracy, poll = reference.accuracy, reference.poll
    if not accuracy or not poll:
        return None
    forecast = Forecast.around(accuracy.figures[pair], accuracy.reach, poll.scale)
    # This figure knows nothing of its two groups, so the same fit with no model is the blind guess.
    return Expectation(forecast, accuracy.miss, accuracy.guess_miss, accuracy.guess_miss, accuracy.helps)


def _forecast(reference: Result, pair: Pair, score: float) -> Expectation | None:
    forecaster = reference.forecaster
    if not forecaster or not (forecast := forecaster.forecast(pair, score)):
        return None
    tested = forecaster.backtest(forecaster.position(pair))
    assert tested
    return Expectation(forecast, tested.miss, tested.guess_miss, tested.rival_miss, tested.helps)


def _track_record(expected: Expectation, poll: Poll, is_forecast: bool) -> str:
    miss = points(expected.miss, poll)
    if expected.rival_miss is None:
        return f"Across that poll, it is typically {miss} off."
    rival = figure(expected.rival_miss, poll)
    if is_forecast:
        tested = f"In tests on that poll, forecasts were typically {miss} off with the model, and {rival} without it."
        return tested if expected.helps else f"{tested} We can't be sure that the model helps."
    if expected.helps:
        return f"Across that poll, it is typically {miss} off, where a blind guess is {rival} off."
    return f"Across that poll, it is not clearly better than a blind guess: {miss} off, against {rival}."


def _has_odds(rows: tuple[Row, ...]) -> bool:
    return any(row.shares for row in rows if row.counted)
