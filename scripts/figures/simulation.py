"""The error rates in docs/method.md, from seeded tables in which groups have effects of their own."""

import itertools
import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from core.disk.files import ROOT
from core.pairs import Pair
from core.results.trust import SIGNIFICANT
from core.statistics.correlation import Vector, correlate
from core.statistics.group_effects import difference_in_r
from core.statistics.permutation import permute
from core.study.shipped import read_csv, shipped_studies

_SEED = 2024
_TRIALS = 1_000
_SHUFFLES = 500


class Mix(NamedTuple):
    """The standard deviation of each part of a simulated value."""

    rater: float = 1
    target: float = 1
    mutual: float = 0  # shared by a pair and its reverse
    own: float = 1


EVEN = Mix()
STRONG_TARGETS = Mix(target=3)
MUTUAL = Mix(mutual=2)


def shapes() -> dict[str, Sequence[Pair]]:
    found: dict[str, Sequence[Pair]] = {}
    for name in ("race", "religion", "nationality", "parties-britain", "world", "us-groups"):
        found[name] = list(shipped_studies()[name].polls[0].values)
    generator = np.random.default_rng(_SEED)

    def some(pairs: Sequence[Pair], share: float) -> list[Pair]:
        return [pairs[at] for at in generator.permutation(len(pairs))[: round(share * len(pairs))]]

    one_way = some([Pair(*codes) for codes in itertools.combinations("ABCDEFGHIJKL", 2)], 0.3)
    sparse = read_csv(ROOT / "tests" / "polls" / "poll_files" / "sparse-20-groups.csv")
    return found | {
        "nationality, a fifth missing": some(found["nationality"], 0.8),
        "world, half missing": some(found["world"], 0.5),
        "12 groups, sparse, both ways": one_way + [Pair(target, rater) for rater, target in one_way],
        "20 groups, sparse": [Pair(row["from"], row["to"]) for row in sparse],
    }


def tables(pairs: Sequence[Pair], mix: Mix, trials: int, generator: np.random.Generator) -> Vector:
    """A row of values for each trial."""

    def shared_by(keys: Sequence[object]) -> Vector:
        distinct, places = np.unique([str(key) for key in keys], return_inverse=True)
        return generator.normal(size=(trials, len(distinct)))[:, places]

    values = mix.rater * shared_by([pair.rater for pair in pairs])
    values += mix.target * shared_by([pair.target for pair in pairs])
    values += mix.mutual * shared_by([sorted(pair) for pair in pairs])
    return values + mix.own * shared_by(pairs)


def following(polls: Vector, unrelated: Vector, r: float) -> Vector:
    """Tables whose true correlation with the polls is r."""
    return r * polls + math.sqrt(1 - r**2) * unrelated


def significant(pairs: Sequence[Pair], trials: int, mix: Mix = EVEN, r: float = 0) -> tuple[float, float]:
    """How often the ordinary p, and the shuffle test's, fall under 0.05."""
    generator = np.random.default_rng(_SEED)
    polls = tables(pairs, mix, trials, generator)
    models = following(polls, tables(pairs, mix, trials, generator), r)
    ordinary = shuffled = 0
    for model_values, poll_values in zip(models, polls, strict=True):
        scores, poll = _by_pair(pairs, model_values), _by_pair(pairs, poll_values)
        p, permutations = correlate(scores, poll).p, permute(scores, poll, _SHUFFLES)
        assert p is not None and permutations
        ordinary += p < SIGNIFICANT
        shuffled += permutations.p < SIGNIFICANT
    return ordinary / trials, shuffled / trials


def coverage(pairs: Sequence[Pair], trials: int, first_r: float, second_r: float, mix: Mix = EVEN) -> float:
    """How often the interval for a difference in r holds the true difference."""
    generator = np.random.default_rng(_SEED)
    polls = tables(pairs, mix, trials, generator)
    firsts = following(polls, tables(pairs, mix, trials, generator), first_r)
    seconds = following(polls, tables(pairs, mix, trials, generator), second_r)
    covered = 0
    for trial in zip(firsts, seconds, polls, strict=True):
        difference = difference_in_r(*(_by_pair(pairs, values) for values in trial))
        assert difference and difference.interval
        low, high = difference.interval
        covered += low <= first_r - second_r <= high
    return covered / trials


def _by_pair(pairs: Sequence[Pair], values: Vector) -> dict[Pair, float]:
    return dict(zip(pairs, values.tolist(), strict=True))


def _shuffle_rates(pairs: Sequence[Pair]) -> list[float]:
    false_alarms = [significant(pairs, _TRIALS, mix)[1] for mix in (STRONG_TARGETS, MUTUAL)]
    return [*significant(pairs, _TRIALS), *false_alarms, significant(pairs, _TRIALS, r=0.7)[1]]


def _interval_rates(pairs: Sequence[Pair]) -> list[float]:
    return [
        coverage(pairs, _TRIALS, 0.5, 0.5),
        coverage(pairs, _TRIALS, 0.8, 0.4),
        coverage(pairs, _TRIALS, 0.8, 0.4, STRONG_TARGETS),
    ]


def _print_table(columns: list[str], rates: Callable[[Sequence[Pair]], list[float]]) -> None:
    print(f"| Shape | Pairs | {' | '.join(columns)} |")
    print("|---" * (len(columns) + 2) + "|")
    for name, pairs in shapes().items():
        print(f"| {name} | {len(pairs)} | {' | '.join(f'{rate:.1%}' for rate in rates(pairs))} |", flush=True)
    print()


if __name__ == "__main__":
    _print_table(["Ordinary p", "Shuffle test", "Strong targets", "Mutual", "Power at r = 0.7"], _shuffle_rates)
    _print_table(["0.5 and 0.5", "0.8 and 0.4", "Strong targets"], _interval_rates)
