"""Where a model is wrong, beyond staying near the average: groups that it leans on, and pairs that it has backwards."""

from dataclasses import dataclass
from functools import lru_cache

from ..pairs import Pair
from ..statistics.group_effects import group_leans
from ..study.study import Poll
from ..words import capitalised, count
from .result import Result
from .sentences import briefly, decimals, how_they_feel, in_english, points, too_warm_or_cold
from .trust import assess

FEWEST_RESPONDENTS = 5  # a poll's figure from fewer people says more about them than about the model
_MOST_LISTED = 5
_A_THIRD = 1 / 3

ALLOWED_FOR = (
    "A weak model stays near the average, so it tends to be too warm about cold pairs. The grid includes that habit. "
    "Our words leave it out, by holding each group against other pairs that the poll rates alike."
)
BACKWARDS = "These are in the model's warmest third and the poll's coldest, or the other way round."


@dataclass(frozen=True, eq=False)
class Gaps:
    """Each list has the largest first."""

    result: Result
    poll: Poll
    figures: dict[Pair, float]  # the model's, for the pairs that enough people stand behind

    @property
    def by_pair(self) -> dict[Pair, float]:
        """Above 0, the model is warmer than the poll."""
        gaps = {pair: value - self.poll.values[pair] for pair, value in self.figures.items()}
        return dict(sorted(gaps.items(), key=lambda gap: -abs(gap[1])))

    @property
    def leans(self) -> list[str]:
        found = group_leans(self.figures, self.poll.values) if self._follows_the_poll else {}
        sentences = []
        for group, lean in sorted(found.items(), key=lambda found: -abs(found[1]))[:_MOST_LISTED]:
            if round(lean, decimals(self.poll)):
                name = in_english(self.result.study.by_code[group.rater or group.target])
                whose = f"feelings about {name}" if group.target else f"the feelings of {name}"
                sentences.append(f"It makes {whose} {points(lean, self.poll)} too {'warm' if lean > 0 else 'cold'}.")
        return sentences

    @property
    def backwards(self) -> list[str]:
        """These pairs are in the model's warmest third and the poll's coldest, or the other way round."""
        result, sentences = self.result, []
        for pair in self.by_pair if self._follows_the_poll else ():
            of_model = result.ranking.place(pair, result.scores[pair])
            of_poll = result.poll_ranking.place(pair, self.poll.values[pair])
            if not (of_model and of_poll) or of_model.is_tied:
                continue
            colder, warmer = sorted((of_model.share, of_poll.share))
            if colder < _A_THIRD and warmer > 1 - _A_THIRD:
                sentences.append(self.describe(pair))
        return sentences[:_MOST_LISTED]

    @property
    def summary(self) -> str:
        if not self._follows_the_poll:
            return "The model follows this poll no better than chance would, so no group or pair is singled out."
        return next(iter(self.leans), "We can't be sure that it is too warm or too cold about any one group.")

    def describe(self, pair: Pair) -> str:
        poll, value = self.poll, self.figures[pair]
        subject, polled = capitalised(how_they_feel(self.result.study, pair)), poll.values[pair]
        people = f" from {count(poll.counts[pair], 'respondent')}" if pair in poll.counts else ""
        return (
            f"{subject}: it expects {briefly(value, poll)}, and the poll found {briefly(polled, poll)}{people}. "
            f"That is {too_warm_or_cold(value, polled, poll)}."
        )

    @property
    def _follows_the_poll(self) -> bool:
        return assess(self.result).beats_chance


@lru_cache(maxsize=32)
def gaps_of(result: Result) -> Gaps | None:
    """Return None where there are too few groups, or too few respondents, to say how far off a pair is."""
    poll = result.poll
    if not poll or not result.accuracy:
        return None
    figures = {
        pair: value
        for pair, value in result.accuracy.figures.items()
        if poll.counts.get(pair, FEWEST_RESPONDENTS) >= FEWEST_RESPONDENTS
    }
    return Gaps(result, poll, figures) if figures else None
