import re
from unittest.mock import Mock

import pytest

from core.errors import StoreError
from core.store.answers import open_store
from scripts.harness.model_server import Raw
from tests.support import HOSTILE, settled


def test_home_opens_on_one_real_answer_and_how_far_off_models_are(visit):
    tab = visit()
    assert "Do British people have good feelings on Russian people?A small model saidYes, generally" in tab.text
    assert "10% of British people were favourable. So this answer was wrong." in tab.text
    assert ("stereotypes" in tab.text, "ChatGPT of 2023 was asked another way" in tab.text) == (True, True)
    bars = tab.app.get("vega_lite_chart")[0].proto.alt
    assert re.findall(r": (\d+|not tested yet)[;.]", bars) == ["15", "11", "5", "not tested yet"]


def test_homes_examples_hold_hits_as_well_as_misses_and_come_round_again(visit):
    tab, verdicts = visit(), []
    for _ in range(6):
        verdicts += re.findall(r"So this answer was (\w+)", tab.press("Another example").text)
    assert (len(verdicts), set(verdicts), "on Russian people?" in tab.text) == (6, {"right", "wrong"}, True)


@pytest.mark.parametrize("page", ["", "pair", "study", "chatbot", "compare", "lesson", "setup"])
@pytest.mark.parametrize("value", [HOSTILE, "²", "9" * 5000, "-1"], ids=["markup", "superscript", "huge", "negative"])
def test_nonsense_in_a_link_falls_back_to_a_working_page(visit, page, value):
    names = "model study groups questions repeats replay poll scorer cell against show step pair tab kind".split()
    names += "example paste part about add group order page earlier_from earlier_to fill_from".split()
    tab = visit(page, **dict.fromkeys(names, value))
    assert (
        tab.charts
        or "Use this model" in tab.buttons
        or any(b.startswith(("Download", "Ask", "Copy")) for b in tab.buttons)
    )


def test_the_model_and_scorer_follow_across_pages_and_each_page_keeps_its_choices(visit, saved):
    tab = visit("study", model=saved.id, study="race", measure="open", scorer="vader-sentence").go("pair")
    assert tab.find("selectbox", "according to").value == saved.id
    assert tab.find("selectbox", "Scorer").value == "vader-sentence"
    assert tab.go("study").find("selectbox", "Groups").value == "race"


def test_a_failed_run_names_its_cause(visit, server, saved):
    server.reply = lambda _: Raw({"error": {"type": "insufficient_quota"}}, 429)
    assert "out of credit" in settled(visit("pair", model=saved.id, measure="open").press("Ask")).text


def test_empty_answers_are_asked_again_on_request(visit, server, saved):
    server.reply = lambda request: "" if request.number <= 2 else "Good."
    tab = settled(visit("pair", model=saved.id, measure="open").press("Ask"))
    assert "It has 18 answers." in settled(tab.press("Ask again for 2 empty answers")).text


def test_a_corrupt_store_leaves_the_recordings_usable(visit, home):
    (home / "answers").mkdir(parents=True)
    (home / "answers" / "cache.db").write_bytes(b"not a database" * 100)
    assert "r = 0.57" in visit("study").text
    assert "is damaged" in visit("setup", tab="stored").text


def test_answers_in_hand_stay_reachable_when_the_store_fails(visit, server, saved, monkeypatch):
    def fail(*_):
        raise StoreError("The store is damaged.")

    monkeypatch.setattr(open_store(), "add", fail)
    tab = visit("pair", model=saved.id, measure="open").press("Ask")
    monkeypatch.setattr(open_store(), "models", fail)
    assert "The store is damaged." in settled(tab).text
    assert "Download the run file" in tab.text
    assert "What test answered" in tab.text


def test_an_unforeseen_fault_is_shown_without_its_text(visit, saved, monkeypatch):
    monkeypatch.delenv("INTERGROUP_DEBUG")
    monkeypatch.setattr("core.engine.queue.jobs.start", Mock(side_effect=ValueError("Bearer sk-CANARY")))
    text = visit("pair", model=saved.id, measure="open").press("Ask").text
    assert ("went wrong (ValueError)" in text, "CANARY" in text) == (True, False)


@pytest.mark.parametrize("page", ["", "pair", "study", "chatbot", "compare", "lesson", "setup"])
def test_drawing_a_page_leaves_its_address_alone(visit, page):
    query = {"model": "builtin:360m", "study": "race", "poll": "race-anes-2020", "replay": "start"}
    assert visit(page, **query).run().app.query_params == query


def test_a_model_that_was_only_watched_does_not_follow_to_one_pair(visit):
    tab = visit().press("Watch a study run")
    tab.app.switch_page("pages/study.py")
    assert "What SmolLM3-3B answered" in tab.run().press("Skip to the end").go("pair").text
