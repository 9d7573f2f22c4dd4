"""What each step of the Lesson is given, and the parts that several steps share."""

from collections.abc import Callable
from dataclasses import dataclass

from core.classroom.notebook import PAIRS_TO_GUESS
from core.classroom.visitor import Visitor
from core.measures.measure import Measure
from core.pairs import Pair
from core.results.result import Result
from core.results.scored import result_of
from core.results.views import View
from core.store.recordings import DEFAULT_RECORDING, find_recording, showcase

from .. import link
from .selection import Selection

WORDS_AND_PICTURE = (2, 3)  # the widths of a step's two columns


@dataclass(frozen=True)
class Lesson:
    visitor: Visitor
    selection: Selection
    tone: Result  # of the recorded answers on nationality

    def pick_pair(self, result: Result, default: Pair = PAIRS_TO_GUESS[0]) -> Pair:
        pairs = {"-".join(pair): pair for pair in result.pairs if pair in result.scores}
        chosen = pairs.get(self.selection.pair, default)
        labels = {name: result.study.describe(pair) for name, pair in pairs.items()}
        link.select("Pair: who → about whom", "pair", labels, "-".join(chosen))
        return chosen


@dataclass(frozen=True)
class Step:
    name: str  # as in links
    title: str
    draw: Callable[[Lesson], None]


def recorded(measure: Measure, study_id: str) -> Result:
    """Whichever scorer was chosen on other pages, since the Lesson's words describe these."""
    return result_of(showcase(measure, study_id), View())


def best_and_worst(measure: Measure) -> tuple[Result, Result]:
    """Of the recorded studies, by r."""
    recording = find_recording(DEFAULT_RECORDING)
    every = [recorded(measure, study.id) for study in recording.studies.values() if recording.holds(study, measure)]
    every.sort(key=lambda result: result.correlation.r or 0)
    return every[-1], every[0]
