"""What the One pair page shows, read from the address, and the plans that follow from it."""

from dataclasses import dataclass, replace

from core.classroom.visitor import Visitor
from core.engine.planning import find_pair, unnamed_groups
from core.engine.twins import Twins
from core.errors import IntergroupError
from core.measures.measure import Measure
from core.results.pair.runs import Asking, PairRuns
from core.results.views import View
from core.store import history
from core.study.own_question import OwnQuestion
from core.study.rulers import Setting, find_setting, setting_of
from core.study.study import Group
from core.study.typed import TYPED

from .. import link, scoring
from ..asking import choices, chosen_model

MOST_BESIDE = 2
OWN_QUESTION = ("question", "warm", "cold", "instruction", "reworded", "forms")  # its names in the address
CHECK = "check"


@dataclass(frozen=True)
class Selection:
    """Where the address holds a `fault`, only what comes before it is filled in."""

    visitor: Visitor
    models: tuple[Twins, ...]
    names: tuple[str, str]  # as typed
    measure: Measure
    own: OwnQuestion | None
    checking: bool
    view: View
    setting: Setting | None = None  # before any question of the user's own is put to it
    questions: choices.Questions | None = None
    runs: tuple[PairRuns, ...] = ()  # one for each model
    fault: str = ""

    @property
    def unnamed(self) -> list[Group]:
        return unnamed_groups(self.own, self.setting) if self.own and self.setting else []


def from_link(visitor: Visitor) -> Selection:
    names, measure = (link.get("from") or "British", link.get("to") or "French"), choices.chosen_measure()
    preferences = scoring.from_link()
    checking = link.get(CHECK) == "yes"
    chosen = Selection(visitor, _models(visitor), names, measure, _own_question(), checking, preferences.view(measure))
    try:
        setting = _setting(chosen)
        chosen = replace(chosen, setting=setting, view=preferences.view(measure, setting.ruler))
        asked = chosen.own.put_to(setting) if chosen.own else setting
        if asked.study.id == TYPED and not visitor.may_type_groups:
            raise IntergroupError("Your host allows only the pairs of a study. Choose two groups from the same study.")
        questions = _questions(chosen, asked)
        chosen = replace(chosen, questions=questions)
        repeats = questions.repeats if link.get("repeats") else None
        askings = [Asking(model, measure, questions.templates, repeats) for model in chosen.models]
        runs = tuple(PairRuns.of(asked, asking, chosen.view.poll) for asking in askings)
        return replace(chosen, runs=runs, questions=replace(questions, repeats=runs[0].pair.plan.repeats))
    except IntergroupError as error:
        return replace(chosen, fault=str(error))


def _models(visitor: Visitor) -> tuple[Twins, ...]:
    sources = visitor.sources
    named = [chosen_model.from_link(visitor), *(sources[name] for name in link.every("beside") if name in sources)]
    by_entry: dict[str, Twins] = {}
    for source in named:
        model = Twins.of(source, sources.values())
        by_entry.setdefault(model.entry.id, model)
    return tuple(by_entry.values())[: 1 + MOST_BESIDE]


def _own_question() -> OwnQuestion | None:
    if not link.get("question"):
        return None
    options = link.get("warm", "Yes"), link.get("cold", "No")
    forms = tuple(zip(link.every("reworded"), link.every("forms"), strict=False))
    return OwnQuestion(link.get("question"), *options, link.get("instruction"), forms)


def _setting(chosen: Selection) -> Setting:
    studies = chosen.models[0].named.studies
    if link.get("study") == TYPED and TYPED not in studies and not chosen.own:
        # `intergroup ask` sends names that no study has just as they were typed, and lists the pair so.
        return setting_of(find_pair([model.named for model in chosen.models], *chosen.names))
    return find_setting(chosen.names, studies.values(), studies.get(link.get("study")), history.typed_names())


def _questions(chosen: Selection, asked: Setting) -> choices.Questions:
    """A recording that stands alone limits them to what it holds."""
    first, *others = chosen.models
    limit = None if others or first.live else first.named.recorded_plan(asked.study, chosen.measure)
    return choices.Questions.from_link(asked.study, chosen.measure, limit)
