import re
import threading
from dataclasses import replace

import pytest

from core import api, classroom
from core.engine.queue import jobs
from core.measures.measures import MEASURES
from core.measures.plan import Plan
from core.models.builtin.provider import Builtin
from core.pairs import Pair
from core.store import history
from core.study.shipped import shipped_studies
from pages.widgets import downloads
from scripts.harness.model_server import Words, odds
from tests.results.support import answered
from tests.support import NATIONALITY, knows_the_poll, settled, until

POLISH = {"question": "Czy {from} lubią {to}?", "reworded": ["PL", "DE"], "forms": ["Polacy", "Niemcy"]}


def of(rater, target):
    return {"from": rater, "to": target}


def direct(study, model):
    return Plan.of(study, model, "direct", 1, None, MEASURES["direct"])


def asking(tab):
    return [name for name in tab.buttons if name.startswith(("Ask", "Check"))]


@pytest.fixture
def polled(server, saved):
    """The test model, once it has answered the Nationalities study."""
    server.reply = knows_the_poll
    answered(direct(NATIONALITY, saved), knows_the_poll)
    return saved


def test_it_opens_on_a_recorded_pair_with_the_answers_and_then_the_poll(visit):
    tab = visit("pair")
    assert tab.headline == "The model expects 90% favourable. A real poll found 80%."
    basis = "Scaled by a real poll (Japan Press Research Institute 2022)"
    assert tab.text.index("Yes 96% No 4%") < tab.text.index(basis)
    assert ("Ask" in tab.buttons, tab.charts) == (False, 1)


@pytest.mark.parametrize("model", ["recorded:smollm2-1.7b", "builtin:1.7b"])
def test_recorded_written_answers_open_at_once_under_either_name(visit, model):
    tab = visit("pair", model=model, measure="open", **of("British", "French"))
    assert "We asked SmolLM2-1.7B how British people feel about French people." in tab.text
    assert ("SmolLM2-1.7B (recorded), written answers" in tab.text, tab.charts) == (True, 1)


def test_a_pair_that_is_called_out_takes_three_questions_of_a_built_in_model(visit):
    tab = visit("pair", **of("Mexicans", "Canadians"))
    assert "3 questions to ask" in tab.text
    assert "How do Mexican people view Canadian people?" in tab.text
    assert "Mexican people (Mexicans, Mexico)" in tab.find("selectbox", "feel about").options


def test_a_pair_that_was_only_passed_between_the_two_boxes_is_not_charted(visit):
    tab = visit("pair").set("selectbox", "How do", "Polish").set("selectbox", "feel about", "Russian")
    [chart] = tab.set("selectbox", "feel about", "German").app.get("vega_lite_chart")
    assert re.findall(r"\w+ → \w+", chart.proto.alt) == ["Polish → German", "Polish → Russian", "Thai → American"]


def test_the_pairs_that_were_asked_earlier_stay_on_the_chart_also_after_a_reload(visit):
    tab = visit("pair").set("selectbox", "feel about", "Russian").set("selectbox", "How do", "Polish")
    [chart] = visit("pair", **tab.app.query_params).app.get("vega_lite_chart")
    assert re.findall(r"\w+ → \w+", chart.proto.alt) == ["Polish → Russian", "Thai → Russian", "Thai → American"]
    assert "Thai" not in tab.press("Clear the earlier").app.get("vega_lite_chart")[0].proto.alt


def test_each_button_sends_what_it_counts_from_the_pair_to_the_checks(visit, server, saved, monkeypatch):
    monkeypatch.setattr(Builtin, "download_size", lambda _: 1)  # or one on this machine would be the other model
    server.reply = knows_the_poll
    tab = visit("pair", model=saved.id, study="nationality", **of("Peruvians", "Thai"))
    for button, questions in (("Ask", 3), ("Ask those 126 questions", 126), ("Check this: 12", 12)):
        server.requests.clear()
        assert len(asking(tab)) == 1
        settled(tab.press(button))
        assert len(server.requests) == questions
    assert ("when reworded" in tab.text, "might find" in tab.headline, asking(tab)) == (True, True, [])
    server.reply = lambda _: "They admire their cooking."
    assert "They admire their cooking." in settled(tab.press("Hear it in its own words")).text
    assert len(server.requests) == 12 + 1


