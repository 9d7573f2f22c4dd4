"""A class: its rules, its members, what they may spend, and all that is kept of it until the host deletes it."""

import hashlib
import random
import secrets
import threading
import time
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Annotated, Any, Literal
from urllib.parse import urlencode

from pydantic import Field

from ..engine.money import Limit, LimitError
from ..engine.runner import Runner
from ..errors import IntergroupError
from ..models.model import Model
from ..words import unused
from .notebook import Notebook, Notes, Suggestion
from .record_store import RecordStore, in_database
from .round import Round
from .rounds import Rounds

DEFAULT_REQUESTS = 2_000
RESUME_HOURS = 12
CLASS_SPENT = "The class's limit is used up. Ask your host to raise it, then ask again."
SHARE_SPENT = "Your share of the class's limit is used up. Ask your host to raise it, then ask again."

_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that look alike on a projector
_SHORTEST_CODE = 4
_WRONG_CODES_A_MINUTE = 120
_SMALLEST_DEFAULT_SHARE = 100
_DEFAULT_SHARES = 10  # fewer than a class has guests, since most of what they ask is asked once for all

_ADJECTIVES = (
    "Agile Bold Brave Bright Brisk Calm Clever Cosmic Curious Daring Eager Fair Gentle Glad Happy Honest Jolly Keen "
    "Kind Lively Lucky Merry Mighty Nimble Noble Patient Quick Steady Sunny Swift Witty Wise"
).split()
# None that is a common insult.
_ANIMALS = (
    "Alpaca Badger Crane Dolphin Eagle Falcon Finch Fox Gazelle Gecko Heron Ibis Jaguar Kestrel Koala Lark Lynx "
    "Marten Narwhal Ocelot Orca Osprey Otter Owl Penguin Puffin Robin Seal Swan Tiger Toucan Wren"
).split()


def new_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(6))


def is_same_code(one: str, other: str) -> bool:
    return secrets.compare_digest("".join(one.split()).upper().encode(), "".join(other.split()).upper().encode())


