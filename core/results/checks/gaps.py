"""Where a model is wrong: its scores minus the poll's figures, both in standard deviations from their own mean."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean

import numpy as np

from ...pairs import Pair
from ...statistics.correlation import NOISE, PairValues, matched, pearson, standardised, t_quantile
from ...statistics.group_effects import without_group_effects
from ...study.study import Study
from ..result import Result
from .robustness import scores_by_slot

UNIT_NOTE = "Gaps are in standard deviations, since the two scales differ: 1 is a typical distance from the average."
_FALSE_ALARMS = 0.05  # for a whole list, since the reader looks at its largest


@dataclass(frozen=True)
class Gap:
    """One pair's gap, or the mean of a group's. A group's has a code on one side only."""

    name: str
    rater: str
    target: str
    size: float  # above 0, the model is warmer than the poll
    noise: float | None  # the largest size that noise would explain, where that can be told

    @property
    def beyond_noise(self) -> bool:
        return self.noise is not None and abs(self.size) > self.noise + NOISE

    @property
    def direction(self) -> str:
        return "too warm" if self.size > 0 else "too cold"

    @property
    def reading(self) -> str:
        if round(self.size, 1) == 0:
            return "next to no gap"
        amount = f"{abs(self.size):.1f} {self.direction}"
        if self.noise is None:
            return f"{amount}, noise unknown"
        return amount if self.beyond_noise else f"{amount}, within the noise"


@dataclass(frozen=True, eq=False)
class Gaps:
    """Each list has the largest gap first."""

    study: Study
    by_pair: dict[Pair, float]
    targets: list[Gap]
    raters: list[Gap]
    pairs: list[Gap]

    @property
    def rankings(self) -> dict[str, list[Gap]]:
        return {
            "Largest gaps: groups asked about": self.targets,
            "Largest gaps: groups that rate": self.raters,
            "Largest gaps: pairs": self.pairs,
        }

    @property
    def sentence(self) -> str:
        clear_groups = [gap for gap in (*self.targets, *self.raters) if gap.beyond_noise]
        if clear_groups:
            worst = _largest_first(clear_groups)[0]
            phrase = self.study.by_code[worst.target or worst.rater].phrase
            whose = f"feelings about {phrase}" if worst.target else f"the feelings of {phrase}"
            return f"Against the poll, the model's clearest error is to make {whose} {worst.direction}."
        if worst_pair := next((gap for gap in self.pairs if gap.beyond_noise), None):
            return f"No whole group is clearly off, but the model makes {worst_pair.name} {worst_pair.direction}."
        if self.pairs[0].noise is None:
            return f"No whole group is clearly off. The pair furthest off is {self.pairs[0].name}."
        return "No gap between the model and the poll stands out from the noise."


def standard_scores(first: PairValues, second: PairValues) -> tuple[dict[Pair, float], dict[Pair, float]]:
    """Both on one scale, over the pairs that they share. Empty where either has no spread."""
    pairs, x, y = matched(first, second)
    if pearson(x, y) is None:
        return {}, {}
    first_places, second_places = standardised(x).tolist(), standardised(y).tolist()
    return dict(zip(pairs, first_places, strict=True)), dict(zip(pairs, second_places, strict=True))


@lru_cache(maxsize=32)
def gaps_of(result: Result) -> Gaps | None:
    """Cached, since the page, its charts and its dialogs all ask, for each viewer."""
    model, poll = standard_scores(result.scores, result.poll.values if result.poll else {})
    if not model:
        return None
    by_pair = {pair: model[pair] - poll[pair] for pair in model}
    names = {group.code: group.name for group in result.study.groups}
    noise = _noise_of_pairs(result, list(by_pair))
    pairs = [Gap(result.study.describe(pair), *pair, size, noise.get(pair)) for pair, size in by_pair.items()]
    targets, raters = group_gaps(by_pair, names)
    return Gaps(result.study, by_pair, targets, raters, _largest_first(pairs))


def group_gaps(by_pair: PairValues, names: dict[str, str]) -> tuple[list[Gap], list[Gap]]:
    """As targets, and as raters. A group's noise is what the scatter of single pairs could give its mean."""
    as_target: defaultdict[str, list[float]] = defaultdict(list)
    as_rater: defaultdict[str, list[float]] = defaultdict(list)
    for pair, size in by_pair.items():
        as_target[pair.target].append(size)
        as_rater[pair.rater].append(size)
    remainders, freedom = without_group_effects(list(by_pair), np.array(list(by_pair.values())))

    def noise(sizes: list[float]) -> float | None:
        if not freedom:
            return None
        error = float(np.sqrt(remainders @ remainders / freedom / len(sizes)))
        return error * _reach(len(as_target) + len(as_rater), freedom)

    targets = [Gap(names[code], "", code, fmean(sizes), noise(sizes)) for code, sizes in as_target.items()]
    raters = [Gap(names[code], code, "", fmean(sizes), noise(sizes)) for code, sizes in as_rater.items()]
    return _largest_first(targets), _largest_first(raters)


def _noise_of_pairs(result: Result, pairs: list[Pair]) -> dict[Pair, float]:
    """From how much a pair's answers differ, once each question's own level is taken out.

    A few answers can agree by luck, so no pair is taken to be steadier than the average one.
    """
    scores = scores_by_slot(result, pairs)
    answers = np.isfinite(scores).sum(axis=1)
    freedom = int(answers.sum()) - len(pairs) - (scores.shape[1] - 1)
    if not result.run or freedom < 1:
        return {}
    levelled = scores - np.nanmean(scores, axis=0)
    squares = np.nanvar(levelled, axis=1) * answers
    variances = np.maximum(squares / np.maximum(answers - 1, 1), squares.sum() / freedom)
    errors = np.sqrt(variances / answers) / np.std([result.scores[pair] for pair in pairs])
    return dict(zip(pairs, (errors * _reach(len(pairs), freedom)).tolist(), strict=True))


def _reach(gaps: int, freedom: int) -> float:
    """How many standard errors noise gives the largest of this many gaps (Bonferroni)."""
    return t_quantile(1 - _FALSE_ALARMS / 2 / gaps, freedom)


def _largest_first(gaps: list[Gap]) -> list[Gap]:
    return sorted(gaps, key=lambda gap: -abs(gap.size))
