"""How fast one server may be asked: everyone's shared pause, and how many requests go at once."""

import math
import time

FIRST_PAUSE_SECONDS = 0.25
THROTTLE_WAIT_LIMIT = 600  # seconds; past these limits, a run stops and says so
OUTAGE_WAIT_LIMIT = 60
TROUBLE_WORTH_NAMING = 2  # seconds
_LONGEST_PAUSE_SECONDS = 30
_LONGEST_OUTAGE_PAUSE_SECONDS = 4
_SUCCESSES_TO_SPEED_UP = 20


class Pace:
    """Its endpoint's lock guards it."""

    def __init__(self, concurrency: int) -> None:
        self.concurrency = self.at_once = concurrency
        self.reason = ""  # for the pause
        self.last_known_up = -math.inf  # when the latest request that got an answer was sent
        self._paused_until = 0.0
        self._trouble_since: float | None = None
        self._successes = 0

    @property
    def pause_seconds(self) -> float:
        return self._paused_until - time.monotonic()

    @property
    def in_trouble(self) -> bool:
        """The trouble has lasted long enough to mention: one long pause, or many short ones."""
        since = self._trouble_since
        if since is not None and time.monotonic() - since >= TROUBLE_WORTH_NAMING:
            return True
        return self.pause_seconds >= TROUBLE_WORTH_NAMING

    def start_afresh(self) -> None:
        self._trouble_since = None

    def succeeded(self, sent: float) -> None:
        self.last_known_up = max(self.last_known_up, sent)
        self._trouble_since = None
        self._successes += 1
        if self.at_once < self.concurrency and self._successes >= _SUCCESSES_TO_SPEED_UP * self.at_once:
            self.at_once += 1
            self._successes = 0

    def slow_down(self, busy: int, retry_after: float | None) -> bool:
        """Send no more at once than the server was just handling. Return whether waiting is still worth it."""
        self.at_once = max(1, min(self.at_once, busy))
        self._successes = 0
        waited = self._seconds_in_trouble()
        pause = retry_after or min(max(waited, FIRST_PAUSE_SECONDS), _LONGEST_PAUSE_SECONDS)
        if waited + pause > THROTTLE_WAIT_LIMIT:
            return False
        self._pause(pause, "The server is limiting requests")
        return True

    def wait_for_server(self, retry_after: float | None) -> bool:
        """Return whether waiting is still worth it."""
        waited = self._seconds_in_trouble()
        if waited > OUTAGE_WAIT_LIMIT:
            return False
        pause = retry_after or min(max(waited / 2, FIRST_PAUSE_SECONDS), _LONGEST_OUTAGE_PAUSE_SECONDS)
        self._pause(min(pause, OUTAGE_WAIT_LIMIT), "The server is down")
        return True

    def back_off(self, attempts: int, retry_after: float | None) -> None:
        pause = retry_after or FIRST_PAUSE_SECONDS * 2 ** (attempts - 1)
        self._pause(min(pause, _LONGEST_PAUSE_SECONDS), "The server had an error")

    def _seconds_in_trouble(self) -> float:
        self._trouble_since = self._trouble_since or time.monotonic()
        return time.monotonic() - self._trouble_since

    def _pause(self, seconds: float, reason: str) -> None:
        self._paused_until = max(self._paused_until, time.monotonic() + seconds)
        self.reason = reason
