from urllib.parse import parse_qs

import pytest

from core import classroom
from core.classroom.round import Stage
from core.classroom.rounds import chat_list
from core.engine.money import change_limit
from tests.classroom.support import reply_to
from tests.support import finish, race, settled

REVEALS = ("Show the class", "Show the model", "Show the poll", "Who was closest")


@pytest.fixture
def rules():
    rules = classroom.Rules("http://127.0.0.1:9")
    classroom.open_class(rules)
    return rules


@pytest.fixture
def projector(visit, rules):
    return visit("lesson", host=rules.host_key)


@pytest.fixture
def phone(visit, rules):
    return lambda page="lesson", **query: visit(page, code=rules.code, **query)


def test_a_round_reveals_one_thing_at_a_time_and_ends_on_who_was_closest(projector, phone):
    early = phone()
    assert projector.press("Start the round").find("button", "Show the class").disabled
    for number, pair in enumerate(classroom.current().records.rounds.current.pairs, 1):
        early.run().set("slider", f"Guess {number}", pair.poll)
    assert "Not sent yet" in early.text
    assert "Saved: " in early.press("Send my guesses").text
    assert "Have guessed: 1 of 1" in projector.run().text

    for reveal, headings in zip(REVEALS, ("Class", "ClassModel", "ClassModelPoll", "ClassModelPoll"), strict=True):
        assert f"Pair{headings}\n" in projector.press(reveal).text
        assert f"PairYou{headings}\n" in early.run().text
    assert "The class was closest: typically 0 points off" in projector.text
    assert "show very little" in projector.text
    assert "You were 0 points off" in early.text
    assert "play the next round" in phone().text
    assert "Start the round" in projector.press("End the round").buttons
    assert "The class was closest: typically 0 points off" in projector.press("Go back to round 1").text


@pytest.mark.parametrize("is_host", [True, False])
def test_choices_follow_from_page_to_page_in_a_class_too(visit, rules, is_host):
    chosen = {"model": "recorded:smollm2-360m", "study": "race", "poll": "race-anes-2020", "scorer": "vader-sentence"}
    tab = visit("study", **chosen, **{"host": rules.host_key} if is_host else {"code": rules.code})
    assert tab.go("lesson").go("study").app.query_params == chosen


def test_sliders_that_are_left_untouched_count_as_no_guess(projector, phone):
    projector.press("Start the round")
    tab = phone()
    tab.find("button", "Lesson steps").click()
    tab.run_and_lag()
    rounds = classroom.current().records.rounds
    assert rounds.guessers(rounds.current) == []


def test_the_class_is_polled_and_opens_its_result_under_the_default_rules(visit, rules, phone, saved, server):
    projector = visit("lesson", host=rules.host_key, kind="poll", topic="Our own groups", asked="open", source=saved.id)
    assert "poor choice" in projector.text
    assert "You have 0" in projector.press("Start the poll").text
    projector.set("text_area", "3 to 6", "owls\nlarks\nwrens").press("Start the poll")
    tab = phone()
    assert "You are" not in tab.text
    tab.set("selectbox", "Your group", "owls").find("slider", "Rating 1").set_value(100)
    assert "owls. Saved: 100, 50" in tab.press("Send my ratings").text
    rounds = classroom.current().records.rounds
    for token in "abcd":
        rounds.rate(rounds.current, token, "owls", {"larks": 75, "wrens": 25})
    assert "Have answered: 5 of" in settled(projector).text

    projector.press("Close the poll")
    assert "Not sent yet" in tab.run().text
    assert "left out" not in tab.set("slider", "Guess 1", 80).press("Send my guess").text
    assert "closed before any ratings of yours arrived" in phone().text
    assert "owls → larks80, from 5 people" in projector.run().press("Show the class's ratings").text
    assert "not shown: larks, wrens" in tab.run().text
    projector.press("Show the model")
    assert "It takes five groups" in projector.text
    assert "to be right 80% of the time" in tab.run().text
    assert "Ratings in a class poll are not" in tab.text

    [link] = tab.app.get("page_link")
    study = phone("study", **parse_qs(link.proto.query_string))
    assert (study.find("selectbox", "Model").value, "not available" in study.text) == (saved.id, False)
    assert study.charts and not [label for label in study.buttons if label.startswith("Ask")]
    assert server.address not in study.text + str(study.find("selectbox", "Model").options)


def test_a_poll_of_many_paid_requests_starts_only_once_the_host_agrees(visit, rules, saved, server):
    projector = visit(
        "lesson", host=rules.host_key, kind="poll", topic="Favourite subjects", asked="open", source=saved.id
    )
    rounds = classroom.current().records.rounds
    assert "Yes, ask them" in projector.press("Start the poll").buttons
    assert (rounds.current, server.requests) == (None, [])

    change_limit(saved, tokens=100)  # to end the run early
    settled(projector.confirm("Start the poll", "Yes, ask them"))
    assert (rounds.current.stage, bool(server.requests)) == (Stage.RATING, True)


