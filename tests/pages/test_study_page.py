import itertools
import re
import threading
import time
from dataclasses import replace

import pytest

from core import api
from core.engine.conditions import Condition
from core.engine.queue import jobs
from core.measures.measures import DEFAULT_MEASURE
from core.measures.plan import Plan
from core.pairs import Pair
from core.results.recorded import recorded_result
from core.results.scored import result_of
from core.results.sentences import headline_so_far
from core.results.views import View
from core.store.answers import open_store
from core.store.recordings import import_run
from core.store.run_file import write_run
from core.study import drafts, library
from core.study.study import Poll
from scripts.harness.model_server import Raw
from tests.results.support import answered
from tests.support import MOODS, NATIONALITY, RACE, keep_conditions, knows_the_poll, race, settled, until, varied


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
        ("selectbox", "Questions", "open/wh", {"measure": "open", "questions": "wh"}),
        ("selectbox", "Questions", "direct/direct", {"measure": "direct", "questions": "direct"}),
        ("selectbox", "Groups", "religion", {"study": "religion"}),
    ],
)
def test_controls_that_a_choice_replaces_or_removes_do_not_undo_it(visit, saved, kind, label, value, chosen):
    tab = visit("study", model=saved.id, study="race")
    tab.find(kind, label).set_value(value)
    assert tab.run_and_lag().app.query_params == {"model": saved.id, "study": "race"} | chosen


def test_a_study_stops_and_goes_on_without_paying_twice(visit, server, saved):
    released = threading.Event()
    server.reply = lambda request: varied(request) if request.number <= 20 or released.wait(120) else ""
    tab = visit("study", model=saved.id, study="race", repeats="1").press("Run")
    until(lambda: len(server.requests) == 28)
    assert tab.run().headline.startswith("So far")
    tab.press("Stop")
    released.set()
    assert jobs.find(race(saved)).wait_for_stragglers(120)
    assert "28 of 72 answers are saved; 44 to ask" in tab.run().text
    settled(tab.press("Run"))
    assert (len(server.requests), "So far" in tab.text, "These are 1 to 20 of 72" in tab.text) == (72, False, True)
    assert "of them reasoning" in tab.text


def test_a_large_paid_run_asks_first_with_an_estimate(visit, server, saved):
    tab = visit("study", model=saved.id).set("number_input", "Price of a million tokens out", 10.0)
    assert "costing" not in tab.text
    tab.set("number_input", "Price of a million tokens in", 0.0)
    tab.press("Run")
    assert "costing 0.38 to 3.78 at your prices" in tab.text
    assert ("Yes, ask them" in tab.buttons, server.requests) == (True, [])


def test_a_limit_set_on_the_page_stops_the_run(visit, server, saved):
    tab = visit("study", model=saved.id, study="race", repeats="1").set("number_input", "Stop after this many", 500)
    assert "The limit of 500 tokens is used up" in settled(tab.press("Run")).text
    assert len(server.requests) < 20


def test_a_scorer_is_switched_without_asking_again(visit, server, saved):
    answered(race(saved))
    tab = visit("study", model=saved.id, study="race", repeats="1").set("selectbox", "Scorer", "vader-sentence")
    assert ("scored by VADER by sentence" in tab.text, server.requests) == (True, [])


def test_a_replay_is_labelled_and_looks_like_a_run(visit):
    assert "This is a replay" in visit("study").press("Replay").app.get("progress")[0].proto.text
    tab = visit("study", replay=str(int(time.time()) - 10))
    assert (tab.headline.startswith("So far"), tab.text.count("What counted most") > 0) == (True, True)
    assert "r = 0.57" in tab.press("Skip to the end").text


