"""One plan being asked: what is left, what came back, and why it stopped."""

import threading
import time
from collections import Counter, deque
from collections.abc import Sequence

from ...measures.plan import Plan
from ...models.model import Answer, Prompt, Usage
from ...models.providers import provider_for
from ...store.answers import AnswerStore
from ...store.run import Run
from ..money import Limit

HOPELESS_FAILURES = 24  # in a row; more than one pair's 18 questions
HOPELESS_BLANKS = 24
HOPELESS_THOUGHTS = 6
HOPELESS_READINGS = 3
THINKING_USED_THE_CAP = (
    "The model used its whole length cap for thinking, and wrote no answer. Turn its thinking off or down, or raise "
    "the cap, in Setup under Options. For a command, add --thinking off or --max-tokens."
)
_FAILURES_BEFORE_A_JUMP = 6
_SNAPSHOT_SECONDS = 0.5


class Job:
    """Its endpoint's workers drive it. Anyone may watch it or stop it."""

    def __init__(
        self,
        plan: Plan,
        store: AnswerStore | None,
        owner: str = "",
        limits: Sequence[Limit] = (),
        streamed: bool = False,
        retry_empty: bool = False,
    ) -> None:
        """A job with no store is a trial: its answers are neither looked up nor kept, and it waits out no fault."""
        self.plan, self.store, self.owner = plan, store, owner
        self.limits = limits
        self.together = [self]  # the jobs that one press started, which one Stop ends
        self.provider = provider_for(plan.model)
        self.streamed = streamed  # someone reads its answers as they are written
        self.drafts: dict[Prompt, str] = {}  # the raw text so far of each answer being written; never stored
        self.usage = Usage()  # of every request, whether or not it brought an answer
        self.sent = 0
        self.asked = 0
        self.problem: str | None = None
        self.stopped = False
        self.unsaved = False  # the store failed, so this job holds the only copy of some answers
        self.started = time.monotonic()
        self.attempts: Counter[Prompt] = Counter()
        self._lock = threading.Condition()
        self._answers = store.find(plan.model, plan.prompts) if store else {}
        empty = Run(plan, self._answers).blank if retry_empty else []
        self.to_replace = {prompt: self._answers.pop(prompt) for prompt in empty}  # each stays stored until then
        self._failures: dict[Prompt, str] = {}
        self._waiting = deque(prompt for prompt in plan.prompts if prompt not in self._answers)
        self._in_flight = 0
        self._cached = len(self._answers)
        self._failures_in_a_row = self._blanks_in_a_row = self._thoughts_in_a_row = 0
        self._elsewhere: Prompt | None = None  # a question far from the first, asked once those can't be scored
        self._snapshot: tuple[float, int, Run] | None = None

    @property
    def running(self) -> bool:
        with self._lock:
            return not self.stopped and self.active

    @property
    def active(self) -> bool:
        """A job is active while it runs, and after a stop while answers are still on their way."""
        with self._lock:
            return bool(self._waiting or self._in_flight)

    @property
    def urgent(self) -> bool:
        return self.streamed or len(self.plan.pairs) == 1

    @property
    def waiting(self) -> int:
        return len(self._waiting)

    @property
    def done(self) -> int:
        return len(self._answers) + len(self._failures)

    @property
    def seconds_left(self) -> float | None:
        new = self.done - self._cached
        return (time.monotonic() - self.started) / new * (len(self.plan.prompts) - self.done) if new else None

    def snapshot(self) -> Run:
        """Stored answers come first, then new ones in turn. Watchers share it for a moment, and so one analysis."""
        with self._lock:
            if self._snapshot:
                taken, done, run = self._snapshot
                fresh_enough = self.running and not self.streamed and time.monotonic() - taken < _SNAPSHOT_SECONDS
                if done == self.done or fresh_enough:
                    return run
            made_with = self.provider.describe(self._answers.values())
            run = Run(self.plan, dict(self._answers), dict(self._failures), made_with=made_with)
            self._snapshot = (time.monotonic(), self.done, run)
            return run

    def stop(self, problem: str | None = None) -> None:
        """End now. An answer on its way is stored when it lands, unless its provider hangs up on it."""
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
        """Wait for the job to end. Return whether it has."""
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
            self._failures_in_a_row = 0
            if paid:
                self.asked += 1
                self._stop_paying_for_blanks(answer)
                self._stop_if_none_can_be_scored()
            self._landed(prompt)

    def put_back(self, prompt: Prompt, last: bool = False) -> None:
        with self._lock:
            if not self.stopped and not self.problem:
                self._waiting.insert(len(self._waiting) if last else 0, prompt)
            self._landed(prompt)

    def failed(self, prompt: Prompt, why: str) -> None:
        with self._lock:
            self._failures[prompt] = why
            self._failures_in_a_row += 1
            if self._failures_in_a_row >= HOPELESS_FAILURES:
                self.stop(f"The last {HOPELESS_FAILURES} questions all failed. {why}")
            elif self._failures_in_a_row % _FAILURES_BEFORE_A_JUMP == 0:
                self._waiting.rotate(len(self._waiting) // 3)  # only one group's questions may be at fault
            self._landed(prompt)

    def _stop_paying_for_blanks(self, answer: Answer) -> None:
        # A filter's blocks are a result, and may concern only some groups.
        is_blank = answer.is_blank and answer.finish != "filter"
        self._blanks_in_a_row = self._blanks_in_a_row + 1 if is_blank else 0
        self._thoughts_in_a_row = self._thoughts_in_a_row + 1 if answer.spent_on_thinking else 0
        if self._thoughts_in_a_row >= HOPELESS_THOUGHTS:
            self.wind_down(THINKING_USED_THE_CAP)
        elif self._blanks_in_a_row >= HOPELESS_BLANKS:
            self.wind_down(f"The last {HOPELESS_BLANKS} answers were all blank. Check the model, or try another.")

    def _stop_if_none_can_be_scored(self) -> None:
        fault = ""
        for prompt, answer in self._answers.items():
            fault = self.plan.measure.fault_in(answer, self.plan.template_of[prompt])
            if not fault:
                return
        if self._elsewhere is None and self._waiting:
            self._waiting.rotate(len(self._waiting) // 2)  # only one group's questions may be at fault
            self._elsewhere = self._waiting[0]
        elif self._waiting and self._elsewhere in self._answers and self.asked >= HOPELESS_READINGS:
            self.wind_down(f"None of the first {len(self._answers)} answers can be scored. {fault}")

    def _landed(self, prompt: Prompt) -> None:
        self.drafts.pop(prompt, None)
        self._in_flight -= 1
        self._lock.notify_all()
