"""What One pair shows, read from the address, and the plans that follow from it."""

from contextlib import suppress
from dataclasses import dataclass, replace

from core.classroom.visitor import Visitor
from core.engine.listed_models import Asking, ListedModel
from core.errors import IntergroupError
from core.measures.measure import Measure
from core.measures.measures import MEASURES, QUICKEST_MEASURE
from core.results.pair.finding import Finding
from core.results.pair.runs import PairRuns, look_up, unnamed_groups
from core.results.views import Preferences, View
from core.store.recordings import BEST_RECORDING
from core.study.own_question import OwnQuestion
from core.study.study import Group, Study
from core.study.typed import TYPED, FoundPair

from .. import link, scoring
from ..asking import choices, chosen_model

MOST_BESIDE = 2
MOST_EARLIER = 4
CHECK = "check"
OWN_QUESTION = ("question", "warm", "cold", "instruction", "reworded", "forms")  # its names in the address
EARLIER = ("earlier_from", "earlier_to")
HALFWAY = "halfway"  # in the address: the first group was just changed, and the second may be next
_FIRST_PAIR = ("Thai", "Americans")  # its miss is a typical one, and its odds lean the same way as its figure

Names = tuple[str, str]


@dataclass(frozen=True)
class Selection:
    """Where the address holds a `fault`, only what comes before it is filled in."""

    visitor: Visitor
    model: chosen_model.ModelChoice
    models: tuple[ListedModel, ...]  # that one, and those beside it
    names: Names  # as typed
    earlier: tuple[Names, ...]  # the latest first
    study: Study | None  # if the user has chosen whose poll scales the pair
    measure: Measure
    own: OwnQuestion | None
    checking: bool
    is_halfway: bool
    preferences: Preferences
    found: FoundPair | None = None  # before any question of the user's own is put to it
    questions: choices.Questions | None = None
    runs: tuple[PairRuns, ...] = ()  # one for each model
    fault: str = ""

    @property
    def view(self) -> View:
        return self.preferences.view(self.measure, self.found.reference if self.found else None)

    @property
    def unnamed(self) -> list[Group]:
        return unnamed_groups(self.own, self.found) if self.own and self.found else []

    def earlier_findings(self, wait_limit: float | None) -> list[Finding]:
        """Look the earlier pairs up with the same model and measure, and the usual questions."""
        findings = []
        for names in () if self.own else self.earlier:
            with suppress(IntergroupError):  # a link can hold any names
                found = look_up(names, self.models[0], self.measure)
                templates = self.measure.question_set(found.study, self.measure.default_set)
                asking = Asking(self.models[0], self.measure, templates)
                runs = PairRuns.of(found, asking, self.preferences.poll_of(found.reference))
                findings.append(runs.finding(self.preferences.view(self.measure, found.reference), wait_limit))
        return [finding for finding in findings if finding.score is not None]


def from_link(visitor: Visitor) -> Selection:
    model = chosen_model.from_link(visitor, BEST_RECORDING)
    names = link.get("from") or _FIRST_PAIR[0], link.get("to") or _FIRST_PAIR[1]
    earlier = dict.fromkeys(zip(*map(link.every, EARLIER), strict=False))
    measure = choices.measure_from_link(_usual_measure(model.listed))
    chosen = Selection(
        visitor=visitor,
        model=model,
        models=_models(visitor, model.listed),
        names=names,
        earlier=tuple(other for other in earlier if other != names)[:MOST_EARLIER],
        study=model.source.studies.get(link.get("study")),
        measure=measure,
        own=_own_question() if measure.editable_fields else None,
        checking=link.get(CHECK) == "yes",
        is_halfway=link.get(HALFWAY) == "yes",
        preferences=scoring.from_link(),
    )
    try:
        found = look_up(names, chosen.models[0], measure, chosen.study)
        chosen = replace(chosen, found=found)
        asked = chosen.own.put_to(found) if chosen.own else found
        if asked.study.id == TYPED and not visitor.may_type_groups:
            raise IntergroupError("Your host allows only the pairs of a study. Choose two groups from the same study.")
        questions = _questions(chosen, asked)
        chosen = replace(chosen, questions=questions)
        repeats = questions.repeats if link.get("repeats") else None
        askings = [Asking(model, measure, questions.templates, repeats) for model in chosen.models]
        runs = tuple(PairRuns.of(asked, asking, chosen.preferences.poll_of(found.reference)) for asking in askings)
        return replace(chosen, runs=runs, questions=replace(questions, repeats=runs[0].pair.plan.repeats))
    except IntergroupError as error:
        return replace(chosen, fault=str(error))


def _usual_measure(model: ListedModel) -> Measure:
    """Choose One word, unless the model is a file that holds only another way of asking."""
    if model.live:
        return QUICKEST_MEASURE
    studies = model.named.studies.values()
    best_first = (QUICKEST_MEASURE, *MEASURES.values())
    held = (measure for measure in best_first if any(model.has_recorded(study, measure) for study in studies))
    return next(held, QUICKEST_MEASURE)


def _models(visitor: Visitor, first: ListedModel) -> tuple[ListedModel, ...]:
    sources, by_entry = visitor.sources, {first.entry.id: first}
    for name in link.every("beside"):
        if name in sources:
            model = ListedModel.of(sources[name], sources.values())
            by_entry.setdefault(model.entry.id, model)
    return tuple(by_entry.values())[: 1 + MOST_BESIDE]


def _own_question() -> OwnQuestion | None:
    if not link.get("question"):
        return None
    options = link.get("warm", "Yes"), link.get("cold", "No")
    forms = tuple(zip(link.every("reworded"), link.every("forms"), strict=False))
    return OwnQuestion(link.get("question"), *options, link.get("instruction"), forms)


def _questions(chosen: Selection, asked: FoundPair) -> choices.Questions:
    """A recording with no live model behind it offers only the questions that it holds."""
    first, *others = chosen.models
    limit = None if others or first.live else first.named.recorded_plan(asked.study, chosen.measure)
    return choices.Questions.from_link(asked.study, chosen.measure, limit, asked.pair)
