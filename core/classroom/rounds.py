"""A class's rounds: starting one, taking ratings and guesses, and moving from stage to stage."""

import hashlib
import math
import threading
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import cast

from .. import limits
from ..disk.files import delete_file, read_file, write_file
from ..disk.formats import Format
from ..errors import IntergroupError
from ..measures.chat_list import ChatList
from ..pairs import Pair
from ..results.scored import result_of
from ..results.views import View
from ..store.pastes import CHATBOTS, run_of_reply
from . import class_poll, guess_round
from .record_store import RecordStore, folder, in_database
from .round import FEWEST_RATERS, NO_GROUP, ZERO_TO_100, Figures, Paste, PollRound, Rating, Round, Stage
from .standings import Standings


@dataclass(frozen=True)
class Tally:
    """An open poll's totals are kept sorted, so that no one's group or ratings can be read from their order."""

    receipts: tuple[str, ...] = ()
    raters: dict[str, int] = field(default_factory=dict)  # by group
    sums: dict[str, dict[str, int]] = field(default_factory=dict)  # by rater's group, then target

    def adding(self, receipt: str, rater: str, ratings: Mapping[str, int]) -> "Tally":
        before = self.sums.get(rater, {})
        sums = {target: before.get(target, 0) + ratings[target] for target in sorted(ratings)}
        return Tally(
            receipts=tuple(sorted([*self.receipts, receipt])),
            raters=dict(sorted((self.raters | {rater: self.raters.get(rater, 0) + 1}).items())),
            sums=dict(sorted((self.sums | {rater: sums}).items())),
        )

    @property
    def means(self) -> tuple[Rating, ...]:
        """Only groups with enough raters to hide each of them have a mean."""
        return tuple(
            Rating(Pair(rater, target), round(total / people, 1), people)
            for rater, people in self.raters.items()
            if people >= FEWEST_RATERS
            for target, total in self.sums[rater].items()
        )


def receipt_for(token: str, round_number: int) -> str:
    """A receipt shows that a browser has answered. Only its token, which is not stored, leads on to a nickname."""
    return hashlib.sha256(f"rated/{round_number}/{token}".encode()).hexdigest()


_FORMAT = Format("intergroup-tally", 1, "class poll", Tally)


