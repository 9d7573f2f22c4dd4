"""Who is in a class. A browser proves who it is with a token, of which we keep only the hash."""

import hashlib
import secrets
import threading
from dataclasses import dataclass
from typing import Literal

from .nicknames import new_nickname
from .record_store import in_database

Role = Literal["host", "guest"]


@dataclass(frozen=True)
class Member:
    role: Role
    nickname: str = ""


def member_id(token: str) -> str:
    return hashlib.sha256(token.encode()).hexdigest()


class Members:
    def __init__(self, class_id: str) -> None:
        self.store = in_database(f"{class_id}/member", Member)
        self._lock = threading.Lock()

    def get(self, member: str) -> Member | None:
        return self.store.get(member)

    @property
    def nicknames(self) -> dict[str, str]:
        """Of the guests, by member id."""
        return {name: member.nickname for name, member in self.store.all().items() if member.role == "guest"}

    def enrol(self, role: Role) -> str:
        """Returns a new token: never one that the browser brought, which someone else may know."""
        token = secrets.token_hex(16)
        with self._lock:
            nickname = new_nickname(self.nicknames.values()) if role == "guest" else ""
            self.store.put(member_id(token), Member(role, nickname))
        return token
