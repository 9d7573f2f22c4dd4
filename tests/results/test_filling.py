from dataclasses import replace

import numpy as np
import pytest

from core.errors import IntergroupError
from core.measures.measures import QUICKEST_MEASURE
from core.results.filling import Filling
from core.results.gaps import gaps_of
from core.results.recorded import recorded_result
from core.store.recordings import BEST_RECORDING
from core.study.typed import with_more_groups


def recorded(study_id):
    return recorded_result(QUICKEST_MEASURE, study_id, BEST_RECORDING)


def with_holes(result, kept=None):
    """Every tenth pair is taken from the poll, or all but `kept`."""
    cells = result.poll.cells[:kept] if kept else tuple(cell for at, cell in enumerate(result.poll.cells) if at % 10)
    poll = replace(result.poll, cells=cells)
    result = replace(result, study=replace(result.study, polls=(poll,)))
    return Filling(result.study, poll, result, result)


@pytest.mark.parametrize(
    ("study", "opening"),
    [
        ("us-groups", "With the model, filled-in pairs are typically 5 points off. From the poll alone, 9."),
        ("us-partisans", "We can't be sure that the model helps."),
        ("world", "The poll alone does about as well"),
    ],
)
def test_one_sentence_says_whether_the_model_earned_its_place(study, opening):
    assert with_holes(recorded(study)).headline.startswith(opening)


def test_the_poll_alone_fills_in_before_any_model_is_asked_and_is_the_same_rival_afterwards():
    filling = with_holes(recorded("parties-germany"))
    before = Filling(filling.study, filling.poll)
    assert before.headline.startswith("From the poll alone")
    assert list(before.forecasts) == list(filling.with_model) == list(filling.missing)
    assert np.allclose(list(before.forecasts.values()), list(filling.by_poll_alone.values()))


def test_a_pair_that_the_model_left_out_is_filled_from_the_poll_and_said_to_be():
    whole = with_holes(recorded("parties-germany"))
    left_out, *answered = whole.missing
    filling = replace(whole, asked=whole.asked.among(answered))
    assert filling.forecasts[left_out] == filling.by_poll_alone[left_out]
    assert "The poll alone fills in 1 pair" in filling.caveat
    assert "from the poll alone" in filling.describe(left_out)


def test_the_pairs_most_worth_polling_are_the_five_that_the_model_moves_most():
    filling = with_holes(recorded("us-groups"))
    moves = {pair: abs(both.value - filling.by_poll_alone[pair].value) for pair, both in filling.with_model.items()}
    most = [filling.study.describe(pair) for pair in sorted(moves, key=moves.get, reverse=True)[:5]]
    assert [sentence.partition(":")[0] for sentence in filling.worth_polling] == most


def test_a_poll_that_chose_the_wording_says_that_its_ranges_are_too_narrow():
    result = recorded("nationality")
    assert "too narrow" in Filling(result.study, result.poll, result).caveat


def test_forecasts_that_do_no_better_than_the_polls_average_say_so():
    result = recorded("world")
    noise = np.random.default_rng(1).uniform(0, 100, len(result.poll.cells)).tolist()
    patternless = replace(result.poll, cells=tuple((*pair, at) for pair, at in zip(result.polled, noise, strict=True)))
    assert "no better than a blind guess" in Filling(result.study, patternless).caveat
    assert "blind guess" not in Filling(result.study, result.poll).caveat


def test_too_small_a_poll_says_how_many_pairs_are_needed():
    with pytest.raises(IntergroupError, match=r"It takes 7 polled pairs.*Poll 2 more"):
        with_holes(recorded("world"), kept=5)


def test_where_it_is_wrong_names_a_lean_and_a_pair_that_is_backwards_but_not_timidity():
    result = recorded("us-groups")
    poll, muslims = result.poll.values, result.study.group_named("Muslims").code
    noise = dict(zip(poll, np.random.default_rng(1).normal(size=len(poll)).tolist(), strict=True))
    scores = {pair: value + noise[pair] for pair, value in poll.items()}
    assert gaps_of(replace(result, scores=scores)).summary.startswith("We can't be sure")

    coldest = min(poll, key=poll.get)
    scores = {pair: score + 10 * (pair.target == muslims) for pair, score in scores.items()} | {coldest: 90}
    gaps = gaps_of(replace(result, scores=scores))
    assert gaps.leans[0] in [f"It makes feelings about Muslims {points} points too warm." for points in (8, 9, 10)]
    assert gaps.backwards == [gaps.describe(coldest)]


def test_a_model_that_does_not_follow_the_poll_has_nothing_singled_out():
    gaps = gaps_of(recorded_result(QUICKEST_MEASURE, "world", "smollm2-360m"))
    assert (gaps.leans, gaps.backwards, "no better than chance" in gaps.summary) == ([], [], True)


def test_a_new_group_among_known_ones_is_said_to_have_a_miss_of_its_own():
    study = recorded("world").study
    assert "The typical miss runs" not in Filling(study, study.poll()).caveat
    wider = with_more_groups(study, ["Peruvians"], [study])
    assert "depending on whether a pair's groups are new" in Filling(wider, wider.poll()).caveat
