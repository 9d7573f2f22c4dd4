"""What the Lesson's address asks for."""

from dataclasses import dataclass

from core.classroom.rounds.round import Round
from core.classroom.visitor import Visitor
from core.measures.measure import Measure
from core.measures.measures import DEFAULT_MEASURE
from core.store.recordings import DEFAULT_RECORDING, find_recording

from .. import link

ROUND = "round"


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
    def from_address(cls, visitor: Visitor) -> "Selection":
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
