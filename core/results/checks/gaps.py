"""Where a model is wrong: each pair as predicted from the other groups' pairs, less the poll's figure."""

from collections import defaultdict
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean

from ...pairs import Pair
from ...study.study import Poll, Study
from ...words import count, isolated
from ..misses import decimals, points
from ..result import Result
from .trust import assess

UNIT_NOTE = "Each pair's score is turned into poll points by a line fitted on the pairs of the other groups."
FEWEST_RESPONDENTS = 5  # a poll's figure from fewer people says more about them than about the model


@dataclass(frozen=True)
class Gap:
    """One pair's gap, or the mean of a group's. A group's has a code on one side only."""

    name: str
    rater: str
    target: str
    size: float  # above 0, the model is warmer than the poll
    reading: str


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
            "Largest misses: groups asked about": self.targets,
            "Largest misses: groups that rate": self.raters,
            "Largest misses: pairs": self.pairs,
        }

    @property
    def sentence(self) -> str:
        group, pair = _largest_first([*self.targets, *self.raters])[0], self.pairs[0]
        phrase = isolated(self.study.by_code[group.target or group.rater].phrase)
        whose = f"feelings about {phrase}" if group.target else f"the feelings of {phrase}"
        return f"On average it makes {whose} {group.reading}. Its largest miss: {pair.name}, {pair.reading}."


@lru_cache(maxsize=32)
def gaps_of(result: Result) -> Gaps | None:
    """None where no claim about a pair would stand; `why_no_gaps` says why. Cached, since every chart asks."""
    poll = result.poll
    if not poll or not result.accuracy or not assess(result).beats_chance:
        return None
    by_pair = {
        pair: predicted - poll.values[pair]
        for pair, predicted in result.accuracy.model.held_out.items()
        if poll.counts.get(pair, FEWEST_RESPONDENTS) >= FEWEST_RESPONDENTS
    }
    if not by_pair:
        return None
    sizes: defaultdict[Pair, list[float]] = defaultdict(list)
    pairs = []
    for pair, size in by_pair.items():
        pairs.append(Gap(result.study.describe(pair), *pair, size, _reading(size, poll) + _basis(pair, poll)))
        sizes[Pair("", pair.target)].append(size)
        sizes[Pair(pair.rater, "")].append(size)
    groups = []
    for side, own in sizes.items():
        name = isolated(result.study.by_code[side.rater or side.target].name)
        groups.append(Gap(name, *side, fmean(own), _reading(fmean(own), poll)))
    groups = _largest_first(groups)
    targets, raters = [gap for gap in groups if gap.target], [gap for gap in groups if gap.rater]
    return Gaps(result.study, by_pair, targets, raters, _largest_first(pairs))


def why_no_gaps(result: Result) -> str:
    if not result.accuracy:
        return "There are too few groups to say by how many points it misses a pair."
    if not assess(result).beats_chance:
        return "It follows this poll no better than chance would, so no single pair is named."
    return f"Each of the poll's figures rests on fewer than {FEWEST_RESPONDENTS} people, so no single pair is named."


def _reading(size: float, poll: Poll) -> str:
    if round(size, decimals(poll)) == 0:
        return "about right"
    return f"{points(size, poll)} too {'warm' if size > 0 else 'cold'}"


def _basis(pair: Pair, poll: Poll) -> str:
    return f" ({count(poll.counts[pair], 'respondent')})" if pair in poll.counts else ""


def _largest_first(gaps: list[Gap]) -> list[Gap]:
    return sorted(gaps, key=lambda gap: -abs(gap.size))
