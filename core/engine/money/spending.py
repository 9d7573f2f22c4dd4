"""The prices and limits that the host sets for a model. They are stored with what has been spent against them."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from ...disk.formats import fingerprint
from ...disk.settings import Settings
from ...errors import StoreError
from ...models.model import Answer, Model, Prompt, Usage
from .cost import Budget, Prices, usage_of


@dataclass(frozen=True)
class Limit:
    price_in: float | None = None
    price_out: float | None = None
    tokens: int | None = None
    money: float | None = None
    used: Usage = field(default_factory=Usage)

    @property
    def prices(self) -> Prices | None:
        return None if self.price_in is None or self.price_out is None else Prices(self.price_in, self.price_out)

    @property
    def is_set(self) -> bool:
        return self.tokens is not None or self.money is not None


_LIMITS = Settings("limit", Limit)
_lock = threading.RLock()


def limit_for(model: Model) -> Limit:
    return _LIMITS.get(_key(model)) or Limit()


def change_limit(model: Model, **changes: Any) -> None:
    """With no limit left, the count starts afresh."""
    with _lock:
        limit = replace(limit_for(model), **changes)
        _LIMITS.put(_key(model), limit if limit.is_set else replace(limit, used=Usage()))


class StoredBudget(Budget):
    """Reads the limit before each request and adds to it after, so that it holds across runs, tabs and restarts."""

    def __init__(self, model: Model) -> None:
        limit = limit_for(model)
        super().__init__(None, limit.tokens, limit.money, limit.prices, "Raise it under Cost to go on.")
        self._model = model

    def take_request(self) -> bool:
        with _lock:  # or an answer could be neither on its way nor yet in the stored count
            limit = limit_for(self._model)
            self.tokens, self.money, self.prices, self.used = limit.tokens, limit.money, limit.prices, limit.used
            return super().take_request()

    def charge(self, prompt: Prompt, answer: Answer) -> None:
        with _lock, suppress(StoreError):  # the next request names the fault
            super().charge(prompt, answer)
            limit = limit_for(self._model)
            if limit.is_set:
                change_limit(self._model, used=limit.used + usage_of(prompt, answer))


def _key(model: Model) -> str:
    """Whatever its settings: another temperature is paid from the same purse."""
    return fingerprint([model.provider, model.name, model.address])