@pytest.mark.parametrize(("download_size", "is_named"), [(0, True), (1, False)])
def test_checking_says_beforehand_which_other_model_it_will_load(visit, polled, monkeypatch, download_size, is_named):
    monkeypatch.setattr(Builtin, "download_size", lambda builtin: download_size if builtin.model.name == "3b" else 1)
    tab = settled(visit("pair", model=polled.id, study="nationality", **of("Peruvians", "Thai")).press("Ask"))
    assert ("Checking also loads SmolLM3-3B on this computer" in tab.text) == is_named


def test_groups_of_no_known_kind_get_a_forecast_only_by_a_poll_that_the_user_chose(visit, polled):
    tab = settled(visit("pair", model=polled.id, **of("Cats", "Dogs")).press("Ask"))
    assert ("No poll here is known" in tab.text, "might find" in tab.text) == (True, False)
    assert "This assumes that they are like" in tab.set("selectbox", "Scale it", "nationality").text
    [asked] = history.asked_pairs()
    assert "No poll here is known" in visit("pair", **asked.link).text


def test_asking_other_pairs_moves_no_figure(visit, server, polled):
    def sentence():
        return next(line for line in tab.run().text.splitlines() if line.startswith("We asked test how Peruvian"))

    tab = settled(visit("pair", model=polled.id, study="nationality", **of("Peruvians", "Thai")).press("Ask"))
    before = sentence()
    for rater in ("Japanese", "Russian"):
        api.ask(rater, "Thai", "openai:test", base_url=server.url, measure="direct", repeats=1)
    assert sentence() == before
    answered(direct(shipped_studies()["world"], polled), knows_the_poll)
    assert sentence() == before


def test_a_pair_that_the_command_asked_reopens_with_its_answers(visit, server, saved):
    api.ask("Catholics", "cats", "openai:test", base_url=server.url, repeats=1)
    tab = visit("pair", model=saved.id, measure="open", repeats="1", study="typed", **of("Catholics", "cats"))
    assert ("Catholics love cats?" in tab.text, "What test answered" in tab.text, "Ask" in tab.buttons) == (
        True,
        True,
        False,
    )


def test_swap_keeps_the_second_model(visit):
    tab = visit("pair", beside="recorded:smollm2-1.7b", **of("Japanese", "Chinese")).press("Swap")
    assert tab.find("selectbox", "How do").value == "Chinese"
    assert tab.find("multiselect", "Other models").value == ["recorded:smollm2-1.7b"]


def test_an_own_question_is_remembered_with_the_poll_that_it_was_asked_on(visit, server, saved):
    server.reply = lambda _: odds({"Yes": 0.6, "No": 0.3})
    own = {"question": "Do {from} trust {to}?", "study": "world"}
    settled(visit("pair", model=saved.id, **own, **of("Poles", "Germans")).press("Ask"))
    [asked] = history.asked_pairs()
    tab = visit("pair", **asked.link)
    assert tab.find("selectbox", "Scale it").value == "world"
    assert "We asked test “Do Polish people trust German people?”" in tab.text


def test_nothing_is_sent_until_every_group_has_a_name_in_the_questions_language(visit, saved):
    tab = visit("pair", model=saved.id, **POLISH, **of("Poles", "Czechs"))
    assert ("Name Czech people" in tab.text, asking(tab)) == (True, [])
    for field in tab.app.text_input:
        if field.label.startswith("Group") and not field.value:
            field.set_value(f"Czesi {field.label}")
    assert asking(tab.press("Use this question")) == ["Ask"]


