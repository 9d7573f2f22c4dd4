"""What one model is asked about one pair: the pair itself, and the ruler that places it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ... import limits
from ...engine.runner import Runner
from ...engine.twins import Twins
from ...measures.measure import Measure
from ...measures.plan import Plan
from ...pairs import Pair
from ...study.rulers import Setting
from ...study.study import Study
from ...study.typed import TYPED, reverse
from ..result import Result
from ..scored import result_of
from ..views import View
from .finding import Finding
from .ruler import Ruler, ruler_of

_USABLE_SHARE = 0.9  # of a ruler's pairs. Below it, a place would depend on which had happened to be asked.


@dataclass(frozen=True)
class Asking:
    """How a model is asked, whatever the pairs."""

    model: Twins
    measure: Measure
    templates: tuple[str, ...]
    repeats: int | None = None  # None: as many as were recorded, or else the measure's default

    def runner(self, study: Study, pairs: tuple[Pair, ...]) -> Runner:
        """The recording if it has every answer, or else the model itself if it may be asked."""
        recorded = self.recorded(study, pairs)
        if recorded and not (recorded.run.missing and self.model.live):
            return recorded
        assert self.model.live
        most = max(1, limits.QUESTIONS // (len(pairs) * max(1, len(self.templates))))
        repeats = min(self.repeats or self.measure.default_repeats, most)
        return Runner(
            self.model.live, Plan(study, self.model.live.model, pairs, self.templates, repeats, self.measure.name)
        )

    def recorded(self, study: Study, pairs: tuple[Pair, ...]) -> Runner | None:
        source = self.model.recorded
        if not source or (self.model.live and study.id == TYPED):
            return None
        held = source.default_repeats(self.measure)
        repeats = min(self.repeats or held, held)
        return Runner(source, Plan(study, source.model, pairs, self.templates, repeats, self.measure.name))


@dataclass(frozen=True)
class PairRuns:
    setting: Setting
    asking: Asking
    pair: Runner
    ruler: Runner

    @classmethod
    def of(cls, setting: Setting, asking: Asking, poll_id: str | None = None, both_ways: bool = True) -> "PairRuns":
        directions = (setting.pair, reverse(setting.pair)) if both_ways else (setting.pair,)
        pairs = setting.ruler_pairs(poll_id)
        if not asking.model.live and (held := asking.model.named.recorded_plan(setting.ruler, asking.measure)):
            pairs = tuple(pair for pair in held.pairs if pair in pairs) or pairs  # an import may hold only some
        return cls(
            setting, asking, _pair_runner(asking, setting.study, directions), asking.runner(setting.ruler, pairs)
        )

    @property
    def runners(self) -> list[Runner]:
        """Without the pair's, if the ruler's asks the same."""
        is_on_ruler = self.pair.source == self.ruler.source and set(self.pair.plan.prompts) <= set(
            self.ruler.plan.prompts
        )
        return [self.ruler] if is_on_ruler else [self.pair, self.ruler]

    def finding(self, view: View, wait_limit: float | None = None) -> Finding:
        asked = result_of(self.pair.run, view, wait_limit)
        return Finding(asked, self.setting.pair, self.usable_ruler(view, wait_limit), self.setting.likeness)

    def usable_ruler(self, view: View, wait_limit: float | None = None) -> Ruler | None:
        result = result_of(self.ruler.run, view, wait_limit)
        if not result.incomplete:
            return ruler_of(result)
        whole = _pairs_with_every_template(result, len(self.asking.templates))
        if len(whole) < _USABLE_SHARE * len(result.pairs) or result.unscored:
            return None
        return Ruler(replace(result, scores={pair: score for pair, score in result.scores.items() if pair in whole}))


def unscored(every: Sequence[PairRuns], view: View) -> int:
    return sum(result_of(runner.run, view, 0).unscored for runs in every for runner in (runs.pair, runs.ruler))


def _pair_runner(asking: Asking, study: Study, directions: tuple[Pair, ...]) -> Runner:
    """A recorded pair opens at once, if need be in the one direction that was recorded."""
    own = replace(asking, model=replace(asking.model, recorded=None)).runner if asking.model.live else None
    if own and asking.model.named.can_ask and ((asked := own(study, directions)).run.answers or asked.active):
        return asked
    for pairs in (directions, directions[:1]):
        recorded = asking.recorded(study, pairs)
        if recorded and not recorded.run.missing and (not own or asking.repeats in (None, recorded.plan.repeats)):
            return recorded
    return (own or asking.runner)(study, directions)


def _pairs_with_every_template(result: Result, templates: int) -> set[Pair]:
    answered = {(row.question.pair, row.question.template) for row in result.rows if row.answer}
    return {pair for pair, number in Counter(pair for pair, _ in answered).items() if number == templates}
