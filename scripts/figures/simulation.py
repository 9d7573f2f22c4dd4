"""How often two unrelated tables with group effects reach p < 0.05, by the ordinary p and the permutation p."""

import numpy as np

from core.analysis.correlation import correlate
from core.analysis.permutation import permute
from core.analysis.trust import SIGNIFICANT
from core.study.shipped import shipped_studies
from core.study.study import Pair, Study

_SEED = 2024
_TRIALS = 2_000


def false_alarms(study: Study, trials: int) -> tuple[float, float]:
    generator = np.random.default_rng(_SEED)

    def table() -> dict[Pair, float]:
        """An effect for each rater, one for each target, and noise, all standard normal."""
        as_rater, as_target = ({code: generator.normal() for code in study.by_code} for _ in range(2))
        return {pair: as_rater[pair.rater] + as_target[pair.target] + generator.normal() for pair in study.pairs()}

    ordinary = shuffled = 0
    for _ in range(trials):
        scores, poll = table(), table()
        p, permutations = correlate(scores, poll).p, permute(scores, poll)
        assert p is not None and permutations
        ordinary += p < SIGNIFICANT
        shuffled += permutations.p < SIGNIFICANT
    return ordinary / trials, shuffled / trials


if __name__ == "__main__":
    print("| Study's shape | Ordinary p < 0.05 | Permutation p < 0.05 |\n|---|---|---|")
    for shipped in shipped_studies().values():
        rates = false_alarms(shipped, _TRIALS)
        print(f"| {shipped.id}, {len(shipped.pairs())} pairs | {rates[0]:.1%} | {rates[1]:.1%} |")
