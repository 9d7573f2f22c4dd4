"""The forecast's misses in docs/method.md, and how often its 80% range holds figures that were hidden from it."""

from collections.abc import Collection, Iterator
from statistics import fmean

import numpy as np

from core.measures.measures import QUICKEST_MEASURE
from core.pairs import Pair
from core.results.result import Result
from core.results.scored import result_of
from core.results.views import View
from core.statistics.forecast import Forecaster, Position
from core.store.recordings import BEST_RECORDING, default_run
from core.study.shipped import shipped_studies

HIDDEN = ("pairs", "rater", "target")
_SEED = 2024
_DRAWS = 8


def recorded(study_id: str) -> Result:
    return result_of(default_run(QUICKEST_MEASURE, study_id, BEST_RECORDING), View())


def share_held(result: Result, what: str) -> float | None:
    """Of a quarter of the pairs, drawn at random, or of each rater or each target in turn."""
    assert result.poll
    poll, held = result.poll.values, []
    for hidden in _ways_to_hide(sorted(poll), what):
        known = {pair: value for pair, value in poll.items() if pair not in hidden}
        forecaster = Forecaster(known, result.scores, result.poll.scale)
        for pair in hidden:
            if forecast := forecaster.forecast(pair, result.scores[pair]):
                held.append(forecast.low <= poll[pair] <= forecast.high)
    return fmean(held) if held else None


def share_held_elsewhere(result: Result, other: Result) -> float:
    """Of another poll's pairs that this one lacks."""
    assert result.forecaster
    held = []
    for pair, polled in other.polled.items():
        phrases = [other.study.by_code[code].phrase for code in pair]
        here = Pair(*(group.code if (group := result.study.find_group(phrase)) else phrase for phrase in phrases))
        if here not in result.polled and (forecast := result.forecaster.forecast(here, other.scores[pair])):
            held.append(forecast.low <= polled <= forecast.high)
    return fmean(held)


def _ways_to_hide(pairs: list[Pair], what: str) -> Iterator[Collection[Pair]]:
    if what == "pairs":
        generator = np.random.default_rng(_SEED)
        for _ in range(_DRAWS):
            yield {pairs[at] for at in generator.permutation(len(pairs))[: len(pairs) // 4]}
    else:
        for code in sorted({getattr(pair, what) for pair in pairs}):
            yield {pair for pair in pairs if getattr(pair, what) == code}


def _model_alone(result: Result) -> float:
    """A straight line from score to poll, with each pair left out in turn."""
    assert result.poll
    poll, errors = result.poll.values, []
    for pair, polled in poll.items():
        others = [other for other in poll if other != pair]
        line = np.polyfit([result.scores[other] for other in others], [poll[other] for other in others], 1)
        errors.append(abs(np.clip(np.polyval(line, result.scores[pair]), *result.poll.ends) - polled))
    return fmean(errors)


if __name__ == "__main__":
    print("| Poll | A blind guess | The model alone | The poll alone | Both | Held: pairs | rater | target |")
    print("|---" * 8 + "|")
    for study_id in shipped_studies():
        one = recorded(study_id)
        tested = one.forecaster.backtest(Position()) if one.forecaster else None
        assert tested
        misses = [f"{miss:.3g}" for miss in (tested.guess_miss, _model_alone(one), tested.rival_miss, tested.miss)]
        if tested.helps:
            misses[-1] = f"**{misses[-1]}**"
        shares = [share_held(one, what) for what in HIDDEN]
        print(f"| {' | '.join([study_id, *misses, *('' if share is None else f'{share:.0%}' for share in shares)])} |")
    for source, tried_on in (("nationality", "world"), ("world", "nationality")):
        print(
            f"Ranges from {source} hold {share_held_elsewhere(recorded(source), recorded(tried_on)):.0%} of {tried_on}."
        )
