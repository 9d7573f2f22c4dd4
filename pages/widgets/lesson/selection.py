"""What the Lesson's address asks for, and the recorded results that its steps show."""

from dataclasses import dataclass

from core.classroom.notebook import PAIRS_TO_GUESS
from core.classroom.round import Round
from core.classroom.visitor import Visitor
from core.measures.measure import Measure
from core.measures.measures import DEFAULT_MEASURE
from core.pairs import Pair
from core.results.recorded import recorded_result, recorded_studies
from core.results.result import Result
from core.store.recordings import DEFAULT_RECORDING, find_recording

from .. import link

ROUND = "round"
WORDS_AND_PICTURE = (2, 3)  # the widths of a step's two columns


def recorded_measures() -> dict[str, Measure]:
    return {measure.name: measure for measure in find_recording(DEFAULT_RECORDING).measures}


@dataclass(frozen=True)
class Selection:
    step: str  # a step's name, or ROUND
    playing: Round | None
    pair: str  # this and `question` are checked against the step's own options
    question: str
    case: str
    measure: Measure
    hides_answers: bool

    @classmethod
    def from_link(cls, visitor: Visitor) -> "Selection":
        """A link that names no step, such as the QR code's, follows the class."""
        room = visitor.classroom
        playing = room.records.rounds.current if room else None
        follows_class = room is not None and (visitor.is_host or room.records.rounds.latest is not None)
        return cls(
            step=link.get("step") or (ROUND if follows_class else ""),
            playing=playing,
            pair=link.get("pair"),
            question=link.get("question"),
            case=link.one_of("case", ("well", "fails"), "well"),
            measure=recorded_measures().get(link.get("asked"), DEFAULT_MEASURE),
            hides_answers=link.get("hide") == "yes",
        )


@dataclass(frozen=True)
class Lesson:
    visitor: Visitor
    selection: Selection
    tone: Result  # of the recorded answers on nationality

    def pick_pair(self, result: Result, default: Pair = PAIRS_TO_GUESS[0]) -> Pair:
        pairs = {"-".join(pair): pair for pair in result.pairs if pair in result.scores}
        chosen = pairs.get(self.selection.pair, default)
        labels = {name: result.study.describe(pair) for name, pair in pairs.items()}
        link.select("Who, about whom", "pair", labels, "-".join(chosen))
        return chosen


def best_and_worst(measure: Measure) -> tuple[Result, Result]:
    """Rank the recorded studies by r, under the default scorer, which the Lesson's words describe."""
    every = [recorded_result(measure, study.id) for study in recorded_studies(measure)]
    every.sort(key=lambda result: result.correlation.r or 0)
    return every[-1], every[0]
