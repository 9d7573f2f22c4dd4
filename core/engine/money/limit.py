"""A limit on requests, tokens or money, which stops a run on what it really used."""

import threading
from dataclasses import dataclass, field

from ...errors import IntergroupError
from ...models.model import Usage
from .cost import Prices, format_money


class LimitError(IntergroupError):
    """Send no more, but let what was sent land."""


@dataclass(eq=False)
class Limit:
    """On one run or many. Near a limit on tokens or money, fewer requests go at once, so as not to pass it."""

    requests: int | None = None
    tokens: int | None = None
    money: float | None = None
    prices: Prices | None = None
    advice: str = "Each --budget flag counts from zero when you run again."
    used: Usage = field(default_factory=Usage)
    sent: int = field(default=0, init=False)
    _in_flight: int = field(default=0, init=False)
    _dearest: Usage | None = field(default=None, init=False)
    _lock: threading.Lock = field(default_factory=threading.Lock, init=False)

    def __post_init__(self) -> None:
        self._check()

    # Each request that is taken ends in exactly one of `charge` and `release`.

    def take_request(self) -> bool:
        """False means not yet: the requests on their way may use up what is left. Raises LimitError once it is."""
        self._check()
        with self._lock:
            if self.requests is not None and self.sent >= self.requests:
                raise LimitError(f"The limit of {self.requests:,} requests is used up. {self.advice}")
            if reached := self.reached_by(self.used):
                raise LimitError(f"The limit of {reached} is used up. {self.advice}")
            if self._in_flight and self._may_run_out():
                return False
            self.sent += 1
            self._in_flight += 1
            return True

    def charge(self, usage: Usage) -> None:
        with self._lock:
            self._in_flight -= 1
            self.used += usage
            self._dearest = max(self._dearest or usage, usage, key=lambda cost: cost.total)

    def release(self, counts: bool) -> None:
        """A request ended with no answer. One that was only told to wait doesn't count."""
        with self._lock:
            self._in_flight -= 1
            if not counts:
                self.sent -= 1

    def _check(self) -> None:
        if any(limit is not None and not limit >= 0 for limit in (self.requests, self.tokens, self.money)):
            raise LimitError("A limit must be 0 or more. Correct it, or leave it out.")
        if self.money is not None and self.prices is None:
            raise LimitError("A limit in money needs prices. Give the price of a million tokens, in and out.")

    def _may_run_out(self) -> bool:
        if self._dearest is None:
            return self.tokens is not None or self.money is not None
        at_worst = sum([self._dearest] * self._in_flight, self.used)
        return self.reached_by(at_worst) is not None

    def reached_by(self, usage: Usage) -> str | None:
        if self.tokens is not None and usage.total >= self.tokens:
            return f"{self.tokens:,} tokens"
        if self.money is not None and self.prices and self.prices.of(usage) >= self.money:
            return format_money(self.money)
        return None
