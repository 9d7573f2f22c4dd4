"""The host chooses a round. This is on the projector too, so it shows no figure."""

import streamlit as st

from core.classroom import Classroom
from core.classroom.rounds import round_choice
from core.classroom.visitor import Visitor
from core.engine.sources import Source
from core.measures.measure import Measure
from core.results.result import Result, View
from core.results.scored import result_of
from core.store.recordings import DEFAULT_RECORDING
from core.store.run import Run

from .. import link, text


def show(visitor: Visitor, room: Classroom) -> None:
    st.header("Guess the poll", anchor=False)
    result = _choose_result(visitor)
    pairs = {"-".join(pair): pair for pair in round_choice.playable_pairs(result)}
    chosen = link.listed("pairs", pairs)
    if chosen is None:
        chosen = ["-".join(pair) for pair in round_choice.suggested_pairs(result)]
    link.several("Pairs", "pairs", {name: result.study.describe(pair) for name, pair in pairs.items()}, chosen)
    text.small("The suggested pairs mix warm with cold, and include some that the model gets wrong.")
    if st.button("Start the round", type="primary", icon=":material/play_arrow:"):
        with text.explained():
            room.records.rounds.start(round_choice.make_round(result, [pairs[name] for name in chosen]))
            room.records.mark_active()
            st.rerun()


def _choose_result(visitor: Visitor) -> Result:
    saved: list[Run] = []
    with text.explained():  # the recordings will do, should the store have failed
        saved = visitor.saved_runs()
    sources = visitor.sources
    ready = {name: _measures_by_study(source, saved) for name, source in sources.items()}
    with st.container(horizontal=True):
        labels = {name: source.label for name, source in sources.items() if ready[name]}
        help_text = "Your own models are listed once they have answered a study on the Study page."
        source = sources[link.select("Model", "source", labels, DEFAULT_RECORDING, ("pairs",), help=help_text)]
        titles = {name: source.studies[name].title for name in ready[source.id]}
        study = source.studies[link.select("Study", "study", titles, next(iter(titles)), ("pairs",))]
    measures = {measure.name: measure for measure in ready[source.id][study.id]}
    titles = {name: measure.title for name, measure in measures.items()}
    measure = measures[link.switch("How the model was asked", "asked", titles, ("pairs",))]
    return result_of(round_choice.run_for(source, study, measure, saved), View())


def _measures_by_study(source: Source, saved: list[Run]) -> dict[str, list[Measure]]:
    every = {name: round_choice.measures_ready(source, study, saved) for name, study in source.studies.items()}
    return {name: measures for name, measures in every.items() if measures}
