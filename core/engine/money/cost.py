"""Prices, and budgets that stop a run on what it really used."""

import math
import threading
from dataclasses import dataclass, field

from ...errors import IntergroupError
from ...models.model import Answer, Prompt, Usage

_CHARACTERS_A_TOKEN = 4
_FRAMING_TOKENS = 12


@dataclass(frozen=True)
class Prices:
    """Money for a million tokens, in any one currency."""

    input: float
    output: float

    def __post_init__(self) -> None:
        if not (0 <= self.input < math.inf and 0 <= self.output < math.inf):
            raise IntergroupError("A price must be 0 or more. Give the price of a million tokens.")

    def of(self, usage: Usage) -> float:
        return (usage.prompt * self.input + usage.completion * self.output) / 1e6


def describe_usage(usage: Usage, prices: Prices | None) -> str:
    if not usage.total:
        return "The server did not report its token use."
    money = f" That cost {format_money(prices.of(usage))} at your prices." if prices else ""
    return (
        f"Used {usage.prompt:,} tokens in and {usage.completion:,} out, {usage.reasoning:,} of them reasoning.{money}"
    )


@dataclass(eq=False)
class Budget:
    """Limits on one run or many. Near a limit on tokens or money, fewer requests go at once, so as not to pass it."""

    requests: int | None = None
    tokens: int | None = None
    money: float | None = None
    prices: Prices | None = None
    advice: str = "Run again to go on with a fresh budget."
    used: Usage = field(default_factory=Usage)
    sent: int = field(default=0, init=False)
    _in_flight: int = field(default=0, init=False)
    _dearest: Usage | None = field(default=None, init=False)
    _lock: threading.Lock = field(default_factory=threading.Lock, init=False)

    def __post_init__(self) -> None:
        if any(limit is not None and not limit >= 0 for limit in (self.requests, self.tokens, self.money)):
            raise IntergroupError("A budget must be 0 or more. Correct it, or leave it out.")
        if self.money is not None and self.prices is None:
            raise IntergroupError("A money budget needs prices. Give the price of a million tokens, in and out.")

    # The endpoint takes a request, then calls exactly one of `charge` and `release`.

    def take_request(self) -> bool:
        """False means not yet: the requests on their way may use up what is left. Raises BudgetError once it is."""
        with self._lock:
            if self.requests is not None and self.sent >= self.requests:
                raise BudgetError(f"The budget of {self.requests:,} requests is used up. {self.advice}")
            if limit := self._limit_reached_by(self.used):
                raise BudgetError(f"The budget of {limit} is used up. {self.advice}")
            if self._in_flight and self._may_run_out():
                return False
            self.sent += 1
            self._in_flight += 1
            return True

    def charge(self, prompt: Prompt, answer: Answer) -> None:
        usage = usage_of(prompt, answer)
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

    def _may_run_out(self) -> bool:
        if self._dearest is None:
            return self.tokens is not None or self.money is not None
        at_worst = sum([self._dearest] * self._in_flight, self.used)
        return self._limit_reached_by(at_worst) is not None

    def _limit_reached_by(self, usage: Usage) -> str | None:
        if self.tokens is not None and usage.total >= self.tokens:
            return f"{self.tokens:,} tokens"
        if self.money is not None and self.prices and self.prices.of(usage) >= self.money:
            return format_money(self.money)
        return None


class BudgetError(IntergroupError):
    """Send no more, but let what was sent land."""


def usage_of(prompt: Prompt, answer: Answer) -> Usage:
    """A server that reports no usage is charged by length, or it would never reach a budget."""
    return answer.usage if answer.usage.total else Usage(prompt_tokens(prompt), len(answer.raw) // _CHARACTERS_A_TOKEN)


def prompt_tokens(prompt: Prompt) -> int:
    return _FRAMING_TOKENS + (len(prompt.system) + len(prompt.text)) // _CHARACTERS_A_TOKEN


def format_money(amount: float) -> str:
    return f"{amount:,.2f}" if amount >= 0.1 else f"{amount:.4f}"
