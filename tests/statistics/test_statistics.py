import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from core.pairs import Pair
from core.statistics.correlation import Correlation, correlate, spearman
from core.statistics.group_effects import (
    difference_in_r,
    group_leans,
    leave_one_out,
    pair_specific_r,
    target_only_baseline,
)
from core.statistics.permutation import _filled_copies, permute
from core.study.shipped import shipped_studies
from scripts.figures.simulation import STRONG_TARGETS, coverage, following, shapes, significant
from tests.support import NATIONALITY, RACE, RELIGION

SEEDS = st.integers(0, 10**6)


def tables(seed, pairs):
    return [dict(zip(pairs, row, strict=True)) for row in np.random.default_rng(seed).normal(size=(2, len(pairs)))]


@given(SEEDS, st.integers(4, 42))
def test_r_p_interval_and_spearman_match_scipy(seed, size):
    scores, poll = tables(seed, NATIONALITY.pairs()[:size])
    poll = {pair: round(value, 1) for pair, value in poll.items()}  # makes ties
    x, y = list(scores.values()), list(poll.values())
    ours, theirs = correlate(scores, poll), stats.pearsonr(x, y)
    assert (ours.r, ours.p, *ours.interval) == pytest.approx((*theirs, *theirs.confidence_interval()))
    assert spearman(scores, poll) == pytest.approx(stats.spearmanr(x, y).statistic, abs=1e-12)


@given(SEEDS)
def test_the_permutation_p_matches_its_slow_definition(seed):
    scores, poll = tables(seed, RACE.pairs())
    codes, rs = list(RACE.by_code), []
    for order in itertools.permutations(codes):
        name = dict(zip(codes, order, strict=True))
        rs.append(correlate({Pair(name[a], name[b]): value for (a, b), value in scores.items()}, poll).r)
    assert permute(scores, poll).p == pytest.approx(np.mean(np.abs(rs) >= abs(rs[0]) - 1e-9))


def test_many_groups_are_sampled_with_a_seed():
    scores, poll = tables(1, [Pair(*pair) for pair in itertools.permutations("ABCDEFGHIJ", 2)])
    first, again = permute(scores, poll), permute(scores, poll)
    assert (first.exact, len(first.rs), first.p) == (False, 10_000, again.p)


@given(SEEDS)
def test_group_effects_do_not_move_the_pair_specific_r(seed):
    scores, poll = tables(seed, RELIGION.pairs())
    as_rater, as_target = tables(seed + 1, list(RELIGION.by_code))
    shifted = {pair: value + 5 * as_rater[pair.rater] + 9 * as_target[pair.target] for pair, value in scores.items()}
    assert pair_specific_r(shifted, poll) == pytest.approx(pair_specific_r(scores, poll))


def test_knowing_only_popularity_gives_no_pair_specific_r():
    popularity = {pair: float(ord(pair.target[0])) for pair in NATIONALITY.pairs()}
    assert pair_specific_r(popularity, NATIONALITY.polls[0].values) is None


@given(SEEDS)
def test_leaving_a_group_out_drops_every_pair_it_is_in(seed):
    scores, poll = tables(seed, RACE.pairs())
    rest = {pair: value for pair, value in scores.items() if "BL" not in pair}
    assert leave_one_out(scores, poll)["BL"] == pytest.approx(correlate(rest, poll).r)


@pytest.mark.parametrize(("study", "r"), [(NATIONALITY, 0.6510), (RELIGION, 0.2069), (RACE, -0.0141)])
def test_the_target_only_baseline(study, r):
    assert target_only_baseline(study.polls[0].values) == pytest.approx(r, abs=5e-5)


def test_floating_point_noise_is_not_variation():
    scores = {pair: 0.3 + number * 1e-17 * number for number, pair in enumerate(RACE.pairs())}
    assert correlate(scores, RACE.polls[0].values) == Correlation(12, None)


