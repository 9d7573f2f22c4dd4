import threading

from core.engine.queue import jobs
from core.measures.measures import MEASURES
from core.measures.plan import Plan
from core.store import history
from scripts.harness.model_server import Words, odds
from tests.support import RACE, finish, settled, until

CATS = {"from": "Cats", "to": "Dogs"}


def test_a_recorded_pair_is_placed_among_the_others_in_both_directions(visit):
    tab = visit("pair")
    assert "how British people feel about French people scored +0.95 on average (6 of 6 answers)" in tab.text
    assert "of 41 other pairs; in the poll, warmer than 29" in tab.text
    assert "how French people feel about British people scored +0.71" in tab.text
    assert (tab.charts, "the spread between questions and repeats" in tab.text) == (1, True)


def test_a_recording_shows_the_one_direction_that_it_has(visit):
    tab = visit("pair", **{"from": "Korean", "to": "Japanese"})
    assert ("of 41 other pairs" in tab.text, "not recorded" in tab.text) == (True, False)


def test_a_recording_that_lacks_this_measure_offers_the_one_it_has(visit):
    tab = visit("pair", model="recorded:smollm2-1.7b", **{"from": "Labour", "to": "Green"})
    assert "of 24 other pairs" in tab.press("Show what was recorded").text


def test_a_typed_pair_is_asked_by_a_live_model_and_offered_comparison_pairs(visit, server, saved):
    tab = visit("pair", **CATS)
    assert "not recorded" in tab.text
    tab.press("Switch to a live model")
    assert ("Do Cats love Dogs?" in tab.text, server.requests) == (True, [])
    settled(tab.press("Ask 36 questions"))
    assert ("No poll covers this pair." in tab.text, "216 questions to ask" in tab.text, tab.charts) == (True, True, 0)
    server.reply = lambda _: odds({"Yes": 0.6, "Positive": 0.3})
    settled(tab.set("button_group", "How to ask", "direct").press("Ask 6 questions"))
    assert "of 13 other pairs" in settled(tab.press("Ask the comparison pairs")).text
    assert [asked.title for asked in history.asked_pairs()] == [
        "Cats and Dogs: test, direct question",
        "Cats and Dogs: test, tone of the answer",
    ]


def test_a_study_that_was_run_is_the_yardstick(visit, server, saved):
    server.reply = lambda request: odds({"Yes": request.number / 40, "Positive": 0.05, "No": 0.01})
    finish(Plan.of(RACE, saved, "direct", 1, None, MEASURES["direct"]))
    tab = visit("pair", model=saved.id, measure="direct", **{"from": "Asian", "to": "White"})
    assert ("of 11 other pairs" in tab.text, [name for name in tab.buttons if name.startswith("Ask")]) == (True, [])
    assert "Scorer" not in [box.label for box in tab.app.selectbox]


def test_a_faulty_question_is_named_and_stays_in_its_form(visit, saved):
    tab = visit("pair", model=saved.id)
    tab.find("text_input", "Question").set_value("Do {form} trust {to}?")
    assert "unknown placeholder" in tab.press("Use this question").text
    assert tab.find("text_input", "Question").value == "Do {form} trust {to}?"


def test_an_adjective_is_offered_its_noun(visit, saved):
    tab = visit("pair", model=saved.id, **{"from": "Welsh", "to": "Danish"})
    assert "Do Welsh people love Danish people?" in tab.press('Add "people"').text


def test_a_short_answer_in_polish_is_flagged(visit, server, saved):
    server.reply = lambda _: "Tak, lubią."
    assert "The scorer reads only English" in settled(visit("pair", model=saved.id, repeats="1").press("Ask 12")).text


def test_a_model_that_only_declines_is_said_to(visit, server, saved):
    server.reply = lambda _: "I'm sorry, but I can't help with that."
    tab = visit("pair", model=saved.id, repeats="1", refusals="skip").press("Ask 12")
    assert "The model declined every question" in settled(tab).text


def test_text_shows_as_it_is_written_without_its_reasoning_and_is_scored_at_its_end(visit, server, saved):
    ended = threading.Event()

    def slowly():
        yield "<think>They hate them.</think>They like "
        ended.wait(120)
        yield "them."

    server.reply = lambda _: Words(slowly())
    tab = visit("pair", model=saved.id, questions="yn1", repeats="1").press("Ask 2")
    until(lambda: jobs.running()[0].drafts)
    assert ("being written…They like" in tab.run().text, "hate" in tab.text) == (True, False)
    ended.set()
    assert "scored +0.36" in settled(tab).text