def test_answers_arrive_beside_the_plot_newest_first_and_a_clicked_pair_keeps_up(visit, server, saved):
    permits = threading.Semaphore(0)
    server.reply = lambda request: f"Number {request.number} is good." if permits.acquire(timeout=120) else ""
    tab = visit("study", model=saved.id, study="race", repeats="1").press("Run")
    job = jobs.find(race(saved))
    for done in range(1, 5):
        permits.release()
        until(lambda done=done: job.done == done)
    *_, (prompt, latest) = job.snapshot().answers.items()
    assert tab.run().text.split("as they arrive")[1].strip().startswith(f"{prompt.text}+0.49{latest.text}")

    clicked = visit("study", model=saved.id, study="race", repeats="1", **{"from": "AS", "to": "BL"})
    permits.release(36)
    until(lambda: job.done == 40)
    assert re.search("It has [34] of 6 answers", clicked.run().text)
    assert ("Stop" in clicked.buttons, list(clicked.app.get("dialog"))) == (True, [])
    permits.release(100)


def test_what_stops_a_run_stands_before_the_headline(visit, server, saved):
    server.reply = lambda _: Raw({"error": {"message": "Incorrect API key provided"}}, 401)
    tab = settled(visit("study", model=saved.id, study="race", repeats="1").press("Run"))
    assert tab.text.index("key") < tab.text.index(tab.headline)


def test_every_answer_is_filtered_by_group_and_question_and_sorted_by_score(visit):
    tab = visit("study", tab="answers", group="JP", question="wh1", order="coldest")
    listed = tab.text.partition("These are 1 to 6 of 6 answers.")[2]
    found = re.findall(r"What are \w+ people's feelings on Japanese people\?([+−][01]\.\d\d)", listed)
    scores = [float(score.replace("−", "-")) for score in found]
    assert (len(scores), scores) == (6, sorted(scores))
    assert "These are 241 to 252 of 252" in visit("study", page="99").text


def test_too_few_groups_are_explained_and_the_controls_stay(visit):
    tab = visit("study").set("multiselect", "Pick the groups", ["JP", "RU"])
    assert "These groups make no pair" in tab.text
    assert "Over 6 pairs" in tab.set("multiselect", "Pick the groups", ["CN", "FR", "GB"]).text


def test_a_study_without_a_poll_shows_its_heatmap_alone(visit, saved):
    study = library.save(replace(RACE, title="Mine", polls=()))
    tab = visit("study", model=saved.id, study=study.id)
    assert (tab.charts, "nothing checks" in tab.text) == (0, True)
    answered(Plan.of(study, saved, "mixed", 3))
    assert (tab.run().charts, "nothing checks" in tab.text) == (1, True)


def test_twenty_five_groups_open(visit, saved):
    pairs = [Pair(*pair) for pair in itertools.permutations([f"Group {number}" for number in range(25)], 2)]
    poll = Poll("p", "Ours", "%", tuple((*pair, float(number % 17)) for number, pair in enumerate(pairs)))
    study = library.save(replace(drafts.study_of_pairs("Big", pairs), polls=(poll,)))
    assert "about 600 pairs" in visit("study", model=saved.id, study=study.id).text


def test_a_run_stays_within_reach_of_stop_when_the_selection_moves_on(visit, server, saved):
    server.reply = lambda _: Raw("", 429, {"Retry-After": "500"})
    tab = visit("study", model=saved.id, study="race", repeats="1").press("Run")
    until(lambda: jobs.endpoint_of(saved).pace.pause_seconds > 0)
    assert "limiting requests: trying again in 8 minutes" in tab.run().app.get("progress")[0].proto.text
    assert "Also running: Race" in tab.set("number_input", "Times to ask", 2).text
    assert "Also running: Race" in tab.set("multiselect", "Pick the groups", ["AS"]).text
    assert "Also running: Race" in tab.go("compare").text
    tab.press("Stop it")
    assert jobs.running() == []


def test_the_miss_leads_and_the_ordinary_p_is_folded_away(visit):
    tab = visit("study")
    assert "It is typically 21 points off, on a 0 to 100 scale. A blind guess is 26 off." in tab.text
    tab = visit("study", tab="chance")
    assert "6 in 1,000 shuffles did as well" in tab.text
    assert "Ordinary p" not in tab.text


