"""What the engine needs from any source of live answers."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from enum import Enum, auto
from typing import ClassVar

from ..errors import IntergroupError
from . import keys
from .model import Answer, Model, Prompt

LOCAL_MAX_TOKENS = 1024

Deliver = Callable[[Prompt, Answer], None]
Wanted = Callable[[Prompt], bool]
Progress = Callable[[str, int, int], None]  # what is happening, bytes done, bytes in all


class Remedy(Enum):
    RETRY = auto()  # may pass: try again, then count the question as failed
    RECONNECT = auto()  # no server there: try again, then stop the run
    SLOW_DOWN = auto()  # throttled: everyone waits, and fewer go at once
    SKIP = auto()  # this question can't succeed; others may
    STOP = auto()  # nothing can succeed until the user acts


class RequestError(IntergroupError):
    def __init__(self, message: str, remedy: Remedy, retry_after: float | None = None) -> None:
        super().__init__(keys.without_keys(message))
        self.remedy = remedy
        self.retry_after = retry_after


class Provider(ABC):
    """Subclasses import their client lazily, because importing them all takes seconds."""

    title: ClassVar[str]
    caveat: ClassVar[str] = ""
    paid: ClassVar[bool] = False
    default_max_tokens: ClassVar[int | None] = LOCAL_MAX_TOKENS
    concurrency: ClassVar[int] = 1
    batch_size = 1

    def __init__(self, model: Model) -> None:
        self.model = model

    @classmethod
    @abstractmethod
    def resolve_address(cls, typed: str) -> str:
        """The one spelling of a typed address, or the default one for an empty string."""

    @abstractmethod
    def ask(self, prompts: Sequence[Prompt], deliver: Deliver, wanted: Wanted) -> None:
        """Deliver each answer as it ends, or raise RequestError. A prompt no longer `wanted` may be dropped."""

    @abstractmethod
    def list_models(self) -> list[str]: ...

    def describe(self) -> str:
        """How answers are made, for the run file."""
        return f"{self.model.name} through {self.title}"

    def download_size(self) -> int:
        """Bytes that the app must fetch before it can ask anything."""
        return 0

    def download(self, progress: Progress) -> None:
        raise IntergroupError(f"{self.title} has nothing to download.")

    def test(self) -> Answer:
        """Ask one short question, outside the cache, so that any fault is named before a run."""
        answers: list[Answer] = []
        prompt = Prompt("", "Reply with one word: hello", 1)
        self.ask([prompt], lambda _, answer: answers.append(answer), lambda _: True)
        return answers[0]
