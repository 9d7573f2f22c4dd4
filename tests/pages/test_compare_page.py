import re
from dataclasses import replace

import pytest

from core.engine.sources import saved_runs
from core.measures.plan import Plan
from core.results.listing import list_results
from core.store.recordings import recordings
from core.study import library
from pages.widgets.results import listed
from tests.results.support import answered
from tests.support import RACE, RELIGION, race

# As links of the last release name them.
RECORDED_RACE, RECORDED_NATIONS, PAPERS_RACE = "62ed82b712", "19e5d2bf83", "90636ad988"


def descriptions(tab):
    return [chart.proto.alt for chart in tab.app.get("vega_lite_chart")]


def test_the_users_own_runs_come_first_under_their_names(visit, saved):
    answered(replace(race(saved), name="Mine"))
    assert "Mine: test (yours), written answers: r = " in descriptions(visit("compare"))[0]
    first = descriptions(visit("compare", show="all"))[0]
    assert first.startswith(f"Grid for {RACE.title}. Against {RACE.polls[0].title}. Mine: test (yours)")


def test_it_opens_on_one_study_with_the_closest_first_and_the_papers_among_them(visit):
    tab = visit("compare")
    assert tab.headline == "SmolLM3-3B comes closest, typically 10 points off the poll. A blind guess is 26 off."
    misses, agreement = descriptions(tab)
    figures = [int(figure) for figure in re.findall(r": (\d+)[;.]", misses)]
    assert (figures == sorted(figures), "A blind guess: 26" in misses) == (True, True)
    assert "One of the paper's models" in misses
    assert "GPT-4 (published): r = 0.62" in agreement


def test_its_example_has_the_figures_that_one_pair_gives(visit):
    example = r"Asked how (\w+) people feel about (\w+) people, the closest expects (.*?)\. The poll found (\d+%)"
    rater, target, expected, polled = re.search(example, visit("compare").text).groups()
    headline = visit("pair", **{"from": rater, "to": target}).headline
    assert headline == f"The model expects {expected}. A real poll found {polled}."


def test_the_papers_findings_are_set_beside_ours_and_its_figures_left_out_for_another_poll(visit):
    tab = visit("compare", show="all")
    assert "beyond chance for 5 of 5 models on nationality (r = 0.31 to 0.62), 3 of 5 models on religion" in tab.text
    assert "None of the paper's five models was rerun." in tab.text
    assert "five models were set against another poll" in tab.set("selectbox", "Poll", "race-anes-2020").text


@pytest.mark.parametrize(("poll", "r"), [("race-pew-2019", "0.18"), ("race-anes-2020", "0.34")])
def test_a_result_has_one_figure_in_the_grid_and_when_opened(visit, poll, r):
    [grid] = [words for words in descriptions(visit("compare", show="all", poll=poll)) if RACE.title in words]
    assert f"SmolLM2-1.7B (recorded), written answers: r = {r}" in grid
    assert RACE.poll(poll).title in grid
    assert f"r = {r}" in visit("compare", show="one", cell=RECORDED_RACE, poll=poll).text


def test_stored_polls_that_share_an_id_are_picked_apart(visit):
    for study in (RACE, RELIGION):
        library.save_poll(study, replace(study.polls[0], id="your-poll", title="Your poll"))
    tab = visit("compare", show="all")

    def pickers():
        return [box for box in tab.app.selectbox if "Your poll" in box.options]

    for number, picked, shown in (
        (0, "your-poll", ["your-poll", RACE.polls[0].id]),
        (1, "your-poll", ["your-poll", "your-poll"]),
        (0, RELIGION.polls[0].id, [RELIGION.polls[0].id, "your-poll"]),
    ):
        pickers()[number].set_value(picked)
        tab.run()
        assert [box.value for box in pickers()] == shown


def test_a_link_that_names_no_result_opens_the_same_one_whatever_else_is_recorded(visit, monkeypatch):
    monkeypatch.setattr(listed, "recordings", lambda: dict(reversed(recordings().items())))
    assert "r = 0.57" in visit("compare", show="one").text


def test_released_links_open_the_same_results(visit):
    assert "r = 0.53" in visit("compare", show="one", cell=PAPERS_RACE).text
    tab = visit("compare", show="two", cell=RECORDED_RACE, against=PAPERS_RACE)
    assert "SmolLM2-1.7Bcan't tell0.18" in tab.text
    assert "One of the paper's modelscan't tell0.53" in tab.text


def test_a_run_under_an_older_wording_opens(visit, saved):
    study = library.save(replace(RACE, title="Mine"))
    answered(Plan.of(study, saved, "mixed", 1))
    library.save(replace(study, prefix="In Canada, "))
    result_id = list_results(saved_runs()).first.id
    assert "In the U.S., do Asian" in visit("study", result=result_id, **{"from": "AS", "to": "BL"}).text


@pytest.mark.parametrize(
    ("page", "query"),
    [
        ("study", {"result": "0"}),
        ("compare", {"show": "one", "cell": "f76037c2ca"}),  # the first release named results by their titles
        ("compare", {"show": "one", "cell": "0"}),
        ("compare", {"show": "two", "against": "0"}),
    ],
)
def test_a_link_to_a_result_that_is_gone_says_so(visit, page, query):
    assert "A result in this link is gone" in visit(page, **query).text


def test_a_pair_opens_both_sides_answers(visit, saved):
    answered(race(saved))
    tab = visit("compare", show="two", against=RECORDED_RACE, **{"from": "AS", "to": "BL"})
    assert tab.text.count("It has 6 of 6 answers scored") == 2


def test_results_of_different_studies_are_not_compared(visit):
    assert "no scored pair in common" in visit("compare", show="two", cell=RECORDED_RACE, against=RECORDED_NATIONS).text
