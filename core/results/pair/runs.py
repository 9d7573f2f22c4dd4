"""What one model is asked about one pair: both directions, and other pairs to place them among."""

from dataclasses import dataclass, replace

from ...engine.planning import answered_others
from ...engine.runner import Runner
from ...engine.sources import Source
from ...measures.plan import Plan
from ...pairs import Pair
from ...store.run import Run
from ..result import View
from ..scored import result_of
from .yardstick import Yardstick


@dataclass(frozen=True)
class PairRuns:
    pair: Runner
    comparison: Runner
    stored_others: Run | None

    @classmethod
    def of(cls, source: Source, plan: Plan, comparison_pairs: tuple[Pair, ...]) -> "PairRuns":
        """`plan` holds the two directions. A recording is asked only for what it can have."""
        plan = replace(plan, model=source.model)
        if not source.can_ask:
            plan = replace(plan, repeats=min(plan.repeats, source.default_repeats(plan.measure)))
            forward, back = (replace(plan, pairs=(pair,)) for pair in plan.pairs)
            if source.run_of(forward).answers and not source.run_of(back).answers:
                plan = forward
        comparison = Runner(source, replace(plan, pairs=comparison_pairs))
        return cls(Runner(source, plan), comparison, answered_others(source, plan))

    @property
    def needs_comparison(self) -> bool:
        return not self._has_enough and self.comparison.to_ask > 0

    def yardstick(self, view: View, wait_limit: float | None) -> Yardstick:
        """The comparison pairs are followed live. More than those are read once, as the page opens."""
        others = self.comparison.run if self.comparison.active else self.stored_others
        return Yardstick(
            result_of(self.pair.run, view, wait_limit), result_of(others, view, wait_limit) if others else None
        )

    @property
    def _has_enough(self) -> bool:
        stored = self.stored_others
        return bool(stored and len(stored.plan.pairs) >= len(self.comparison.plan.pairs) and not self.comparison.active)
