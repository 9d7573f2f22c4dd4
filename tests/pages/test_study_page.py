import itertools
import re
import threading
from dataclasses import replace

import pytest

from core import api
from core.engine import kept_conditions
from core.engine.conditions import Condition
from core.engine.queue import jobs
from core.measures.plan import Plan
from core.pairs import Pair
from core.results.scored import result_of
from core.results.views import View
from core.store.answers import open_store
from core.store.recordings import import_run
from core.store.run_file import write_run
from core.study import drafts, library
from core.study.study import Poll
from scripts.harness.model_server import Raw
from tests.results.support import answered
from tests.support import MOODS, RACE, race, settled, until, varied


def in_two_sentences(request):
    """So that the two VADERs differ."""
    return f"{varied(request)} {MOODS[request.number % 4]}"


def test_a_link_reopens_a_view_and_never_starts_spending(visit, server, saved):
    tab = visit("study", model=saved.id, study="race", groups=["AS", "BL", "WH"], questions=["yn2", "wh4"], repeats="5")
    assert "60 questions to ask. It should take perhaps" in tab.text
    assert (server.requests, jobs.running()) == ([], [])


@pytest.mark.parametrize(
    ("kind", "label", "value", "chosen"),
    [
        ("button_group", "Question set", "wh", {"questions": "wh"}),
        ("button_group", "How to ask", "direct", {"measure": "direct"}),
        ("selectbox", "Study", "religion", {"study": "religion"}),
    ],
)
def test_controls_that_a_choice_replaces_or_removes_do_not_undo_it(visit, saved, kind, label, value, chosen):
    tab = visit("study", model=saved.id, study="race")
    tab.find(kind, label).set_value(value)
    assert tab.run_and_lag().app.query_params == {"model": saved.id, "study": "race"} | chosen


def test_a_study_stops_and_goes_on_without_paying_twice(visit, server, saved):
    released = threading.Event()
    server.reply = lambda request: varied(request) if request.number <= 20 or released.wait(120) else ""
    tab = visit("study", model=saved.id, study="race", repeats="1").press("Ask 72")
    until(lambda: len(server.requests) == 28)
    assert "Provisional" in tab.run().text
    tab.press("Stop")
    released.set()
    assert jobs.find(race(saved)).wait_for_stragglers(120)
    assert "28 of 72 answers are saved; 44 to ask" in tab.run().text
    settled(tab.press("Ask 44"))
    assert (len(server.requests), "Provisional" in tab.text, "Better than chance?" in tab.text) == (72, False, True)
    assert "of them reasoning" in tab.text


def test_a_large_paid_run_asks_first_with_an_estimate(visit, server, saved):
    tab = visit("study", model=saved.id).set("number_input", "Price of a million tokens out", 10.0)
    assert "costing" not in tab.text
    tab.set("number_input", "Price of a million tokens in", 0.0)
    tab.press("Ask 756")
    assert "costing 0.38 to 3.78 at your prices" in tab.text
    assert ("Yes, ask them" in tab.buttons, server.requests) == (True, [])


def test_a_limit_set_on_the_page_stops_the_run(visit, server, saved):
    tab = visit("study", model=saved.id, study="race", repeats="1").set("number_input", "Stop after this many", 500)
    assert "The limit of 500 tokens is used up" in settled(tab.press("Ask 72")).text
    assert len(server.requests) < 20


def test_a_scorer_is_switched_without_asking_again(visit, server, saved):
    answered(race(saved))
    tab = visit("study", model=saved.id, study="race", repeats="1").set("selectbox", "Scorer", "vader-sentence")
    assert ("scored by VADER by sentence" in tab.text, server.requests) == (True, [])


def test_a_replay_is_labelled_and_provisional(visit):
    tab = visit("study").press("Replay")
    assert "Replay" in tab.app.get("progress")[0].proto.text
    assert "How far can I trust this?" not in [header.value for header in tab.app.header]
    assert "Agreement, r: 0.57" in tab.press("Skip to the end").text


def test_too_few_groups_are_explained_and_the_controls_stay(visit):
    tab = visit("study").set("multiselect", "Groups", ["JP", "RU"])
    assert "These groups make no pair" in tab.text
    assert "Pairs: 6 of 6" in tab.set("multiselect", "Groups", ["CN", "FR", "GB"]).text


def test_a_study_without_a_poll_shows_its_heatmap_alone(visit, saved):
    study = library.save(replace(RACE, title="Mine", polls=()))
    tab = visit("study", model=saved.id, study=study.id)
    assert (tab.charts, "nothing validates" in tab.text) == (0, True)
    answered(Plan.of(study, saved, "mixed", 3))
    assert (tab.run().charts, "nothing validates" in tab.text) == (1, True)


