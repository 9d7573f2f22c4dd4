import itertools

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from core.analysis.correlation import correlate, spearman
from core.analysis.group_effects import leave_one_out, pair_specific_r, target_only_baseline
from core.analysis.permutation import permute
from core.study.study import Pair
from scripts.figures.simulation import false_alarms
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


@given(SEEDS, st.integers(0, 2))
def test_the_permutation_p_matches_its_slow_definition(seed, missing):
    scores, poll = tables(seed, RACE.pairs()[missing:])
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
    assert correlate(scores, RACE.polls[0].values).problem == "Not enough variation"


def test_unrelated_tables_fool_the_ordinary_p_but_not_the_permutation_p():
    ordinary, permutation = false_alarms(NATIONALITY, trials=400)
    assert ordinary > 0.12
    assert 0.025 < permutation < 0.075