def test_a_guest_in_the_middle_of_the_lesson_is_invited_to_the_round(projector, phone):
    tab = phone(step="4")
    projector.press("Start the round")
    assert "Send my guesses" in tab.run().press("To the round").buttons


def test_a_round_can_use_the_hosts_own_model_and_refuses_too_few_pairs(visit, rules, model, server):
    finish(race(model))
    query = {"host": rules.host_key, "source": model.id}
    assert "3 to 8 pairs" in visit("lesson", pairs=["AS-BL", "BL-AS"], **query).press("Start the round").text
    visit("lesson", **query).press("Start the round")
    assert classroom.current().records.rounds.current.model_name == "test"
    assert len(server.requests) == 72


def second_tab(visit, tab, **query):
    other = visit("lesson", **query)
    other.app.session_state["token"] = tab.app.session_state["token"]
    return other.run()


def test_a_tab_never_calls_saved_what_its_other_tab_has_replaced(visit, projector, phone):
    projector.press("Start the round")
    tab = phone().set("slider", "Guess 1", 91).press("Send my guesses")
    assert "Saved: 91, 50, 50, 50, 50" in tab.text
    second_tab(visit, tab).set("slider", "Guess 1", 10).press("Send my guesses")
    assert "Not sent yet. Still saved from before: 10, 50, 50, 50, 50" in tab.run().text
    projector.run().press("Show the class")
    assert "Your last change did not arrive before the reveal. Saved: 10, 50," in tab.run().text


def test_a_pasted_reply_gets_a_receipt_and_only_its_numbers_reach_the_projector(projector, phone):
    projector.press("Start the round")
    asked = chat_list(classroom.current().records.rounds.current)
    tab = phone().set("button_group", "Which chatbot", "Claude").set("text_area", "Its reply", asked.message)
    assert "our own message" in tab.press("Send its reply").text
    tab.set("text_area", "Its reply", f"Zebras\n{reply_to(asked, asked.study.polls[0].values)}")
    assert "Saved: 5 numbers from Claude" in tab.press("Send its reply").text
    assert "Chatbots' replies: 1" in projector.run().text
    assert "Still saved from before: 5 numbers from Claude" in tab.set("button_group", "Which chatbot", "Grok").text
    for reveal in REVEALS:
        assert "Zebras" not in projector.press(reveal).text
    assert "Claude (1 reply) was closest: typically 0 points off" in projector.text
    assert "The reply that you last pasted was not sent before the reveal" in tab.run().text


def test_a_class_poll_starts_with_no_model(visit, rules):
    projector = visit("lesson", host=rules.host_key, kind="poll").press("Start the poll")
    assert ("Have answered: 0" in projector.text, classroom.current().records.rounds.current.model) == (True, None)


def test_a_second_tabs_ratings_are_said_to_be_left_out(visit, rules, phone):
    visit("lesson", host=rules.host_key, kind="poll").press("Start the poll")
    tab = phone().set("selectbox", "Your group", "Night owls").set("slider", "Rating 1", 71)
    other = second_tab(visit, tab).set("selectbox", "Your group", "Night owls").set("slider", "Rating 1", 10)
    assert "Your ratings are in" in other.press("Send my ratings").text
    assert "any that you set after them were left out" in tab.press("Send my ratings").text
    assert "Your ratings are in" not in tab.text


def test_a_lesson_answer_that_differs_from_the_store_can_be_sent(visit, phone):
    tab = phone(step="fails").set("text_input", "Why might", "Few groups")
    assert "Saved." in tab.text
    second_tab(visit, tab, step="fails").set("text_input", "Why might", "No idea")
    assert "Not sent yet. Still saved from before: “No idea”" in tab.run().text
    assert "Saved." in tab.press("Send").text
    [notes] = classroom.current().records.notes.all().values()
    assert notes.answers == {"fails": "Few groups"}


@pytest.mark.parametrize(("page", "query"), [("lesson", {"step": "round"}), ("setup", {"tab": "class"})])
def test_no_link_gives_a_guest_the_hosts_controls_or_anothers_work(projector, phone, page, query):
    phone(step="5").set("text_input", "Your sentence", "Zebras")
    projector.press("Start the round")
    phone().press("Send my guesses")
    tab = phone(page, **query)
    tab.app.query_params["host"] = "a guess"
    tab.run()
    assert set(tab.buttons) <= {"Lesson steps", "Send my guesses", "Copy the message", "Send its reply"}
    assert ("Zebras" in tab.text, len(tab.app.get("download_button"))) == (False, 0)
    assert classroom.current().records.rounds.current.stage == Stage.GUESSING


def test_a_guest_who_types_the_address_and_the_code_reaches_the_round(visit, rules, projector):
    projector.press("Start the round")
    tab = visit()
    tab.find("text_input", "Join code").set_value(rules.code)
    assert "Send my guesses" in tab.press("Join").buttons


def test_a_guest_on_another_page_is_told_of_a_round(projector, phone):
    def is_invited():
        return any("playing a round" in link.proto.label for link in tab.run().app.get("page_link"))

    tab = phone("chatbot")
    assert not is_invited()
    projector.press("Start the round")
    assert is_invited()
