"""Filling in a made-up poll of 5,000 pairs among 100 groups: the fit and its ranges, in a process of their own."""

import itertools
import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from core.pairs import Pair
from core.statistics.forecast import Forecaster

TARGET = "5 s and 500 MB"
_GROUPS = [f"Group {number}" for number in range(100)]
_POLLED = 5_000


def fill_in() -> None:
    """With two new groups too, so that every kind of range is needed."""
    rng = random.Random(0)
    polled = rng.sample([Pair(*names) for names in itertools.permutations(_GROUPS, 2)], _POLLED)
    poll = {pair: rng.uniform(0, 100) for pair in polled}
    every = [Pair(*names) for names in itertools.permutations([*_GROUPS, "New", "Newer"], 2)]
    scores = {pair: poll.get(pair, 50) + rng.gauss(0, 20) for pair in every}
    forecaster = Forecaster(poll, scores, (0, 100))
    for pair in every:
        if pair not in poll:
            assert forecaster.forecast(pair, scores[pair]) and forecaster.by_poll_alone(pair)


if __name__ == "__main__":
    if sys.argv[1:] == ["--once"]:
        fill_in()
    else:
        from scripts.benchmarks.measuring import measure  # its own imports would count against the fit

        with TemporaryDirectory() as folder:
            cost = measure([sys.executable, "-m", "scripts.benchmarks.fill", "--once"], Path(folder))
        print(
            f"{len(_GROUPS)} groups, {_POLLED:,} pairs: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB (target {TARGET})"
        )
