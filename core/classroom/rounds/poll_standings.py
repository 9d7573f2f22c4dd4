"""How a class's own poll came out, beside the model's answers."""

from functools import cached_property
from statistics import fmean, median

from ...charts import scatter
from ...charts.chart import Chart
from ...charts.strips import Strip, strips
from ...export.spreadsheets import Value
from ...pairs import Pair
from ...ranks import place
from ...results.sentences import how_far_off, points
from ...statistics.miss import Accuracy, accuracy_by_line
from ...statistics.orders import Agreement, agreement
from ...study.study import Study
from ...words import count, isolated
from . import class_poll
from .round import FEWEST_RATERS, NO_GROUP, GuessRound, PollRound, Round, Stage
from .rounds import Rounds
from .standings import GuessStandings, Standings, polled_by, with_places

_WHY_HIDDEN = "With so few, the room could work out what one person said."


class PollStandings(Standings[PollRound]):
    @property
    def heading(self) -> str:
        shown = self.round.stage == Stage.VERDICT and self.round.polled
        return "Does the model know us?" if shown else "What the class said"

    def columns(self) -> dict[str, list[str]]:
        if self.round.stage < Stage.POLL or not self._means:
            return {}
        ratings = [self.round.polled[pair] for pair in self._means]
        columns = {
            "Pair": [self._study.describe(pair) for pair in self._means],
            "Class": with_places(self._means.values(), [polled_by(one.mean, one.people) for one in ratings]),
        }
        if self._scores:
            columns["Model"] = [self._model_cell(pair) for pair in self._means]
        return columns

    def findings(self) -> list[str]:
        own = self.own
        if self.round.stage < Stage.POLL:
            return [f"You guessed that the model will get {own[0]:g}% of the comparisons right."] if own else []
        if not self._means:
            return ["There is nothing to show.", "Try again with fewer groups, or more people."]
        sentences = [*self._miss, *self._order] if self._scores else self._spread
        if self.guesses:
            middle = f"The class's middle guess was that the model would get {self.medians[0]:g}% right."
            sentences = [*sentences, f"{middle} You guessed {own[0]:g}%." if own else middle]
        return sentences

    @property
    def caution(self) -> str:
        raters = {pair.rater for pair in self.round.polled}
        small = [isolated(group.name) for group in self.round.groups if group.code not in raters]
        if self.round.stage < Stage.POLL or not small:
            return ""
        return (
            f"Ratings by a group with fewer than {FEWEST_RATERS} raters are not shown: {', '.join(small)}. "
            f"{_WHY_HIDDEN}"
        )

    @property
    def footnotes(self) -> list[str]:
        played = self.round
        if played.stage < Stage.POLL or not self._means:
            return []
        found = [f"1st is the warmest. The class's figure is a {class_poll.UNIT}. {class_poll.CAVEAT}"]
        if others := [rating for rating in played.ratings if rating.pair.rater == NO_GROUP]:
            means = "; ".join(f"{isolated(self._study.by_code[one.pair.target].name)} {one.mean:g}" for one in others)
            found.append(f"The {others[0].people} people in none of these groups gave: {means}.")
        if self._accuracy:
            found.append("The model's figure comes from a line fitted on the pairs that share neither group.")
        return [*found, played.model_note]

    @property
    def chart(self) -> Chart | None:
        if self._scores:
            return scatter.against_poll(class_poll.result_so_far(self.round))
        if not self.guesses:
            return None
        row = Strip("The model", [guess for (guess,) in self.guesses], {"Class median": self.medians[0]})
        title = f"What {count(len(self.guesses), 'guest')} expected of the model"
        return strips([row], "A guess", "Comparisons right (%)", (0, 100), title, self.round.title)

    def cells(self, so_far: dict[int, float]) -> dict[str, Value]:
        got = f" (it got {self._agreement})" if self._scores else ""
        return {f"guess of the % that the model gets right{got}": so_far.get(0)}

    @cached_property
    def _study(self) -> Study:
        return class_poll.study_of(self.round)

    @cached_property
    def _means(self) -> dict[Pair, float]:
        """Warmest first."""
        return {one.pair: one.mean for one in sorted(self.round.polled.values(), key=lambda one: -one.mean)}

    @cached_property
    def _scores(self) -> dict[Pair, float]:
        return dict(self.round.scores)

    @cached_property
    def _accuracy(self) -> Accuracy | None:
        return accuracy_by_line(self._scores, self._means, self._study.polls[0].scale)

    @cached_property
    def _agreement(self) -> Agreement:
        return agreement(list(self._scores.values()), [self._means[pair] for pair in self._scores])

    def _model_cell(self, pair: Pair) -> str:
        if pair not in self._scores:
            return "no score"
        in_points = f" ({self._accuracy.figures[pair]:.0f})" if self._accuracy else ""
        return place(self._scores[pair], self._scores.values()) + in_points

    @property
    def _spread(self) -> list[str]:
        spread = max(self._means.values()) - min(self._means.values())
        return [f"Our warmest pair is {points(spread, self._study.polls[0])} above our coldest."]

    @property
    def _miss(self) -> list[str]:
        miss = how_far_off(self._accuracy, self._study.polls[0])
        return [miss] if self._accuracy else [self._halves, f"{miss} That takes five groups or more."]

    @property
    def _halves(self) -> str:
        """Needs no fitted line, so it holds for any number of groups."""
        middle = median(self._scores.values())
        warmer = [self._means[pair] for pair, score in self._scores.items() if score > middle]
        colder = [self._means[pair] for pair, score in self._scores.items() if score < middle]
        if not warmer or not colder:
            return "The model scored too many pairs alike to have a warmer and a colder half."
        gap = fmean(warmer) - fmean(colder)
        if not round(gap):
            return "We rated the model's warmer pairs the same as its colder pairs."
        side = "higher" if gap > 0 else "lower"
        return f"We rated the model's warmer pairs {points(gap, self._study.polls[0])} {side} than its colder pairs."

    @property
    def _order(self) -> list[str]:
        found = self._agreement
        if not found.comparisons:
            return ["We rated its pairs alike, so there is no order for it to match."]
        share = f"{found.right / found.comparisons:.0%}"
        return [
            f"Taking the pairs two at a time, it got {found} right: {share}, where a coin gets 50%. With only "
            f"{len(self.round.groups)} groups, luck moves that a long way."
        ]


def standings_of(rounds: Rounds, played: Round, reader: str = "") -> Standings[Round]:
    guesses, own = rounds.guesses_in(played), rounds.guesses_of(played, reader)
    if isinstance(played, PollRound):
        return PollStandings(played, guesses, own)
    assert isinstance(played, GuessRound)
    return GuessStandings(played, guesses, own)
