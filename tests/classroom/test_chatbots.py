import pytest

from core.classroom import Classroom, Rules, class_poll
from core.classroom.class_results import hand_in, results_csv
from core.classroom.guess_round import make_round, suggested_pairs
from core.classroom.room import member_id
from core.classroom.round import Stage
from core.classroom.rounds import chat_list, read_paste
from core.classroom.visitor import Visitor
from core.errors import IntergroupError
from core.measures.measures import CHATBOT_MEASURE, DEFAULT_MEASURE
from core.results.recorded import recorded_result
from core.study import library
from tests.classroom.support import reply_to
from tests.support import finish

RULES = Rules("http://127.0.0.1:9", code="OTTER")
PETS = "Cat, dog and no-pet people"


@pytest.fixture
def result():
    return recorded_result(DEFAULT_MEASURE, "nationality")


@pytest.fixture
def room(result):
    room = Classroom(RULES)
    room.start_round(make_round(result, suggested_pairs(result)))
    return room


def paste(room, chatbot, off, words=""):
    """Each of its figures is that far from the poll's, towards the middle."""
    rounds, guest = room.records.rounds, Visitor(member_id(room.join("OTTER")), room)
    asked = chat_list(rounds.current)
    figures = {pair: value + (off if value < 50 else -off) for pair, value in asked.study.polls[0].values.items()}
    rounds.paste(rounds.current, guest.id, read_paste(asked, words + reply_to(asked, figures), chatbot))
    return guest


def reveal_all(rounds):
    while (stage := rounds.current.next_stage) is not None:
        rounds.reveal(1, stage)
        assert rounds.current.stage == stage


def test_chatbots_the_class_and_the_model_are_ranked_on_the_same_pairs_after_a_restart(room, result):
    for chatbot, off in (("Claude", 1), ("Claude", 3), ("Claude", 40), ("Gemini", 45)):
        guest = paste(room, chatbot, off)
    rounds = room.records.rounds
    rounds.guess(rounds.current, guest.id, [pair.poll - 2 for pair in rounds.current.pairs])
    rounds = Classroom(RULES).records.rounds
    assert rounds.standings(rounds.current).findings() == []
    reveal_all(rounds)
    standings = rounds.standings(rounds.current, guest.id)
    of_model = sum(abs(result.accuracy.figures[pair] - result.polled[pair]) for pair in suggested_pairs(result)) / 5
    assert list(standings.misses.values()) == pytest.approx([2, 3, of_model, 45])
    assert standings.findings()[0].startswith("The class was closest: typically 2 points off the poll")
    assert "Then came Claude (3 replies) at 3" in standings.findings()[1]
    assert "Your Gemini was 45 points off." in standings.findings()


def test_no_word_of_a_reply_is_stored_and_its_numbers_go_with_the_class(room, home):
    guest = paste(room, "Claude", 4, "Zebras are rude.\n")
    assert b"Zebras" not in b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert b"Claude" in results_csv(room.records)
    assert ("reply from Claude" in hand_in(guest).decode(), "points off" in hand_in(guest).decode()) == (True, False)
    room.records.delete_results()
    assert len(Classroom(RULES).records.rounds.paste_store) == 0


def test_a_name_off_the_list_a_reply_that_lacks_a_pair_and_a_late_reply_are_refused(room):
    rounds = room.records.rounds
    asked = chat_list(rounds.current)
    reply = reply_to(asked, dict.fromkeys(asked.pairs, 50))
    with pytest.raises(IntergroupError, match="from the list"):
        read_paste(asked, reply, "Zebras")
    with pytest.raises(IntergroupError, match="only 4 of the 5 pairs"):
        read_paste(asked, reply.partition("\n")[2], "Claude")
    paste(room, "Claude", 1)
    rounds.reveal(1, Stage.CLASS)
    with pytest.raises(IntergroupError, match="after the reveal"):
        paste(room, "Gemini", 0)


def closed_poll(model):
    room = Classroom(RULES)
    room.start_round(class_poll.make_round(PETS, class_poll.ready_groups(PETS), model, CHATBOT_MEASURE))
    rounds = room.records.rounds
    for token in "abcde":
        rounds.rate(rounds.current, token, "Cat people", {"Dog people": 20, "No-pet people": 70})
        rounds.rate(rounds.current, token * 2, "Dog people", {"Cat people": 30, "No-pet people": 80})
    return room


def test_a_class_poll_needs_no_model():
    room = closed_poll(None)
    rounds = room.records.rounds
    rounds.reveal(1, Stage.GUESSING)
    assert "20" not in chat_list(rounds.current).message
    paste(room, "Qwen", 5)
    reveal_all(rounds)
    standings = rounds.standings(rounds.current)
    assert (standings.misses, standings.columns()["Chatbots"]) == ({"Qwen (1 reply)": 5}, ["25", "65", "35", "75"])
    assert "the chatbots picked the warmer one 100% of the time (6 of 6)" in " ".join(standings.findings())
    assert rounds.current.study_id in library.load().studies


def test_a_model_asked_for_a_number_before_the_poll_closed_is_taken_as_given(model, server):
    server.reply = lambda _: "40"
    rounds = closed_poll(model).records.rounds
    finish(class_poll.runner_of(rounds.current).plan, listed=False)
    reveal_all(rounds)
    standings = rounds.standings(rounds.current)
    assert (standings.misses, standings.columns()["Model"]) == ({"test": 25}, ["40"] * 4)
    assert len(server.requests) == 6


def test_a_model_that_never_answered_holds_no_chatbot_back(model):
    room = closed_poll(model)
    rounds = room.records.rounds
    rounds.reveal(1, Stage.GUESSING)
    paste(room, "Qwen", 5)
    reveal_all(rounds)
    assert "The model gave no answer that could be used." in rounds.standings(rounds.current).findings()
