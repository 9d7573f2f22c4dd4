"""The prices and limits that the host sets for a model. They are stored with what has been spent against them."""

import threading
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from ...disk.formats import fingerprint
from ...disk.settings import Settings
from ...errors import StoreError
from ...measures.plan import Plan
from ...models.model import Model, Usage
from .cost import Prices
from .limit import Limit

RAISE_IT = "Raise it under Cost to go on."


@dataclass(frozen=True)
class Spending:
    price_in: float | None = None
    price_out: float | None = None
    tokens: int | None = None
    money: float | None = None
    used: Usage = field(default_factory=Usage)

    @property
    def prices(self) -> Prices | None:
        return None if self.price_in is None or self.price_out is None else Prices(self.price_in, self.price_out)

    @property
    def is_limited(self) -> bool:
        return self.tokens is not None or self.money is not None

    @property
    def is_used_up(self) -> bool:
        return bool(Limit(None, self.tokens, self.money if self.prices else None, self.prices).reached_by(self.used))


_SPENDING = Settings("limit", Spending)
_lock = threading.RLock()
_model_limits: dict[tuple[str, str], Limit] = {}


def limit_for(model: Model) -> Spending:
    return _SPENDING.get(_key(model)) or Spending()


def change_limit(model: Model, **changes: Any) -> None:
    """With no limit left, the count starts afresh."""
    with _lock:
        spending = replace(limit_for(model), **changes)
        _SPENDING.put(_key(model), spending if spending.is_limited else replace(spending, used=Usage()))


def model_limit(plan: Plan) -> Limit:
    """Runs share it, so that thirty at once pass it by no more than one would. A measure's answers cost alike."""
    with _lock:
        return _model_limits.setdefault((_key(plan.model), plan.measure_name), _ModelLimit(plan.model))


class _ModelLimit(Limit):
    """Reads the limit before each request and adds to it after, so that it holds across runs, tabs and restarts."""

    def __init__(self, model: Model) -> None:
        super().__init__(advice=RAISE_IT)
        self._model = model

    def take_request(self) -> bool:
        with _lock:  # or an answer could be neither on its way nor yet in the stored count
            stored = limit_for(self._model)
            self.tokens, self.money, self.prices, self.used = stored.tokens, stored.money, stored.prices, stored.used
            return super().take_request()

    def charge(self, usage: Usage) -> None:
        with _lock, suppress(StoreError):  # the next request names the fault
            super().charge(usage)
            stored = limit_for(self._model)
            if stored.is_limited:
                change_limit(self._model, used=stored.used + usage)


def _key(model: Model) -> str:
    """Whatever its settings: another temperature is paid from the same purse."""
    return fingerprint([model.provider, model.name, model.address])
