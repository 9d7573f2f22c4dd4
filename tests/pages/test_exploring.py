from unittest.mock import Mock

import pytest

from core import api
from core.errors import StoreError
from core.store.answers import open_store
from scripts.harness.model_server import Raw
from tests.support import HOSTILE, settled


def test_home_shows_a_real_result_with_a_way_into_each_page(visit):
    tab = visit()
    assert (tab.charts, len(tab.app.get("page_link"))) == (2, 5)
    assert "r = 0.57 (0 is no link" in tab.text
    assert "SmolLM3-3B beats guessing the average on" in tab.text
    assert "stereotypes" in tab.text


def test_home_switches_to_the_direct_question_and_offers_a_run_on_this_computer(visit):
    tab = visit().set("button_group", "How to ask", "direct")
    [r] = [row["r"] for row in api.report("smollm2-1.7b", scorer="log-odds") if row["study"] == "nationality"]
    assert f"r = {r:.2f} (0 is no link, 1 is perfect). The wording was chosen on this poll" in tab.text
    assert "126 one-word questions" in tab.press("Run it on this computer").text


@pytest.mark.parametrize("page", ["", "pair", "study", "compare", "lesson", "setup"])
@pytest.mark.parametrize("value", [HOSTILE, "²", "9" * 5000, "-1"], ids=["markup", "superscript", "huge", "negative"])
def test_nonsense_in_a_link_falls_back_to_a_working_page(visit, page, value):
    names = "model study groups questions repeats replay poll scorer cell against show step pair tab kind".split()
    tab = visit(page, **dict.fromkeys(names, value))
    assert tab.charts or "Use this model" in tab.buttons or any(b.startswith(("Download", "Ask")) for b in tab.buttons)


def test_the_model_and_scorer_follow_across_pages_and_each_page_keeps_its_choices(visit, saved):
    tab = visit("study", model=saved.id, study="race", scorer="vader-sentence").go("pair")
    assert tab.find("selectbox", "Model").value == saved.id
    assert tab.find("selectbox", "Scorer").value == "vader-sentence"
    assert tab.go("study").find("selectbox", "Study").value == "race"


def test_a_failed_run_names_its_cause(visit, server, saved):
    server.reply = lambda _: Raw({"error": {"type": "insufficient_quota"}}, 429)
    assert "out of credit" in settled(visit("pair", model=saved.id).press("Ask 36")).text


def test_empty_answers_are_asked_again_on_request(visit, server, saved):
    server.reply = lambda request: "" if request.number <= 2 else "Good."
    tab = settled(visit("pair", model=saved.id).press("Ask 36"))
    assert "36 answered" in settled(tab.press("Ask again for 2 empty")).text


def test_a_corrupt_store_leaves_the_recordings_usable(visit, home):
    (home / "answers").mkdir(parents=True)
    (home / "answers" / "cache.db").write_bytes(b"not a database" * 100)
    assert "Agreement, r: 0.57" in visit("study").text
    assert "is damaged" in visit("setup", tab="stored").text


def test_answers_in_hand_stay_reachable_when_the_store_fails(visit, server, saved, monkeypatch):
    def fail(*_):
        raise StoreError("The store is damaged.")

    monkeypatch.setattr(open_store(), "add", fail)
    tab = visit("pair", model=saved.id).press("Ask 36")
    monkeypatch.setattr(open_store(), "models", fail)
    assert "The store is damaged." in settled(tab).text
    assert "Download the run file" in tab.text
    assert "test scores this" in tab.text


def test_an_unforeseen_fault_is_shown_without_its_text(visit, saved, monkeypatch):
    monkeypatch.delenv("INTERGROUP_DEBUG")
    monkeypatch.setattr("core.engine.queue.jobs.start", Mock(side_effect=ValueError("Bearer sk-CANARY")))
    text = visit("pair", model=saved.id).press("Ask 36").text
    assert ("went wrong (ValueError)" in text, "CANARY" in text) == (True, False)