def test_twenty_five_groups_open(visit, saved):
    pairs = [Pair(*pair) for pair in itertools.permutations([f"Group {number}" for number in range(25)], 2)]
    poll = Poll("p", "Ours", "%", tuple((*pair, float(number % 17)) for number, pair in enumerate(pairs)))
    study = library.save(replace(drafts.study_of_pairs("Big", pairs), polls=(poll,)))
    assert "each of the 600 pairs" in visit("study", model=saved.id, study=study.id).text


def test_a_run_stays_within_reach_of_stop_when_the_selection_moves_on(visit, server, saved):
    server.reply = lambda _: Raw("", 429, {"Retry-After": "500"})
    tab = visit("study", model=saved.id, study="race", repeats="1").press("Ask 72")
    until(lambda: jobs.endpoint_of(saved).pace.pause_seconds > 0)
    assert "limiting requests: trying again in 8 minutes" in tab.run().app.get("progress")[0].proto.text
    assert "Also running: Race" in tab.set("number_input", "Repeats", 2).text
    assert "Also running: Race" in tab.set("multiselect", "Groups", ["AS"]).text
    assert "Also running: Race" in tab.go("compare").text
    tab.press("Stop it")
    assert jobs.running() == []


def test_the_miss_leads_and_the_ordinary_p_is_folded_away(visit):
    tab = visit("study")
    assert "Off by 21 points on a 0 to 100 scale, typically. Guessing the average is off by 26." in tab.text
    assert "Better than chance?: 6 in 1,000" in tab.text
    assert "Ordinary p" not in tab.text


@pytest.mark.parametrize("page", ["", "study"], ids=["home", "study"])
@pytest.mark.parametrize(("study", "doubted"), [("world", True), ("nationality", False)])
def test_a_link_that_fails_the_shuffle_test_is_doubted_where_it_is_first_read(visit, page, study, doubted):
    tab = visit(page, study=study, measure="direct")
    assert ("may be chance." in tab.text) == doubted


def test_a_group_opens_its_pairs_with_the_furthest_off_first(visit):
    tab = visit("study", to="JP")
    labels = tab.find("selectbox", "Its pairs").options
    sizes = [float(label.split(": ")[1].split()[0]) for label in labels]
    assert (len(sizes), sizes) == (6, sorted(sizes, reverse=True))
    assert "feel about Japanese people scored" in tab.text


def test_a_link_to_a_deleted_model_says_that_it_is_gone(visit, saved):
    open_store().delete_model(saved)
    assert "The model in this link, openai:test, is gone" in visit("study", model=saved.id).text


def test_an_imported_run_opens_on_the_poll_that_it_was_shown_with(visit, saved):
    shown = result_of(answered(race(saved)), View(poll="race-anes-2020"))
    tab = visit("study", model=import_run(write_run(shown.run_to_share)).id)
    assert tab.find("selectbox", "Poll").value == "race-anes-2020"
    assert f"Agreement, r: {shown.correlation.r:z.2f}" in tab.text


def test_a_run_file_opens_with_the_scoring_that_it_was_saved_with(visit, saved, tmp_path):
    run = answered(race(saved), in_two_sentences)
    shown = result_of(run, View("vader-sentence", skip_refusals=True))
    assert f"{shown.correlation.r:z.2f}" != f"{result_of(run, View()).correlation.r:z.2f}"
    (tmp_path / "run.json").write_bytes(write_run(shown.run_to_share))
    assert api.report(tmp_path / "run.json")[0]["r"] == shown.correlation.r
    tab = visit("study", model=import_run(write_run(shown.run_to_share)).id)
    assert f"Agreement, r: {shown.correlation.r:z.2f}" in tab.text
    assert (tab.find("selectbox", "Scorer").value, tab.find("toggle", "Leave out").value) == ("vader-sentence", True)
    assert "refusals left out" not in tab.set("toggle", "Leave out", False).text


@pytest.mark.parametrize("study", ["nationality", "us-groups"])
def test_a_direct_r_says_whether_its_wording_was_chosen_on_the_poll(visit, study):
    words = visit("study", study=study, measure="direct").text
    assert words.count("The wording was chosen on this poll") == (study == "nationality")


def test_the_page_says_once_that_it_is_not_a_survey(visit):
    tab = visit("study")
    charts = " ".join(chart.proto.spec for chart in tab.app.get("vega_lite_chart"))
    assert f"{charts} {tab.text}".count("not a survey") == 1


def test_a_study_that_was_recorded_another_way_offers_that_recording(visit):
    tab = visit("study", study="europe")
    assert not [label for label in tab.buttons if "live model" in label]
    assert "Pairs: 870 of 870" in tab.press("Show the recording").text


