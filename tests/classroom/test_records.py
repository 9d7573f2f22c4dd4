import csv
import io
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from core import classroom
from core.classroom import Classroom, Rules, hosting, record_store
from core.classroom.class_results import hand_in, results_csv
from core.classroom.notebook import Suggestion
from core.classroom.room import RESUME_HOURS, Records, class_list, interrupted_class, member_id, stored_classes
from core.classroom.round import Stage
from core.classroom.visitor import Visitor
from core.disk.text_cache import TextCache
from core.errors import IntergroupError
from tests.classroom.support import ROUND
from tests.support import until

RULES = Rules("http://127.0.0.1:9", code="OTTER")


@pytest.fixture
def room():
    room = Classroom(RULES)
    room.records.rounds.start(ROUND)
    return room


def guest(room, *guesses):
    visitor = Visitor(member_id(room.join("otter")), room)
    room.records.rounds.guess(room.records.rounds.current, visitor.id, guesses)
    return visitor


def table(room):
    return list(csv.reader(io.StringIO(results_csv(room.records).decode("utf-8-sig"))))


def test_a_restart_keeps_members_the_round_and_its_guesses(room):
    done, other = guest(room, 10, 20, 30), guest(room, 70, 0, 1)
    done.notebook.write_answer("tone", "Politeness.")
    again = Classroom(RULES)
    rounds = again.records.rounds
    assert Visitor(done.id, again).nickname == done.nickname != other.nickname
    assert rounds.guesses_in(rounds.current) == [(10, 20, 30), (70, 0, 1)]
    assert table(again) == table(room)


def test_after_a_long_gap_a_class_starts_afresh_and_the_old_results_stay(room, monkeypatch):
    guest(room, 10, 20, 30)
    later = time.time() + RESUME_HOURS * 3600 + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert (interrupted_class(), Classroom(RULES).guests) == (None, 0)
    assert results_csv(Records(stored_classes()[-1])) == results_csv(room.records)


def test_under_another_code_a_class_starts_afresh(room):
    guest(room, 10, 20, 30)
    assert Classroom(Rules("", code="HERON")).guests == 0


def test_the_next_class_has_none_of_the_last_ones_members():
    classroom.open_class(RULES)
    member = member_id(classroom.current().join("OTTER"))
    hosting.begin_next_class()
    assert Visitor(member, classroom.current()).member is None
    assert classroom.current().rules.code != "OTTER"


def test_no_token_or_host_key_reaches_the_disk(room, home):
    secrets = [room.join("OTTER"), room.join(RULES.host_key), RULES.host_key]
    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert member_id(secrets[0]).encode() in stored
    assert [secret for secret in secrets if secret.encode() in stored] == []


def test_a_hundred_guests_at_once_get_their_own_nicknames_and_lose_no_guess(room):
    with ThreadPoolExecutor(10) as pool:
        guests = list(pool.map(lambda number: guest(room, number, 0, 0), range(100)))
    rounds = Classroom(RULES).records.rounds
    assert len({visitor.nickname for visitor in guests}) == 100
    assert sorted(guesses[0] for guesses in rounds.guesses_in(rounds.current)) == list(range(100))


def test_a_reveal_closes_the_guessing_and_skips_no_stage(room):
    rounds, visitor = room.records.rounds, guest(room, 10, 20, 999)
    before = rounds.current
    for stage in (Stage.CLASS, Stage.CLASS, Stage.POLL):
        rounds.reveal(1, stage)
    with pytest.raises(IntergroupError, match="after the reveal"):
        rounds.guess(before, visitor.id, (17, 43, 91))
    assert (rounds.current.stage, rounds.guesses_in(before)) == (Stage.CLASS, [(10, 20, 100)])


