"""The next round, as the address describes it."""

from dataclasses import dataclass

from core.classroom import class_poll, guess_round
from core.classroom.class_poll import READY_SETS
from core.classroom.round import PollRound
from core.classroom.visitor import Visitor
from core.engine.sources import Source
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

KINDS = {"guess": "Guess the poll", "poll": "Poll this class"}
OWN_GROUPS = "Our own groups"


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
