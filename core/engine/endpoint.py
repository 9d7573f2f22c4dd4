"""One queue for each server: a shared limit and backoff, turns between jobs, and no question sent twice at once."""

import threading
import time
from collections import deque

from .. import limits
from ..errors import IntergroupError, StoreError
from ..models.model import Answer, Prompt
from ..models.provider import Listener, Remedy, RequestError
from ..store.answers import cache_key
from .cost import BudgetError
from .job import Job

FIRST_PAUSE_SECONDS = 0.25
_LONGEST_PAUSE_SECONDS = 30
_PATIENCE_SECONDS = 600  # throttled for longer than this, a run stops and says so
_SUCCESSES_TO_SPEED_UP = 20


class Endpoint:
    def __init__(self, concurrency: int) -> None:
        self.concurrency = self._limit = concurrency
        self._lock = threading.Condition()
        self._jobs: deque[Job] = deque()
        self._in_flight: dict[str, list[Job]] = {}  # by cache key: the job that sent it, then those that joined
        self._workers = self._busy = 0
        self._paused_until = 0.0
        self._throttled_since: float | None = None
        self._successes = 0

    @property
    def pause_seconds(self) -> float:
        return self._paused_until - time.monotonic()

    def set_concurrency(self, concurrency: int) -> None:
        if not 1 <= concurrency <= limits.CONCURRENCY:
            raise IntergroupError(f"{concurrency} requests at once are not possible. Choose 1 to {limits.CONCURRENCY}.")
        with self._lock:
            self.concurrency = self._limit = concurrency

    def submit(self, job: Job) -> None:
        with self._lock:
            if not self._jobs:
                self._throttled_since = None
            self._jobs.appendleft(job)
            # Daemon threads, not a pool: a pool would keep spending after Ctrl-C.
            while self._workers < self.concurrency:
                self._workers += 1
                threading.Thread(target=self._work, name="intergroup-ask", daemon=True).start()
            self._lock.notify_all()

    def _work(self) -> None:
        while turn := self._next_turn():
            self._send(*turn)

    def _next_turn(self) -> tuple[Job, list[Prompt]] | None:
        """Wait for a free slot, then take from each job in turn, so that a pair never queues behind a study."""
        with self._lock:
            while True:
                self._jobs = deque(job for job in self._jobs if job.running)
                if not self._jobs:
                    self._workers -= 1
                    return None
                pause = self.pause_seconds
                if pause <= 0 and self._busy < self._limit:
                    for _ in range(len(self._jobs)):
                        job = self._jobs[0]
                        self._jobs.rotate(-1)
                        if batch := self._take_batch(job):
                            self._busy += 1
                            return job, batch
                self._lock.wait(min(pause, 1) if pause > 0 else 1)

    def _take_batch(self, job: Job) -> list[Prompt]:
        batch: list[Prompt] = []
        while not batch and (prompt := job.take()):
            key = cache_key(job.plan.model, prompt)
            try:
                if key in self._in_flight:
                    self._in_flight[key].append(job)
                elif found := job.store.find(job.plan.model, [prompt]):  # another job or process was first
                    job.answered(prompt, found[prompt])
                else:
                    job.budget.take_request()
                    self._in_flight[key] = [job]
                    batch.append(prompt)
            except (BudgetError, StoreError) as error:
                job.wind_down(str(error))
                job.put_back(prompt)
        return batch

    def _send(self, job: Job, batch: list[Prompt]) -> None:
        model, unanswered = job.plan.model, list(batch)

        def deliver(prompt: Prompt, answer: Answer) -> None:
            self._keep(job, prompt, answer)
            unanswered.remove(prompt)

        def wanted(prompt: Prompt) -> bool:
            return any(not waiter.stopped for waiter in self._in_flight[cache_key(model, prompt)])

        error: IntergroupError | None = None
        try:
            [prompt] = batch
            if answer := job.provider.ask(prompt, Listener(lambda: wanted(prompt))):
                deliver(prompt, answer)
        except IntergroupError as raised:
            error = raised
        except Exception as raised:  # a worker must outlive any fault; its text could hold a key
            error = IntergroupError(f"Asking {model.name} failed unexpectedly ({type(raised).__name__}). Try again.")
        with self._lock:
            self._busy -= 1
            for prompt in unanswered:
                self._release(job, prompt, error)
            self._lock.notify_all()

    def _keep(self, job: Job, prompt: Prompt, answer: Answer) -> None:
        """Store the answer before anyone sees it. If that fails, hand it over anyway and stop spending."""
        problem = None
        try:
            answer = job.store.add(job.plan.model, prompt, answer)
        except StoreError as error:
            problem = str(error)
        with self._lock:
            for waiter in self._in_flight.pop(cache_key(job.plan.model, prompt)):
                if problem:
                    waiter.unsaved = True
                    waiter.wind_down(problem)
                waiter.answered(prompt, answer, paid=waiter is job)
            self._speed_up()

    def _release(self, job: Job, prompt: Prompt, error: IntergroupError | None) -> None:
        """Jobs that only joined the request get to send it themselves, with their own key and budget."""
        for waiter in self._in_flight.pop(cache_key(job.plan.model, prompt)):
            if waiter is not job or error is None:
                waiter.put_back(prompt)
            elif isinstance(error, RequestError) and error.remedy is Remedy.SLOW_DOWN:
                job.budget.return_request()
                job.failed(prompt, self._slow_down(error))
            elif attempts := job.failed(prompt, error):
                hint = error.retry_after if isinstance(error, RequestError) else None
                self._pause(min(hint or FIRST_PAUSE_SECONDS * 2 ** (attempts - 1), _LONGEST_PAUSE_SECONDS))

    def _slow_down(self, error: RequestError) -> RequestError:
        """Send no more at once than the server was just handling. Returns a fatal error once waiting is hopeless."""
        now = time.monotonic()
        self._limit = max(1, min(self._limit, self._busy))
        self._successes = 0
        self._throttled_since = self._throttled_since or now
        waited = now - self._throttled_since
        pause = error.retry_after or min(max(waited, FIRST_PAUSE_SECONDS), _LONGEST_PAUSE_SECONDS)
        if waited + pause > _PATIENCE_SECONDS:
            return RequestError(f"The wait would be over {_PATIENCE_SECONDS // 60} minutes. {error}", Remedy.STOP)
        self._pause(pause)
        return error

    def _speed_up(self) -> None:
        self._throttled_since = None
        self._successes += 1
        if self._limit < self.concurrency and self._successes >= _SUCCESSES_TO_SPEED_UP * self._limit:
            self._limit += 1
            self._successes = 0

    def _pause(self, seconds: float) -> None:
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)
