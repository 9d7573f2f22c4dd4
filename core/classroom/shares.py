"""The requests that a class may send, and each guest's share of them."""

import threading
from collections import Counter

from ..engine.money.limit import Limit, LimitError
from ..errors import IntergroupError
from .rules import KeptRules

CLASS_SPENT = "The class's limit is used up. Ask your host to raise it, then ask again."
SHARE_SPENT = "Your share of the class's limit is used up. Ask your host to raise it, then ask again."


class ClassLimit:
    def __init__(self, rules: KeptRules) -> None:
        self.rules = rules  # the host may replace them at any time
        self.used = 0
        self._used_by: Counter[str] = Counter()
        self._lock = threading.Lock()

    @property
    def left(self) -> int:
        return max(0, self.rules.requests - self.used)

    def left_for(self, member: str) -> int:
        return max(0, self.rules.each_share - self._used_by[member])

    def shortage(self, member: str) -> str:
        """Why they can't send even one request now, if they can't."""
        if not self.left:
            return CLASS_SPENT
        if not self.left_for(member):
            return SHARE_SPENT
        return ""

    def check(self, member: str, needed: int) -> None:
        advice = "Ask your host to raise it, or choose less."
        if needed > self.left:
            raise IntergroupError(f"That takes {needed:,} requests, and the class has {self.left:,} left. {advice}")
        if needed > (left := self.left_for(member)):
            raise IntergroupError(f"That takes {needed:,} requests, and your share has {left:,} left. {advice}")

    def take(self, member: str) -> None:
        with self._lock:
            if shortage := self.shortage(member):
                raise LimitError(shortage)
            self.used += 1
            self._used_by[member] += 1

    def refund(self, member: str) -> None:
        with self._lock:
            self.used -= 1
            self._used_by[member] -= 1


class GuestLimit(Limit):
    """Draws on the class's limit. A request that brings no answer costs nothing."""

    def __init__(self, of_class: ClassLimit, member: str) -> None:
        super().__init__()
        self._of_class = of_class
        self._member = member

    def take_request(self) -> bool:
        self._of_class.take(self._member)
        return super().take_request()

    def release(self, counts: bool) -> None:
        super().release(counts)
        self._of_class.refund(self._member)
