"""Prices, and what answers cost."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from ...errors import IntergroupError
from ...models.model import Answer, Prompt, Usage
from ...store.answers import model_key
from ...store.run import Run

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


def usage_in(runs: Iterable[Run]) -> Usage:
    """Of all their answers, however often they were stopped and resumed. One that two runs share counts once."""
    answers = {(model_key(run.plan.model), prompt): answer for run in runs for prompt, answer in run.answers.items()}
    return sum((answer.usage for answer in answers.values()), Usage())


def usage_of(prompt: Prompt, answer: Answer) -> Usage:
    """A server that reports no usage is charged by length, or it would never reach a limit."""
    return answer.usage if answer.usage.total else Usage(prompt_tokens(prompt), len(answer.raw) // _CHARACTERS_A_TOKEN)


def prompt_tokens(prompt: Prompt) -> int:
    return _FRAMING_TOKENS + (len(prompt.system) + len(prompt.text)) // _CHARACTERS_A_TOKEN


def format_money(amount: float) -> str:
    return f"{amount:,.2f}" if amount >= 0.1 else f"{amount:.4f}"