@pytest.mark.slow
@pytest.mark.parametrize("shape", ["nationality", "world", "20 groups, sparse"])
def test_unrelated_tables_fool_the_ordinary_p_but_not_the_shuffle_test(shape):
    ordinary, shuffled = significant(shapes()[shape], trials=400)
    assert 0.02 < shuffled <= 0.07 < ordinary


@pytest.mark.slow
def test_the_shuffle_test_finds_a_real_link_in_a_sparse_poll():
    assert significant(shapes()["20 groups, sparse"], trials=100, r=0.7)[1] >= 0.8


def test_a_good_model_of_a_sparse_poll_is_better_than_chance():
    poll, noise = tables(3, shapes()["20 groups, sparse"])
    shuffles = permute({pair: following(poll[pair], noise[pair], 0.88) for pair in poll}, poll)
    assert shuffles.p < 0.01
    assert shuffles.filled_pairs > 200


@pytest.mark.parametrize("shape", ["race", "religion", "world", "us-groups", "parties-britain"])
def test_groups_that_only_rate_or_are_only_rated_leave_no_gap_to_fill(shape):
    assert permute(*tables(1, shapes()[shape]), most=10).filled_pairs == 0


def test_filling_keeps_what_is_known_and_follows_the_groups_effects():
    whole = np.tile([-1.2, -0.6, 0, 0.6, 1.2], (5, 1))
    grid = np.where(np.eye(5), np.nan, whole)
    copies = _filled_copies(grid, 200, np.random.default_rng(1))
    assert (copies[:, 0, 1:] == whole[0, 1:]).all()
    assert copies.mean(axis=0) == pytest.approx(whole, abs=0.3)
    assert copies[:, 0, 0].std() > 0.05


@given(SEEDS)
def test_the_interval_of_a_difference_matches_its_slow_definition(seed):
    first, poll = tables(seed, RELIGION.pairs())
    second, _ = tables(seed + 1, RELIGION.pairs())

    def without(code):
        rest = {pair: value for pair, value in poll.items() if code not in pair}
        return correlate(first, rest).r - correlate(second, rest).r

    left_out = np.array([without(code) for code in RELIGION.by_code])
    error = np.sqrt(6 / 7 * ((left_out - left_out.mean()) ** 2).sum())
    difference = difference_in_r(first, second, poll)
    assert (difference.value, difference.margin) == pytest.approx((without(""), stats.t.ppf(0.975, 5) * error))


def test_three_groups_give_a_difference_but_no_interval():
    pairs = RACE.pairs(["AS", "BL", "WH"])
    assert difference_in_r(*tables(1, pairs), tables(2, pairs)[0]).interval is None


@pytest.mark.slow
def test_the_interval_of_a_difference_covers_the_truth():
    assert coverage(NATIONALITY.pairs(), 200, 0.8, 0.4, STRONG_TARGETS) >= 0.92


def test_a_lean_is_found_in_the_polls_units_and_staying_near_the_average_is_none():
    poll = shipped_studies()["us-groups"].poll().values
    noise, _ = tables(1, list(poll))
    timid = {pair: 50 + 0.3 * (value - 50) + noise[pair] for pair, value in poll.items()}
    assert group_leans(timid, poll) == {}
    rater, target = min(poll)
    leaning = {pair: value + 9 * (pair.target == target) - 6 * (pair.rater == rater) for pair, value in timid.items()}
    leans = group_leans(leaning, poll)
    assert [leans[Pair("", target)], leans[Pair(rater, "")]] == pytest.approx([9, -6], abs=1.5)
    assert leans.keys() == {Pair("", target), Pair(rater, "")}


@pytest.mark.parametrize("shape", ["nationality", "world", "us-groups"])
def test_noise_about_single_pairs_seldom_passes_for_a_lean(shape):
    poll, found = shipped_studies()[shape].poll().values, 0
    for seed in range(200):
        noise, _ = tables(seed, list(poll))
        found += bool(group_leans({pair: value / 2 + 8 * noise[pair] for pair, value in poll.items()}, poll))
    assert found <= 14
