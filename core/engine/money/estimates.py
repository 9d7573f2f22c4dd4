"""What the rest of a run should cost and take, learnt from this model's stored answers and measured speed."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from statistics import fmean, pstdev

from ...disk.settings import Settings
from ...errors import StoreError
from ...measures.plan import Plan
from ...models.model import Prompt, Usage
from ...models.providers import provider_for
from ...store.answers import model_key, open_store
from ...store.run import Run
from ...words import duration
from .cost import Prices, format_money, prompt_tokens

_WRITTEN_TOKENS = (50, 500)  # a short reply to a long one; hidden reasoning can add far more
_ONE_WORD_TOKENS = (1, 16)
_FEWEST_ANSWERS = 3
_ENOUGH_ANSWERS = 30


@dataclass(frozen=True)
class Speed:
    seconds_an_answer: float
    answers: int


@dataclass(frozen=True)
class TimeEstimate:
    seconds: float
    measured: bool

    def __str__(self) -> str:
        return f"about {duration(self.seconds)}" if self.measured else f"perhaps {duration(self.seconds)}"


_SPEEDS = Settings("speed", Speed)


def record_speed(plan: Plan, answers: int, seconds: float) -> None:
    """A few answers say little, so they don't replace the speed of a longer run."""
    with suppress(StoreError):
        before = _SPEEDS.get(_speed_key(plan))
        if answers >= (min(before.answers, _ENOUGH_ANSWERS) if before else _FEWEST_ANSWERS):
            _SPEEDS.put(_speed_key(plan), Speed(seconds / answers, answers))


def time_for(run: Run) -> TimeEstimate:
    """For the questions that the run still lacks."""
    with suppress(StoreError):
        if speed := _SPEEDS.get(_speed_key(run.plan)):
            return TimeEstimate(run.missing * speed.seconds_an_answer, measured=True)
    usual = provider_for(run.plan.model).usual_seconds(run.plan.prompts[0])
    return TimeEstimate(run.missing * usual, measured=False)


def describe_time(run: Run) -> str:
    estimate = time_for(run)
    basis = "at the speed measured here" if estimate.measured else "a guess until this model has run here"
    return f"It should take {estimate}, {basis}."


@dataclass(frozen=True)
class CostEstimate:
    low: Usage
    high: Usage
    learnt: bool


def cost_of(run: Run) -> CostEstimate:
    """For the questions that the run still lacks."""
    prompts = [prompt for prompt in run.plan.prompts if prompt not in run.answers]
    return _learnt_cost(run, len(prompts)) or _guessed_cost(run.plan, prompts)


def describe_cost(run: Run, prices: Prices | None) -> str:
    estimate = cost_of(run)
    basis = "That goes by this model's stored answers." if estimate.learnt else "A reasoning model can use many more."
    return f"{describe_costs([(estimate, prices)])} {basis}"


def describe_costs(priced: Sequence[tuple[CostEstimate, Prices | None]]) -> str:
    """Several runs together. Money is given only if each has its prices."""
    low = sum(estimate.low.total for estimate, _ in priced)
    high = sum(estimate.high.total for estimate, _ in priced)
    tokens = f"Roughly {low:,} to {high:,} tokens"
    if not all(prices for _, prices in priced):
        return f"{tokens}."
    least = sum(prices.of(estimate.low) for estimate, prices in priced if prices)
    most = sum(prices.of(estimate.high) for estimate, prices in priced if prices)
    return f"{tokens}, costing {format_money(least)} to {format_money(most)} at your prices."


def _learnt_cost(run: Run, questions: int) -> CostEstimate | None:
    answers = list(run.answers.values())
    if len(answers) < _FEWEST_ANSWERS:
        answers = open_store().sample(run.plan.model, run.plan.prompts[0].odds)
    used = [answer.usage for answer in answers if answer.usage.total]
    if len(used) < _FEWEST_ANSWERS:
        return None
    sent = round(questions * fmean(usage.prompt for usage in used))
    written = [usage.completion for usage in used]
    # Two standard errors, and a quarter more, since other questions draw other answers.
    margin = 2 * pstdev(written) / math.sqrt(len(written)) + fmean(written) / 4
    low, high = max(0.0, fmean(written) - margin), fmean(written) + margin
    return CostEstimate(Usage(sent, round(questions * low)), Usage(sent, round(questions * high)), learnt=True)


def _guessed_cost(plan: Plan, prompts: list[Prompt]) -> CostEstimate:
    sent = sum(map(prompt_tokens, prompts))
    low, high = _ONE_WORD_TOKENS if plan.prompts[0].odds else _WRITTEN_TOKENS
    cap = plan.model.max_tokens or high
    least, most = len(prompts) * min(low, cap), len(prompts) * min(high, cap)
    return CostEstimate(Usage(sent, least), Usage(sent, most), learnt=False)


def _speed_key(plan: Plan) -> str:
    return f"{model_key(plan.model)}/{plan.measure_name}"
