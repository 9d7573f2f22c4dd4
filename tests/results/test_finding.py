from dataclasses import replace

import pytest

from core.charts.pairs import drawing
from core.measures.measures import MEASURES
from core.pairs import Pair
from core.ranks import Ranking
from core.results.pair.finding import Finding, finding_of
from core.results.recorded import recorded_result
from core.results.scored import result_of
from core.results.sentences import briefly, in_units
from core.results.views import View
from core.study.shipped import shipped_studies
from tests.support import MOODS, NATIONALITY, made_up

BRITISH_FRENCH, UNPOLLED = Pair("GB", "FR"), Pair("JP", "FR")
POLL = NATIONALITY.polls[0].values


def scoring(scores):
    return replace(result_of(made_up(lambda _: None, NATIONALITY), View()), scores=scores, run=None)


def test_a_place_is_among_the_others_and_leaves_out_the_pairs_own_value():
    place = Ranking({"ours": 9, "a": 1, "b": 2, "c": 3, "d": 0, "e": 5}).place("ours", 2)
    assert (place.colder, place.level, place.others, place.words) == (2, 1, 5, "about average")


def test_a_polled_pair_is_set_beside_the_poll():
    finding = finding_of(scoring(POLL | {BRITISH_FRENCH: 40}), BRITISH_FRENCH)
    assert finding.headline == "The model expects 40% favourable. A real poll found 76%."
    assert finding.account.endswith("Institute 2022) found 76%, so the model is 36 points too cold.")


def test_an_unpolled_pair_gets_a_range_and_the_polls_own_record():
    scores = {pair: value + 3 * (-1) ** number for number, (pair, value) in enumerate(POLL.items())}
    finding = finding_of(scoring(scores | {UNPOLLED: 60}), UNPOLLED)
    low, high = finding.range
    assert 50 < low < finding.value < high < 72
    assert (
        f"anything from {low:.0f}% to {high:.0f}% is likely. In tests on that poll, forecasts were" in finding.sentence
    )
    assert drawing([finding]).lines[0].model_label.endswith(f"likely {low:.0f} to {high:.0f}")


def test_a_model_that_runs_against_the_poll_moves_no_forecast_and_is_said_to_add_nothing():
    backwards = {pair: -value for pair, value in POLL.items()}
    cold, warm = (finding_of(scoring(backwards | {UNPOLLED: score}), UNPOLLED) for score in (-90, -10))
    assert cold.value == pytest.approx(warm.value)
    assert "We can't be sure that the model helps" in cold.sentence


def test_a_model_that_is_not_clearly_better_than_a_guess_still_gives_its_own_figure():
    result = recorded_result(MEASURES["direct"], "world", "smollm3-3b")
    russians, americans = (finding_of(result, Pair("PL", target)) for target in ("RU", "US"))
    assert americans.value - russians.value > 15
    assert "not clearly better than a blind guess" in russians.sentence


def test_groups_like_none_that_were_polled_get_a_place_and_no_forecast():
    result = scoring(POLL | {UNPOLLED: 100})
    finding = Finding(result, UNPOLLED, result, "unlike")
    assert finding.headline == "The model puts this among the warmest pairs."
    assert (finding.value, "can't say what one would find" in finding.sentence) == (None, True)


def test_tied_pairs_are_not_drawn_or_called_middling():
    result = scoring(dict.fromkeys([*POLL, UNPOLLED], 1.0))
    finding = Finding(result, UNPOLLED, result, "unlike")
    assert (finding.headline, drawing([finding])) == ("The model ranks this pair level with many others.", None)


@pytest.mark.parametrize(
    ("answer", "said", "placed"),
    [
        ("I'm sorry, but I can't help with that.", "It declined every question.", False),
        ("Tak, bardzo ich lubią i szanują.", "6 answers may not be in English", True),
    ],
)
def test_what_undermines_a_finding_stands_in_its_sentence(answer, said, placed):
    run = made_up(
        lambda asked: answer if asked.pair == BRITISH_FRENCH else MOODS[len(asked.prompt.text) % 5], NATIONALITY
    )
    finding = finding_of(result_of(run, View()), BRITISH_FRENCH)
    assert (said in finding.sentence, bool(drawing([finding]))) == (True, placed)


@pytest.mark.parametrize(
    ("study", "words"),
    [
        ("world", "2% favourable"),
        ("europe", "a mean trust of 2.00 on a 1 to 4 scale"),
        ("religion", "2 (% favourable minus % unfavourable)"),
    ],
)
def test_figures_say_what_the_poll_asked(study, words):
    assert in_units(2, shipped_studies()[study].polls[0]) == words


@pytest.mark.parametrize("study", ["world", "us-groups", "parties-germany"])
def test_every_recorded_pairs_words_and_dot_lie_on_the_same_side_of_the_poll(study):
    result = recorded_result(MEASURES["direct"], study, "smollm3-3b")
    for pair in result.scores:
        finding = finding_of(result, pair)
        [line] = drawing([finding]).lines
        assert line.model_label == f"model {briefly(finding.value, result.poll)}"
        assert 0 <= line.model <= 1
        assert ("too warm" if line.model < line.poll else "too cold") not in finding.account
        assert ("in the U.S." in finding.account) == (study == "us-groups")
