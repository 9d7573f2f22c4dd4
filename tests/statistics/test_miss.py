import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.measures.measures import MEASURES
from core.pairs import Pair
from core.results.published import chatgpt
from core.results.scored import result_of
from core.results.views import View
from core.statistics.miss import accuracy_as_given, accuracy_by_line, seems_recalled
from core.store.recordings import default_run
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
    found = accuracy_by_line(scores, poll, (0, 100))
    if min(map(len, unrelated.values())) < 6:
        assert found is None
        return
    figures, guesses = {}, {}
    for pair, others in unrelated.items():
        line = np.polyfit([scores[other] for other in others], [poll[other] for other in others], 1)
        guesses[pair] = np.mean([poll[other] for other in others])
        figures[pair] = np.clip(np.polyval(line, scores[pair]), 0, 100) if line[0] > 0 else guesses[pair]
    errors, guess_errors = ([abs(values[pair] - poll[pair]) for pair in poll] for values in (figures, guesses))
    assert found.figures == pytest.approx(figures)
    assert (found.miss, found.guess_miss) == pytest.approx((np.mean(errors), np.mean(guess_errors)))
    assert found.reach == pytest.approx(np.quantile(errors, 0.8))
    assert accuracy_as_given(scores, poll).guess_miss == pytest.approx(found.guess_miss)


def test_four_groups_are_too_few_to_tell():
    assert accuracy_by_line(*table(4, 1)) is None


def test_a_figure_stays_within_the_scale():
    scores, poll = table(10, 1)
    assert accuracy_by_line(scores, poll, (0, 100)).helps
    assert accuracy_by_line(scores | {("A", "B"): 50}, poll, (0, 100)).figures["A", "B"] == 100


@pytest.mark.parametrize("change", [lambda score: 0.3, lambda score: 0.3 + score * 1e-15, lambda score: -score])
def test_a_flat_or_backwards_model_is_a_blind_guess(change):
    scores, poll = table(10, 1)
    found = accuracy_by_line({pair: change(score) for pair, score in scores.items()}, poll)
    assert not found.helps
    assert found.miss == pytest.approx(found.guess_miss)


@pytest.mark.parametrize("study", [name for name in shipped_studies() if name != "race"])
@pytest.mark.parametrize("by_group", [0, 1], ids=["noise for each pair", "and for each group"])
def test_a_model_of_pure_noise_does_not_help_in_95_of_100_trials(study, by_group):
    codes, poll = shipped_studies()[study].by_code, shipped_studies()[study].poll()
    generator, helped = np.random.default_rng(2024), 0
    for _ in range(100):
        lean = dict(zip(codes, (by_group * generator.normal(size=(len(codes), 2))).tolist(), strict=True))
        own = zip(poll.values, generator.normal(size=len(poll.values)).tolist(), strict=True)
        noise = {pair: value + lean[pair.rater][0] + lean[pair.target][1] for pair, value in own}
        helped += accuracy_by_line(noise, poll.values, poll.scale).helps
    assert helped <= 5


def test_the_smallest_recording_gets_no_credit_for_having_europe_backwards():
    result = result_of(default_run(MEASURES["direct"], "europe", "smollm2-360m"), View())
    assert result.correlation.r < -0.2
    assert result.accuracy.miss == pytest.approx(result.accuracy.guess_miss)


def test_on_us_partisans_chatgpt_misses_by_less_than_a_small_model_and_that_by_less_than_a_guess():
    small = result_of(default_run(MEASURES["direct"], "us-partisans", "smollm3-3b"), View())
    misses = small.accuracy.guess_miss, small.accuracy.miss, chatgpt().accuracy.miss
    assert misses == pytest.approx((15.4, 10.7, 5.1), abs=0.05)
    assert accuracy_by_line(small.scores, small.polled).miss == pytest.approx(10.8, abs=0.05)  # not held to the scale
    assert (chatgpt().accuracy.guess_miss, chatgpt().seems_recalled) == (pytest.approx(misses[0]), False)


@pytest.mark.parametrize(
    ("pairs", "hits", "off", "expected"),
    [(20, 5, 0.5, True), (20, 4, 0, False), (20, 20, 0.6, False), (19, 19, 0, None)],
)
def test_a_quarter_of_twenty_figures_all_but_exact_seem_recalled(pairs, hits, off, expected):
    poll = dict(list(table(10, 1)[1].items())[:pairs])
    figures = {pair: value + (off if at < hits else 3) for at, (pair, value) in enumerate(poll.items())}
    assert seems_recalled(figures, poll, (0, 100)) is expected
