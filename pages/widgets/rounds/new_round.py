"""The host chooses the next round. This is on the projector too, so it shows no figure."""

from dataclasses import dataclass

import streamlit as st

from core.classroom import Classroom, class_poll, guess_round
from core.classroom.class_poll import FEWEST_GROUPS, MOST_GROUPS, READY_SETS
from core.classroom.round import FEWEST_RATERS, PollRound
from core.classroom.visitor import Visitor, public_label
from core.engine.sources import Live, Source
from core.measures.measure import Measure
from core.measures.measures import MEASURES, QUICKEST_MEASURE
from core.models.model import Model
from core.pairs import Pair
from core.results.result import Result
from core.results.scored import result_of
from core.results.views import View
from core.store.recordings import DEFAULT_RECORDING
from core.store.run import Run

from .. import link, text
from ..asking.running import RunControls

KINDS = {"guess": "Guess the poll", "poll": "Poll this class"}
OWN_GROUPS = "Our own groups"
_MODEL_HELP = "Your own models are listed once they have answered a study on the Study page."
_POOR_CHOICES = (
    "Race, religion, nationality, gender and the like are a poor choice here. People in one room can tell who is in "
    "which group, so a low rating lands on classmates, and no one is free to answer honestly."
)


def kind_of_round() -> str:
    return link.one_of("kind", KINDS, "guess")


@dataclass(frozen=True)
class GuessSelection:
    sources: dict[str, Source]  # those that have answered a study with a poll
    source: Source
    studies: dict[str, list[Measure]]  # and the measures in which it has answered each
    result: Result
    playable: dict[str, Pair]
    chosen: list[str]

    @classmethod
    def from_link(cls, visitor: Visitor) -> "GuessSelection":
        saved: list[Run] = []
        with text.explained():  # the recordings will do, should the store have failed
            saved = visitor.saved_runs()
        every = visitor.sources
        ready = {name: _measures_by_study(source, saved) for name, source in every.items()}
        sources = {name: source for name, source in every.items() if ready[name]}
        source = sources[link.one_of("source", sources, DEFAULT_RECORDING)]
        studies = ready[source.id]
        study = source.studies[link.one_of("study", studies, next(iter(studies)))]
        measures = {measure.name: measure for measure in studies[study.id]}
        measure = measures[link.one_of("asked", measures, next(iter(measures)))]
        result = result_of(guess_round.run_for(source, study, measure, saved), View())
        playable = {"-".join(pair): pair for pair in guess_round.playable_pairs(result)}
        chosen = link.listed("pairs", playable)
        if chosen is None:
            chosen = ["-".join(pair) for pair in guess_round.suggested_pairs(result)]
        return cls(sources, source, studies, result, playable, chosen)


def _measures_by_study(source: Source, saved: list[Run]) -> dict[str, list[Measure]]:
    every = {name: guess_round.measures_ready(source, study, saved) for name, study in source.studies.items()}
    return {name: measures for name, measures in every.items() if measures}


@dataclass(frozen=True)
class PollSelection:
    topic: str
    typed: list[str]
    model: Model | None
    measure: Measure

    @classmethod
    def from_link(cls, models: dict[str, Model]) -> "PollSelection":
        return cls(
            topic=link.one_of("topic", [*READY_SETS, OWN_GROUPS], next(iter(READY_SETS))),
            typed=link.every("typed"),
            model=models.get(link.get("source")),
            measure=MEASURES[link.one_of("asked", MEASURES, QUICKEST_MEASURE.name)],
        )

    def round(self) -> PollRound:
        is_typed = self.topic == OWN_GROUPS
        groups = class_poll.typed_groups(self.typed) if is_typed else class_poll.ready_groups(self.topic)
        return class_poll.make_round(self.topic, groups, self.model, self.measure)


def show(visitor: Visitor, room: Classroom) -> None:
    rounds, kind = room.records.rounds, kind_of_round()
    text.headline("Scan the code to play")
    change = link.setting("kind", ["source", "asked"])
    link.switch("Kind of round", "kind", KINDS, kind, change, label_visibility="collapsed")
    if kind == "poll":
        _class_poll(visitor, room)
    else:
        _guess_round(visitor, room)
    if ended := rounds.latest:
        label = f"Go back to round {ended.number}"
        st.button(label, type="tertiary", icon=":material/undo:", on_click=rounds.end, args=(ended.number, False))


def _guess_round(visitor: Visitor, room: Classroom) -> None:
    selection = GuessSelection.from_link(visitor)
    source, result = selection.source, selection.result
    with st.container(horizontal=True):
        models = {name: public_label(option) for name, option in selection.sources.items()}
        link.select("Model", "source", models, source.id, link.setting("source", ["pairs"]), help=_MODEL_HELP)
        studies = {name: source.studies[name].title for name in selection.studies}
        link.select("Study", "study", studies, result.study.id, link.setting("study", ["pairs"]))
    measures = {measure.name: measure.title for measure in selection.studies[result.study.id]}
    link.switch("How the model was asked", "asked", measures, result.measure.name, link.setting("asked", ["pairs"]))
    pairs = {name: result.study.describe(pair) for name, pair in selection.playable.items()}
    link.several("Pairs", "pairs", pairs, selection.chosen)
    text.small("The suggested pairs mix warm with cold, and include some that the model gets wrong.")
    if st.button("Start the round", type="primary", icon=":material/play_arrow:"):
        with text.explained():
            room.start_round(guess_round.make_round(result, [selection.playable[name] for name in selection.chosen]))
            st.rerun()


def _class_poll(visitor: Visitor, room: Classroom) -> None:
    models = {model.id: model for model in visitor.downloaded_models}
    selection = PollSelection.from_link(models)
    _poll_controls(selection, models)
    text.warning(_POOR_CHOICES)
    start = st.button("Start the poll", type="primary", icon=":material/play_arrow:")
    if selection.topic == OWN_GROUPS and not (start or any(selection.typed)):
        return
    with text.explained():
        new = selection.round()
        names = ", ".join(group.name for group in new.groups)
        text.small(f"The groups are {names}. Each needs {FEWEST_RATERS} people to be shown.")
        if new.model:
            runner = class_poll.runner_of(new)
            controls = RunControls(visitor, [runner], listed=False, before_start=lambda: room.start_round(new))
            if start:
                controls.start_or_confirm()
            text.small(f'The model gets questions such as "{runner.plan.prompts[0].text}"')
            controls.status()
        elif start:
            room.start_round(new)
            st.rerun()


def _poll_controls(selection: PollSelection, models: dict[str, Model]) -> None:
    with st.container(horizontal=True):
        link.select("Groups", "topic", {topic: topic for topic in (*READY_SETS, OWN_GROUPS)}, selection.topic)
        labels = {"none": "None: only the class's chatbots"}
        labels |= {name: public_label(Live(model)) for name, model in models.items()}
        link.select("Model", "source", labels, selection.model.id if selection.model else "none")
    if selection.topic == OWN_GROUPS:
        link.lines(
            f"{FEWEST_GROUPS} to {MOST_GROUPS} groups, one a line, as they would stand in a sentence",
            "typed",
            selection.typed,
            placeholder="tea drinkers\ncoffee drinkers\nwater drinkers",
            max_chars=1_000,
        )
    if selection.model:
        measures = {measure.name: measure.title for measure in (QUICKEST_MEASURE, *MEASURES.values())}
        link.switch("How to ask the model", "asked", measures, selection.measure.name)
