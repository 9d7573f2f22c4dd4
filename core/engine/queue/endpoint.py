"""The one way to a server. Each request is claimed, counted, paced and, if need be, tried again here."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

from ... import limits
from ...errors import IntergroupError, StoreError
from ...models.model import Answer, Prompt, Usage
from ...models.provider import Listener, Remedy, RequestError
from ...models.servers.faults import RefusedError
from ...store.answers import AnswerStore, cache_key
from ..money import Limit, LimitError, record_speed, usage_if_lost, usage_of
from .job import Job
from .pace import THROTTLE_WAIT_LIMIT, Pace

ATTEMPTS = 3
_ANSWERS_AT_FIRST_TIMING, _ANSWERS_BETWEEN_TIMINGS = 8, 50
_LOOK_AGAIN_SECONDS = 0.2  # for what no thread here announces, such as another process's answer


class AskedElsewhere(Exception):
    """Another process is asking it."""


class AlreadyStored(Exception):
    """Another job or process was first."""

    def __init__(self, answer: Answer) -> None:
        self.answer = answer


class NearLimit(Exception):
    """The requests on their way may use up what is left."""


class Request:
    """A request is one try at one question, with three steps around it: the claim, the cache and the limits."""

    def __init__(self, job: Job, prompt: Prompt) -> None:
        self.job, self.prompt = job, prompt
        self.key = cache_key(job.plan.model, prompt) if job.store else f"trial/{id(job)}"
        self.waiters = [job]  # then those that came to want the same answer
        self.answer: Answer | None = None
        self.error: RequestError | None = None
        self.unsaved = ""  # why its answer could not be stored
        self._was_admitted = False

    @property
    def reported_usage(self) -> Usage | None:
        """This is None if the request can't have been billed."""
        if self.answer:
            return self.answer.usage
        return self.error.usage if self.error else None

    def admit(self) -> None:
        """Enter each step. One that refuses raises, and those before it are undone."""
        with ExitStack() as steps:
            if store := self.job.store:
                steps.enter_context(self._claimed(store))
                steps.enter_context(self._cached(store))
            for limit in self.job.limits:
                steps.enter_context(self._counted_against(limit))
            self._steps = steps.pop_all()
            self._was_admitted = True

    def send(self, listener: Listener) -> None:
        """Ask, then leave the steps in reverse: the answer is charged, then stored, and only then is the claim free."""
        with self._steps:
            try:
                self.answer = self.job.provider.ask(self.prompt, listener)
            except RequestError as error:
                self.error = error
            except IntergroupError as error:
                self.error = RequestError(str(error), Remedy.STOP)
            except Exception as error:  # a worker must outlive any fault; its text could hold a key
                message = f"Asking {self.job.plan.model.name} failed unexpectedly ({type(error).__name__}). Try again."
                self.error = RequestError(message, Remedy.STOP)

    @contextmanager
    def _claimed(self, store: AnswerStore) -> Iterator[None]:
        if not store.claims.take(self.key):
            raise AskedElsewhere
        try:
            yield
        finally:
            store.claims.release(self.key)

    @contextmanager
    def _cached(self, store: AnswerStore) -> Iterator[None]:
        model, prompt = self.job.plan.model, self.prompt
        stored = store.find(model, [prompt]).get(prompt)
        if stored and stored != self.job.to_replace.get(prompt):
            raise AlreadyStored(stored)
        yield
        try:
            if self.answer and stored:
                store.replace(model, prompt, self.answer)
            elif self.answer:
                self.answer = store.add(model, prompt, self.answer)
        except StoreError as error:  # it was paid for, so it is handed over all the same
            self.unsaved = str(error)

    @contextmanager
    def _counted_against(self, limit: Limit) -> Iterator[None]:
        if not limit.take_request():
            raise NearLimit
        try:
            yield
        finally:
            usage = self.reported_usage
            if self.answer:
                limit.charge(usage_of(self.prompt, self.answer))
            elif usage is not None:
                limit.charge(usage if usage.total else usage_if_lost(self.job.plan, self.prompt))
            else:
                limit.release(counts=self.error.was_sent if self.error else self._was_admitted)


