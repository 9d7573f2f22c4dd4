import pytest

from core.classroom import Classroom, room
from core.classroom.class_results import hand_in, results_csv
from core.classroom.room import Records, interrupted_class, stored_classes
from core.classroom.visitor import Visitor
from tests.released.test_released import RELEASES, restore


@pytest.fixture(autouse=True)
def never_too_late(monkeypatch):
    monkeypatch.setattr(room, "RESUME_HOURS", float("inf"))


def test_a_round_that_was_stored_with_no_study_still_gives_its_table_and_csv(home):
    restore(RELEASES / "2", home)
    [kept] = map(Records, stored_classes())
    [member] = kept.nicknames
    assert "Pair" in kept.rounds.standings(kept.rounds.current, member).columns()
    assert (b"65.0" in results_csv(kept), b"Most dislike them." in results_csv(kept), kept.unread) == (True, True, "")


def test_a_class_whose_rules_were_stored_without_their_code_goes_on(home):
    restore(RELEASES / "3", home)
    again = Classroom(interrupted_class().rules)
    assert (again.rules.code, again.rules.requests, again.guests) == ("OTTER", 0, 5)


def test_what_was_spent_a_paste_and_a_poll_with_no_model_open_whole(home):
    restore(RELEASES / "4", home)
    again = Classroom(interrupted_class().rules)
    [member], rounds = again.records.nicknames, again.records.rounds
    assert (again.requests_left, again.records.unread) == (776, "")
    assert "Your Claude was 4 points off." in hand_in(Visitor(member, again)).decode()
    assert (rounds.current.model, rounds.has_rated(rounds.current, "a")) == (None, True)
    assert [rating.mean for rating in rounds.current.ratings] == [12, 60]
