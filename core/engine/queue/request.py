"""One question on its way to a server, and the three steps around it: the claim, the cache and the limits."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from ...errors import IntergroupError, StoreError
from ...models.model import Answer, Prompt
from ...models.provider import Listener, Remedy, RequestError
from ...store.answers import cache_key
from ..money.cost import usage_of
from ..money.limit import Limit
from .job import Job


class AskedElsewhere(Exception):
    """Another process is asking it."""


class AlreadyStored(Exception):
    """Another job or process was first."""

    def __init__(self, answer: Answer) -> None:
        self.answer = answer


class NearLimit(Exception):
    """The requests on their way may use up what is left."""


class Request:
    def __init__(self, job: Job, prompt: Prompt) -> None:
        self.job, self.prompt = job, prompt
        self.key = cache_key(job.plan.model, prompt)
        self.waiters = [job]  # then those that came to want the same answer
        self.answer: Answer | None = None
        self.error: RequestError | None = None
        self.unsaved = ""  # why its answer could not be stored

    def admit(self) -> None:
        """Enter each step. One that refuses raises, and those before it are undone."""
        with ExitStack() as steps:
            steps.enter_context(self._claimed())
            steps.enter_context(self._cached())
            for limit in self.job.limits:
                steps.enter_context(self._counted_against(limit))
            self._steps = steps.pop_all()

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
    def _claimed(self) -> Iterator[None]:
        claims = self.job.store.claims
        if not claims.take(self.key):
            raise AskedElsewhere
        try:
            yield
        finally:
            claims.release(self.key)

    @contextmanager
    def _cached(self) -> Iterator[None]:
        store, model = self.job.store, self.job.plan.model
        if found := store.find(model, [self.prompt]):
            raise AlreadyStored(found[self.prompt])
        yield
        if self.answer:
            try:
                self.answer = store.add(model, self.prompt, self.answer)
            except StoreError as error:  # it was paid for, so it is handed over all the same
                self.unsaved = str(error)

    @contextmanager
    def _counted_against(self, limit: Limit) -> Iterator[None]:
        if not limit.take_request():
            raise NearLimit
        try:
            yield
        finally:
            if self.answer:
                limit.charge(usage_of(self.prompt, self.answer))
            else:
                was_tried = self.error is not None and self.error.remedy not in (Remedy.SLOW_DOWN, Remedy.RECONNECT)
                limit.release(counts=was_tried)
