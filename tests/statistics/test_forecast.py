import itertools

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.pairs import Pair
from core.statistics.forecast import Forecaster, Position
from core.study.shipped import shipped_studies
from scripts.figures.forecasts import HIDDEN, recorded, share_held

SCALE = (0, 100)
POSITIONS = [Position(*new) for new in itertools.product([False, True], repeat=2)]
LARGE_POLLS = [study.id for study in shipped_studies().values() if len(study.poll().cells) > 100]


def table(seed, link=20):
    """Six groups, with holes."""
    generator = np.random.default_rng(seed)
    pairs = [Pair(*codes) for codes in itertools.permutations("ABCDEF", 2) if generator.random() < 0.85]
    scores = {pair: generator.normal(3, 2) for pair in pairs}
    poll = {pair: 50 + link * (scores[pair] - 3) / 2 + generator.normal(0, 15) for pair in pairs}
    return {pair: float(np.clip(value, *SCALE)) for pair, value in poll.items()}, scores


def slow_forecast(poll, standard_scores, wanted, with_model=True):
    """The ridge as plain least squares, with a row added for each penalty."""
    levels = sorted({level for pair in poll for level in enumerate(pair)})

    def row(pair):
        slope = [standard_scores[pair]] if with_model else []
        return [1, *(pair[side] == code for side, code in levels), *slope]

    penalties = np.eye(len(row(wanted)))[1:]
    design, values = np.vstack([[row(pair) for pair in poll], penalties]), [*poll.values(), *[0] * len(penalties)]
    fit = np.linalg.lstsq(design, values)[0]
    if with_model and fit[-1] < 0:
        return slow_forecast(poll, standard_scores, wanted, with_model=False)
    return np.clip(row(wanted) @ fit, *SCALE)


@settings(max_examples=25)
@given(st.integers(0, 10**6), st.sampled_from([20, 0, -20]), st.sampled_from(POSITIONS))
def test_the_forecast_its_range_and_its_rival_equal_their_slow_definition(seed, link, position):
    poll, scores = table(seed, link)
    wanted = Pair("new" if position.new_rater else min(poll).rater, "new" if position.new_target else min(poll).target)
    mean, spread = np.mean(list(scores.values())), np.std(list(scores.values()))
    standard = {pair: (score - mean) / spread for pair, score in (scores | {wanted: scores.get(wanted, 4)}).items()}

    errors = []
    for pair in poll:
        shares_a_new_group = {
            other for other in poll if any(position[side] and other[side] == pair[side] for side in (0, 1))
        }
        rest = {other: value for other, value in poll.items() if other != pair and other not in shares_a_new_group}
        guesses = (
            slow_forecast(rest, standard, pair),
            slow_forecast(rest, standard, pair, False),
            np.mean(list(rest.values())),
        )
        errors.append(np.abs(np.array(guesses) - poll[pair]))

    forecaster = Forecaster(poll, scores, SCALE)
    tested = forecaster.backtest(position)
    assert [tested.miss, tested.rival_miss, tested.guess_miss] == pytest.approx(np.mean(errors, axis=0))
    found = forecaster.forecast(wanted, scores.get(wanted, 4)), forecaster.by_poll_alone(wanted)
    for forecast, with_model, reach in zip(found, (True, False), np.quantile(errors, 0.8, axis=0), strict=False):
        value = slow_forecast(poll, standard, wanted, with_model)
        assert forecast == pytest.approx((value, max(0, value - reach), min(100, value + reach)))


def test_a_forecast_stays_within_the_scale():
    forecaster, pair = Forecaster(*table(1), SCALE), Pair("A", "new")
    assert (forecaster.forecast(pair, 500)[::2], forecaster.forecast(pair, -500)[:2]) == ((100, 100), (0, 0))


@pytest.mark.parametrize("change", [lambda score: 0.3, lambda score: 0.3 + score * 1e-15, lambda score: -score])
def test_a_flat_or_backwards_model_leaves_the_forecast_to_the_poll(change):
    poll, scores = table(1)
    forecaster = Forecaster(poll, {pair: change(score) for pair, score in scores.items()}, SCALE)
    assert forecaster.forecast(Pair("A", "new"), 9) == pytest.approx(forecaster.by_poll_alone(Pair("A", "new")))
    assert not forecaster.backtest(Position()).helps


def test_the_range_widens_with_each_group_that_is_new():
    forecaster = recorded("europe").forecaster
    known, new_target, new_rater, both_new = (forecaster.backtest(position).reach for position in POSITIONS)
    assert known < min(new_rater, new_target) and max(new_rater, new_target) < both_new


def test_a_poll_with_one_rater_forecasts_nothing_for_another():
    poll = {Pair("A", target): float(at) for at, target in enumerate("BCDEFGHIJ")}
    assert Forecaster(poll, poll, None).forecast(Pair("new", "B"), 1) is None


@pytest.mark.slow
@pytest.mark.parametrize("what", HIDDEN)
@pytest.mark.parametrize("study", LARGE_POLLS)
def test_the_range_holds_72_to_88_in_100_of_what_was_hidden(study, what):
    assert 0.72 <= share_held(recorded(study), what) <= 0.88


@pytest.mark.slow
@pytest.mark.parametrize("position", POSITIONS[:3], ids=["a hole", "a new target", "a new rater"])
@pytest.mark.parametrize("study", ["race", "nationality", "parties-britain", "world"])
def test_a_model_of_pure_noise_earns_its_place_in_at_most_5_of_100_trials(study, position):
    poll, generator, helped = shipped_studies()[study].poll(), np.random.default_rng(2024), 0
    for _ in range(100):
        noise = dict(zip(poll.values, generator.normal(size=len(poll.values)).tolist(), strict=True))
        helped += Forecaster(poll.values, noise, poll.scale).backtest(position).helps
    assert helped <= 5