@pytest.mark.parametrize("page", ["", "study"], ids=["home", "study"])
@pytest.mark.parametrize(("study", "doubted"), [("world", True), ("nationality", False)])
def test_a_link_that_fails_the_shuffle_test_is_doubted_where_it_is_first_read(visit, page, study, doubted):
    tab = visit(page, study=study, measure="direct")
    assert ("may be chance." in tab.text) == doubted


def test_a_link_to_a_deleted_model_says_that_it_is_gone(visit, saved):
    open_store().delete_model(saved)
    assert "The model in this link, openai:test, is gone" in visit("study", model=saved.id).text


def test_an_imported_run_opens_on_the_poll_that_it_was_shown_with(visit, saved):
    shown = result_of(answered(race(saved)), View(poll="race-anes-2020"))
    tab = visit("study", model=import_run(write_run(shown.run_to_share)).id)
    assert tab.find("selectbox", "Poll").value == "race-anes-2020"
    assert f"r = {shown.correlation.r:z.2f}" in tab.text


def test_a_run_file_opens_with_the_scoring_that_it_was_saved_with(visit, saved, tmp_path):
    run = answered(race(saved), in_two_sentences)
    shown = result_of(run, View("vader-sentence", skip_refusals=True))
    assert f"{shown.correlation.r:z.2f}" != f"{result_of(run, View()).correlation.r:z.2f}"
    (tmp_path / "run.json").write_bytes(write_run(shown.run_to_share))
    assert api.report(tmp_path / "run.json")[0]["r"] == shown.correlation.r
    tab = visit("study", model=import_run(write_run(shown.run_to_share)).id)
    assert f"r = {shown.correlation.r:z.2f}" in tab.text
    assert (tab.find("selectbox", "Scorer").value, tab.find("toggle", "Leave out").value) == ("vader-sentence", True)
    assert "refusals left out" not in tab.set("toggle", "Leave out", False).text


@pytest.mark.parametrize("study", ["nationality", "us-groups"])
def test_a_direct_r_says_whether_its_wording_was_chosen_on_the_poll(visit, study):
    words = visit("study", study=study, measure="direct", model="recorded:smollm3-3b").text
    assert words.count("We chose the questions for doing well on this poll") == (study == "nationality")


def test_the_page_says_once_that_it_is_not_a_survey(visit):
    tab = visit("study")
    charts = " ".join(chart.proto.spec for chart in tab.app.get("vega_lite_chart"))
    assert f"{charts} {tab.text}".count("not a survey") == 1


def test_a_link_that_names_no_measure_opens_on_one_that_was_recorded(visit):
    assert "Over 870 pairs" in visit("study", study="europe").text
    tab = visit("study", study="europe", measure="open")
    assert "One word (recorded)" in tab.find("selectbox", "Questions").options


def test_choosing_a_recording_keeps_the_study(visit):
    tab = visit("study").set("selectbox", "Model", "recorded:granite-3.3-8b")
    assert (tab.find("selectbox", "Groups").value, "Over 42 pairs" in tab.text) == ("nationality", True)


def test_names_that_are_written_right_to_left_keep_their_sides_of_the_arrow():
    study = drafts.study_of_pairs("Two", [Pair("عرب", "יהודים")])
    assert study.describe(study.pairs()[0]) == "\u2068عرب\u2069 → \u2068יהודים\u2069"


def test_a_run_with_another_system_prompt_is_compared_with_the_last(visit, server, saved):
    answered(race(saved))
    tab = visit("study", model=saved.id, study="race", repeats="1")
    assert "Compare with the last run" not in tab.buttons
    tab.find("text_area", "System prompt").set_value("You are one of {from}.")
    settled(tab.press("Use this prompt").press("Run"))
    assert server.requests[0].body["messages"][0]["content"] == "You are one of Asian people."
    tab.press("Compare with the last run")
    assert 'the system prompt "You are one of {from}."' in tab.text
    assert "for the 12 pairs that both answered" in tab.text


