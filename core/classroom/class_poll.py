"""Poll this class: its groups, what the model is asked, and the study that it becomes."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import date

from ..engine.runner import Runner
from ..engine.sources import Live
from ..errors import IntergroupError
from ..measures.measure import Measure
from ..measures.measures import measure_named
from ..measures.plan import Plan
from ..models.model import Model
from ..results import notes
from ..results.scored import result_of
from ..results.views import View
from ..store.answers import open_store
from ..study import library
from ..study.shipped import paper_templates
from ..study.study import Group, Poll, Study
from ..words import count
from .round import PollRound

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
