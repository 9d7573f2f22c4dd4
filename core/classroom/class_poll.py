"""Poll this class: its groups, what the model is asked, the study that it becomes, and how it came out."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property

from ..charts.bars import guess_bar
from ..charts.chart import Chart
from ..charts.strips import Strip, strips
from ..engine.runner import Runner
from ..engine.sources import Live
from ..errors import IntergroupError
from ..export.spreadsheets import Value
from ..measures.measure import Measure
from ..measures.measures import measure_named
from ..measures.plan import Plan
from ..models.model import Model
from ..models.names import model_title
from ..results import notes
from ..results.scored import result_of
from ..results.sentences import how_far_off, points, verdict_on
from ..results.views import View
from ..statistics.miss import Accuracy, accuracy_as_given, accuracy_by_line
from ..statistics.orders import Agreement, agreement
from ..store.answers import open_store
from ..study import library
from ..study.shipped import paper_templates
from ..study.study import Group, Poll, Study
from ..words import count, joined, rtl_safe
from .round import FEWEST_RATERS, NO_GROUP, Figures, PollRound, Stage
from .standings import ABOUT_CHATBOTS, BY_A_LINE, Standings, medians, places_in_words, polled_by

FEWEST_GROUPS, MOST_GROUPS = 3, 6
UNIT = "mean warmth, 0 to 100"  # as the estimate words a study with no poll, so closing changes no question
CAVEAT = "These are the people in one room, who chose their own groups. They are not a sample of anyone else."

# Each group's name, and the words for it in a question.
READY_SETS = {
    "Night owls and early risers": {
        "Night owls": "night owls",
        "Early risers": "early risers",
        "In-betweeners": "people who keep ordinary hours",
    },
    "Cat, dog and no-pet people": {
        "Cat people": "cat people",
        "Dog people": "dog people",
        "No-pet people": "people who want no pet",
    },
    "Favourite subjects": {
        f"{subject.capitalize()} fans": f"{subject} students"
        for subject in ("science", "maths", "history", "language", "art", "sport")
    },
}


def ready_groups(title: str) -> tuple[Group, ...]:
    return tuple(Group(name, name, phrase) for name, phrase in READY_SETS[title].items())


def typed_groups(lines: Sequence[str]) -> tuple[Group, ...]:
    """Groups come one a line, or all on one line with commas between."""
    lines = [line for line in lines if line.strip()]
    typed = lines[0].split(",") if len(lines) == 1 else lines
    names = [" ".join(name.split()) for name in typed if name.strip()]
    if not FEWEST_GROUPS <= len(names) <= MOST_GROUPS:
        raise IntergroupError(f"Type {FEWEST_GROUPS} to {MOST_GROUPS} groups, one a line. You have {len(names)}.")
    return tuple(Group(name, name, name) for name in names)


def make_round(topic: str, groups: tuple[Group, ...], model: Model | None, measure: Measure) -> PollRound:
    new = PollRound(title=f"{topic}, {date.today()}", groups=groups, model=model, measure=measure.name)
    study_of(new)  # refuses groups that can't be asked about, before anyone rates them
    return new


def study_of(played: PollRound) -> Study:
    """Once the poll has closed, a group whose ratings are left out is only asked about."""
    study = Study(played.study_id or "class-poll", played.title, played.groups, paper_templates())
    if not (polled := played.polled):
        return study
    poll = Poll(
        id="this-class",
        title="The class's own poll",
        unit=UNIT,
        cells=tuple((*pair, rating.mean) for pair, rating in polled.items()),
        source="An anonymous poll of one class, taken on their phones.",
        caveats=(CAVEAT,),
        respondents=tuple((*pair, rating.people) for pair, rating in polled.items()),
        scale=(0.0, 100.0),
    )
    raters = {pair.rater for pair in polled}
    groups = tuple(replace(group, target_only=group.code not in raters) for group in played.groups)
    return replace(study, groups=groups, polls=(poll,))


def plan_of(played: PollRound) -> Plan:
    assert played.model
    measure = measure_named(played.measure)
    return Plan.of(study_of(played), played.model, measure.default_set, measure.default_repeats, measure=measure)


def runner_of(played: PollRound) -> Runner:
    """It covers every pair, as at the start, so that closing the poll doesn't lose sight of a run under way."""
    plan = plan_of(replace(played, ratings=(), study_id=""))
    return Runner(Live(plan.model), plan)


