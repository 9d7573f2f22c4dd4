"""Showing a recording's answers one by one, as if they were arriving. Nothing is asked or stored."""

import time
from dataclasses import replace
from functools import lru_cache
from itertools import islice

from ..store.run import Run

SECONDS = 30


class Replay:
    """It is watched like a job. It is only a start time, so it costs nothing and fits in a link."""

    def __init__(self, run: Run, started: float) -> None:
        self._run, self._started = run, started

    @property
    def seconds_left(self) -> float:
        return SECONDS - (time.time() - self._started)

    @property
    def running(self) -> bool:
        return 0 < self.seconds_left <= SECONDS

    def snapshot(self) -> Run:
        # It starts slowly, so that there is time to see the first points land.
        share = min(1, max(0, 1 - self.seconds_left / SECONDS)) ** 1.5
        return _first(self._run, round(share * len(self._run.answers)))


@lru_cache(maxsize=32)
def _first(run: Run, count: int) -> Run:
    return replace(run, answers=dict(islice(run.answers.items(), count)), failures={})
