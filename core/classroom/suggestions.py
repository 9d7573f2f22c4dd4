"""Pairs and sentences that guests suggest. Only the host reads one until it is approved."""

import secrets
from dataclasses import dataclass, replace

from .. import limits
from ..errors import IntergroupError
from ..study.study import fold
from ..words import arrow
from .notebook import MOST_CHARACTERS
from .record_store import in_database

MOST_WAITING = 3  # from one guest, so that no one can bury the others'


@dataclass(frozen=True)
class Suggestion:
    """A sentence to fool the scorer, or else a pair of groups."""

    author: str
    sentence: str = ""
    rater: str = ""
    target: str = ""
    approved: bool = False
    declined: bool = False  # it is still its author's work

    @property
    def text(self) -> str:
        return self.sentence or arrow(self.rater, self.target)

    @property
    def waiting(self) -> bool:
        return not (self.approved or self.declined)


class Suggestions:
    def __init__(self, class_id: str) -> None:
        self.store = in_database(f"{class_id}/suggestion", Suggestion)

    @property
    def waiting(self) -> dict[str, Suggestion]:
        return {name: suggestion for name, suggestion in self.store.all().items() if suggestion.waiting}

    @property
    def approved(self) -> dict[str, Suggestion]:
        return {name: suggestion for name, suggestion in self.store.all().items() if suggestion.approved}

    def by(self, author: str) -> list[Suggestion]:
        return [suggestion for suggestion in self.store.all().values() if suggestion.author == author]

    def suggest_sentence(self, author: str, sentence: str) -> None:
        if not sentence.strip():
            raise IntergroupError("The sentence is empty. Type one first.")
        limits.check_count(len(sentence), MOST_CHARACTERS, "characters", "Shorten the sentence.")
        self._add(Suggestion(author, sentence=sentence.strip()))

    def suggest_pair(self, author: str, rater: str, target: str) -> None:
        if not fold(rater) or not fold(target) or fold(rater) == fold(target):
            raise IntergroupError("A pair needs two different groups. Type one in each box.")
        limits.check_count(max(len(rater), len(target)), limits.NAME_CHARACTERS, "characters", "Shorten the name.")
        self._add(Suggestion(author, rater=rater.strip(), target=target.strip()))

    def decide(self, name: str, approved: bool) -> None:
        """The host can change their mind either way."""
        if suggestion := self.store.get(name):
            self.store.put(name, replace(suggestion, approved=approved, declined=not approved))

    def _add(self, new: Suggestion) -> None:
        theirs = self.by(new.author)
        if any(suggestion.text == new.text for suggestion in theirs):
            return
        if sum(suggestion.waiting for suggestion in theirs) >= MOST_WAITING:
            raise IntergroupError(
                f"{MOST_WAITING} of your suggestions are waiting. Send more once your host has read them."
            )
        self.store.put(secrets.token_hex(8), new)
