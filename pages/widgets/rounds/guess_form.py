"""The host chooses a round of Guess the poll. This is on the projector too, so it shows no figure."""

from dataclasses import dataclass

import streamlit as st

from core.classroom import Classroom
from core.classroom.guest_sources import public_label
from core.classroom.rounds import guess_choice
from core.classroom.visitor import Visitor
from core.engine.sources import Source
from core.measures.measure import Measure
from core.pairs import Pair
from core.results.result import Result
from core.results.scored import result_of
from core.results.views import View
from core.store.recordings import DEFAULT_RECORDING
from core.store.run import Run

from .. import link, text

_MODEL_HELP = "Your own models are listed once they have answered a study on the Study page."


@dataclass(frozen=True)
class Selection:
    sources: dict[str, Source]  # those that have answered a study with a poll
    source: Source
    studies: dict[str, list[Measure]]  # and the measures in which it has answered each
    result: Result
    playable: dict[str, Pair]
    chosen: list[str]

    @classmethod
    def from_address(cls, visitor: Visitor) -> "Selection":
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
        result = result_of(guess_choice.run_for(source, study, measure, saved), View())
        playable = {"-".join(pair): pair for pair in guess_choice.playable_pairs(result)}
        chosen = link.listed("pairs", playable)
        if chosen is None:
            chosen = ["-".join(pair) for pair in guess_choice.suggested_pairs(result)]
        return cls(sources, source, studies, result, playable, chosen)


def show(visitor: Visitor, room: Classroom) -> None:
    selection = Selection.from_address(visitor)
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
            room.start_round(guess_choice.make_round(result, [selection.playable[name] for name in selection.chosen]))
            st.rerun()


def _measures_by_study(source: Source, saved: list[Run]) -> dict[str, list[Measure]]:
    every = {name: guess_choice.measures_ready(source, study, saved) for name, study in source.studies.items()}
    return {name: measures for name, measures in every.items() if measures}