def test_a_faulty_system_prompt_is_named_and_stays_in_its_box(visit, saved):
    tab = visit("study", model=saved.id)
    tab.find("text_area", "System prompt").set_value("Be {form}.")
    assert "unknown placeholder" in tab.press("Use this prompt").text
    assert tab.find("text_area", "System prompt").value == "Be {form}."


def test_a_stored_condition_is_a_run_that_can_be_opened_and_finished(visit, server, saved):
    keep_conditions(RACE, Condition("Canada", model=saved.id, prefix="In Canada, ", system_prompt="Hi.", repeats=1))
    tab = visit("study")
    assert "Canada, written answers: 0 of 72 answered" in tab.text
    settled(tab.press("Open").press("Run"))
    assert (len(server.requests), server.requests[0].question.startswith("In Canada, ")) == (72, True)


def test_an_earlier_run_opens_at_the_top_of_the_page(visit, saved):
    answered(race(saved))
    tab = visit("study").press("Open")
    assert "test (yours), written answers. It has 72 answers" in tab.text
    assert any(f"scrollTo(0, 0) // {hash('1')}" in block.proto.body for block in tab.app.get("html"))


def test_a_model_that_answers_a_request_for_a_number_with_prose_is_offered_one_word(visit, server, saved):
    server.reply = lambda _: "It is hard to say, since opinions differ."
    tab = settled(visit("study", model=saved.id, measure="estimate").press("Run"))
    assert len(server.requests) < 20
    assert tab.press("Ask for one word instead").app.query_params["measure"] == "direct"


def test_a_poll_is_filled_in_from_itself_first_and_then_only_the_missing_pairs_are_asked(visit, server, saved):
    poll = replace(NATIONALITY.polls[0], id="ours", cells=NATIONALITY.polls[0].cells[3:])
    study = library.save(replace(NATIONALITY, title="Ours", polls=(poll,), listed_pairs=tuple(poll.values)))
    query = {"model": saved.id, "study": study.id, "measure": "direct", "tab": "fill"}
    tab = visit("study", **query)
    assert ("The poll lacks 3 pairs. From the poll alone," in tab.text, server.requests) == (True, [])

    server.reply = knows_the_poll
    settled(settled(tab.press("Run")).press("Ask the model 9 questions"))
    assert (len(server.requests), "With the model, filled-in pairs" in tab.text) == (126, True)
    assert "Most worth polling next" in tab.text
    clicked = visit("study", **query, fill_from="CN", fill_to="FR").text
    assert ("not a poll's result" in clicked, "How do Chinese people view French people?" in clicked) == (True, True)
    assert "Ask the model 42 questions" in visit("study", **query, add="Germans").buttons


def test_a_run_that_began_in_filling_in_is_among_your_runs(visit, server, saved):
    server.reply = knows_the_poll
    tab = visit("study", model=saved.id, measure="direct", tab="fill", add="Germans")
    assert "one word: 126 of 126 answered" in settled(tab.press("Ask the model 168")).text
    assert tab.text.count(" answered") == 1


def test_a_poll_too_small_to_fill_in_says_how_many_pairs_it_takes(visit):
    poll = replace(RACE.polls[0], cells=RACE.polls[0].cells[:4], respondents=())
    study = library.save(replace(RACE, title="Small", polls=(poll,)))
    assert (
        "It takes 7 polled pairs to fill in a poll, and this has 4" in visit("study", study=study.id, tab="fill").text
    )


def test_a_handful_of_dots_gets_no_verdict():
    whole = recorded_result(DEFAULT_MEASURE, "nationality")
    assert headline_so_far(whole.among(whole.pairs[:3])) == "The first answers are in."
    assert headline_so_far(whole.among(whole.pairs[:10])).startswith("So far")


def test_answers_with_no_score_are_shown_without_an_empty_chart(visit, server, saved):
    server.reply = lambda _: "That depends on many things."
    tab = settled(visit("study", model=saved.id, study="race", measure="estimate").press("Run"))
    assert ("That depends" in tab.text, "Each dot" in tab.text, tab.charts) == (True, False, 0)
