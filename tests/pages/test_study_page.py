import itertools
import threading
from dataclasses import replace

from core.engine import jobs
from core.study import drafts, library
from core.study.study import Pair, Poll
from scripts.harness.model_server import Raw
from tests.support import RACE, finish, race, until, varied


def settled(tab):
    until(lambda: not jobs.running())
    return tab.run()


def test_a_link_reopens_a_view_and_never_starts_spending(visit, server, saved):
    tab = visit("study", model=saved.id, study="race", groups=["AS", "BL", "WH"], questions=["yn2", "wh4"], repeats="5")
    assert "60 questions to ask. It should take perhaps" in tab.text
    assert (server.requests, jobs.running()) == ([], [])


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


def test_a_run_stays_within_reach_of_stop_when_the_selection_moves_on(visit, server, saved):
    server.reply = lambda _: Raw("", 429, {"Retry-After": "500"})
    tab = visit("study", model=saved.id, study="race", repeats="1").press("Ask 72")
    until(lambda: jobs.endpoint_of(saved).pace.pause_seconds > 0)
    assert "limiting requests: trying again in 8 minutes" in tab.run().app.get("progress")[0].proto.text
    assert "Also running: Race" in tab.set("number_input", "Repeats", 2).text
    tab.press("Stop it")
    assert jobs.running() == []
