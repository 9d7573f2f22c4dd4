from dataclasses import replace
from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.classroom.guess_round import GuessStandings, make_round, suggested_pairs
from core.classroom.round import Scale, Stage, scale_of
from core.ranks import ordinal, place
from core.results.scored import result_of
from core.results.views import View
from core.statistics.orders import agreement
from core.store.recordings import default_run
from core.study.shipped import shipped_studies
from core.study.study import Poll

rounds = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=3, max_size=5)


def right_by_hand(values, poll):
    right = 0
    for a, b in combinations(range(len(poll)), 2):
        if poll[a] != poll[b]:
            right += 0.5 if values[a] == values[b] else (values[a] > values[b]) == (poll[a] > poll[b])
    return right


@given(rounds)
def test_agreement_matches_its_slow_definition(rows):
    values, poll = zip(*rows, strict=True)
    assert agreement(values, poll).right == right_by_hand(values, poll)


def test_guessing_the_same_for_every_pair_does_no_better_than_a_coin():
    assert str(agreement((50, 50, 50, 50), (1, 2, 3, 4))) == "3 of 6"


def test_places_read_as_english():
    assert [place(value, [5, 9, 5, 1]) for value in (5, 9, 5, 1)] == ["joint 2nd", "1st", "joint 2nd", "4th"]
    assert [ordinal(number) for number in (3, 11, 12, 21, 113)] == ["3rd", "11th", "12th", "21st", "113th"]


@pytest.mark.parametrize(
    ("study", "low", "high", "step"),
    [
        ("nationality", 0, 100, 1),
        ("religion", -100, 100, 1),
        ("europe", 1, 4, 0.1),
        ("parties-germany", -5, 5, 0.1),
        ("us-groups", 0, 100, 1),
    ],
)
def test_a_shipped_poll_is_guessed_on_its_own_scale(study, low, high, step):
    scale = scale_of(shipped_studies()[study].polls[0])
    assert (scale, scale.step) == (Scale(low, high), step)


@given(st.lists(st.integers(-(10**6), 10**6), min_size=2, max_size=5), st.sampled_from(["", "%", "5 to 1", "0 to 10"]))
def test_any_polls_figures_lie_on_its_scale(thousandths, unit):
    cells = tuple(("A", str(number), value / 1000) for number, value in enumerate(thousandths))
    scale = scale_of(Poll("p", "Poll", unit, cells))
    assert all(scale.low <= value <= scale.high for *_, value in cells)
    assert scale.low < scale.middle < scale.high


@pytest.mark.parametrize("study", ["nationality", "religion", "race"])
def test_the_suggested_round_has_comparisons_that_the_model_gets_right_and_wrong(study):
    result = result_of(default_run(study_id=study), View())
    played = make_round(result, suggested_pairs(result))
    of_model = agreement(played.scores, [pair.poll for pair in played.pairs])
    assert len(played.pairs) == 5
    assert 0 < of_model.right < of_model.comparisons


def test_a_polls_counts_stand_beside_its_figures():
    result = result_of(default_run(study_id="race"), View())
    pairs = suggested_pairs(result)
    poll = replace(result.poll, respondents=((*pairs[0], 1), (*pairs[1], 1200)))
    played = make_round(replace(result, study=replace(result.study, polls=(poll,))), pairs)
    first, second, third, *_ = GuessStandings(replace(played, stage=Stage.POLL), []).columns()["Poll"]
    assert ("from 1 person" in first, "from 1,200 people" in second, "from" in third) == (True, True, False)