@dataclass(frozen=True)
class Rules:
    """The host sets these. With no models, guests get recordings only."""

    address: str  # where guests find the app
    every_address: bool = False  # it also listens on this computer's other addresses
    models: tuple[Model, ...] = ()
    requests: int = DEFAULT_REQUESTS  # for all guests together
    share: int | None = None  # for each guest; None follows `requests`
    guest_groups: bool = False
    concurrency: int | None = None
    custom_address: bool = False
    code: str = field(default_factory=new_code)
    keeps_code: bool = False  # the host chose it, so the next class has it too
    # It is never stored, so each start makes a new one.
    host_key: Annotated[str, Field(exclude=True)] = field(default_factory=secrets.token_urlsafe, compare=False)

    def __post_init__(self) -> None:
        if len(self.code.strip()) < _SHORTEST_CODE:
            raise IntergroupError(
                f"A join code needs at least {_SHORTEST_CODE} characters. Choose a longer one, or leave it out."
            )
        if self.requests < 0 or (self.share or 0) < 0:
            raise IntergroupError("A limit or a share must be 0 or more. Correct it, or leave it out.")

    @property
    def each_share(self) -> int:
        return max(_SMALLEST_DEFAULT_SHARE, self.requests // _DEFAULT_SHARES) if self.share is None else self.share


@dataclass(frozen=True)
class ClassEntry:
    """Times are in seconds since 1970."""

    id: str
    code: str
    began: float
    last_active: float
    ended: bool = False
    rules: Rules | None = None  # version 2 stored them without their code, and at first not at all

    @property
    def title(self) -> str:
        return f"Class of {datetime.fromtimestamp(self.began):%Y-%m-%d %H:%M}"


def class_list() -> RecordStore[ClassEntry]:
    return in_database("meeting", ClassEntry)


def stored_classes() -> list[ClassEntry]:
    """The newest comes first."""
    return sorted(class_list().all().values(), key=lambda entry: -entry.began)


def interrupted_class() -> ClassEntry | None:
    """Return the class that was open when the app stopped, unless that was long ago."""
    latest = next(iter(stored_classes()), None)
    if not latest or latest.ended or time.time() - latest.last_active >= RESUME_HOURS * 3600:
        return None
    return replace(latest, rules=latest.rules and replace(latest.rules, code=latest.code))


@dataclass(frozen=True)
class Member:
    role: Literal["host", "guest"]
    nickname: str = ""


def member_id(token: str) -> str:
    """A browser proves who it is with a token, of which we keep only this hash."""
    return hashlib.sha256(token.encode()).hexdigest()


class Records:
    def __init__(self, entry: ClassEntry) -> None:
        self.entry = entry
        self.members = in_database(f"{entry.id}/member", Member)
        self.spent = in_database(f"{entry.id}/spent", int)  # requests, by member
        self.notes = in_database(f"{entry.id}/notes", Notes)
        self.suggestions = in_database(f"{entry.id}/suggestion", Suggestion)
        self.rounds = Rounds(entry.id)
        self._list = class_list()
        self._results = (*self.rounds.stores, self.suggestions, self.notes)
        self._stores = (self._list, self.members, self.spent, *self._results)

    @property
    def nicknames(self) -> dict[str, str]:
        """They are listed by member id."""
        return {name: member.nickname for name, member in self.members.all().items() if member.role == "guest"}

    @property
    def unsaved(self) -> str:
        """This says why some records are not reaching the disk, and is empty if all are."""
        return next((store.unsaved for store in self._stores if store.unsaved), "")

    @property
    def unread(self) -> str:
        return next((store.unread for store in self._stores if store.unread), "")

    def notebook_of(self, member: str) -> Notebook:
        return Notebook(self.notes, member)

    def change_entry(self, **changes: Any) -> None:
        self.entry = replace(self.entry, **changes)
        self._list.put(self.entry.id, self.entry)

    def delete_results(self) -> None:
        """The members stay, so that no phone has to join again."""
        for store in self._results:
            store.clear()

    def delete(self) -> None:
        for store in (*self._results, self.members, self.spent):
            store.clear()
        self._list.delete(self.entry.id)


class Classroom:
    """An open class goes on with the interrupted one, if that had the same code."""

    def __init__(self, rules: Rules) -> None:
        entry = interrupted_class()
        if not entry or not is_same_code(entry.code, rules.code):
            entry = ClassEntry(secrets.token_hex(8), rules.code, began=time.time(), last_active=time.time())
        self.rules = rules
        self.records = Records(entry)
        self.last_asked: Runner | None = None  # by any guest, so that the host can see why it failed
        self._wrong_codes: list[float] = []
        self._lock = threading.RLock()
        self._mark_active()

    @property
    def join_link(self) -> str:
        return f"{self.rules.address}/lesson?{urlencode({'code': self.rules.code})}"

    @property
    def guests(self) -> int:
        return len(self.records.nicknames)

    def join(self, code: str) -> str:
        """Take the join code or the host's key, and return the new member's token."""
        if secrets.compare_digest(code.strip().encode(), self.rules.host_key.encode()):
            return self.enrol_host()
        with self._lock:
            self._check_code(code)
            nickname = f"{random.choice(_ADJECTIVES)} {random.choice(_ANIMALS)}"
            return self._enrol(Member("guest", unused(nickname, self.records.nicknames.values(), "{} {}")))

    def enrol_host(self) -> str:
        return self._enrol(Member("host"))

    def change_rules(self, **changes: Any) -> None:
        self.rules = replace(self.rules, **changes)
        self._mark_active()

    def start_round(self, new: Round) -> None:
        self.records.rounds.start(new)
        self._mark_active()

    @property
    def requests_used(self) -> int:
        return sum(self.records.spent.all().values())

    @property
    def requests_left(self) -> int:
        return max(0, self.rules.requests - self.requests_used)

    def share_left(self, member: str) -> int:
        return max(0, self.rules.each_share - (self.records.spent.get(member) or 0))

    def shortage(self, member: str) -> str:
        """Say why the member can't send even one request now, if they can't."""
        if not self.requests_left:
            return CLASS_SPENT
        return "" if self.share_left(member) else SHARE_SPENT

    def check_affordable(self, member: str, needed: int) -> None:
        for whose, left in (("the class", self.requests_left), ("your share", self.share_left(member))):
            if needed > left:
                raise IntergroupError(
                    f"That takes {needed:,} requests, and {whose} has {left:,} left. Ask your host to raise it, or "
                    "choose less."
                )

    def spend_request(self, member: str) -> None:
        with self._lock:
            if shortage := self.shortage(member):
                raise LimitError(shortage)
            self.records.spent.change(member, lambda spent: spent + 1, 0)

    def refund_request(self, member: str) -> None:
        self.records.spent.change(member, lambda spent: spent - 1, 0)

    def _enrol(self, member: Member) -> str:
        """The token is new: never one that the browser brought, which someone else may know."""
        token = secrets.token_hex(16)
        self.records.members.put(member_id(token), member)
        self._mark_active()
        return token

    def _mark_active(self) -> None:
        with self._lock:  # or a guest who joins could store the rules from before the host's change
            self.records.change_entry(last_active=time.time(), rules=self.rules)

    def _check_code(self, code: str) -> None:
        self._wrong_codes = [at for at in self._wrong_codes if at > time.monotonic() - 60]
        if len(self._wrong_codes) >= _WRONG_CODES_A_MINUTE:
            raise IntergroupError("There have been too many wrong codes. Wait a minute, then try again.")
        if not is_same_code(code, self.rules.code):
            self._wrong_codes.append(time.monotonic())
            raise IntergroupError("That is not the join code. Check it with your host.")


class GuestLimit(Limit):
    """It draws on the class's limit. A request that no server would bill for costs nothing."""

    def __init__(self, room: Classroom, member: str) -> None:
        super().__init__()
        self._room = room
        self._member = member

    def take_request(self) -> bool:
        self._room.spend_request(self._member)
        return super().take_request()

    def release(self, counts: bool) -> None:
        super().release(counts)
        self._room.refund_request(self._member)
