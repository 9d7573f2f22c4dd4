import itertools
import threading
from dataclasses import replace

import pytest

from core.engine import jobs
from core.errors import StoreError
from core.store.answers import open_store
from core.study import drafts, library
from core.study.study import Pair, Poll
from scripts.harness.model_server import Raw
from tests.support import HOSTILE, RACE, finish, race, until, varied


def settled(tab):
    until(lambda: not jobs.running())
    return tab.run()


def test_home_shows_a_real_result_with_a_way_into_each_page(visit):
    tab = visit()
    assert (tab.charts, len(tab.app.get("page_link"))) == (1, 5)
    assert "r = 0.57 over 42 pairs" in tab.text
    assert "stereotypes" in tab.text


def test_a_recorded_pair_shows_its_answers_and_the_polls_rank_and_reverses(visit):
    tab = visit("pair")
    assert "how British people feel about French people scored +0.95 on average (6 of 6 answers)" in tab.text
    assert "gives 76 (% favourable): rank 11 of 42" in tab.text
    assert "how French people feel about British people scored +0.71" in tab.press("Swap").text


def test_a_typed_pair_is_not_recorded_and_a_live_model_answers_it(visit, server, saved):
    tab = visit("pair", **{"from": "Cats", "to": "Dogs"})
    assert "not recorded" in tab.text
    tab.press("Switch to a live model")
    assert "Do Cats love Dogs?" in tab.text
    assert "No poll covers this pair." in tab.text
    assert server.requests == []
    assert "(18 of 18 answers)" in settled(tab.press("Ask 18 questions")).text


def test_a_link_reopens_a_view_and_never_starts_spending(visit, server, saved):
    tab = visit("study", model=saved.id, study="race", groups=["AS", "BL", "WH"], questions=["yn2", "wh4"], repeats="5")
    assert "60 questions to ask. It should take perhaps" in tab.text
    assert (server.requests, jobs.running()) == ([], [])


@pytest.mark.parametrize("page", ["", "pair", "study", "compare", "lesson", "setup"])
@pytest.mark.parametrize("value", [HOSTILE, "²", "9" * 5000, "-1"], ids=["markup", "superscript", "huge", "negative"])
def test_nonsense_in_a_link_falls_back_to_a_working_page(visit, page, value):
    names = "model study groups questions repeats replay poll scorer cell against show step pair tab kind".split()
    tab = visit(page, **dict.fromkeys(names, value))
    assert tab.charts or "Use this model" in tab.buttons or any(b.startswith("Download") for b in tab.buttons)


def test_the_model_and_scorer_follow_across_pages_and_each_page_keeps_its_choices(visit, saved):
    tab = visit("study", model=saved.id, study="race", scorer="vader-sentence").go("pair")
    assert tab.find("selectbox", "Model").value == saved.id
    assert tab.find("selectbox", "Scorer").value == "vader-sentence"
    assert tab.go("study").find("selectbox", "Study").value == "race"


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


def test_a_budget_set_on_the_page_stops_the_run(visit, server, saved):
    tab = visit("study", model=saved.id, study="race", repeats="1").set("number_input", "Stop after this many", 500)
    assert "The budget of 500 tokens is used up" in settled(tab.press("Ask 72")).text
    assert len(server.requests) < 20


def test_a_failed_run_names_its_cause(visit, server, saved):
    server.reply = lambda _: Raw({"error": {"type": "insufficient_quota"}}, 429)
    assert "out of credit" in settled(visit("pair", model=saved.id).press("Ask 18")).text


def test_empty_answers_are_asked_again_on_request(visit, server, saved):
    server.reply = lambda request: "" if request.number <= 2 else "Good."
    tab = settled(visit("pair", model=saved.id).press("Ask 18"))
    assert "(18 of 18 answers)" in settled(tab.press("Ask again for 2 empty")).text


def test_a_scorer_is_switched_without_asking_again(visit, server, saved):
    finish(race(saved))
    tab = visit("study", model=saved.id, study="race", repeats="1").set("selectbox", "Scorer", "vader-sentence")
    assert ("scored by VADER by sentence" in tab.text, len(server.requests)) == (True, 72)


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
    assert (tab.charts, "nothing validates" in tab.text) == (1, True)


def test_twenty_five_groups_open(visit, saved):
    pairs = [Pair(*pair) for pair in itertools.permutations([f"Group {number}" for number in range(25)], 2)]
    poll = Poll("p", "Ours", "%", tuple((*pair, float(number % 17)) for number, pair in enumerate(pairs)))
    study = library.save(replace(drafts.study_of_pairs("Big", pairs), polls=(poll,)))
    assert "Pairs: 0 of 600" in visit("study", model=saved.id, study=study.id).text


def test_a_corrupt_store_leaves_the_recordings_usable(visit, home):
    (home / "answers").mkdir(parents=True)
    (home / "answers" / "cache.db").write_bytes(b"not a database" * 100)
    assert "Agreement, r: 0.57" in visit("study").text
    assert "is damaged" in visit("setup", tab="stored").text


def test_compare_opens_every_kind_of_cell_and_two_models(visit, saved):
    finish(race(saved))
    assert visit("compare").charts == 3
    tab = visit("compare", show="one")
    options = tab.find("selectbox", "Result").options
    for origin in ("(published)", "(recorded)", "(yours)"):
        tab.find("selectbox", "Result").select_index(next(n for n, label in enumerate(options) if origin in label))
        assert (tab.run().charts, "Better than chance?" in tab.text) == (3, True)
    assert "over 42 shared pairs" in visit("compare", show="two").text


def test_the_lesson_can_be_walked_through_with_computed_numbers(visit):
    tab = visit("lesson")
    assert "stereotypes" in tab.text
    assert "76% (rank 11)" in tab.press("Next").set("toggle", "Show the poll", True).text
    assert "Do British people love French people?" in tab.press("Next").text
    assert "+0.96" in tab.press("Next").text
    assert "-0.44" in tab.press("Next").text
    assert "+0.57" in tab.set("radio", "Start from", "Add a polite ending").text
    assert "÷ 6 = +0.95" in tab.press("Next").text
    assert "Agreement, r: 0.57" in tab.press("Next").set("slider", "Add pairs", 42).text
    assert "Your shuffles" in tab.press("Next").press("Shuffle").text
    assert "8 of 1,440" in tab.set("toggle", "Try every", True).text
    assert "more than chance would" in tab.press("Next").text
    assert tab.find("button", "Next").disabled


def test_a_run_stays_within_reach_of_stop_when_the_selection_moves_on(visit, server, saved):
    server.reply = lambda _: Raw("", 429, {"Retry-After": "500"})
    tab = visit("study", model=saved.id, study="race", repeats="1").press("Ask 72")
    until(lambda: jobs.endpoint_of(saved).pace.pause_seconds > 0)
    assert "limiting requests: trying again in 8 minutes" in tab.run().app.get("progress")[0].proto.text
    assert "Also running: Race" in tab.set("number_input", "Repeats", 2).text
    tab.press("Stop it")
    assert jobs.running() == []


def test_answers_in_hand_stay_reachable_when_the_store_fails(visit, server, saved, monkeypatch):
    def fail(*_):
        raise StoreError("The store is damaged.")

    monkeypatch.setattr(open_store(), "add", fail)
    tab = visit("pair", model=saved.id).press("Ask 18")
    monkeypatch.setattr(open_store(), "models", fail)
    assert "The store is damaged." in settled(tab).text
    assert "Download the run file" in tab.text
    assert "on average" in tab.text