class TallyFiles:
    """Each poll is a file, replaced whole. A database's log would keep each version, and two differ by one person."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def names(self) -> list[str]:
        return [path.stem for path in self._folder.glob("*.json")]

    def get(self, name: str) -> Tally:
        return _FORMAT.read(read_file(self._folder / f"{name}.json", limits.STUDY_FILE_BYTES))

    def put(self, name: str, record: Tally) -> None:
        write_file(self._folder / f"{name}.json", _FORMAT.write(record))

    def delete(self, *names: str) -> None:
        for name in names:
            delete_file(self._folder / f"{name}.json")


@dataclass(frozen=True)
class Guesses:
    by_position: dict[int, float]  # version 2 also stored those that were half made


class Rounds:
    def __init__(self, class_id: str) -> None:
        self.store = in_database(f"{class_id}/round", cast("type[Round]", Round))
        self.guess_store = in_database(f"{class_id}/guesses", Guesses)
        self.tally_store = RecordStore[Tally](TallyFiles(folder() / "tallies" / class_id))
        self.paste_store = in_database(f"{class_id}/paste", Paste)
        self.stores = (self.store, self.guess_store, self.paste_store, self.tally_store)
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
        """These have closed, but are not in the library."""
        return [played for played in self.polls if played.polled and not played.study_id]

    def start(self, new: Round) -> None:
        with self._lock:
            if self.current:
                raise IntergroupError("A round is already on. End it before you start another.")
            self._save(replace(new, number=self._highest_number() + 1))

    def can_reveal(self, playing: Round) -> bool:
        if playing.stage == Stage.RATING:
            return self.answered(playing) >= FEWEST_RATERS
        return isinstance(playing, PollRound) or bool(self.guesses_in(playing) or self.pastes_in(playing))

    def reveal(self, number: int, stage: Stage) -> None:
        """The caller names the round and the stage, so that a double click or a second tab can't skip one."""
        with self._lock:
            playing = self.current
            if not playing or (playing.number, playing.next_stage) != (number, stage) or not self.can_reveal(playing):
                return
            shown = replace(playing, stage=stage)
            if isinstance(shown, PollRound) and stage == Stage.GUESSING:
                shown = self._closed(shown)
            elif isinstance(shown, PollRound) and stage == Stage.VERDICT:
                shown = class_poll.with_model(shown, can_do_without=bool(self.pastes_in(shown)))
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
        """A browser rates once. It can't change its ratings afterwards, since only the totals are kept."""
        targets = {group.code for group in played.rated_by(rater)}
        if ratings.keys() != targets or rater not in (NO_GROUP, *(group.code for group in played.groups)):
            raise IntergroupError("Choose your group, and rate each of the others.")
        on_scale = {target: round(ZERO_TO_100.nearest(value)) for target, value in ratings.items()}
        with self._lock:
            if self.has_rated(played, token):
                raise IntergroupError("This browser had already sent its ratings, so these were left out.")
            self._check_open(played, Stage.RATING, "The poll had closed, so your ratings were left out.")
            tally = self._tally(played).adding(receipt_for(token, played.number), rater, on_scale)
            self.tally_store.put(str(played.number), tally)

    def has_rated(self, played: Round, token: str) -> bool:
        if not isinstance(played, PollRound):
            return False
        return receipt_for(token, played.number) in (played.receipts or self._tally(played).receipts)

    def answered(self, played: Round) -> int:
        """Return how many have done what its stage asks of them."""
        return len(self._tally(played).receipts if played.stage == Stage.RATING else self.guesses_in(played))

    def guess(self, played: Round, member: str, guesses: Sequence[float]) -> None:
        """Store one guess for each of the round's sliders, in place of any that the member sent before."""
        on_scale = dict(enumerate(map(played.scale.nearest, guesses)))
        with self._lock:
            self._check_open(played, Stage.GUESSING, "That guess came after the reveal, so it was left out.")
            self.guess_store.put(_name(played, member), Guesses(on_scale))

    def guesses_so_far(self, played: Round, member: str) -> dict[int, float]:
        guesses = self.guess_store.get(_name(played, member))
        return guesses.by_position if guesses else {}

    def guesses_of(self, played: Round, member: str) -> Figures | None:
        """They come in the order of the round's sliders, and only if the member has made them all."""
        guesses, wanted = self.guesses_so_far(played, member), len(played.to_guess)
        return tuple(guesses[position] for position in range(wanted)) if len(guesses) >= wanted else None

    def paste(self, played: Round, member: str, paste: Paste) -> None:
        """Store it in place of any that the member sent before."""
        with self._lock:
            self._check_open(played, Stage.GUESSING, "That reply came after the reveal, so it was left out.")
            self.paste_store.put(_name(played, member), paste)

    def paste_of(self, played: Round, member: str) -> Paste | None:
        return self.paste_store.get(_name(played, member))

    def pastes_in(self, played: Round) -> list[Paste]:
        return [paste for name, paste in self.paste_store.all().items() if name.startswith(_name(played, ""))]

    def sent_by(self, member: str, token: str) -> object:
        """Return all that is known of their part in the current round."""
        playing = self.current
        if not playing:
            return None
        return self.guesses_of(playing, member), self.paste_of(playing, member), self.has_rated(playing, token)

    def guessers(self, played: Round) -> list[str]:
        prefix = _name(played, "")
        return [name.removeprefix(prefix) for name in self.guess_store.all() if name.startswith(prefix)]

    def guesses_in(self, played: Round) -> list[Figures]:
        return [guesses for member in self.guessers(played) if (guesses := self.guesses_of(played, member))]

    def standings(self, played: Round, reader: str = "") -> Standings[Round]:
        work = (self.guesses_in(played), self.pastes_in(played))
        own = (self.guesses_of(played, reader), self.paste_of(played, reader))
        if isinstance(played, PollRound):
            return class_poll.PollStandings(played, *work, *own)
        return guess_round.GuessStandings(played, *work, *own)

    def _check_open(self, played: Round, stage: Stage, if_closed: str) -> None:
        playing = self.current
        if not playing or (playing.number, playing.stage) != (played.number, stage):
            raise IntergroupError(if_closed)

    def _closed(self, played: PollRound) -> PollRound:
        """With no group large enough there is nothing to guess, so the round goes straight to its end."""
        tally = self._tally(played)
        counted = replace(played, ratings=tally.means, receipts=tally.receipts)
        return counted if counted.polled else replace(counted, stage=Stage.VERDICT)

    def _tally(self, played: Round) -> Tally:
        return self.tally_store.get(str(played.number)) or Tally()

    def _save(self, played: Round) -> None:
        self.store.put(str(played.number), played)
        # A small group's totals go as soon as the disk holds all that will be needed of them.
        latest = self.all[-1]
        still_rating = str(latest.number) if latest.stage == Stage.RATING else None
        if not self.store.unsaved:
            self.tally_store.delete(*(name for name in self.tally_store.all() if name != still_rating))

    def _highest_number(self) -> int:
        """It counts a round that is garbled or was never written, whose guesses a new one would inherit."""
        numbers = [name.partition("/")[0] for store in self.stores for name in store.names]
        return max((int(number) for number in numbers if number.isdecimal()), default=0)


def chat_list(played: Round) -> ChatList | None:
    """Return the round's pairs, to ask a chatbot about."""
    study = class_poll.study_of(played) if isinstance(played, PollRound) else played.study
    return ChatList.of(study) if study and study.polls else None


def read_paste(asked: ChatList, reply: str, chatbot: str) -> Paste:
    """A reply needs a number for every pair, so that all are ranked on the same ones."""
    if chatbot not in CHATBOTS:
        raise IntergroupError("Pick your chatbot's name from the list.")
    scores = result_of(run_of_reply(asked, reply, chatbot), View()).scores
    if lacking := [pair for pair in asked.pairs if not math.isfinite(scores.get(pair, math.nan))]:
        raise IntergroupError(
            f"We read a number for only {len(asked.pairs) - len(lacking)} of the {len(asked.pairs)} pairs, and "
            f"none for {asked.study.describe(lacking[0])}. Ask the chatbot for the whole list, and paste that."
        )
    return Paste(chatbot, tuple(scores[pair] for pair in asked.study.polls[0].values))


def _name(played: Round, member: str) -> str:
    return f"{played.number}/{member}"
