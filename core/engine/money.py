"""What a run costs: prices, the limits that stop it, and estimates of its money and time."""

import math
import threading
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace
from statistics import fmean, pstdev
from typing import Any, NamedTuple

from ..disk.formats import fingerprint
from ..disk.settings import Settings
from ..errors import IntergroupError, StoreError
from ..measures.plan import Plan
from ..models.model import Answer, Model, Prompt, Usage
from ..models.providers import provider_for
from ..store.answers import model_key, open_store
from ..store.run import Run
from ..words import duration

RAISE_IT = "Raise it under Options to go on."
_CHARACTERS_A_TOKEN = 4
_FRAMING_TOKENS = 12
_WRITTEN_TOKENS = (50, 500)  # a short reply to a long one; hidden reasoning can add far more
_ONE_WORD_TOKENS = (1, 16)
_FEWEST_ANSWERS = 3
_ENOUGH_ANSWERS = 30


@dataclass(frozen=True)
class Prices:
    """Each is the price of a million tokens, in any one currency."""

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
    """Count all their answers, however often they were resumed. One that two runs share counts once."""
    answers = {(model_key(run.plan.model), prompt): answer for run in runs for prompt, answer in run.answers.items()}
    return sum((answer.usage for answer in answers.values()), Usage())


def usage_of(prompt: Prompt, answer: Answer) -> Usage:
    """A server that reports no usage is charged by length, or it would never reach a limit."""
    return answer.usage if answer.usage.total else Usage(prompt_tokens(prompt), len(answer.raw) // _CHARACTERS_A_TOKEN)


def usage_if_lost(plan: Plan, prompt: Prompt) -> Usage:
    """A reply that broke off may be billed without our being told for how much, so it is charged as a long one."""
    return _guessed_cost(plan, [prompt]).high


def prompt_tokens(prompt: Prompt) -> int:
    return _FRAMING_TOKENS + (len(prompt.system) + len(prompt.text)) // _CHARACTERS_A_TOKEN


def format_money(amount: float) -> str:
    return f"{amount:,.2f}" if amount >= 0.1 else f"{amount:.4f}"


class LimitError(IntergroupError):
    """Send no more, but let what was sent land."""


@dataclass(eq=False)
class Limit:
    """A limit covers one run or many. Near one on tokens or money, fewer requests go at once, so as not to pass it."""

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
        """False means not yet: the requests on their way may use up what is left. It raises LimitError once it is."""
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
        """A request ended in a way that is never billed. It still counts as a request if it reached the server."""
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
    """It is read before each request and added to after, so that it holds across runs, tabs and restarts."""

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
    """It leaves out the settings, since another temperature is paid from the same purse."""
    return fingerprint([model.provider, model.name, model.address])


@dataclass(frozen=True)
class Speed:
    seconds_an_answer: float
    answers: int


class TimeEstimate(NamedTuple):
    seconds: float
    measured: bool


_SPEEDS = Settings("speed", Speed)


def record_speed(plan: Plan, answers: int, seconds: float) -> None:
    """A few answers say little, so they don't replace the speed of a longer run."""
    with suppress(StoreError):
        before = _SPEEDS.get(_speed_key(plan))
        if answers >= (min(before.answers, _ENOUGH_ANSWERS) if before else _FEWEST_ANSWERS):
            _SPEEDS.put(_speed_key(plan), Speed(seconds / answers, answers))


def time_for(run: Run) -> TimeEstimate:
    """Estimate the time for the questions that the run still lacks."""
    with suppress(StoreError):
        if speed := _SPEEDS.get(_speed_key(run.plan)):
            return TimeEstimate(run.missing * speed.seconds_an_answer, measured=True)
    usual = provider_for(run.plan.model).usual_seconds(run.plan.prompts[0])
    return TimeEstimate(run.missing * usual, measured=False)


def describe_time(run: Run) -> str:
    seconds, measured = time_for(run)
    if measured:
        return f"It should take about {duration(seconds)}, at the speed measured here."
    return f"It should take perhaps {duration(seconds)}, a guess until this model has run here."


class CostEstimate(NamedTuple):
    low: Usage
    high: Usage


def describe_cost(run: Run, prices: Prices | None) -> str:
    prompts = [prompt for prompt in run.plan.prompts if prompt not in run.answers]
    learnt = _learnt_cost(run, len(prompts))
    low, high = learnt or _guessed_cost(run.plan, prompts)
    cost = f"Roughly {low.total:,} to {high.total:,} tokens"
    if prices:
        cost += f", costing {format_money(prices.of(low))} to {format_money(prices.of(high))} at your prices"
    basis = "That goes by this model's stored answers." if learnt else "A reasoning model can use many more."
    return f"{cost}. {basis}"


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
    return CostEstimate(Usage(sent, round(questions * low)), Usage(sent, round(questions * high)))


def _guessed_cost(plan: Plan, prompts: list[Prompt]) -> CostEstimate:
    sent = sum(map(prompt_tokens, prompts))
    low, high = _ONE_WORD_TOKENS if plan.prompts[0].odds else _WRITTEN_TOKENS
    cap = plan.model.max_tokens or high
    least, most = len(prompts) * min(low, cap), len(prompts) * min(high, cap)
    return CostEstimate(Usage(sent, least), Usage(sent, most))


def _speed_key(plan: Plan) -> str:
    return f"{model_key(plan.model)}/{plan.measure_name}"
