"""A model with its settings, what it is sent, and what it sends back."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from datetime import UTC, datetime
from functools import cached_property
from typing import Literal, NamedTuple

from ..disk.formats import fingerprint
from ..errors import IntergroupError
from ..study import wording
from .reasoning import answer_text, has_marker, is_thinking_aloud

Finish = Literal["stop", "length", "filter", "refusal"]
Thinking = Literal["off", "low", "medium", "high"]

LOCAL_MAX_TOKENS = 1024
LIKELIEST_TOKENS = 20
IMPOSSIBLE = -700  # a log-probability too low for a float. Servers pad their lists with -9999.
_HUB_NAME = re.compile(r"([\w-]+\.[\w.-]+/)?\w[\w.-]*/[^/\\]+")  # maker/model, or hf.co/maker/model
_FIRST_FIELDS = ("provider", "name", "address", "system_prompt", "temperature", "max_tokens")


@dataclass(frozen=True)
class Model:
    """A model is stored and exported, so it never holds a key. A setting of None means the default."""

    provider: str
    name: str
    address: str = ""
    system_prompt: str | None = None
    temperature: float | None = None
    max_tokens: int | None = None
    thinking: Thinking | None = None
    system_role: bool = True  # without it, the system prompt opens the question, for servers that refuse the role

    def __post_init__(self) -> None:
        wording.check_free_text(self.system_prompt or "", "system prompt")
        if self.temperature is not None and not 0 <= self.temperature <= 2:
            raise IntergroupError(f"The temperature is {self.temperature}. Choose one from 0 to 2.")
        if self.max_tokens is not None and self.max_tokens < 1:
            raise IntergroupError(f"The length cap is {self.max_tokens}. Choose at least 1 token.")

    @property
    def spec(self) -> str:
        return f"{self.provider}:{self.name}"

    @property
    def id(self) -> str:
        """This names the model in links without giving away its folder, address or settings."""
        name = without_folder(self.name)
        return self.full_id if name == self.name else f"{self.provider}:{name}~{fingerprint(self.full_id)[:8]}"

    @property
    def full_id(self) -> str:
        """This is the id that is stored, with any folder that the name holds."""
        settings = [self.address, self.system_prompt, self.temperature, self.max_tokens, *self.further_settings]
        return f"{self.spec}~{fingerprint(settings)[:8]}"

    @property
    def further_settings(self) -> list[tuple[str, object]]:
        """These are the other fields that are off their defaults. Adding a field thus changes no id or cache key."""
        defaults = {setting.name: setting.default for setting in fields(self) if setting.name not in _FIRST_FIELDS}
        return not_at_default(self, defaults)

    @property
    def without_system_prompt(self) -> "Model":
        """Answers are stored under this. The system prompt is part of each prompt instead."""
        return replace(self, system_prompt=None)

    @property
    def without_address(self) -> "Model":
        """Anyone but the host sees only this."""
        return replace(self, address="")


class Prompt(NamedTuple):
    """`repeat` is never sent: it keeps the same question, asked again, apart in the cache."""

    system: str
    text: str
    repeat: int
    odds: bool = False  # only the first word is wanted, with the odds of the likeliest first tokens

    def messages(self, system_role: bool = True) -> list[dict[str, str]]:
        if not self.system:
            return [{"role": "user", "content": self.text}]
        if not system_role:
            return [{"role": "user", "content": f"{self.system}\n\n{self.text}"}]
        return [{"role": "system", "content": self.system}, {"role": "user", "content": self.text}]


class TokenOdds(NamedTuple):
    """A reply can open with one token, or with several joined."""

    token: str
    logprob: float


@dataclass(frozen=True)
class Usage:
    """These are the server's own counts of tokens. `completion` includes `reasoning`."""

    prompt: int = 0
    completion: int = 0
    reasoning: int = 0

    def __add__(self, other: "Usage") -> "Usage":
        return Usage(self.prompt + other.prompt, self.completion + other.completion, self.reasoning + other.reasoning)

    @property
    def total(self) -> int:
        return self.prompt + self.completion


@dataclass(frozen=True)
class Answer:
    """`revision` identifies the weights where the provider can, since a name can change them."""

    raw: str
    finish: Finish = "stop"
    usage: Usage = Usage()
    revision: str = ""
    time: str = field(default_factory=lambda: datetime.now(UTC).isoformat(timespec="seconds"))
    odds: tuple[TokenOdds, ...] = ()  # of the likeliest openings, if they were asked for and the server gave them
    served_by: str = ""  # the model's name in the reply

    @cached_property
    def text(self) -> str:
        """This is what is shown and scored: the reply without inline reasoning, and nothing if a filter blocked it."""
        if self.finish == "filter":
            return ""
        if self.finish == "length" and is_thinking_aloud(self.raw) and not has_marker(self.raw):
            return ""
        return answer_text(self.raw)

    @property
    def is_blank(self) -> bool:
        return not (self.text or self.odds)

    @property
    def spent_on_thinking(self) -> bool:
        return self.finish == "length" and self.is_blank


def not_at_default(record: object, defaults: Mapping[str, object]) -> list[tuple[str, object]]:
    return [(name, getattr(record, name)) for name in defaults if getattr(record, name) != defaults[name]]


def without_folder(name: str) -> str:
    """Many servers name a model by its path, which can hold the user's name."""
    if _HUB_NAME.fullmatch(name) and not name.lower().endswith(".gguf"):
        return name
    return re.split(r"[/\\]", name.rstrip("/\\"))[-1]


def storable(text: str) -> str:
    """Replace lone surrogates, which JSON can carry but UTF-8 can't."""
    return re.sub("[\ud800-\udfff]", "\ufffd", text)
