"""A class's rounds: starting one, taking ratings and guesses, and moving from stage to stage."""

import threading
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import cast

from ...errors import IntergroupError
from ..record_store import RecordStore, folder, in_database
from . import class_poll
from .round import FEWEST_RATERS, NO_GROUP, ZERO_TO_100, GuessRound, PollRound, Round, Stage
from .tally import Tally, TallyFiles, receipt_for


@dataclass(frozen=True)
class Guesses:
    by_position: dict[int, float]


class Rounds:
    def __init__(self, class_id: str) -> None:
        self.store = in_database(f"{class_id}/round", cast("type[Round]", GuessRound | PollRound))
        self.guess_store = in_database(f"{class_id}/guesses", Guesses)
        self.tally_store = RecordStore[Tally](TallyFiles(folder() / "tallies" / class_id))
        self._lock = threading.RLock()  # so that no guess slips in behind a reveal

    @property
    def all(self) -> list[Round]:
        return sorted(self.store.all().values(), key=lambda played: played.number)

    @property
    def latest(self) -> Round | None:
        return next(reversed(self.all), None)

    @property
    def current(self) -> Round | None:
        latest = self.latest
        return None if latest is None or latest.ended else latest

    @property
    def polls(self) -> list[PollRound]:
        return [played for played in self.all if isinstance(played, PollRound)]

    @property
    def unsaved_polls(self) -> list[PollRound]:
        """Those that have closed, but are not in the library."""
        return [played for played in self.polls if played.polled and not played.study_id]

    def start(self, new: Round) -> None:
        with self._lock:
            if self.current:
                raise IntergroupError("A round is already on. End it before you start another.")
            self._save(replace(new, number=self._highest_number() + 1))

    def can_reveal(self, playing: Round) -> bool:
        if playing.stage == Stage.RATING:
            return self.answered(playing) >= FEWEST_RATERS
        return isinstance(playing, PollRound) or bool(self.guesses_in(playing))

    def reveal(self, number: int, stage: Stage) -> None:
        """Names the round and the stage, so that a double click or a second tab can't skip one."""
        with self._lock:
            playing = self.current
            if not playing or (playing.number, playing.next_stage) != (number, stage) or not self.can_reveal(playing):
                return
            shown = replace(playing, stage=stage)
            if isinstance(shown, PollRound) and stage == Stage.GUESSING:
                shown = class_poll.closed(shown, self._tally(shown))
            elif isinstance(shown, PollRound) and stage == Stage.VERDICT:
                shown = class_poll.with_model(shown)
            self._save(shown)
            with suppress(IntergroupError):  # the projector tries again, and says why
                self.save_studies()

    def end(self, number: int, ended: bool = True) -> None:
        """With `ended=False`, go back to the latest round where it stood."""
        with self._lock:
            if (latest := self.latest) and latest.number == number:
                self._save(replace(latest, ended=ended))

    def save_studies(self) -> None:
        with self._lock:
            for played in self.unsaved_polls:
                self._save(replace(played, study_id=class_poll.save_study(played).id))

    def rate(self, played: PollRound, token: str, rater: str, ratings: Mapping[str, float]) -> None:
        """Once for each browser. It can't be changed afterwards, since only the totals are kept."""
        targets = {group.code for group in played.rated_by(rater)}
        if ratings.keys() != targets or rater not in (NO_GROUP, *(group.code for group in played.groups)):
            raise IntergroupError("Choose your group, and rate each of the others.")
        on_scale = {target: round(ZERO_TO_100.nearest(value)) for target, value in ratings.items()}
        with self._lock:
            if self.has_rated(played, token):
                return
            self._check_open(played, Stage.RATING, "The poll")
            tally = self._tally(played).adding(receipt_for(token, played.number), rater, on_scale)
            self.tally_store.put(str(played.number), tally)

    def has_rated(self, played: Round, token: str) -> bool:
        return receipt_for(token, played.number) in self._tally(played).receipts

    def answered(self, played: Round) -> int:
        """How many have done what its stage asks of them."""
        return len(self._tally(played).receipts if played.stage == Stage.RATING else self.guesses_in(played))

    def guess(self, played: Round, member: str, by_position: Mapping[int, float]) -> None:
        """Each guess is kept as it is made. A guest counts once they have made them all."""
        on_scale = {position: played.scale.nearest(value) for position, value in by_position.items()}
        with self._lock:
            self._check_open(played, Stage.GUESSING, "Guessing")
            self.guess_store.put(_name(played, member), Guesses(self.guesses_so_far(played, member) | on_scale))

    def guesses_so_far(self, played: Round, member: str) -> dict[int, float]:
        guesses = self.guess_store.get(_name(played, member))
        return guesses.by_position if guesses else {}

    def guesses_of(self, played: Round, member: str) -> tuple[float, ...] | None:
        """In the order of the round's sliders, if they have made them all."""
        guesses, wanted = self.guesses_so_far(played, member), len(played.to_guess)
        return tuple(guesses[position] for position in range(wanted)) if len(guesses) >= wanted else None

    def guessers(self, played: Round) -> list[str]:
        """The members who have made any guess in it."""
        prefix = _name(played, "")
        return [name.removeprefix(prefix) for name in self.guess_store.all() if name.startswith(prefix)]

    def guesses_in(self, played: Round) -> list[tuple[float, ...]]:
        return [guesses for member in self.guessers(played) if (guesses := self.guesses_of(played, member))]

    def _check_open(self, played: Round, stage: Stage, what: str) -> None:
        playing = self.current
        if not playing or (playing.number, playing.stage) != (played.number, stage):
            raise IntergroupError(f"{what} had closed before that arrived, so it was not counted.")

    def _tally(self, played: Round) -> Tally:
        return self.tally_store.get(str(played.number)) or Tally()

    def _save(self, played: Round) -> None:
        self.store.put(str(played.number), played)
        # A small group's totals go as soon as the disk holds all that will be needed of them.
        still_rating = {str(latest.number) for latest in self.all[-1:] if latest.stage == Stage.RATING}
        if not self.store.unsaved:
            self.tally_store.delete(*(self.tally_store.all().keys() - still_rating))

    def _highest_number(self) -> int:
        """Also of a round that is garbled or was never written, whose guesses a new one would inherit."""
        names = [name for store in (self.store, self.guess_store, self.tally_store) for name in store.names]
        return max((int(number) for name in names if (number := name.partition("/")[0]).isdecimal()), default=0)


def _name(played: Round, member: str) -> str:
    return f"{played.number}/{member}"
