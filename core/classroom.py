"""Classroom mode: what the host allows, and who has joined. Without it, everyone who can connect is the host."""

import json
import os
import secrets
import threading
import time
from dataclasses import asdict, dataclass, field
from functools import cached_property, lru_cache
from typing import Literal

from .engine.cost import Budget
from .errors import IntergroupError
from .models import keys
from .models.model import Model

VARIABLE = "INTERGROUP_CLASSROOM"  # the launcher and the pages share nothing but the environment
_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that look alike on a projector
_WRONG_CODES_A_MINUTE = 120

Role = Literal["host", "guest"]


def _new_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(6))


@dataclass(frozen=True)
class Rules:
    """With no models, guests get recordings and replays only."""

    address: str
    models: tuple[Model, ...] = ()
    requests: int = 0
    guest_groups: bool = False
    concurrency: int | None = None
    custom_address: bool = False
    code: str = field(default_factory=_new_code)
    host_key: str = field(default_factory=lambda: secrets.token_urlsafe(16))

    def __post_init__(self) -> None:
        if len(self.code.strip()) < 4:
            raise IntergroupError("A join code needs at least 4 characters. Choose a longer one, or leave it out.")

    def to_json(self) -> str:
        return json.dumps(asdict(self))


class Classroom:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        self._roles: dict[str, Role] = {}
        self._wrong_codes: list[float] = []
        self._lock = threading.Lock()

    @cached_property
    def budget(self) -> Budget:
        """One for all guests together."""
        return Budget(requests=self.rules.requests, advice="Ask your host to raise it in Setup.")

    @property
    def guests(self) -> int:
        return list(self._roles.values()).count("guest")

    def role_of(self, visitor: str) -> Role | None:
        return self._roles.get(visitor)

    def join(self, visitor: str, code: str) -> None:
        if secrets.compare_digest(code.strip().encode(), self.rules.host_key.encode()):
            self._roles[visitor] = "host"
            return
        with self._lock:
            self._wrong_codes = [at for at in self._wrong_codes if at > time.monotonic() - 60]
            if len(self._wrong_codes) >= _WRONG_CODES_A_MINUTE:
                raise IntergroupError("There have been too many wrong codes. Wait a minute, then try again.")
            if not secrets.compare_digest(_plain(code), _plain(self.rules.code)):
                self._wrong_codes.append(time.monotonic())
                raise IntergroupError("That is not the join code. Check it with your host.")
        self._roles.setdefault(visitor, "guest")


def current() -> Classroom | None:
    with _opening:
        return _classroom(os.environ.get(VARIABLE, ""))


_opening = threading.Lock()  # thirty first visits at once must meet in one classroom


@lru_cache(maxsize=1)
def _classroom(text: str) -> Classroom | None:
    if not text:
        return None
    from .engine.jobs import endpoint_of

    fields = json.loads(text)
    rules = Rules(**fields | {"models": tuple(Model(**model) for model in fields["models"])})
    for model in rules.models:
        if rules.concurrency and model.address:
            endpoint_of(model).set_concurrency(rules.concurrency)
        if rules.custom_address and model.address:
            keys.use_custom(model.address)
    return Classroom(rules)


def _plain(code: str) -> bytes:
    return "".join(code.split()).upper().encode()