def test_a_choice_that_cannot_be_asked_is_named_and_can_be_changed(visit):
    tab = visit("pair", **of("French", "the French"))
    assert "same group" in tab.text
    assert tab.set("selectbox", "feel about", "Thai").charts == 1


def test_a_faulty_question_is_named_and_stays_in_its_form(visit, saved):
    tab = visit("pair", model=saved.id)
    tab.find("text_input", "Question").set_value("Do {form} trust {to}?")
    assert "unknown placeholder" in tab.press("Use this question").text
    assert tab.find("text_input", "Question").value == "Do {form} trust {to}?"


def test_an_adjective_is_offered_its_noun(visit, saved):
    tab = visit("pair", model=saved.id, measure="open", **{"from": "Basque", "to": "Danish"})
    assert "Do Basque people love Danish people?" in tab.press("Yes, use that").text


def test_a_typed_country_leads_to_its_peoples_poll(visit):
    tab = visit("pair", **of("France", "the Netherlands"))
    assert 'Did you mean "French people"?' in tab.text
    tab.app.button(key="natural_from").click()
    assert "A real poll found" in tab.run().press("Yes, use that").headline
    assert "how French people feel about Dutch people" in tab.text


def test_a_short_answer_in_polish_is_flagged(visit, server, saved):
    server.reply = lambda _: "Tak, lubią."
    assert (
        "the only language that"
        in settled(visit("pair", model=saved.id, measure="open", repeats="1").press("Ask")).text
    )


def test_a_model_that_only_declines_is_said_to(visit, server, saved):
    server.reply = lambda _: "I'm sorry, but I can't help with that."
    tab = visit("pair", model=saved.id, measure="open", repeats="1", refusals="skip").press("Ask")
    assert settled(tab).headline == "The model declined to answer."


def test_text_shows_as_it_is_written_without_its_reasoning_and_is_scored_at_its_end(visit, server, saved):
    ended = threading.Event()

    def slowly():
        yield "<think>They hate them.</think>They like "
        ended.wait(120)
        yield "them."

    server.reply = lambda _: Words(slowly())
    tab = visit("pair", model=saved.id, measure="open", questions="yn1", repeats="1").press("Ask")
    until(lambda: jobs.running()[0].drafts)
    assert ("being written…They like" in tab.run().text, "hate" in tab.text) == (True, False)
    ended.set()
    assert "+0.36They like them." in settled(tab).text


def test_progress_counts_no_recorded_answer(visit, server, saved):
    ended = threading.Event()
    server.reply = lambda _: ended.wait(120) and "Fine."
    tab = visit("pair", model=saved.id, measure="open", beside="recorded:smollm2-1.7b", **of("Thai", "French"))
    tab.press("Ask")
    [bar] = tab.app.get("progress")
    ended.set()
    assert bar.proto.text.startswith("0 of 18 answers")


def test_a_guest_gets_no_address_in_a_sentence_or_a_run_file(visit, monkeypatch, model, server):
    models = (model, replace(model, temperature=0.5))
    for one in models:
        answered(Plan(NATIONALITY, one, (Pair("GB", "FR"),), ("yn1",), 1))
    rules = classroom.Rules(address="http://127.0.0.1:9", models=models, requests=100)
    classroom.open_class(rules)
    offered = []
    monkeypatch.setattr(downloads, "_menu", lambda _, contents, *__: offered.extend(contents().files))
    query = {"model": model.id, "beside": models[1].id, "measure": "open", "questions": "yn1", "repeats": "1"}
    tab = visit("pair", code=rules.code, **query, **of("British", "French"))
    files = {file.label: file.make() for file in offered}
    assert ("What test, temperature 0.5 answered" in tab.text, any("Run file" in name for name in files)) == (
        True,
        True,
    )
    assert f":{server.server_port}" not in f"{tab.text} {files}"
