"""A class that is open: how to join, its limit and its records."""

import secrets
import threading
import time
from dataclasses import replace
from typing import Any
from urllib.parse import urlencode

from ..engine.runner import Runner
from ..errors import IntergroupError
from .records import Records
from .rounds.round import Round
from .rules import Rules, plain_code
from .shares import ClassLimit

_WRONG_CODES_A_MINUTE = 120


class Classroom:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self.records = Records.for_code(rules.code)
        self.limit = ClassLimit(rules)
        self.last_asked: Runner | None = None  # by any guest, so that the host can see why it failed
        self._wrong_codes: list[float] = []
        self._lock = threading.Lock()

    @property
    def join_link(self) -> str:
        return f"{self.rules.address}/lesson?{urlencode({'code': self.rules.code})}"

    @property
    def guests(self) -> int:
        return len(self.records.members.nicknames)

    def join(self, code: str) -> str:
        """With the join code or the host's key. Returns the new member's token."""
        if secrets.compare_digest(code.strip().encode(), self.rules.host_key.encode()):
            return self.enrol_host()
        self._check_code(code)
        self._mark_active()
        return self.records.members.enrol("guest")

    def enrol_host(self) -> str:
        self._mark_active()
        return self.records.members.enrol("host")

    def change_rules(self, **changes: Any) -> None:
        self.rules = self.limit.rules = replace(self.rules, **changes)
        self._mark_active()

    def start_round(self, new: Round) -> None:
        self.records.rounds.start(new)
        self._mark_active()

    def _mark_active(self) -> None:
        self.records.mark_active(self.rules.kept)

    def _check_code(self, code: str) -> None:
        with self._lock:
            self._wrong_codes = [at for at in self._wrong_codes if at > time.monotonic() - 60]
            if len(self._wrong_codes) >= _WRONG_CODES_A_MINUTE:
                raise IntergroupError("There have been too many wrong codes. Wait a minute, then try again.")
            if not secrets.compare_digest(plain_code(code).encode(), plain_code(self.rules.code).encode()):
                self._wrong_codes.append(time.monotonic())
                raise IntergroupError("That is not the join code. Check it with your host.")
