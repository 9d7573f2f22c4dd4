import pytest

from core import classroom
from core.classroom.rounds.rounds import Stage
from tests.support import HOSTILE, finish, race

REVEALS = ("Show the class", "Show the model", "Show the poll", "Who was closer")


@pytest.fixture
def rules(monkeypatch):
    rules = classroom.Rules("http://127.0.0.1:9")
    monkeypatch.setenv(classroom.VARIABLE, rules.to_json())
    return rules


@pytest.fixture
def projector(visit, rules):
    return visit("lesson", host=rules.host_key)


@pytest.fixture
def phone(visit, rules):
    return lambda page="lesson", **query: visit(page, code=rules.code, **query)


def test_a_round_reveals_one_thing_at_a_time_and_ends_on_who_was_closer(projector, phone):
    early = phone()
    assert projector.press("Start the round").find("button", "Show the class").disabled
    for number, figure in enumerate(classroom.current().records.rounds.current.polled, 1):
        early.run().set("slider", f"Guess for pair {number}", figure)
    assert "Your guesses are in" in early.run().text
    assert "Have guessed: 1 of 1" in projector.run().text

    for reveal, headings in zip(REVEALS, ("Class", "ClassModel", "ClassModelPoll", "ClassModelPoll"), strict=True):
        assert f"Pair{headings}\n" in projector.press(reveal).text
        assert f"PairYou{headings}\n" in early.run().text
    assert "The class was closer." in [heading.value for heading in projector.app.subheader]
    assert "The class got 10 of 10 right; 1 in 120 random orders would do as well." in projector.text
    assert "show very little" in projector.text
    assert "You got 10 of 10" in early.text
    assert "play the next round" in phone().text
    assert "Start the round" in projector.press("End the round").buttons


def test_a_student_in_the_middle_of_the_lesson_is_invited_to_the_round(projector, phone):
    tab = phone(step="4")
    projector.press("Start the round")
    assert "Send my guesses" in tab.run().press("Go to the round").buttons


def test_a_round_can_use_the_hosts_own_model_and_refuses_too_few_pairs(visit, rules, model, server):
    finish(race(model))
    query = {"host": rules.host_key, "source": model.id}
    assert "3 to 8 pairs" in visit("lesson", pairs=["AS-BL", "BL-AS"], **query).press("Start the round").text
    visit("lesson", **query).press("Start the round")
    assert classroom.current().records.rounds.current.model.startswith("test")
    assert len(server.requests) == 72


def test_a_suggestion_reaches_no_one_until_the_host_approves_it(visit, rules, projector, phone):
    author, other = phone(step="5"), phone(step="5")
    author.set("text_input", "Your sentence", f"Zebras {HOSTILE}").press("Suggest it")
    lobby = phone(step="round")
    lobby.find("text_input", "Which group").set_value("Zebras")
    lobby.find("text_input", "About whom").set_value("Lions")
    assert "Sent." in lobby.press("Suggest this pair").text
    assert "Zebras" not in projector.run().text + other.run().text
    assert "2 suggestions to read" in projector.text

    setup = visit("setup", host=rules.host_key)
    setup.app.button[0].click()
    setup.run().press("Discard")
    for tab in (projector, other):
        assert (f"Zebras {HOSTILE}" in tab.run().text, "Lions" in tab.text) == (True, False)


@pytest.mark.parametrize(("page", "query"), [("lesson", {"step": "round"}), ("setup", {"tab": "class"})])
def test_no_link_gives_a_guest_the_hosts_controls_or_anothers_work(projector, phone, page, query):
    phone(step="5").set("text_input", "Your sentence", "Zebras").press("Suggest it")
    projector.press("Start the round")
    phone().press("Send my guesses")
    tab = phone(page, **query)
    tab.app.query_params["host"] = "a guess"
    tab.run()
    assert set(tab.buttons) <= {"Lesson steps", "Send my guesses"}
    assert ("Zebras" in tab.text, len(tab.app.get("download_button"))) == (False, 0)
    assert classroom.current().records.rounds.current.stage == Stage.GUESSING