def test_a_hand_in_holds_only_its_owners_work_as_text_and_only_what_has_been_revealed(room):
    own, other = guest(room, 10, 20, 30), guest(room, 66, 66, 66)
    own.notebook.write_sentence("<b>mine</b>")
    other.notebook.write_sentence("theirs")
    page = hand_in(own).decode()
    assert all(words in page for words in (own.nickname, "&lt;b&gt;mine", "<td>30</td>"))
    assert not any(words in page for words in (other.nickname, "theirs", "<td>66<", "<td>91<"))
    for stage in ROUND.reveals:
        room.records.rounds.reveal(1, stage)
    assert all(words in hand_in(own).decode() for words in ("<td>91</td>", "You were 30 points off"))


def test_the_csv_has_a_row_for_each_nickname_in_which_no_text_is_a_formula(room):
    visitor = guest(room, 10, 30, 20)
    visitor.notebook.write_answer("supports", "=1+1")
    header, row = table(room)
    assert header[:2] == ["Nickname", "Round 1: A → B (poll: 17)"]
    assert row[:5] == [visitor.nickname, "10.0", "30.0", "20.0", "2.0"]
    assert "'=1+1" in row


def test_deleted_results_are_gone_after_a_restart_too(room, home):
    visitor = guest(room, 10, 20, 30)
    visitor.notebook.write_sentence("Zebras")
    room.spend_request(visitor.id)
    room.records.suggestions.put("old", Suggestion(visitor.id, rater="Zebras", target="Lions", declined=True))
    assert "Zebras → Lions (not shown)" in table(room)[1]
    room.records.delete_results()
    assert set(table(Classroom(RULES))[1]) == {visitor.nickname, ""}
    room.records.delete()
    assert (stored_classes(), list(TextCache(home / "classes", 3).keys(""))) == ([], ["version"])


def test_work_held_in_memory_is_written_by_itself_once_the_disk_works(home, monkeypatch):
    monkeypatch.setattr(record_store, "RETRY_SECONDS", 0.02)
    home.mkdir()
    (home / "classes").write_text("in the way")
    room = Classroom(RULES)
    room.records.rounds.start(ROUND)
    guest(room, 10, 20, 30)
    assert (len(table(room)), "full or read-only" in room.records.unsaved) == (2, True)
    (home / "classes").unlink()
    until(lambda: not room.records.unsaved)
    assert table(Classroom(RULES)) == table(room)


def play(room, rounds):
    for _ in range(rounds):
        if not room.records.rounds.current:
            room.start_round(ROUND)
        guest(room, 10, 20, 30)
        room.records.rounds.end(room.records.rounds.current.number)


@pytest.mark.parametrize("number", [2, 3])
@pytest.mark.parametrize("garbled", [True, False])
def test_a_lost_or_garbled_round_hides_no_other_and_its_number_is_never_given_again(room, home, number, garbled):
    play(room, 3)
    store, key = TextCache(home / "classes", 3), f"{room.records.entry.id}/round/{number}"
    store.put({key: "{"}) if garbled else store.delete([key])
    again = Classroom(RULES)
    again.start_round(ROUND)
    rounds = again.records.rounds
    assert [played.number for played in rounds.all] == [other for other in (1, 2, 3, 4) if other != number]
    assert (rounds.guesses_in(rounds.current), "damaged" in again.records.unread) == ([], garbled)


def test_a_damaged_list_of_classes_is_named(home):
    TextCache(home / "classes", 3).put({"meeting/one": "{"})
    assert (stored_classes(), "damaged" in class_list().unread) == ([], True)


def test_a_round_that_nobody_played_adds_no_column(room):
    room.records.rounds.end(1)
    play(room, 1)
    assert {heading[:7] for heading in table(room)[0] if heading.startswith("Round")} == {"Round 2"}


def test_the_rules_and_what_was_spent_outlast_a_restart(room, model):
    room.change_rules(models=(model,), requests=70, share=5, guest_groups=True)
    for member in "aab":
        room.spend_request(member)
    again = Classroom(interrupted_class().rules)
    assert again.rules == replace(RULES, models=(model,), requests=70, share=5, guest_groups=True)
    assert (again.requests_left, again.share_left("a"), again.rules.host_key == RULES.host_key) == (67, 3, False)
