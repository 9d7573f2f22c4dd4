import csv
import io
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest

from core import classroom
from core.classroom import Classroom, Rules, record_store, records
from core.classroom.class_results import hand_in, results_csv
from core.classroom.members import member_id
from core.classroom.network import hosting
from core.classroom.rounds.round import GuessRound, RoundPair, Stage
from core.classroom.rounds.scale import Scale
from core.classroom.visitor import Visitor
from core.disk.text_cache import TextCache
from core.errors import IntergroupError
from tests.support import until

RULES = Rules("http://127.0.0.1:9", code="OTTER")
PAIRS = tuple(
    RoundPair(f"A → {name}", f"A about {name}", poll, 0.5) for name, poll in (("B", 17), ("C", 43), ("D", 91))
)
ROUND = GuessRound(
    pairs=PAIRS, scale=Scale(0, 100), poll_title="A poll", unit="%", poll_notes=(), model="A model.", whole_study=""
)


@pytest.fixture
def room():
    room = Classroom(RULES)
    room.records.rounds.start(ROUND)
    return room


def guest(room, *guesses):
    visitor = Visitor(member_id(room.join("otter")), room)
    room.records.rounds.guess(room.records.rounds.current, visitor.id, dict(enumerate(guesses)))
    return visitor


def table(room):
    return list(csv.reader(io.StringIO(results_csv(room.records).decode("utf-8-sig"))))


def test_a_restart_keeps_members_the_round_and_even_half_made_guesses(room):
    done, halfway = guest(room, 10, 20, 30), guest(room, 70)
    done.notebook.write_answer("tone", "Politeness.")
    again = Classroom(RULES)
    rounds = again.records.rounds
    assert Visitor(done.id, again).nickname == done.nickname != halfway.nickname
    assert rounds.guesses_in(rounds.current) == [(10, 20, 30)]
    assert rounds.guesses_so_far(rounds.current, halfway.id) == {0: 70}
    assert table(again) == table(room)


def test_after_a_long_gap_or_under_another_code_a_class_starts_afresh_and_the_old_results_stay(room, monkeypatch):
    guest(room, 10, 20, 30)
    assert Classroom(Rules("", code="HERON")).guests == 0
    later = time.time() + records.RESUME_HOURS * 3600 + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert (records.interrupted_meeting(), Classroom(RULES).guests) == (None, 0)
    [meeting] = records.meetings()
    assert results_csv(records.Records(meeting)) == results_csv(room.records)


def test_the_next_class_has_none_of_the_last_ones_members(monkeypatch):
    monkeypatch.setenv(classroom.VARIABLE, RULES.to_json())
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
    with pytest.raises(IntergroupError, match="had closed"):
        rounds.guess(before, visitor.id, {0: 17})
    assert (rounds.current.stage, rounds.guesses_in(before)) == (Stage.CLASS, [(10, 20, 100)])


def test_a_hand_in_holds_only_its_owners_work_as_text_and_only_what_has_been_revealed(room):
    own, other = guest(room, 10, 20, 30), guest(room, 66, 66, 66)
    own.notebook.write_sentence("<b>mine</b>")
    other.notebook.write_sentence("theirs")
    page = hand_in(own).decode()
    assert all(words in page for words in (own.nickname, "&lt;b&gt;mine", "1st (30)"))
    assert not any(words in page for words in (other.nickname, "theirs", "(66)", "(91)"))
    for stage in ROUND.reveals:
        room.records.rounds.reveal(1, stage)
    assert all(words in hand_in(own).decode() for words in ("1st (91)", "You got 3 of 3"))


def test_the_csv_has_a_row_for_each_nickname_in_which_no_text_is_a_formula(room):
    visitor = guest(room, 10, 30, 20)
    visitor.notebook.write_answer("supports", "=1+1")
    header, row = table(room)
    assert header[:2] == ["Nickname", "Round 1: A → B (poll: 17)"]
    assert row[:5] == [visitor.nickname, "10.0", "30.0", "20.0", "2.0"]
    assert "'=1+1" in row


def test_deleted_results_are_gone_after_a_restart_too(room):
    visitor = guest(room, 10, 20, 30)
    visitor.notebook.write_sentence("Zebras")
    room.records.suggestions.suggest_pair(visitor.id, "Zebras", "Lions")
    room.records.delete_results()
    assert set(table(Classroom(RULES))[1]) == {visitor.nickname, ""}
    room.records.delete()
    assert (records.meetings(), Classroom(RULES).guests) == ([], 0)


def test_one_guest_cannot_bury_the_others_suggestions(room):
    suggestions = room.records.suggestions
    for sentence in "aabc":
        suggestions.suggest_sentence("one", sentence)
    with pytest.raises(IntergroupError, match="3 of your suggestions are waiting"):
        suggestions.suggest_sentence("one", "d")
    suggestions.suggest_sentence("another", "d")
    assert len(suggestions.waiting) == 4


def test_a_suggestion_that_is_taken_down_stays_its_authors_work(room):
    visitor, suggestions = guest(room), room.records.suggestions
    suggestions.suggest_sentence(visitor.id, "Zebras")
    [name] = suggestions.waiting
    suggestions.decide(name, True)
    suggestions.decide(name, False)
    assert (suggestions.waiting, suggestions.approved, table(room)[1][-1]) == ({}, {}, "Zebras (not shown)")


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
    store, key = TextCache(home / "classes", 2), f"{room.records.meeting.id}/round/{number}"
    store.put({key: "{"}) if garbled else store.delete([key])
    again = Classroom(RULES)
    again.start_round(ROUND)
    rounds = again.records.rounds
    assert [played.number for played in rounds.all] == [other for other in (1, 2, 3, 4) if other != number]
    assert (rounds.guesses_in(rounds.current), "damaged" in again.records.unread) == ([], garbled)


def test_a_damaged_list_of_classes_is_named(home):
    TextCache(home / "classes", 2).put({"meeting/one": "{"})
    assert (records.meetings(), "damaged" in records.damage()) == ([], True)


def test_a_round_that_nobody_played_adds_no_column(room):
    room.records.rounds.end(1)
    play(room, 1)
    assert {heading[:7] for heading in table(room)[0] if heading.startswith("Round")} == {"Round 2"}


def test_the_rules_are_kept_as_they_last_stood(room, model):
    room.change_rules(models=(model,), requests=70, guest_groups=True)
    assert records.interrupted_meeting().rules == replace(RULES, models=(model,), requests=70, guest_groups=True).kept
