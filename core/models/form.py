"""A provider's form in Setup, as data. pages/widgets/setup/models draws it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Field:
    """A box to type in."""

    label: str
    placeholder: str = ""
    hint: str | None = None


@dataclass(frozen=True)
class Removal:
    consequence: str
    remove: Callable[[], None]


@dataclass(frozen=True)
class Choice:
    """One of a fixed list of models. The one with no name stands for typing a name."""

    name: str
    title: str
    caption: str = ""
    warning: str = ""
    removal: Removal | None = None


@dataclass(frozen=True)
class Pulling:
    """For a server that must fetch a model before it can be asked."""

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
