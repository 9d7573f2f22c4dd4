"""All that is kept about each class, until the host deletes it."""

import secrets
import time
from dataclasses import dataclass, replace
from datetime import datetime

from .members import Members
from .notebook import Notebook, Notes
from .record_store import RecordStore, in_database
from .rounds.rounds import Rounds
from .rules import KeptRules, plain_code
from .suggestions import Suggestions

RESUME_HOURS = 12


@dataclass(frozen=True)
class Meeting:
    """One class's entry in the list of classes. Times are in seconds since 1970."""

    id: str
    code: str
    began: float
    last_active: float
    ended: bool = False
    rules: KeptRules | None = None

    @property
    def title(self) -> str:
        return f"Class of {datetime.fromtimestamp(self.began):%Y-%m-%d %H:%M}"


def meetings() -> list[Meeting]:
    """Newest first."""
    return sorted(_meeting_store().all().values(), key=lambda meeting: -meeting.began)


def damage() -> str:
    """Why some classes may be missing from that list, if any may."""
    return _meeting_store().unread


def interrupted_meeting() -> Meeting | None:
    """The class that was going on when the app stopped, unless that was long ago."""
    latest = next(iter(meetings()), None)
    if latest and not latest.ended and time.time() - latest.last_active < RESUME_HOURS * 3600:
        return latest
    return None


class Records:
    def __init__(self, meeting: Meeting) -> None:
        self.meeting = meeting
        self.members = Members(meeting.id)
        self.rounds = Rounds(meeting.id)
        self.suggestions = Suggestions(meeting.id)
        self.notes = in_database(f"{meeting.id}/notes", Notes)
        self._meetings = _meeting_store()
        rounds = self.rounds
        self._results = (rounds.store, rounds.guess_store, rounds.tally_store, self.suggestions.store, self.notes)
        self._stores = (self._meetings, self.members.store, *self._results)

    @classmethod
    def for_code(cls, code: str) -> "Records":
        """Those of the interrupted class if it had this code, or else new ones."""
        meeting = interrupted_meeting()
        if not meeting or plain_code(meeting.code) != plain_code(code):
            meeting = Meeting(secrets.token_hex(8), code, began=time.time(), last_active=time.time())
        return cls(meeting)

    @property
    def unsaved(self) -> str:
        """Why some of them are not reaching the disk, if they aren't."""
        return next((store.unsaved for store in self._stores if store.unsaved), "")

    @property
    def unread(self) -> str:
        """Why some of them could not be read, if they couldn't."""
        return next((store.unread for store in self._stores if store.unread), "")

    def notebook_of(self, member: str) -> Notebook:
        return Notebook(self.notes, member)

    def mark_active(self, rules: KeptRules) -> None:
        self._save(replace(self.meeting, last_active=time.time(), rules=rules))

    def mark_ended(self) -> None:
        self._save(replace(self.meeting, ended=True))

    def delete_results(self) -> None:
        """The members stay, so that no phone has to join again."""
        for store in self._results:
            store.clear()

    def delete(self) -> None:
        self.delete_results()
        self.members.store.clear()
        self._meetings.delete(self.meeting.id)

    def _save(self, meeting: Meeting) -> None:
        self.meeting = meeting
        self._meetings.put(meeting.id, meeting)


def _meeting_store() -> RecordStore[Meeting]:
    return in_database("meeting", Meeting)
