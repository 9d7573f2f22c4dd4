"""What a run may cost, and budgets that stop it on what it really used."""

import math
import threading
from dataclasses import dataclass, field

from ..errors import IntergroupError
from ..models.model import Answer, Prompt, Usage
from ..store.run import Run

_CHARACTERS_A_TOKEN = 4
_FRAMING_TOKENS = 12
_ANSWER_TOKENS = (50, 500)  # a short reply to a long one; hidden reasoning can add far more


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


def describe_estimate(run: Run, prices: Prices | None) -> str:
    """For the questions that the run still lacks."""
    prompts, max_tokens = (
        [prompt for prompt in run.plan.prompts if prompt not in run.answers],
        run.plan.model.max_tokens,
    )
    sent = sum(map(_prompt_tokens, prompts))
    low, high = (Usage(sent, len(prompts) * min(tokens, max_tokens or tokens)) for tokens in _ANSWER_TOKENS)
    money = f", costing {_money(prices.of(low))} to {_money(prices.of(high))} at your prices" if prices else ""
    return f"Roughly {low.total:,} to {high.total:,} tokens{money}. A reasoning model can use many more."


def describe_usage(usage: Usage, prices: Prices | None) -> str:
    if not usage.total:
        return "The server did not report its token use."
    money = f" That cost {_money(prices.of(usage))} at your prices." if prices else ""
    return (
        f"Used {usage.prompt:,} tokens in and {usage.completion:,} out, {usage.reasoning:,} of them reasoning.{money}"
    )


@dataclass(eq=False)
class Budget:
    """Limits on one run, or on a whole class. Requests already sent still land, so tokens can overshoot a little."""

    requests: int | None = None
    tokens: int | None = None
    money: float | None = None
    prices: Prices | None = None
    advice: str = "Run again to go on with a fresh budget."
    sent: int = field(default=0, init=False)
    _used: Usage = field(default=Usage(), init=False)
    _lock: threading.Lock = field(default_factory=threading.Lock, init=False)

    def __post_init__(self) -> None:
        if any(limit is not None and not limit >= 0 for limit in (self.requests, self.tokens, self.money)):
            raise IntergroupError("A budget must be 0 or more. Correct it, or leave it out.")
        if self.money is not None and self.prices is None:
            raise IntergroupError("A money budget needs prices. Give the price of a million tokens, in and out.")

    def take_request(self) -> None:
        with self._lock:
            if spent := self._spent():
                raise BudgetError(f"The budget of {spent} is used up. {self.advice}")
            self.sent += 1

    def return_request(self) -> None:
        with self._lock:
            self.sent -= 1

    def charge(self, prompt: Prompt, answer: Answer) -> None:
        """A server that reports no usage is charged by length, or it would never reach the budget."""
        guess = Usage(_prompt_tokens(prompt), len(answer.raw) // _CHARACTERS_A_TOKEN)
        with self._lock:
            self._used += answer.usage if answer.usage.total else guess

    def _spent(self) -> str | None:
        if self.requests is not None and self.sent >= self.requests:
            return f"{self.requests:,} requests"
        if self.tokens is not None and self._used.total >= self.tokens:
            return f"{self.tokens:,} tokens"
        if self.money is not None and self.prices and self.prices.of(self._used) >= self.money:
            return _money(self.money)
        return None


class BudgetError(IntergroupError):
    """Send no more, but let what was sent land."""


def _prompt_tokens(prompt: Prompt) -> int:
    return _FRAMING_TOKENS + (len(prompt.system) + len(prompt.text)) // _CHARACTERS_A_TOKEN


def _money(amount: float) -> str:
    return f"{amount:,.2f}" if amount >= 0.1 else f"{amount:.4f}"
