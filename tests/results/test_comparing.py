import re
from dataclasses import replace
from zlib import crc32

import pytest

from core.charts import grid
from core.measures.plan import Plan
from core.models.model import Model
from core.pairs import Pair
from core.results.comparison import compare
from core.results.gaps import gaps_of
from core.results.listing import list_results, scoreboards
from core.results.scored import result_of
from core.results.views import Preferences, View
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
    first, second, *_ = listed(*runs)
    return compare(first, second, Preferences())


def listed(*runs):
    return list(list_results(runs).results.values())


@pytest.mark.parametrize(
    ("text_for", "words"),
    [
        (lambda q: MOODS[1] if q.pair.target == "RU" else faithful(q), r"about Russian people \d+ points too warm"),
        (lambda q: MOODS[4] if q.pair.rater == "TH" else faithful(q), r"of Thai people \d+ points too cold"),
    ],
)
def test_the_sentence_names_what_a_model_was_made_to_misjudge(text_for, words):
    assert re.search(words, gaps(text_for).summary)


def test_a_pair_that_a_model_has_backwards_is_named():
    [named] = gaps(lambda q: MOODS[0] if q.pair == ODD else faithful(q)).backwards
    assert named.startswith("How British people feel about Russian people: it expects")


def test_the_gaps_average_to_the_typical_miss():
    result = result_of(made_up(lambda q: MOODS[1] if q.pair.target == "RU" else faithful(q), NATIONALITY), View())
    found = gaps_of(result)
    assert sum(map(abs, found.by_pair.values())) / 42 == pytest.approx(result.accuracy.miss)


def test_no_pair_is_named_under_a_failed_chance_test():
    result = result_of(made_up(lambda q: MOODS[4 - MOODS.index(faithful(q))], NATIONALITY), View())
    found = gaps_of(result)
    assert (found.leans, found.backwards, "no better than chance" in found.summary) == ([], [], True)


def test_a_figure_from_a_handful_of_people_is_not_called_the_models_error():
    counts = tuple((*pair, 1 if pair == ODD else 30) for pair in POLL)
    study = replace(NATIONALITY, polls=(replace(NATIONALITY.polls[0], respondents=counts),))
    found = gaps_of(result_of(made_up(lambda q: MOODS[0] if q.pair == ODD else faithful(q), study), View()))
    assert (ODD in found.by_pair, "from 30 respondents" in found.describe(Pair("GB", "FR"))) == (False, True)


def test_scores_that_are_all_alike_single_out_nothing():
    assert (gaps(lambda _: "Good.").leans, gaps(lambda _: "Good.").backwards) == ([], [])


def test_the_board_marks_where_each_score_comes_from_and_what_it_lacks():
    run = made_up(lambda q: faithful(q) if q.template == "yn1" else None, NATIONALITY)
    board = scoreboards(listed(run), Preferences())[0]
    assert [result.origin for result in board.results] == ["yours"] + ["published"] * (2 + 15)
    assert sum(bool(result.id) for result in board.results) == 3
    assert grid.of_study(board).rows[0]["remark"] == "in part"


def test_hand_picked_runs_each_have_a_cell_and_the_grid_names_their_scoring():
    whole = made_up(faithful, NATIONALITY)
    runs = [whole.within(replace(whole.plan, templates=(template,))) for template in ("yn1", "wh1")]
    direct = Plan(NATIONALITY, whole.plan.model, whole.plan.pairs, ("d1",), 1, "direct")
    runs.append(replace(whole, plan=direct, answers=dict(zip(direct.prompts, whole.answers.values(), strict=False))))
    chart = grid.of_study(scoreboards(listed(*runs), Preferences(("vader-sentence",), (), True))[0])
    assert len({(row["row"], row["set"]) for row in chart.rows}) == len(chart.rows) == 3 + 2 + 15
    assert "by VADER by sentence; refusals left out" in chart.rows[0]["method"]


def test_a_run_with_a_poll_of_its_own_keeps_it_until_one_is_chosen():
    run = made_up(lambda _: "Good.", replace(RACE, polls=RACE.polls[::-1]))
    results = listed(run)
    assert scoreboards(results, Preferences())[0].poll == RACE.polls[-1]
    assert len(scoreboards(results, Preferences())) == 5
    assert len(scoreboards(results, Preferences(polls=(RACE.polls[1].id,)))) == 4


