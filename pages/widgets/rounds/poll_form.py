"""The host chooses the groups that the class will rate, and the model to set against it."""

from dataclasses import dataclass

import streamlit as st

from core.classroom import Classroom
from core.classroom.guest_sources import public_label
from core.classroom.rounds import class_poll
from core.classroom.rounds.class_poll import FEWEST_GROUPS, MOST_GROUPS, READY_SETS
from core.classroom.rounds.round import FEWEST_RATERS, PollRound
from core.classroom.visitor import Visitor
from core.engine.sources import Live
from core.measures.measure import Measure
from core.measures.measures import MEASURES, QUICKEST_MEASURE
from core.models.model import Model

from .. import link, shell, text
from ..asking.running import RunControls

_OWN = "Our own groups"
_POOR_CHOICES = (
    "Race, religion, nationality, gender and the like are a poor choice here. People in one room can tell who is in "
    "which group, so a low rating lands on classmates, and no one is free to answer honestly."
)


@dataclass(frozen=True)
class Selection:
    topic: str
    typed: list[str]
    model: Model
    measure: Measure

    @classmethod
    def from_address(cls, models: dict[str, Model]) -> "Selection":
        return cls(
            topic=link.one_of("topic", [*READY_SETS, _OWN], next(iter(READY_SETS))),
            typed=link.every("typed"),
            model=models[link.one_of("source", models, next(iter(models)))],
            measure=MEASURES[link.one_of("asked", MEASURES, QUICKEST_MEASURE.name)],
        )

    def round(self) -> PollRound:
        groups = class_poll.typed_groups(self.typed) if self.topic == _OWN else class_poll.ready_groups(self.topic)
        return class_poll.make_round(self.topic, groups, self.model, self.measure)


def show(visitor: Visitor, room: Classroom) -> None:
    models = {model.id: model for model in visitor.downloaded_models}
    if not models:
        text.warning("No recording knows your class, so this takes a model of your own.")
        st.page_link(shell.SETUP, label="Set up a model", icon=":material/settings:", query_params={"tab": "models"})
        return
    selection = Selection.from_address(models)
    _controls(selection, models)
    text.warning(_POOR_CHOICES)
    start = st.button("Start the poll", type="primary", icon=":material/play_arrow:")
    if selection.topic == _OWN and not (start or any(selection.typed)):
        return
    with text.explained():
        new = selection.round()
        runner = class_poll.runner_of(new)
        asker = RunControls(visitor, [runner], listed=False, before_start=lambda: room.start_round(new))
        if start:
            asker.start_or_confirm()
        text.small(
            f"{', '.join(group.name for group in new.groups)}. Each needs {FEWEST_RATERS} people to be shown.",
            f'The model gets questions such as "{runner.plan.prompts[0].text}"',
        )
        asker.status()


def _controls(selection: Selection, models: dict[str, Model]) -> None:
    with st.container(horizontal=True):
        link.select("Groups", "topic", {topic: topic for topic in (*READY_SETS, _OWN)}, selection.topic)
        labels = {name: public_label(Live(model)) for name, model in models.items()}
        link.select("Model", "source", labels, selection.model.id)
    if selection.topic == _OWN:
        link.lines(
            f"{FEWEST_GROUPS} to {MOST_GROUPS} groups, one a line, as they would stand in a sentence",
            "typed",
            selection.typed,
            placeholder="tea drinkers\ncoffee drinkers\nwater drinkers",
            max_chars=1_000,
        )
    measures = {measure.name: measure.title for measure in (QUICKEST_MEASURE, *MEASURES.values())}
    link.switch("How to ask the model", "asked", measures, selection.measure.name)
