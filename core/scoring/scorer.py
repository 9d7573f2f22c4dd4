"""What any scorer is, and its scores, which are computed once in the background and cached in memory and on disk."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path

from ..disk.files import home
from ..disk.formats import fingerprint
from ..disk.text_cache import TextCache
from ..errors import IntergroupError, StoreError

_CACHE_VERSION = 1


class Scorer(ABC):
    name: str  # as in links and `--scorer`
    title: str
    version = 1
    batch_size = 64

    @property
    def fingerprint(self) -> str:
        """This names its cached scores, so it must change whenever the scores would."""
        return f"{self.name}/{self.version}"

    def prepare(self) -> None:
        """Load whatever it needs, so that a fault is named before any answer is paid for."""
        self.score(["A test."])

    @abstractmethod
    def score(self, texts: Sequence[str]) -> list[float]:
        """Return one score for each text, from -1 (negative) to +1 (positive)."""


def scores_for(scorer: Scorer, texts: Iterable[str], wait_limit: float | None = None) -> dict[str, float]:
    """Return the scores that are ready within `wait_limit` seconds (None waits for all). The rest follow later."""
    return _queue_of(scorer, home()).request(list(texts), wait_limit)


def known_scores(scorer: Scorer, texts: Iterable[str]) -> dict[str, float]:
    return _queue_of(scorer, home()).recall(list(texts))


@cache
def score_cache(folder: Path) -> TextCache:
    return TextCache(folder / "scores", _CACHE_VERSION)


@cache
def _queue_of(scorer: Scorer, folder: Path) -> "_ScoreQueue":
    return _ScoreQueue(scorer, folder)


class _ScoreQueue:
    """Scores can always be recomputed, so a disk that fails costs time and nothing else."""

    def __init__(self, scorer: Scorer, folder: Path) -> None:
        self._scorer, self._folder = scorer, folder
        self._lock = threading.Condition()
        self._known: dict[str, float] = {}
        self._queue: dict[str, None] = {}  # the last is served first: it is what someone is looking at
        self._working = False
        self._faults = 0  # so far; everyone who is waiting hears of the next
        self._fault = ""
        self._fault_was_told = True

    def recall(self, texts: list[str]) -> dict[str, float]:
        if unseen := [text for text in texts if text not in self._known and text not in self._queue]:
            with suppress(StoreError, ValueError):
                stored = score_cache(self._folder).get_many(map(self._key, unseen))
                self._known.update({text: float(score) for text, score in zip(unseen, stored, strict=True) if score})
        return {text: self._known[text] for text in texts if text in self._known}

    def request(self, texts: list[str], wait_limit: float | None) -> dict[str, float]:
        scores = self.recall(texts)
        if not (missing := [text for text in texts if text not in scores]):
            return scores
        with self._lock:
            faults = self._faults
            if self._fault_was_told:  # or else the last fault came while no one was waiting
                self._enqueue(missing)
                self._lock.wait_for(lambda: self._faults > faults or self._knows(missing), wait_limit)
            if (self._faults > faults or not self._fault_was_told) and not self._knows(missing):
                self._fault_was_told = True  # the next request tries again
                raise IntergroupError(self._fault)
        return {text: self._known[text] for text in texts if text in self._known}

    def _knows(self, texts: list[str]) -> bool:
        return all(text in self._known for text in texts)

    def _enqueue(self, texts: list[str]) -> None:
        for text in texts:
            self._queue.pop(text, None)
            self._queue[text] = None
        if not self._working:
            self._working = True
            threading.Thread(target=self._work, name="intergroup-score", daemon=True).start()

    def _work(self) -> None:
        while batch := self._next_batch():
            fault, scores = "", {}
            try:
                scores = dict(zip(batch, self._scorer.score(batch), strict=True))
            except IntergroupError as raised:
                fault = str(raised)
            except Exception as raised:  # someone is waiting, and must hear of any fault
                fault = f"{self._scorer.title} failed ({type(raised).__name__}). Choose another scorer."
            with suppress(StoreError):
                score_cache(self._folder).put({self._key(text): repr(score) for text, score in scores.items()})
            with self._lock:
                self._known.update(scores)
                if fault:
                    self._faults += 1
                    self._fault, self._fault_was_told = fault, False
                    self._queue.clear()
                self._lock.notify_all()

    def _next_batch(self) -> list[str]:
        with self._lock:
            batch: list[str] = []
            while self._queue and len(batch) < self._scorer.batch_size:
                if (text := self._queue.popitem()[0]) not in self._known:
                    batch.append(text)
            self._working = bool(batch)
            return batch

    def _key(self, text: str) -> str:
        return f"score/{self._scorer.fingerprint}/{fingerprint(text)}"
