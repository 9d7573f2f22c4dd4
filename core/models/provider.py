"""What the engine needs from anything that can be asked, and the form that Setup draws for it."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import ClassVar

from ..errors import IntergroupError
from . import keys
from .model import LOCAL_MAX_TOKENS, Answer, Model, Prompt, Usage, without_folder

Progress = Callable[[str, int, int], None]  # what is happening, bytes done, bytes in all. It may raise, to cancel.


@dataclass(frozen=True)
class Listener:
    wanted: Callable[[], bool] = lambda: True  # once it is not, a provider may hang up and return None
    on_text: Callable[[str], None] | None = None  # if given, the reply is streamed, and this gets the raw text so far
    options: tuple[str, ...] = ()  # the words whose odds are wanted. An answer is stored whatever they are.


class Remedy(Enum):
    RESEND = auto()  # the provider has learnt something of its server, and will put the question differently
    RETRY = auto()  # may pass: try again, then count the question as failed
    RECONNECT = auto()  # no server there, or it is down for now: wait for it, then stop the run
    SLOW_DOWN = auto()  # throttled: everyone waits, and fewer go at once
    SKIP = auto()  # this question can't succeed; others may
    STOP = auto()  # nothing can succeed until the user acts


class RequestError(IntergroupError):
    def __init__(self, message: str, remedy: Remedy, usage: Usage | None = None, was_sent: bool = True) -> None:
        super().__init__(keys.without_keys(message))
        self.remedy = remedy
        self.usage = usage  # None if it can't have been billed, and empty if the server didn't say for how much
        self.was_sent = was_sent
        self.retry_after: float | None = None


@dataclass(frozen=True)
class Field:
    label: str
    placeholder: str = ""
    hint: str | None = None


@dataclass(frozen=True)
class Removal:
    consequence: str
    remove: Callable[[], None]


@dataclass(frozen=True)
class Choice:
    """The choice with no name stands for typing a name."""

    name: str
    title: str
    caption: str = ""
    warning: str = ""
    removal: Removal | None = None


@dataclass(frozen=True)
class Pulling:
    """Some servers must fetch a model before it can be asked."""

    installed: frozenset[str]
    suggested: Mapping[str, str] = field(default_factory=dict)  # name -> what to know before pulling it


@dataclass(frozen=True)
class Form:
    note: str = ""
    problem: str = ""  # no model can be chosen until it is put right
    takes_key: bool = False
    choices: tuple[Choice, ...] = ()
    name_field: Field = Field("Model")
    names: tuple[str, ...] = ()  # to pick from, instead of typing
    opens_on: str = ""  # the name or choice to start with
    lists_on_request: bool = False  # the names are fetched at a button, since that sends the key
    pulling: Pulling | None = None


class Provider(ABC):
    """Subclasses import their client lazily, because importing them all takes seconds."""

    title: ClassVar[str]  # within a sentence
    label: ClassVar[str]  # on its button in Setup
    address_field: ClassVar[Field | None] = None  # None if it has no address
    ready_names: ClassVar[tuple[str, ...]] = ()  # models that every page offers with no set-up
    example_names: ClassVar[tuple[str, ...]] = ("NAME",)  # how its models are written, for help and errors
    caveat: ClassVar[str] = ""
    paid: ClassVar[bool] = False
    default_max_tokens: ClassVar[int | None] = LOCAL_MAX_TOKENS
    concurrency: ClassVar[int] = 1
    one_model_at_a_time: ClassVar[bool] = False  # changing models is slow, so jobs for another one wait
    interruptible: ClassVar[bool] = False  # hanging up is free, so a study's requests make way for someone's pair

    def __init__(self, model: Model) -> None:
        self.model = model

    @classmethod
    @abstractmethod
    def resolve_address(cls, typed: str) -> str:
        """Return the one spelling of a typed address, or the default one for an empty string."""

    @classmethod
    def resolve_name(cls, typed: str) -> str:
        return typed

    @classmethod
    def title_of(cls, name: str) -> str:
        return without_folder(name)

    @classmethod
    def obstacle(cls) -> str:
        """Say why none of its models can run on this computer, if so. It is asked before a download is offered."""
        return ""

    @classmethod
    def setup_form(cls, address: str) -> Form:
        return Form()

    @classmethod
    def served_by(cls, answer: Answer) -> str:
        """Return the name of the model that gave a stored answer, if its server said."""
        return answer.served_by

    @abstractmethod
    def ask(self, prompt: Prompt, listener: Listener) -> Answer | None:
        """Send one request. Return a whole answer, or None if it was no longer wanted. A fault is a RequestError."""

    def is_learning(self, prompt: Prompt) -> bool:
        """Say whether it has yet to find out how its server takes such a prompt. One question is enough for that."""
        return False

    def current_revision(self) -> str:
        """Return the weights that the model's name stands for now, if those can change and it can tell."""
        return ""

    def list_models(self) -> list[str]:
        return list(self.ready_names)

    def loaded_for(self, prompt: Prompt) -> Hashable:
        """Return what the server must have in memory to answer this."""
        return self.model.name

    def most_at_once(self, prompt: Prompt) -> int | None:
        """Return a limit below the endpoint's own, for prompts like this one."""
        return None

    def usual_seconds(self, prompt: Prompt) -> float:
        """Guess what such a prompt adds to a run on a laptop, until this model's speed has been measured."""
        return 0.5 if prompt.odds else 10

    def describe(self, answers: Iterable[Answer]) -> str:
        return f"{self.title_of(self.model.name)} through {self.title}"

    def download_size(self) -> int:
        """Return bytes that the app must fetch before it can ask anything."""
        return 0

    def download(self, progress: Progress) -> None:
        raise IntergroupError(f"{self.title} has nothing to download.")
