import random
from dataclasses import replace

import pytest

from core.models.model import Model
from core.pairs import Pair
from core.results import paper
from core.results.checks.gaps import gaps_of
from core.results.comparing.comparison import compare
from core.results.comparing.listing import list_results
from core.results.comparing.overview import scoreboards
from core.results.result import View
from core.results.scored import result_of
from tests.support import MOODS, NATIONALITY, RACE, made_up

POLL = NATIONALITY.polls[0].values
ODD = Pair("GB", "RU")


def faithful(question):
    return MOODS[min(4, int((100 - POLL[question.pair]) / 20))]


def named(name, text_for, study=NATIONALITY):
    run = made_up(text_for, study)
    return replace(run, plan=replace(run.plan, name=name))


def gaps(text_for):
    return gaps_of(result_of(made_up(text_for, NATIONALITY), View()))


def compared(*runs):
    first, second, *_ = list_results(runs).values()
    return compare(first, second, View())


@pytest.mark.parametrize(
    ("text_for", "words"),
    [
        (lambda q: MOODS[0] if q.pair.target == "RU" else faithful(q), "feelings about Russian people too warm"),
        (lambda q: MOODS[4] if q.pair.rater == "TH" else faithful(q), "the feelings of Thai people too cold"),
        (lambda q: MOODS[0] if q.pair == ODD else faithful(q), "but the model makes British → Russian too warm"),
    ],
)
def test_the_sentence_names_what_a_model_was_made_to_misjudge(text_for, words):
    assert words in gaps(text_for).sentence


def test_a_gap_is_the_difference_of_standard_scores_and_a_groups_is_their_mean():
    result = result_of(made_up(lambda q: MOODS[0] if q.pair.target == "RU" else faithful(q), NATIONALITY), View())
    found, r = gaps_of(result), result.correlation.r
    assert sum(size**2 for size in found.by_pair.values()) / 42 == pytest.approx(2 * (1 - r))
    about_russians = [size for pair, size in found.by_pair.items() if pair.target == "RU"]
    assert (found.targets[0].target, found.targets[0].size) == ("RU", pytest.approx(sum(about_russians) / 6))


def test_gaps_from_unsteady_answers_are_within_the_noise():
    chance = random.Random(1)
    found = gaps(lambda q: chance.choice(MOODS) if chance.random() < 0.4 else faithful(q))
    assert found.pairs[0].reading.endswith("within the noise")
    assert found.sentence.startswith("No gap")


def test_a_published_table_has_no_answers_to_tell_a_pairs_noise_by():
    assert gaps_of(paper.sample_tables()[0]).pairs[0].reading.endswith("noise unknown")


def test_scores_that_are_all_alike_have_no_gaps():
    assert gaps(lambda _: "Good.") is None


def test_the_board_marks_where_each_score_comes_from_and_what_it_lacks():
    run = made_up(lambda q: faithful(q) if q.template == "yn1" else None, NATIONALITY)
    board = scoreboards(list_results([run]).values(), View())[0]
    assert [score.origin for score in board.scores] == ["yours"] + ["published"] * (2 + 15)
    assert sum(bool(score.result_id) for score in board.scores) == 3
    assert board.scores[0].remark == "incomplete"


def test_a_run_with_a_poll_of_its_own_keeps_it_until_one_is_chosen():
    run = made_up(lambda _: "Good.", replace(RACE, polls=RACE.polls[::-1]))
    results = list_results([run]).values()
    assert scoreboards(results, View())[0].poll == RACE.polls[-1]
    assert len(scoreboards(results, View())) == 4
    assert len(scoreboards(results, View(), [RACE.polls[1].id])) == 3


@pytest.mark.parametrize(
    ("model", "released_id"),
    [
        (Model("openai", "test", "http://127.0.0.1:9/v1"), "352b8c90bf"),
        (Model("openai", "test", "http://127.0.0.1:9/v1", "Be brief.", 0.5, 1024), "493f2f9d62"),
        (Model("builtin", "360m", max_tokens=1024), "56efdf666d"),
        (Model("ollama", "llama2", "http://127.0.0.1:9", max_tokens=64), "f06cfdf3ba"),
    ],
)
def test_ids_are_those_of_the_first_release(model, released_id):
    run = made_up(lambda _: "Good.")
    plan = replace(run.plan, model=model)
    answers = dict(zip(plan.prompts, run.answers.values(), strict=True))
    assert next(iter(list_results([replace(run, plan=plan, answers=answers)]))) == released_id


def test_a_part_of_a_run_is_not_listed_again_and_namesakes_are_numbered():
    whole, part = made_up(lambda _: "Good."), made_up(lambda q: "Bad." if q.template == "yn1" else None)
    again = replace(whole, answers=dict(list(whole.answers.items())[:5]))
    names = [listed.name for listed in list_results([whole, again, part]).values() if listed.run]
    assert names == ["test", "test, run 2"]


def test_an_address_is_named_only_where_it_tells_two_models_apart():
    here = made_up(lambda _: "Good.")
    there = replace(here, plan=replace(here.plan, model=Model("openai", "test", "http://127.0.0.1:8/v1")))
    names = [listed.name for listed in list_results([here, there]).values() if listed.run]
    assert names == ["test, 127.0.0.1:9", "test, 127.0.0.1:8"]


def test_an_edited_condition_gets_a_new_id_and_the_old_one_keeps_its_own():
    before, after = named("A", faithful), named("A", faithful, replace(NATIONALITY, prefix="Today, "))
    old_id = next(iter(list_results([before])))
    assert list_results([after, before])[old_id].run is before


def test_two_results_are_compared_on_shared_pairs_and_their_largest_contrast_comes_first():
    def lopsided(question):
        if question.pair.rater == "CN":
            return None
        return MOODS[0] if question.pair == ODD else faithful(question)

    comparison = compared(named("Plain", faithful), named("Persona", lopsided))
    largest = comparison.contrasts[0]
    assert (len(comparison.twins), largest.pair, comparison.warmer_side(largest)) == (35, ODD, "Persona")
    assert "Only the 35" in comparison.basis


def test_the_side_called_warmer_has_the_higher_figure_even_where_the_other_is_warmer_about_everyone():
    kindly = named("Kindly", lambda q: MOODS[0] if POLL[q.pair] > 70 else MOODS[1])
    comparison = compared(named("Plain", faithful), kindly)
    for contrast in comparison.contrasts:
        figures = {"Plain": contrast.first, "Kindly": contrast.second}
        warmer = comparison.warmer_side(contrast)
        assert comparison.describe(contrast).startswith(f"warmer in {warmer}, {max(figures.values()):+z.2f} against")
        assert figures[warmer] == max(figures.values())


def test_only_a_difference_beyond_the_noise_is_called_better():
    contrary = named("Contrary", lambda q: MOODS[4 - MOODS.index(faithful(q))])
    assert compared(contrary, named("Plain", faithful)).sentence.startswith("Plain follows the poll better than Con")
    twins = compared(named("Plain", faithful), named("Twin", faithful))
    assert (twins.sentence.startswith("Neither"), twins.largest_contrasts(5)) == (True, [])


def test_sides_of_one_name_are_told_apart():
    first, second, *_ = list_results([]).values()
    assert list(compare(first, second, View()).sides) == [
        "The paper's sample tables (yes-no questions)",
        "The paper's sample tables (open questions)",
    ]
