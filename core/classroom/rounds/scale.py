"""The range in which a poll's figures are guessed."""

import math
import re
from dataclasses import dataclass

from ...study.study import Poll

_STATED_RANGE = re.compile(r"(-?\d+) to \+?(\d+)")
_FEWEST_STEPS = 25


@dataclass(frozen=True)
class Scale:
    low: float
    high: float

    @property
    def step(self) -> float:
        return 10.0 ** math.floor(math.log10((self.high - self.low) / _FEWEST_STEPS))

    @property
    def middle(self) -> float:
        return self.nearest((self.low + self.high) / 2)

    def nearest(self, value: float) -> float:
        """The step of the scale that is closest, without the noise that a browser's arithmetic adds."""
        within = min(max(value, self.low), self.high)
        return round(round(within / self.step) * self.step, 10)


def scale_of(poll: Poll) -> Scale:
    """Its own, or the one that its unit names, such as "%". Failing that, round numbers beyond its figures."""
    least, most = min(poll.values.values()), max(poll.values.values())
    named = [Scale(*map(float, poll.scale))] if poll.scale else []
    if stated := _STATED_RANGE.search(poll.unit.replace("−", "-")):
        named.append(Scale(float(stated[1]), float(stated[2])))
    if "%" in poll.unit:
        named += [Scale(0.0, 100.0), Scale(-100.0, 100.0)]
    for scale in named:
        if scale.low <= least < most <= scale.high:
            return scale
    margin = 10.0 ** math.floor(math.log10(most - least or 1))
    return Scale((math.ceil(least / margin) - 1) * margin, (math.floor(most / margin) + 1) * margin)
