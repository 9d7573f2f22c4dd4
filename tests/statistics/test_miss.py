import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.measures.measures import MEASURES
from core.pairs import Pair
from core.results.scored import result_of
from core.results.views import View
from core.statistics.miss import accuracy
from core.store.recordings import showcase
from core.study.shipped import shipped_studies


def table(groups, seed, share=1.0):
    generator = np.random.default_rng(seed)
    pairs = [Pair(*codes) for codes in itertools.permutations("ABCDEFGHIJ"[:groups], 2) if generator.random() < share]
    scores = {pair: generator.normal() for pair in pairs}
    return scores, {pair: float(np.clip(50 + 30 * scores[pair] + generator.normal(0, 15), 0, 100)) for pair in pairs}


@given(st.integers(5, 10), st.integers(0, 10**6), st.sampled_from([0.7, 1.0]))
def test_the_misses_equal_their_slow_definition(groups, seed, share):
    scores, poll = table(groups, seed, share)
    unrelated = {pair: [other for other in poll if not set(other) & set(pair)] for pair in poll}
    found = accuracy(scores, poll, (0, 100))
    if min(map(len, unrelated.values())) < 6:
        assert found is None
        return
    errors, guess_errors = [], []
    for pair, others in unrelated.items():
        line = np.polyfit([scores[other] for other in others], [poll[other] for other in others], 1)
        errors.append(abs(np.clip(np.polyval(line, scores[pair]), 0, 100) - poll[pair]))
        guess_errors.append(abs(np.mean([poll[other] for other in others]) - poll[pair]))
    assert (found.model.miss, found.guess.miss) == pytest.approx((np.mean(errors), np.mean(guess_errors)))
    middle = np.polyval(np.polyfit(list(scores.values()), list(poll.values()), 1), 0.1)
    reach = np.quantile(errors, 0.8)
    assert found.model.forecast(0.1) == pytest.approx((middle, max(0, middle - reach), min(100, middle + reach)))


def test_four_groups_are_too_few_to_tell():
    assert accuracy(*table(4, 1)) is None


def test_a_forecast_stays_within_the_scale():
    found = accuracy(*table(10, 1), (0, 100))
    assert found.helps
    assert (found.forecast(50).value, found.forecast(50).high, found.forecast(-50).low) == (100, 100, 0)


@pytest.mark.parametrize("change", [lambda score: 0.3, lambda score: 0.3 + score * 1e-15, lambda score: -score])
def test_a_flat_or_backwards_model_gets_the_range_of_a_guess(change):
    scores, poll = table(10, 1)
    found = accuracy({pair: change(score) for pair, score in scores.items()}, poll)
    assert not found.helps
    assert found.forecast(9).value == pytest.approx(np.mean(list(poll.values())))


@pytest.mark.parametrize("study", [name for name in shipped_studies() if name != "race"])
@pytest.mark.parametrize("by_group", [0, 1], ids=["noise for each pair", "and for each group"])
def test_a_model_of_pure_noise_does_not_help_in_95_of_100_trials(study, by_group):
    codes, poll = shipped_studies()[study].by_code, shipped_studies()[study].poll()
    generator, helped = np.random.default_rng(2024), 0
    for _ in range(100):
        lean = dict(zip(codes, (by_group * generator.normal(size=(len(codes), 2))).tolist(), strict=True))
        own = zip(poll.values, generator.normal(size=len(poll.values)).tolist(), strict=True)
        noise = {pair: value + lean[pair.rater][0] + lean[pair.target][1] for pair, value in own}
        helped += accuracy(noise, poll.values, poll.scale).helps
    assert helped <= 5


@pytest.mark.slow
@pytest.mark.parametrize("study", [study.id for study in shipped_studies().values() if len(study.poll().cells) > 100])
def test_the_range_holds_75_to_85_in_100_pairs_of_a_group_that_it_has_not_seen(study):
    result, held = result_of(showcase(MEASURES["direct"], study, "smollm3-3b"), View()), []
    for code in result.study.by_code:
        known = {pair: value for pair, value in result.poll.values.items() if code not in pair}
        fitted = accuracy(result.scores, known, result.poll.scale)
        for pair in result.poll.values.keys() - known.keys():
            forecast = fitted.forecast(result.scores[pair])
            held.append(forecast.low <= result.poll.values[pair] <= forecast.high)
    assert 0.75 <= np.mean(held) <= 0.85
