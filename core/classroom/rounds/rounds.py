"""Rounds: the class guesses what a poll found, and then sees its guesses, the model and the poll in turn."""

import threading
from collections.abc import Mapping
from dataclasses import dataclass, replace
from enum import IntEnum

from ...errors import IntergroupError
from ..record_store import RecordStore
from .scale import Scale


class Stage(IntEnum):
    """How much has been revealed. The numbers are stored."""

    GUESSING = 0
    CLASS = 1
    MODEL = 2
    POLL = 3
    VERDICT = 4


@dataclass(frozen=True)
class RoundPair:
    label: str  # "British → French"
    question: str  # "British people about French people"
    poll: float
    score: float


@dataclass(frozen=True)
class Round:
    """It holds its own figures, so it outlasts a change to its study or model."""

    pairs: tuple[RoundPair, ...]
    scale: Scale
    poll_title: str
    unit: str
    poll_notes: tuple[str, ...]
    model: str  # whose scores they are, and how they were made
    whole_study: str  # how the model did on all the pairs
    number: int = 0
    stage: Stage = Stage.GUESSING
    ended: bool = False

    @property
    def polled(self) -> tuple[float, ...]:
        return tuple(pair.poll for pair in self.pairs)

    @property
    def scores(self) -> tuple[float, ...]:
        return tuple(pair.score for pair in self.pairs)


@dataclass(frozen=True)
class Guesses:
    by_position: dict[int, float]


class Rounds:
    def __init__(self, class_id: str) -> None:
        self.store = RecordStore(f"{class_id}/round", Round)
        self.guess_store = RecordStore(f"{class_id}/guesses", Guesses)
        self._lock = threading.Lock()  # so that no guess slips in behind a reveal

    @property
    def all(self) -> list[Round]:
        return list(self.store.all().values())

    @property
    def current(self) -> Round | None:
        return next((played for played in self.all if not played.ended), None)

    def start(self, new: Round) -> None:
        with self._lock:
            if self.current:
                raise IntergroupError("A round is already on. End it before you start another.")
            number = len(self.store) + 1
            self.store.put(str(number), replace(new, number=number))

    def reveal(self, stage: Stage) -> None:
        """Names the stage, so that a double click or a second tab can't skip one."""
        with self._lock:
            playing = self.current
            if playing and stage == playing.stage + 1 and self.guesses_in(playing):
                self.store.put(str(playing.number), replace(playing, stage=stage))

    def end(self) -> None:
        with self._lock:
            if playing := self.current:
                self.store.put(str(playing.number), replace(playing, ended=True))

    def guess(self, played: Round, member: str, by_position: Mapping[int, float]) -> None:
        """Each guess is kept as it is made. A student counts once they have guessed every pair."""
        on_scale = {position: played.scale.nearest(value) for position, value in by_position.items()}
        with self._lock:
            if self.current != played or played.stage != Stage.GUESSING:
                raise IntergroupError("Guessing had closed before that arrived, so it was not counted.")
            self.guess_store.put(_name(played, member), Guesses(self.guesses_so_far(played, member) | on_scale))

    def guesses_so_far(self, played: Round, member: str) -> dict[int, float]:
        guesses = self.guess_store.get(_name(played, member))
        return guesses.by_position if guesses else {}

    def guesses_of(self, played: Round, member: str) -> tuple[float, ...] | None:
        """In the order of the round's pairs, if they have guessed them all."""
        guesses = self.guesses_so_far(played, member)
        if len(guesses) < len(played.pairs):
            return None
        return tuple(guesses[position] for position in range(len(played.pairs)))

    def guesses_in(self, played: Round) -> list[tuple[float, ...]]:
        prefix = _name(played, "")
        members = [name.removeprefix(prefix) for name in self.guess_store.all() if name.startswith(prefix)]
        return [guesses for member in members if (guesses := self.guesses_of(played, member))]


def _name(played: Round, member: str) -> str:
    return f"{played.number}/{member}"