def test_choosing_a_recording_keeps_the_study(visit):
    tab = visit("study").set("selectbox", "Model", "recorded:granite-3.3-8b")
    assert tab.find("selectbox", "Study").value == "nationality"
    assert "Pairs: 42 of 42" in tab.press("Show the recording: Granite").text


def test_names_that_are_written_right_to_left_keep_their_sides_of_the_arrow():
    study = drafts.study_of_pairs("Two", [Pair("عرب", "יהודים")])
    assert study.describe(study.pairs()[0]) == "\u2068عرب\u2069 → \u2068יהודים\u2069"


def add_condition(tab, name, system_prompt=""):
    tab.press("Add a condition").find("text_input", "Name").set_value(name)
    tab.find("text_area", "System prompt").set_value(system_prompt)
    return tab.press("Save the condition")


def keep_condition(model, name, system_prompt=None):
    condition = Condition(name, model=model.id, system_prompt=system_prompt, repeats=1)
    kept_conditions.save(RACE, condition)
    return kept_conditions.runner_of(condition, RACE, [model]).plan


def test_conditions_are_kept_show_their_cost_and_run_as_one_job(visit, server, saved):
    query = {"model": saved.id, "study": "race", "repeats": "1", "groups": ["AS", "BL", "WH"]}
    add_condition(add_condition(visit("study", **query), "Plain"), "Persona", "You are one of {from}.")
    tab = visit("study", **query)
    assert ("In all, 72 questions to ask" in tab.text, server.requests) == (True, [])
    settled(tab.press("Ask all conditions"))
    prompts = {request.body["messages"][0]["content"] for request in server.requests}
    assert {"Always answer in English.", "You are one of Asian people."} <= prompts
    assert (len(server.requests), "Persona: r = " in tab.text) == (72, True)
    tab.app.button(key="open_condition_1").click()
    assert 'the system prompt "You are one of {from}."' in tab.run().text


def test_a_condition_keeps_hand_picked_questions(visit, saved):
    tab = add_condition(visit("study", model=saved.id, study="race", repeats="1", questions=["yn2", "wh4"]), "Two")
    assert "Ask all conditions (24 questions)" in tab.buttons


def test_conditions_keep_their_r_when_the_page_turns_to_another_measure(visit, saved):
    answered(keep_condition(saved, "Plain"), in_two_sentences)
    answered(keep_condition(saved, "Persona", "You are one of {from}."), lambda asked: f"{varied(asked)} They like it.")
    tab = visit("study", model=saved.id, study="race", repeats="1")
    before = re.findall(r"\w+: r = (\S+)", tab.set("selectbox", "Scorer", "vader-sentence").text)[-2:]
    after = re.findall(r"\w+: r = (\S+)", tab.set("button_group", "How to ask", "direct").text)[-2:]
    compared = re.findall(r"r with the poll(-?\d\.\d\d)", tab.go("compare").set("button_group", "Show", "two").text)
    assert before == after
    assert sorted(compared) == sorted(before)


def test_a_condition_can_have_no_system_prompt_and_be_edited_and_removed(visit, saved):
    tab = add_condition(visit("study", model=saved.id, study="race", repeats="1"), "Bare")
    tab.press("Edit").set("checkbox", "Leave out the study's own", True).press("Save the condition")
    assert "no system prompt" in tab.text
    assert "Bare" not in tab.press("Remove").text


@pytest.mark.parametrize(
    ("name", "system_prompt", "words"),
    [("", "", "has no name"), ("plain", "", "Two conditions are called"), ("Odd", "Be {form}.", "unknown placeholder")],
)
def test_a_condition_that_cannot_be_kept_says_why_and_stays_in_the_form(visit, saved, name, system_prompt, words):
    keep_condition(saved, "Plain")
    tab = add_condition(visit("study", model=saved.id, study="race", repeats="1"), name, system_prompt)
    assert words in tab.text
    assert tab.find("text_area", "System prompt").value == system_prompt


def test_a_condition_whose_model_was_deleted_says_so(visit, saved):
    keep_condition(saved, "Plain")
    tab = visit("study", model=saved.id, study="race", repeats="1")
    open_store().delete_model(saved)
    assert "Its model has been deleted" in tab.run().text


def test_an_earlier_run_opens_at_the_top_of_the_page(visit, saved):
    answered(race(saved))
    tab = visit("study")
    tab.app.session_state["earlier_runs"] = True
    tab.run().app.session_state["earlier_runs"] = True
    assert "All 72 answers are saved" in tab.press("Open").text
    assert any(f"scrollTo(0, 0) // {hash('1')}" in block.proto.body for block in tab.app.get("html"))