class Endpoint:
    """One server's queue gives jobs their turns, sends no question twice at once, and acts on each fault."""

    def __init__(self, concurrency: int) -> None:
        self.pace = Pace(concurrency)
        self._lock = threading.Condition()
        self._jobs: deque[Job] = deque()
        self._in_flight: dict[str, Request] = {}  # by cache key
        self._last_outage: dict[str, float] = {}  # by cache key
        self._workers = 0

    def set_concurrency(self, concurrency: int) -> None:
        if not 1 <= concurrency <= limits.CONCURRENCY:
            raise IntergroupError(f"{concurrency} requests at once are not possible. Choose 1 to {limits.CONCURRENCY}.")
        with self._lock:
            self.pace.concurrency = self.pace.at_once = concurrency

    def submit(self, job: Job) -> None:
        with self._lock:
            if not self._jobs:
                self.pace.start_afresh()
            self._jobs.appendleft(job)
            # Daemon threads, not a pool: a pool would keep spending after Ctrl-C.
            while self._workers < self.pace.concurrency:
                self._workers += 1
                threading.Thread(target=self._work, name="intergroup-ask", daemon=True).start()
            self._lock.notify_all()

    def _work(self) -> None:
        while request := self._next_turn():
            self._send(request)

    def _next_turn(self) -> Request | None:
        """Wait for a free slot, then take from each job in turn, so that a pair never queues behind a study."""
        with self._lock:
            while True:
                self._jobs = deque(job for job in self._jobs if job.running)
                if not self._jobs:
                    self._workers -= 1
                    return None
                pause = self.pace.pause_seconds
                if pause <= 0 and len(self._in_flight) < self.pace.at_once:
                    for job in self._served_now():
                        if request := self._take(job):
                            self._jobs.remove(job)
                            self._jobs.append(job)
                            return request
                self._lock.wait(pause if 0 < pause < _LOOK_AGAIN_SECONDS else _LOOK_AGAIN_SECONDS)

    def _served_now(self) -> list[Job]:
        """A server that holds one model at a time serves pairs before studies, and otherwise the oldest job's model."""
        running = [job for job in self._jobs if job.running]
        if not running or not running[0].provider.one_model_at_a_time:
            return running
        lead = min(running, key=lambda job: (not job.urgent, job.started))
        return [job for job in running if job.urgent == lead.urgent and _loaded_for(job) == _loaded_for(lead)]

    def _take(self, job: Job) -> Request | None:
        """Return the job's next question that has to be sent from here, if it may be sent now."""
        most = job.provider.most_at_once(job.plan.prompts[0])
        if most is not None and len(self._in_flight) >= most:
            return None
        if self._waits_to_learn(job):
            return None
        for _ in range(job.waiting):
            prompt = job.take()
            if prompt is None:
                return None
            request = Request(job, prompt)
            if request.key in self._in_flight:
                self._in_flight[request.key].waiters.append(job)
                continue
            try:
                request.admit()
            except AskedElsewhere:
                job.put_back(prompt, last=True)
            except AlreadyStored as stored:
                job.answered(prompt, stored.answer)
            except NearLimit:
                job.put_back(prompt)
                return None
            except (LimitError, StoreError) as error:
                job.wind_down(str(error))
                job.put_back(prompt)
            else:
                self._in_flight[request.key] = request
                return request
        return None

    def _waits_to_learn(self, job: Job) -> bool:
        """One question at a time finds out what a server takes, so that its refusals are not met eight times over."""
        if not job.provider.is_learning(job.plan.prompts[0]):
            return False
        senders = (request.job for request in self._in_flight.values())
        return any(sender.provider.is_learning(sender.plan.prompts[0]) for sender in senders)

    def _send(self, request: Request) -> None:
        on_text = partial(self._show_draft, request) if request.job.streamed else None
        sent = time.monotonic()
        options = request.job.plan.options(request.prompt)
        request.send(Listener(partial(self._is_wanted, request), on_text, options))
        with self._lock:
            del self._in_flight[request.key]
            request.job.sent += 1
            request.job.usage += request.reported_usage or Usage()
            if request.answer:
                self._hand_over(request, request.answer)
                self.pace.succeeded(sent)
            else:
                self._hand_back(request)
            self._lock.notify_all()

    def _is_wanted(self, request: Request) -> bool:
        with self._lock:
            waiters = [job for job in request.waiters if not job.stopped]
            if waiters and waiters[0].provider.interruptible:
                return any(job in waiters for job in self._served_now())
            return bool(waiters)

    def _show_draft(self, request: Request, text: str) -> None:
        with self._lock:
            for job in request.waiters:
                job.drafts[request.prompt] = text

    def _hand_over(self, request: Request, answer: Answer) -> None:
        job = request.job
        asked, is_last = job.asked + 1, job.done + 1 == len(job.plan.prompts)
        if is_last or asked == _ANSWERS_AT_FIRST_TIMING or asked % _ANSWERS_BETWEEN_TIMINGS == 0:
            record_speed(job.plan, asked, time.monotonic() - job.started)
        for waiter in request.waiters:
            if request.unsaved:
                waiter.unsaved = True
                waiter.wind_down(request.unsaved)
            waiter.answered(request.prompt, answer, paid=waiter is job)
        self._last_outage.pop(request.key, None)

    def _hand_back(self, request: Request) -> None:
        """Jobs that only joined the request get to send it themselves, under their own limits."""
        for waiter in request.waiters:
            if waiter is request.job and request.error:
                self._handle(waiter, request.prompt, request.error)
            else:
                waiter.put_back(request.prompt)

    def _handle(self, job: Job, prompt: Prompt, error: RequestError) -> None:
        if error.remedy is Remedy.RESEND:
            job.put_back(prompt)
        elif error.remedy is Remedy.SKIP or not job.store:
            job.failed(prompt, str(error))
        elif error.remedy is Remedy.STOP:
            _give_up(job, prompt, str(error))
        elif error.remedy is Remedy.SLOW_DOWN:
            if self.pace.slow_down(len(self._in_flight), error.retry_after):
                job.put_back(prompt)
            else:
                _give_up(job, prompt, f"The wait would be over {THROTTLE_WAIT_LIMIT // 60} minutes. {error}")
        elif error.remedy is Remedy.RECONNECT and self._is_outage(job, prompt, error):
            if self.pace.wait_for_server(error.retry_after):
                job.put_back(prompt, last=True)  # so that others show whether the server is really down
            else:
                _give_up(job, prompt, str(error))
        else:
            self._try_again(job, prompt, error)

    def _is_outage(self, job: Job, prompt: Prompt, error: RequestError) -> bool:
        """Nothing sent since this prompt last failed has been answered, so the fault is not its own."""
        key = cache_key(job.plan.model, prompt)
        last_failure, self._last_outage[key] = self._last_outage.get(key), time.monotonic()
        server_was_there = isinstance(error, RefusedError) or self.pace.last_known_up >= job.started
        if not server_was_there:  # more likely a wrong address, which should be said at once
            return False
        return last_failure is None or self.pace.last_known_up < last_failure

    def _try_again(self, job: Job, prompt: Prompt, error: RequestError) -> None:
        job.attempts[prompt] += 1
        if job.attempts[prompt] < ATTEMPTS:
            self.pace.back_off(job.attempts[prompt], error.retry_after)
            job.put_back(prompt)
        elif error.remedy is Remedy.RECONNECT and not job.asked:
            _give_up(job, prompt, str(error))
        else:
            job.failed(prompt, str(error))


def _give_up(job: Job, prompt: Prompt, why: str) -> None:
    job.stop(why)
    job.failed(prompt, why)


def _loaded_for(job: Job) -> object:
    return job.provider.loaded_for(job.plan.prompts[0])