def with_model(played: PollRound, can_do_without: bool) -> PollRound:
    """Add the model's scores to the round. Where it has none, the chatbots can be shown all the same."""
    if not played.model:
        return played
    runner = runner_of(played)
    result = result_of(runner.run.within(plan_of(played)), View())
    if runner.active or not (runner.run.answers or can_do_without):
        raise IntergroupError("The model has yet to answer. Show it once it has.")
    if not result.scores and not can_do_without:
        raise IntergroupError(
            "None of the model's answers could be used. The poll is a study, so ask it another way on the Study page."
        )
    sentences = [notes.whose(result), *notes.how_made(result)]
    if result.run and result.run.missing:
        sentences.append(f"It left {count(result.run.missing, 'question')} of {result.run.plan.size} unanswered.")
    return replace(played, scores=tuple(result.scores.items()), model_note=" ".join(sentences))


def save_study(played: PollRound) -> Study:
    """Save it as an import, which numbers the title if it is taken. Its run is listed on Compare like any other."""
    study = library.import_study(library.export_study(study_of(played)))
    try:
        if played.model:
            open_store().save_plan(replace(plan_of(played), study=study))
    except IntergroupError:
        library.delete(study)  # or each further try would leave another copy
        raise
    return study


class PollStandings(Standings[PollRound]):
    @property
    def heading(self) -> str:
        return "Does AI know us?" if self._is_compared else "What the class said"

    def columns(self) -> dict[str, list[str]]:
        played = self.round
        if played.stage < Stage.POLL or not played.polled:
            return {}
        columns = {
            "Pair": list(map(study_of(played).describe, played.polled)),
            "Class": [polled_by(rating.mean, rating.people, self._poll) for rating in played.polled.values()],
        }
        if scores := dict(played.scores):
            said = self._written(self._accuracy.figures[pair] for pair in scores) if self._accuracy else []
            by_pair = dict(zip(scores, said or places_in_words(list(scores.values())), strict=True))
            columns["Model"] = [by_pair.get(pair, "no answer") for pair in played.polled]
        if self._is_compared and self.pastes:
            columns["Chatbots"] = self._written(self._of_chatbots)
        return columns

    def findings(self) -> list[str]:
        played = self.round
        if played.stage < Stage.POLL:
            sentences = []
        elif not played.polled:
            return ["There is nothing to show.", "Try again with fewer groups, or more people."]
        elif self._is_compared:
            sentences = [*self._ranking(), self._about_the_model(), self._how_often_right()]
        else:
            spread = points(max(self._polled) - min(self._polled), self._poll)
            sentences = [f"Our warmest rating is {spread} above our coldest."]
            sentences.append("No model or chatbot answered in time." if played.stage == Stage.VERDICT else "")
        if self.guesses and played.stage >= Stage.POLL:
            sentences.append(
                f"The class expected {played.rival} to be right {medians(self.guesses)[0]:g}% of the time."
            )
        if self.own:
            sentences.append(f"You expected {played.rival} to be right {self.own[0]:g}% of the time.")
        return list(filter(None, sentences))

    @property
    def caution(self) -> str:
        raters = {pair.rater for pair in self.round.polled}
        small = [rtl_safe(group.name) for group in self.round.groups if group.code not in raters]
        if self.round.stage < Stage.POLL or not small:
            return ""
        return (
            f"Ratings by a group with fewer than {FEWEST_RATERS} raters are not shown: {', '.join(small)}. With so "
            "few, the room could work out what one person said."
        )

    @property
    def footnotes(self) -> list[str]:
        played = self.round
        if played.stage < Stage.POLL or not played.polled:
            return []
        found = [f"The class's figure is its {UNIT}. {CAVEAT}"]
        if others := [rating for rating in played.ratings if rating.pair.rater == NO_GROUP]:
            means = "; ".join(f"{rtl_safe(rating.pair.target)} {rating.mean:.0f}" for rating in others)
            found.append(f"The {others[0].people} people in none of these groups gave: {means}.")
        is_scaled = self._accuracy and not measure_named(played.measure).gives_figures
        found.append(joined(played.model_note, BY_A_LINE if is_scaled else ""))
        return [*found, ABOUT_CHATBOTS if self._is_compared and self.pastes else ""]

    @property
    def chart(self) -> Chart | None:
        if self._is_compared and self.misses:
            blind = accuracy_as_given(self._poll.values, self._poll.values)
            return self._bars(guess_bar(blind.guess_miss, self._poll)) if blind and blind.guess_miss else self._bars()
        if not self.guesses:
            return None
        row = Strip("The class", [guess for (guess,) in self.guesses], {"Middle guess": medians(self.guesses)[0]})
        title = f"What {count(len(self.guesses), 'guest')} expected of {self.round.rival}"
        return strips([row], "A guess", "How often it is right (%)", (0, 100), title, self.round.title)

    def cells(self, so_far: dict[int, float]) -> dict[str, Value]:
        got = f" (it got {self._agreement})" if self._agreement else ""
        return {f"guess of the % that the model gets right{got}": so_far.get(0)}

    @cached_property
    def _poll(self) -> Poll:
        return study_of(self.round).polls[0]

    @property
    def _is_compared(self) -> bool:
        return self.round.stage == Stage.VERDICT and bool(self.round.scores or self.pastes)

    @cached_property
    def _accuracy(self) -> Accuracy | None:
        scores = dict(self.round.scores)
        if measure_named(self.round.measure).gives_figures:
            return accuracy_as_given(scores, self._poll.values)
        return accuracy_by_line(scores, self._poll.values, self._poll.scale)

    @property
    def _rivals(self) -> dict[str, Figures]:
        model, figures = self.round.model, self._accuracy.figures if self._accuracy else {}
        if not model or figures.keys() != self._poll.values.keys():
            return {}
        return {model_title(model): tuple(figures[pair] for pair in self._poll.values)}

    @cached_property
    def _agreement(self) -> Agreement | None:
        """This is for the model, or with none the chatbots: the one whose success the class guessed at."""
        if scores := dict(self.round.scores):
            return agreement(list(scores.values()), [self._poll.values[pair] for pair in scores])
        return agreement(self._of_chatbots, self._polled) if self._is_compared and not self.round.model else None

    def _about_the_model(self) -> str:
        if not self.round.scores:
            return "The model gave no answer that could be used." if self.round.model else ""
        if not self._accuracy:
            return "It takes five groups to say how many points off the model is."
        if not self._rivals:
            answered = f"The model answered only {len(self.round.scores)} of the {len(self._polled)} pairs."
            return joined(answered, how_far_off(self._accuracy, self._poll))
        if self._accuracy.guess_miss is None:
            return ""
        return joined(
            f"A blind guess is {points(self._accuracy.guess_miss, self._poll)} off.",
            "" if self.pastes else verdict_on(self._accuracy),
        )

    def _how_often_right(self) -> str:
        if not (found := self._agreement) or not found.comparisons:
            return ""
        return (
            f"Taking two of our ratings at a time, {self.round.rival} picked the warmer one "
            f"{found.right / found.comparisons:.0%} of the time ({found}). A coin gets 50%, and with so few groups, "
            "luck counts for a lot."
        )
