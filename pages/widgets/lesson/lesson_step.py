"""What each step of the Lesson is given, and the parts that several steps share."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.classroom.notebook import PAIRS_TO_GUESS
from core.classroom.rounds.ranking import ordinal, rank
from core.classroom.visitor import Visitor
from core.measures.measure import Measure
from core.pairs import Pair
from core.results.result import Result, View
from core.results.scored import result_of
from core.store.recordings import DEFAULT_RECORDING, find_recording, showcase

from .. import link


@dataclass(frozen=True)
class Step:
    name: str  # as in links
    title: str
    draw: Callable[[Visitor, Result], None]  # with the tone of the recorded answers on nationality


def recorded(measure: Measure, study_id: str) -> Result:
    """Always scored by VADER, whatever was chosen on other pages, since the Lesson's words describe VADER."""
    return result_of(showcase(measure, study_id), View())


def columns() -> list[DeltaGenerator]:
    """For the words, and for the picture."""
    return list(st.columns([2, 3], gap="medium"))


def pick_pair(result: Result, default: Pair = PAIRS_TO_GUESS[0]) -> Pair:
    pairs = {"-".join(pair): pair for pair in result.pairs if pair in result.scores}
    labels = {name: result.study.describe(pair) for name, pair in pairs.items()}
    return pairs[link.select("Pair: who → about whom", "pair", labels, "-".join(default))]


def place_of(pair: Pair, values: Mapping[Pair, float]) -> str:
    """Such as "11th of 42"."""
    return f"{ordinal(rank(values[pair], list(values.values())))} of {len(values)}"


def best_and_worst(measure: Measure) -> tuple[Result, Result]:
    """Of the recorded studies, by r."""
    recording = find_recording(DEFAULT_RECORDING)
    every = [recorded(measure, study.id) for study in recording.studies.values() if recording.holds(study, measure)]
    every.sort(key=lambda result: result.correlation.r or 0)
    return every[-1], every[0]
