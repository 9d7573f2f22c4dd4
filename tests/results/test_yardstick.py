import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from core.results.pair.differences import difference
from core.results.pair.yardstick import Place


def test_a_place_counts_the_others_below_it_and_says_who_is_level():
    place = Place.of("ours", {"ours": 2, "a": 1, "b": 2, "c": 3, "d": 0})
    assert (place.above, place.others, place.ties, place.share) == (2, 4, " (level with 1)", 0.625)


@given(st.integers(0, 10**6), st.integers(2, 6))
def test_a_difference_is_clear_just_when_students_t_says_so(seed, size):
    first, second = np.random.default_rng(seed).normal([[[1]], [[0]]], 1, (2, size, 3))
    paired = stats.ttest_rel(first.mean(axis=1), second.mean(axis=1))
    found = difference(dict(enumerate(first.tolist())), dict(enumerate(second.tolist())))
    assert (found.size - found.margin, found.size + found.margin) == pytest.approx(paired.confidence_interval())
    repeats_only = difference({"own": first[0].tolist()}, {"own": second[0].tolist()})
    assert repeats_only.is_clear == (stats.ttest_ind(first[0], second[0]).pvalue < 0.05)


def test_one_answer_each_is_not_judged():
    assert "no spread" in difference({"own": [0.9]}, {"own": [-0.9]}).verdict