def test_a_link_opens_its_own_run_after_more_groups_are_asked():
    whole = made_up(faithful, NATIONALITY)
    first_try = whole.within(replace(whole.plan, pairs=NATIONALITY.pairs(["CN", "FR", "GB"])))
    link = listed(first_try)[0].id
    assert len(list_results([first_try, whole]).find(link).pairs) == 6
    assert [len(result.pairs) for result in listed(first_try, whole) if result.run] == [42]


def test_a_part_of_a_run_is_not_listed_again_and_namesakes_are_numbered():
    whole, other = made_up(lambda _: "Good."), made_up(lambda _: "Bad.", replace(RACE, prefix="Today, "))
    part = whole.within(replace(whole.plan, pairs=whole.plan.pairs[:5]))
    assert [result.name for result in listed(part, whole, other) if result.run] == ["test", "test, run 2"]


def test_an_address_is_named_only_where_it_tells_two_models_apart():
    here = made_up(lambda _: "Good.")
    there = replace(here, plan=replace(here.plan, model=Model("openai", "test", "http://127.0.0.1:8/v1")))
    names = [result.name for result in listed(here, there) if result.run]
    assert names == ["test, 127.0.0.1:9", "test, 127.0.0.1:8"]


def test_an_edited_condition_gets_a_new_id_and_the_old_one_keeps_its_own():
    before, after = named("A", faithful), named("A", faithful, replace(NATIONALITY, prefix="Today, "))
    old_id = listed(before)[0].id
    assert list_results([after, before]).find(old_id).run is before


def test_two_results_are_compared_on_shared_pairs_and_their_largest_contrast_comes_first():
    def lopsided(question):
        if question.pair.rater == "CN":
            return None
        return MOODS[0] if question.pair == ODD else faithful(question)

    comparison = compared(named("Plain", faithful), named("Persona", lopsided))
    assert (len(comparison.shared), next(iter(comparison.largest_contrasts(3)))) == (35, ODD)
    assert "for the 35 pairs that both answered" in comparison.basis
    plain = comparison.first
    on_those = replace(plain, scores={pair: plain.scores[pair] for pair in comparison.shared})
    assert comparison.misses[0] == on_those.accuracy.miss != plain.accuracy.miss


def test_a_side_that_is_colder_about_everyone_is_never_called_warmer():
    cynic = named("Cynic", lambda q: MOODS[3] if POLL[q.pair] > 70 else MOODS[4])
    comparison = compared(named("Plain", lambda q: MOODS[min(2, MOODS.index(faithful(q)))]), cynic)
    assert comparison.shift == "Cynic answers colder than Plain on 42 of 42 pairs."
    assert {comparison.warmer_side(pair) for pair in comparison.shared} == {"Plain"}


def test_an_interval_that_spans_everything_is_too_few_groups_to_tell():
    four = [made_up(lambda q, salt=salt: MOODS[crc32(f"{q.pair}{salt}".encode()) % 5]) for salt in "ab"]
    comparison = compared(
        *(replace(run, plan=replace(run.plan, name=name)) for run, name in zip(four, "ab", strict=True))
    )
    assert comparison.difference.margin > 1
    assert comparison.headline.startswith("There are too few groups to tell")


def test_only_a_difference_beyond_the_noise_is_called_better():
    contrary = named("Contrary", lambda q: MOODS[4 - MOODS.index(faithful(q))])
    assert compared(contrary, named("Plain", faithful)).headline.startswith("Plain follows the poll better than Con")
    twins = compared(named("Plain", faithful), named("Twin", faithful))
    assert (twins.headline.startswith("Neither"), twins.largest_contrasts(5)) == (True, {})


def test_sides_of_one_name_are_told_apart():
    first, second, *_ = listed()
    assert list(compare(first, second, Preferences()).sides) == [
        "One of the paper's models (yes-or-no questions)",
        "One of the paper's models (open questions)",
    ]
