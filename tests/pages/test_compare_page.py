from dataclasses import replace

import pytest

from core.engine import kept_conditions
from core.engine.conditions import Condition
from core.engine.sources import saved_runs
from core.measures.plan import Plan
from core.results.comparing.listing import list_results
from core.store.answers import open_store
from core.store.recordings import recordings
from core.study import library
from pages.widgets.results import listed
from tests.results.support import answered
from tests.support import RACE, RELIGION, race

# As the first release made them.
RECORDED_RACE, RECORDED_NATIONS, PAPERS_RACE = "f76037c2ca", "85aef1537a", "90636ad988"


def descriptions(tab):
    return [chart.proto.alt for chart in tab.app.get("vega_lite_chart")]


def test_the_users_own_runs_come_first_under_their_names(visit, saved):
    answered(replace(race(saved), name="Mine"))
    first = descriptions(visit("compare"))[0]
    assert first.startswith(f"Grid for {RACE.title}. r with {RACE.polls[0].title}. Mine (yours)")


def test_a_condition_that_needed_no_new_answer_is_listed_too(visit, saved):
    answered(race(saved))
    kept_conditions.save(RACE, Condition("As it is", model=saved.id, repeats=1))
    before = open_store().state
    assert "As it is (yours)" in descriptions(visit("compare"))[0]
    assert open_store().state == before


def test_the_papers_findings_are_set_beside_ours_and_its_figures_left_out_for_another_poll(visit):
    tab = visit("compare")
    assert "beyond chance for 5 of 5 models on nationality (r = 0.31 to 0.62), 3 of 5 models on religion" in tab.text
    assert "None of the paper's five models was rerun." in tab.text
    assert "The paper's Figure 3 used another poll" in tab.set("selectbox", "Poll", "race-anes-2020").text


@pytest.mark.parametrize(("poll", "r"), [("race-pew-2019", "0.18"), ("race-anes-2020", "0.34")])
def test_a_result_has_one_figure_in_the_grid_and_when_opened(visit, poll, r):
    [grid] = [words for words in descriptions(visit("compare", poll=poll)) if RACE.title in words]
    assert f"SmolLM2-1.7B (recorded), tone of the answer, mixed questions: r = {r}" in grid
    assert RACE.poll(poll).title in grid
    assert f"Agreement, r: {r}" in visit("compare", show="one", cell=RECORDED_RACE, poll=poll).text


def test_stored_polls_that_share_an_id_are_picked_apart(visit):
    for study in (RACE, RELIGION):
        library.save_poll(study, replace(study.polls[0], id="your-poll", title="Your poll"))
    tab = visit("compare")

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
    assert "Agreement, r: 0.57" in visit("compare", show="one").text


def test_released_links_open_the_same_results(visit):
    assert "Agreement, r: 0.53" in visit("compare", show="one", cell=PAPERS_RACE).text
    tab = visit("compare", show="two", cell=RECORDED_RACE, against=PAPERS_RACE)
    assert "SmolLM2-1.7B: r with the poll0.18" in tab.text
    assert "The paper's sample tables: r with the poll0.53" in tab.text


def test_a_run_under_an_older_wording_opens(visit, saved):
    study = library.save(replace(RACE, title="Mine"))
    answered(Plan.of(study, saved, "mixed", 1))
    library.save(replace(study, prefix="In Canada, "))
    result_id = list_results(saved_runs()).usual.id
    assert "In the U.S., do Asian" in visit("study", result=result_id, **{"from": "AS", "to": "BL"}).text


@pytest.mark.parametrize(
    ("page", "query"),
    [
        ("study", {"result": "0"}),
        ("compare", {"show": "one", "cell": "0"}),
        ("compare", {"show": "two", "against": "0"}),
    ],
)
def test_a_link_to_a_result_that_is_gone_says_so(visit, page, query):
    assert "A result in this link is gone" in visit(page, **query).text


def test_a_pair_opens_both_sides_answers(visit, saved):
    answered(race(saved))
    tab = visit("compare", show="two", against=RECORDED_RACE)
    tab.app.button(key="contrast_0").click()
    tab.run()
    assert tab.text.count("(6 of 6 answers)") == 2
    assert "Tone of the answer" in tab.text


def test_results_of_different_studies_are_not_compared(visit):
    assert "no scored pair in common" in visit("compare", show="two", cell=RECORDED_RACE, against=RECORDED_NATIONS).text
