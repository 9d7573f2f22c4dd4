"""One pair among others by the same model and measure. A score alone says little; its place says more."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from statistics import fmean, pstdev

from ...pairs import Pair
from ...statistics.correlation import NOISE
from ...study.comparison_pairs import FEWEST_OTHERS
from ...words import count
from ..headlines import in_english, pair_sentence, poll_sentence
from ..result import Result, Row

ByQuestion = dict[str, list[float]]  # a pair's scores, by template


@dataclass(frozen=True)
class Place:
    above: int  # how many of the others it is warmer than
    level: int
    others: int

    @classmethod
    def of(cls, pair: Pair, values: Mapping[Pair, float]) -> "Place":
        gaps = [values[pair] - value for other, value in values.items() if other != pair]
        return cls(sum(gap > NOISE for gap in gaps), sum(abs(gap) <= NOISE for gap in gaps), len(gaps))

    @property
    def share(self) -> float:
        """0 for the coldest and 1 for the warmest. A tie counts half."""
        return (self.above + self.level / 2) / self.others

    @property
    def ties(self) -> str:
        return f" (level with {self.level})" if self.level else ""


@dataclass(frozen=True)
class Yardstick:
    result: Result  # the pair, in one direction or both
    others: Result | None = None
    usual: "Yardstick | None" = None  # the same under the usual questions, where the user asked their own

    @cached_property
    def scores(self) -> dict[Pair, float]:
        return {**(self.others.scores if self.others else {}), **self.result.scores}

    @property
    def has_others(self) -> bool:
        return bool(self.others and len(self.others.scores) >= FEWEST_OTHERS)

    @property
    def unscored(self) -> int:
        return self.result.unscored + (self.others.unscored if self.others else 0)

    @cached_property
    def poll_values(self) -> dict[Pair, float]:
        """For the pairs that the model has a score for, so that like is compared with like."""
        poll = self.result.poll
        return {pair: value for pair, value in poll.values.items() if pair in self.scores} if poll else {}

    def place(self, pair: Pair) -> Place | None:
        return Place.of(pair, self.scores) if self.has_others and pair in self.scores else None

    def poll_place(self, pair: Pair) -> Place | None:
        enough = pair in self.poll_values and len(self.poll_values) > FEWEST_OTHERS
        return Place.of(pair, self.poll_values) if enough else None

    def sentence(self, pair: Pair) -> str:
        result, place = self.result, self.place_in_words(pair)
        if not place:
            return f"{pair_sentence(result, pair)} {poll_sentence(result, pair)}"
        rater, target = (in_english(result.study.by_code[code]) for code in pair)
        return f"{result.model}'s answers about how {rater} feel about {target} scored {place}."

    def place_in_words(self, pair: Pair) -> str:
        place, polled = self.place(pair), self.poll_place(pair)
        if not place:
            return ""
        words = f"warmer than {place.above} of {count(place.others, 'other pair')}{place.ties}"
        if not polled:
            return words
        among = "" if polled.others == place.others else f" of {polled.others}"
        return f"{words}; in the poll, warmer than {polled.above}{among}{polled.ties}"

    def by_question(self, pair: Pair) -> ByQuestion:
        return _by_question([row for row in self.result.rows if row.question.pair == pair])

    def standardised_by_question(self, pair: Pair) -> ByQuestion:
        """Each score against the same question's scores for all the pairs, which takes out a model's general warmth."""
        every = _by_question([*self.result.rows, *(self.others.rows if self.others else ())])
        found = {}
        for template, scores in self.by_question(pair).items():
            centre, spread = fmean(every[template]), pstdev(every[template])
            found[template] = [(score - centre) / spread if spread > NOISE else 0.0 for score in scores]
        return found


def _by_question(rows: list[Row]) -> ByQuestion:
    found: defaultdict[str, list[float]] = defaultdict(list)
    for row in rows:
        if row.counted and row.score is not None:
            found[row.question.template].append(row.score)
    return dict(found)
