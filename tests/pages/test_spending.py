import threading
from dataclasses import replace

import pytest

from core.engine.money import limit_for
from core.engine.queue import jobs
from core.engine.sources import Live
from core.store.answers import open_store
from tests.support import finish, race, settled, until, varied

STUDY = {"study": "race", "repeats": "1"}


def run_to_its_end(tab):
    tab.press("Run")
    until(lambda: not jobs.running())
    return tab.run()


def test_a_limit_holds_through_reloads_links_and_resumes(visit, server, saved):
    visit("study", model=saved.id, **STUDY).set("number_input", "Stop after this many tokens", 300)
    reloaded = run_to_its_end(visit("study", model=saved.id, **STUDY))
    assert len(server.requests) == 6  # of 50 tokens each
    assert "300 of 300 tokens used" in reloaded.text

    run_to_its_end(reloaded)
    run_to_its_end(visit("study", model=saved.id, study="religion", repeats="1", questions="wh"))
    assert len(server.requests) == 6

    assert "is used up" in reloaded.run().text
    assert "is used up" not in reloaded.set("number_input", "Stop after this many tokens", 400).text
    run_to_its_end(reloaded)
    assert (len(server.requests), limit_for(saved).used.total) == (8, 400)
    assert "Used 160 tokens in and 240 out" in reloaded.text  # in both legs


def test_a_closed_cost_panel_does_not_bring_back_a_limit_that_another_tab_lowered(visit, saved):
    tab = visit("study", model=saved.id, **STUDY).set("number_input", "Stop after this many tokens", 9_000)
    visit("study", model=saved.id, **STUDY).set("number_input", "Stop after this many tokens", 300)
    tab.find("number_input", "Times to ask").set_value(2)
    tab.run_and_lag()
    assert limit_for(saved).tokens == 300


@pytest.mark.parametrize(
    ("repeats", "label", "requests"),
    [("1", "Ask again for 2 empty answers", 2), ("2", "Ask again for 2 empty answers, and 72 more questions", 74)],
)
def test_asking_again_sends_what_its_label_says(visit, server, saved, repeats, label, requests):
    server.reply = lambda request: "" if request.number <= 2 else "Good."
    finish(race(saved))
    tab = visit("study", model=saved.id, study="race", repeats=repeats)
    assert label in tab.buttons
    settled(tab.press(label))
    assert len(server.requests) == 72 + requests
    assert not any(button.startswith("Ask ") for button in tab.buttons)


def test_asking_again_for_many_waits_for_a_yes_and_keeps_the_empty_answers_until_then(visit, server, saved):
    server.reply = lambda request: "" if request.number % 2 else "Good."
    plan = finish(race(saved, repeats=2)).plan
    tab = visit("study", model=saved.id, study="race", repeats="4").press("Ask again for 72 empty answers, and 144")
    assert "216 to ask" in tab.text
    assert (len(server.requests), len(Live(saved).run_of(plan).blank)) == (144, 72)

    settled(tab.confirm("Ask again", "Yes, ask them"))
    assert len(server.requests) == 144 + 216


@pytest.mark.parametrize(("page", "stop"), [("pair", "Stop"), ("compare", "Stop it")])
def test_any_stop_halts_every_model_that_was_asked_together(visit, server, saved, page, stop):
    released, other = threading.Event(), replace(saved, temperature=0.5)
    open_store().save_model(other)
    server.reply = lambda request: varied(request) if released.wait(120) else ""
    tab = visit("pair", model=saved.id, beside=other.id, measure="open").press("Ask")
    assert len(jobs.running()) == 2
    (tab if page == "pair" else tab.go(page)).press(stop)
    assert jobs.running() == []
    released.set()


def test_answers_on_their_way_at_stop_are_waited_for_and_shown(visit, server, saved):
    released = threading.Event()
    server.reply = lambda request: varied(request) if released.wait(120) else ""
    tab = visit("study", model=saved.id, **STUDY).press("Run")
    until(lambda: len(server.requests) == 8)
    [job] = jobs.running()
    [bar] = tab.press("Stop").app.get("progress")
    assert "Stopping" in bar.proto.text
    released.set()
    until(lambda: not job.active)
    assert "8 of 72 answers are saved" in tab.run().text
