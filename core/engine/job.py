"""One plan being asked: what is left, what came back, and why it stopped."""

import threading
import time
from collections import Counter, deque

from ..errors import IntergroupError
from ..measures.plan import Plan
from ..models.model import Answer, Prompt, Usage
from ..models.provider import Remedy, RequestError
from ..models.providers import provider_for
from ..store.answers import AnswerStore
from ..store.run import Run
from .cost import Budget

ATTEMPTS = 3
HOPELESS_FAILURES = 24  # more than one pair's 18 questions
_SNAPSHOT_SECONDS = 0.5


class Job:
    """Its endpoint's workers drive it. Anyone may watch it or stop it."""

    def __init__(self, plan: Plan, store: AnswerStore, owner: str = "", budget: Budget | None = None) -> None:
        self.plan, self.store, self.owner = plan, store, owner
        self.budget = budget or Budget()
        self.provider = provider_for(plan.model)
        self.usage = Usage()
        self.asked = 0
        self.problem: str | None = None
        self.stopped = False
        self.unsaved = False  # the store failed, so this job holds the only copy of some answers
        self._lock = threading.Condition()
        self._answers = store.find(plan.model, plan.prompts)
        self._failures: dict[Prompt, str] = {}
        self._waiting = deque(prompt for prompt in plan.prompts if prompt not in self._answers)
        self._attempts: Counter[Prompt] = Counter()
        self._in_flight = 0
        self._cached = len(self._answers)
        self._started = time.monotonic()
        self._snapshot: tuple[float, int, Run] | None = None

    @property
    def running(self) -> bool:
        with self._lock:
            return not self.stopped and bool(self._waiting or self._in_flight)

    @property
    def done(self) -> int:
        return len(self._answers) + len(self._failures)

    @property
    def seconds_left(self) -> float | None:
        new = self.done - self._cached
        return (time.monotonic() - self._started) / new * (len(self.plan.prompts) - self.done) if new else None

    def snapshot(self) -> Run:
        """Watchers share one run for a moment, so thirty of them cost one analysis."""
        with self._lock:
            if self._snapshot:
                taken, done, run = self._snapshot
                if done == self.done or (self.running and time.monotonic() - taken < _SNAPSHOT_SECONDS):
                    return run
            run = Run(self.plan, dict(self._answers), dict(self._failures), made_with=self.provider.describe())
            self._snapshot = (time.monotonic(), self.done, run)
            return run

    def stop(self, problem: str | None = None) -> None:
        """End now. Answers already on their way are still stored when they land."""
        with self._lock:
            self.stopped = True
            self.wind_down(problem)

    def wind_down(self, problem: str | None) -> None:
        """Send no more, and end when those on their way have landed."""
        with self._lock:
            self.problem = self.problem or problem
            self._waiting.clear()
            self._lock.notify_all()

    def wait(self, seconds: float | None = None) -> bool:
        """Wait for the job to end. Returns whether it has."""
        with self._lock:
            return self._lock.wait_for(lambda: not self.running, seconds)

    def wait_for_stragglers(self, seconds: float) -> bool:
        with self._lock:
            return self._lock.wait_for(lambda: not self._in_flight, seconds)

    # The endpoint takes a prompt, then calls exactly one of `answered`, `failed` and `put_back`.

    def take(self) -> Prompt | None:
        with self._lock:
            if not self._waiting:
                return None
            self._in_flight += 1
            return self._waiting.popleft()

    def answered(self, prompt: Prompt, answer: Answer, paid: bool = False) -> None:
        with self._lock:
            self._answers[prompt] = answer
            if paid:
                self.asked += 1
                self.usage += answer.usage
                self.budget.charge(prompt, answer)
            self._landed()

    def put_back(self, prompt: Prompt) -> None:
        with self._lock:
            if not self.stopped and not self.problem:
                self._waiting.appendleft(prompt)
            self._landed()

    def failed(self, prompt: Prompt, error: IntergroupError) -> int:
        """Returns how many times the prompt has been tried if it will be tried again, or else 0."""
        remedy = error.remedy if isinstance(error, RequestError) else Remedy.STOP
        with self._lock:
            if remedy is not Remedy.SLOW_DOWN:
                self._attempts[prompt] += 1
            if remedy not in (Remedy.SKIP, Remedy.STOP) and self._attempts[prompt] < ATTEMPTS:
                self.put_back(prompt)
                return self._attempts[prompt]
            self._failures[prompt] = str(error)
            if remedy in (Remedy.STOP, Remedy.RECONNECT):
                self.stop(str(error))
            elif len(self._answers) == self._cached and len(self._failures) >= HOPELESS_FAILURES:
                self.stop(f"The first {HOPELESS_FAILURES} questions all failed. {error}")
            self._landed()
            return 0

    def _landed(self) -> None:
        self._in_flight -= 1
        self._lock.notify_all()
