"""How far a result can be trusted: three questions first, then the finer checks."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from ...statistics.correlation import spearman
from ...statistics.group_effects import leave_one_out, pair_specific_r, target_only_baseline
from ...statistics.permutation import Permutations, permute
from ...words import count, isolated
from ..figures import NOT_ENOUGH, format_p, format_r, format_share
from ..headlines import LITTLE, explained_headline
from ..result import Result
from .robustness import length_r, split_half_reliability

SIGNIFICANT = 0.05
_KNOWS_PAIRS = 0.3  # rules of thumb; docs/method.md says so
_CARRIES = 0.5


class Check(NamedTuple):
    label: str
    value: str
    meaning: str


@dataclass(frozen=True)
class Trust:
    result: Result
    permutations: Permutations | None
    spearman: float | None
    pair_specific_r: float | None
    without_group: dict[str, float]

    @property
    def verdict(self) -> str:
        r, shuffles = self.result.correlation.r, self.permutations
        if r is None or shuffles is None:
            return "Not enough data to judge."
        if shuffles.smallest_p >= SIGNIFICANT:
            return "There are too few groups to tell this from chance."
        if not self.beats_chance:
            return "The model does not agree with the poll more than chance would."
        doubts = []
        if self.pair_specific_r is not None and self.pair_specific_r < _KNOWS_PAIRS:
            doubts.append("it seems mostly to know which groups are popular")
        if self._carrier:
            doubts.append("one group carries much of that")
        agrees = "The model agrees with the poll more than chance would"
        return f"{agrees}, but {' and '.join(doubts)}." if doubts else f"{agrees}."

    @property
    def beats_chance(self) -> bool:
        return bool(self.permutations and self.permutations.p < SIGNIFICANT and (self.result.correlation.r or 0) > 0)

    @property
    def may_be_chance(self) -> bool:
        """Whether r looks like a link, but fails the shuffle test."""
        claims_a_link = abs(self.result.correlation.r or 0) >= LITTLE
        return bool(claims_a_link and self.permutations and self.permutations.p >= SIGNIFICANT)

    @property
    def cautious_headline(self) -> str:
        """For where the verdict is out of sight: the headline's "partly follow" goes by r alone."""
        sentence = explained_headline(self.result)
        return f"{sentence} That may be chance." if self.may_be_chance else sentence

    @property
    def shuffle_sentence(self) -> str:
        if not self.permutations:
            return ""
        share = format_share(self.permutations.as_strong, len(self.permutations.rs))
        if (self.result.correlation.r or 0) > 0:
            return f"{share.capitalize()} shuffles of the groups' names did as well."
        return f"{share.capitalize()} shuffles of the groups' names gave a link as strong, either way."

    @property
    def checks(self) -> tuple[Check, Check, Check]:
        return self._against_chance(), self._pairs_or_popularity(), self._one_group()

    @property
    def _carrier(self) -> str | None:
        r = self.result.correlation.r or 0
        if r < LITTLE:
            return None
        return next((code for code, left in self.without_group.items() if left < r * _CARRIES), None)

    def _against_chance(self) -> Check:
        question, shuffles = "Better than chance?", self.permutations
        if shuffles is None:
            return Check(question, NOT_ENOUGH, "It takes at least three pairs with differing scores.")
        meaning = (
            f"Shuffle the groups' names, and {shuffles.as_strong:,} of {count(len(shuffles.rs), 'order')} give a link "
            "at least this strong. Under 1 in 20, with a positive r, counts as better than chance."
        )
        if shuffles.smallest_p > 0.01:
            meaning += f" So few groups can't do better than 1 in {len(shuffles.rs)}."
        return Check(question, format_share(shuffles.as_strong, len(shuffles.rs)), meaning)

    def _pairs_or_popularity(self) -> Check:
        question, r = "Pairs, or only who is popular?", self.pair_specific_r
        if r is None:
            return Check(question, NOT_ENOUGH, "It takes four or more groups, and scores that vary by pair.")
        reading = "Some is left, so the model may know" if r >= _KNOWS_PAIRS else "Little is left: the model misses"
        meaning = "The agreement after taking out how warm each group is in general, as rater and as target."
        return Check(question, f"r = {format_r(r)}", f"{meaning} {reading} what is special to a pair.")

    def _one_group(self) -> Check:
        question = "Does one group carry it?"
        if not self.without_group:
            return Check(question, NOT_ENOUGH, "Too few pairs are left once a group is taken out.")
        code, lowest = next(iter(self.without_group.items()))
        if (self.result.correlation.r or 0) < LITTLE:
            reading = "There is little or no agreement to carry."
        else:
            reading = "That group carries much of the result." if self._carrier else "No one group carries the result."
        name = isolated(self.result.study.by_code[code].name)
        return Check(question, f"r = {format_r(lowest)}", f"The lowest r with one group left out ({name}). {reading}")


@lru_cache(maxsize=32)
def assess(result: Result) -> Trust:
    scores, poll = result.scores, result.polled
    lowest_first = dict(sorted(leave_one_out(scores, poll).items(), key=lambda item: item[1]))
    return Trust(result, permute(scores, poll), spearman(scores, poll), pair_specific_r(scores, poll), lowest_first)


def finer_checks(trust: Trust) -> list[Check]:
    result, shuffles = trust.result, trust.permutations
    poll = {pair: value for pair, value in result.polled.items() if pair in result.scores}
    checks = [
        Check("Shuffle test's p", format_p(shuffles.p if shuffles else None), _how_shuffled(shuffles)),
        Check("Ordinary p", format_p(result.correlation.p), "The paper's p. Optimistic, because pairs share groups."),
        Check("Spearman", format_r(trust.spearman), "Like r, but on ranks, so one far-off pair counts for less."),
        Check(
            "95% interval for r",
            _span(result.correlation.interval or ()),
            "Fisher's interval. It treats pairs as independent, so it is too narrow.",
        ),
        Check("r without one group", _span(trust.without_group.values()), "The range, leaving out each group in turn."),
        Check("Pair-specific r", format_r(trust.pair_specific_r), "r after removing each rater's and target's effect."),
        Check(
            "Target-only baseline",
            format_r(target_only_baseline(poll)),
            "The r from knowing only how popular each target is. It reads the poll itself: a reference, not a rival.",
        ),
        Check(
            "Split-half reliability",
            format_r(split_half_reliability(result)),
            "How well half the answers predict the other half (Spearman-Brown). Below about 0.8, more repeats help.",
        ),
    ]
    if result.measure.scores_text:
        meaning = "r between an answer's score and its word count. VADER drifts towards ±1 on long answers."
        checks.append(Check("Score against length", format_r(length_r(result)), meaning))
    return checks


def _how_shuffled(shuffles: Permutations | None) -> str:
    if not shuffles:
        return "The share of shuffles with a link as strong."
    tried = "all" if shuffles.exact else "a seeded sample of"
    words = f"The share of shuffles with a link as strong, from {tried} {count(len(shuffles.rs), 'order')}."
    if shuffles.filled_pairs:
        words += f" It is approximate: {count(shuffles.filled_pairs, 'missing pair')} had to be filled in to shuffle."
    return words


def _span(values: Iterable[float]) -> str:
    ordered = sorted(values)
    return f"{format_r(ordered[0])} to {format_r(ordered[-1])}" if ordered else NOT_ENOUGH
