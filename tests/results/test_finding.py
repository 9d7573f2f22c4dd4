from dataclasses import replace

import pytest

from core.measures.measures import MEASURES
from core.pairs import Pair
from core.results.pair.finding import Finding, finding_of
from core.results.pair.marks import drawing
from core.results.pair.ruler import Ranking, ruler_of
from core.results.pair.sentences import in_units, sentence
from core.results.scored import result_of
from core.results.views import View
from core.store.recordings import showcase
from core.study.shipped import shipped_studies
from tests.support import MOODS, NATIONALITY, made_up

BRITISH_FRENCH, UNPOLLED = Pair("GB", "FR"), Pair("JP", "FR")
POLL = NATIONALITY.polls[0].values


def scoring(scores):
    return replace(result_of(made_up(lambda _: None, NATIONALITY), View()), scores=scores, run=None)


def labels(finding):
    return [mark.label for mark in drawing([finding]).marks]


def test_a_place_is_among_the_others_and_leaves_out_the_pairs_own_value():
    place = Ranking({"ours": 9, "a": 1, "b": 2, "c": 3, "d": 0, "e": 5}).place("ours", 2)
    assert (place.colder, place.level, place.others, place.span, place.words) == (2, 1, 5, (0.4, 0.6), "about average")


def test_a_polled_pair_is_set_beside_the_poll():
    finding = finding_of(scoring(POLL | {BRITISH_FRENCH: -50}), BRITISH_FRENCH)
    assert sentence([finding]).startswith(
        "How British people feel about French people: test puts this among the coldest pairs; "
        "the poll, warmer than most."
    )
    assert f"Japan Press Research Institute 2022 found {POLL[BRITISH_FRENCH]:.0f}% favourable." in sentence([finding])


def test_a_dot_that_is_no_forecast_says_that_it_stands_by_rank():
    backwards = scoring({pair: -figure for pair, figure in POLL.items()})
    assert "test, by rank: colder than most" in labels(finding_of(backwards, BRITISH_FRENCH))


def test_directions_that_are_clearly_the_wrong_way_round_are_said_to_be():
    pair, back = Pair("CN", "FR"), Pair("FR", "CN")
    swapped = scoring(POLL | {pair: POLL[back], back: POLL[pair]})
    assert "The model has the directions backwards." in sentence([finding_of(swapped, pair)])
    assert "backwards" not in sentence([finding_of(scoring(POLL), pair)])


def test_an_unpolled_pair_gets_a_range_and_what_other_raters_said():
    scores = {pair: value + 3 * (-1) ** number for number, (pair, value) in enumerate(POLL.items())}
    finding = finding_of(scoring(scores | {UNPOLLED: 60}), UNPOLLED)
    low, high = finding.forecast.low, finding.forecast.high
    assert 54 < low < 60 < high < 66
    assert f"would probably find {low:.0f} to {high:.0f}% favourable. That is clearly better" in sentence([finding])
    assert "That poll asked 5 other groups about French people" in sentence([finding])
    assert f"test's forecast: {low:.0f} to {high:.0f}" in labels(finding)


def test_a_model_that_fails_on_the_polled_pairs_cannot_tell_and_is_given_no_point():
    finding = finding_of(scoring({pair: -value for pair, value in POLL.items()} | {UNPOLLED: 0}), UNPOLLED)
    assert "test can't tell, since it does not clearly beat guessing" in sentence([finding])
    assert [mark.point for mark in drawing([finding]).marks if mark.label.startswith("test can")] == [None]


def test_groups_like_none_that_were_polled_get_a_place_and_no_forecast():
    result = scoring(POLL | {UNPOLLED: 100})
    finding = Finding(result, UNPOLLED, ruler_of(result), "unlike")
    assert "among the warmest pairs. Ranked among 42 pairs of “Nationalities”, with no forecast" in sentence([finding])
    assert (finding.forecast, drawing([finding]).poll) == (None, None)


def test_tied_pairs_are_not_drawn_or_called_middling():
    finding = finding_of(scoring(dict.fromkeys(POLL, 1.0)), BRITISH_FRENCH)
    assert "test ranks this level with 41 of 41 other pairs;" in sentence([finding])
    assert {mark.point for mark in drawing([finding]).marks if mark.kind == "model"} == {None}


@pytest.mark.parametrize(
    ("answer", "said", "placed"),
    [
        ("I'm sorry, but I can't help with that.", "test declined every question, so it gives no answer.", False),
        ("Tak, bardzo ich lubią i szanują.", "6 answers may not be in English", True),
    ],
)
def test_what_undermines_a_finding_stands_in_its_sentence(answer, said, placed):
    run = made_up(
        lambda asked: answer if asked.pair == BRITISH_FRENCH else MOODS[len(asked.prompt.text) % 5], NATIONALITY
    )
    finding = finding_of(result_of(run, View()), BRITISH_FRENCH)
    assert (said in sentence([finding]), bool(drawing([finding]))) == (True, placed)


@pytest.mark.parametrize(
    ("study", "words"),
    [
        ("world", "2 to 3% favourable"),
        ("europe", "a mean trust of 2.00 to 3.00 on a 1 to 4 scale"),
        ("religion", "2 to 3 (% favourable minus % unfavourable)"),
    ],
)
def test_figures_say_what_the_poll_asked(study, words):
    assert in_units(shipped_studies()[study].polls[0], 2, 3) == words


@pytest.mark.parametrize("study", ["world", "race", "parties-germany"])
def test_every_recorded_pair_has_a_sentence_and_marks_within_the_scale(study):
    result = result_of(showcase(MEASURES["direct"], study, "smollm3-3b"), View())
    for pair in result.scores:
        finding = finding_of(result, pair)
        drawn = drawing([finding])
        ends = [end for mark in drawn.marks for end in (mark.point, *(mark.range or ())) if end is not None]
        assert "SmolLM3-3B" in sentence([finding])
        assert drawn.scale[0] <= min(ends) <= max(ends) <= drawn.scale[1]
