"""What the host allows a class."""

import secrets
from dataclasses import dataclass, field, fields

from pydantic import TypeAdapter

from ..errors import IntergroupError
from ..models.model import Model

USUAL_REQUESTS = 2_000
_CODE_LETTERS = "ABCDEFGHJKMNPQRSTUVWXYZ23456789"  # none that look alike on a projector
_SHORTEST_CODE = 4
_SMALLEST_USUAL_SHARE = 100
_USUAL_SHARES = 10  # fewer than a class has guests, since most of what they ask is asked once for all


def new_code() -> str:
    return "".join(secrets.choice(_CODE_LETTERS) for _ in range(6))


def plain_code(code: str) -> str:
    """The form in which codes are compared."""
    return "".join(code.split()).upper()


@dataclass(frozen=True)
class KeptRules:
    """The part that is stored, so that a class can go on as it was. With no models, guests get recordings only."""

    address: str  # where guests find the app
    models: tuple[Model, ...] = ()
    requests: int = 0  # for all guests together
    share: int | None = None  # for each guest; None follows `requests`
    guest_groups: bool = False
    concurrency: int | None = None
    custom_address: bool = False

    @property
    def each_share(self) -> int:
        return max(_SMALLEST_USUAL_SHARE, self.requests // _USUAL_SHARES) if self.share is None else self.share


@dataclass(frozen=True)
class Rules(KeptRules):
    code: str = field(default_factory=new_code)
    keeps_code: bool = False  # the host chose it, so the next class has it too
    host_key: str = field(default_factory=lambda: secrets.token_urlsafe(16))

    def __post_init__(self) -> None:
        if len(self.code.strip()) < _SHORTEST_CODE:
            raise IntergroupError(
                f"A join code needs at least {_SHORTEST_CODE} characters. Choose a longer one, or leave it out."
            )
        if self.requests < 0 or (self.share or 0) < 0:
            raise IntergroupError("A limit or a share must be 0 or more. Correct it, or leave it out.")

    @property
    def kept(self) -> KeptRules:
        return KeptRules(**{rule.name: getattr(self, rule.name) for rule in fields(KeptRules)})

    def to_json(self) -> str:
        return TypeAdapter(Rules).dump_json(self).decode()

    @staticmethod
    def from_json(text: str) -> "Rules":
        return TypeAdapter(Rules).validate_json(text)
