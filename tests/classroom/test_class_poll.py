import random
import sqlite3
import threading
from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.classroom import Classroom, Rules, class_poll
from core.classroom.class_poll import PollStandings
from core.classroom.class_results import hand_in, results_csv
from core.classroom.room import member_id
from core.classroom.round import NO_GROUP, Rating, Stage
from core.classroom.rounds import Tally, receipt_for
from core.classroom.visitor import Visitor
from core.engine.runner import Runner
from core.errors import IntergroupError
from core.measures.measures import QUICKEST_MEASURE
from core.pairs import Pair
from core.statistics.miss import accuracy_by_line
from core.study import library
from tests.support import finish, race, until

RULES = Rules("http://127.0.0.1:9", code="OTTER")
PETS = "Cat, dog and no-pet people"
CATS, DOGS, NEITHER = "Cat people", "Dog people", "No-pet people"


def new_poll(model, topic=PETS):
    return class_poll.make_round(topic, class_poll.ready_groups(topic), model, QUICKEST_MEASURE)


@pytest.fixture
def room(model, server):
    server.reply = lambda request: "Yes" if "Yes or No" in str(request.body) else "Negative"
    room = Classroom(RULES)
    room.start_round(new_poll(model))
    return room


def rate(room, group, *ratings):
    token, rounds = room.join("OTTER"), room.records.rounds
    targets = [target.code for target in rounds.current.rated_by(group)]
    rounds.rate(rounds.current, token, group, dict(zip(targets, ratings, strict=True)))
    return Visitor(member_id(token), room, token)


def fill(room):
    """Five cat people, six dog people, and four who are too few to show."""
    guests = [rate(room, CATS, 10 + number, 60) for number in range(5)]
    guests += [rate(room, DOGS, 80, 30) for _ in range(6)]
    return guests + [rate(room, NEITHER, 97, 97) for _ in range(4)]


def play_to_the_end(room):
    rounds = room.records.rounds
    finish(class_poll.runner_of(rounds.current).plan, listed=False)
    while stage := rounds.current.next_stage:
        rounds.reveal(1, stage)


def stored(home):
    return {path: path.read_bytes() for path in home.rglob("*") if path.is_file()}


@given(st.lists(st.tuples(st.sampled_from("AB"), st.integers(0, 100)), max_size=14), st.randoms())
def test_a_tally_is_the_same_in_any_order_and_gives_the_means_of_groups_of_five(answers, shuffler):
    def tally_of(numbered):
        tally = Tally()
        for number, (group, rating) in numbered:
            tally = tally.adding(receipt_for(str(number), 1), group, {"C": rating})
        return tally

    numbered = list(enumerate(answers))
    tally = tally_of(numbered)
    assert repr(tally_of(shuffler.sample(numbered, len(numbered)))) == repr(tally)
    given_by = {group: [rating for theirs, rating in answers if theirs == group] for group in "AB"}
    assert tally.means == tuple(
        Rating(Pair(group, "C"), round(sum(ratings) / len(ratings), 1), len(ratings))
        for group, ratings in given_by.items()
        if len(ratings) >= 5
    )


def test_an_answer_changes_one_file_of_totals_which_names_no_one(room, home):
    tokens = [room.join("OTTER") for _ in range(3)]
    before, rounds = stored(home), room.records.rounds
    for token in tokens:
        rounds.rate(rounds.current, token, CATS, {DOGS: 11, NEITHER: 22})
    [changed] = [content for path, content in stored(home).items() if before.get(path) != content]
    assert b'"Dog people": 33' in changed
    names = [*tokens, *map(member_id, tokens), *room.records.nicknames.values()]
    assert [name for name in names if name.encode() in changed] == []


def test_a_restart_loses_no_answer_and_lets_no_one_answer_twice(room):
    guests = fill(room)
    rounds = Classroom(RULES).records.rounds
    with pytest.raises(IntergroupError, match="already sent"):
        rounds.rate(rounds.current, guests[0].token, DOGS, {CATS: 0, NEITHER: 0})
    assert rounds.answered(rounds.current) == 15
    rounds.reveal(1, Stage.GUESSING)
    assert {pair: (one.mean, one.people) for pair, one in rounds.current.polled.items()} == {
        (CATS, DOGS): (12, 5),
        (CATS, NEITHER): (60, 5),
        (DOGS, CATS): (80, 6),
        (DOGS, NEITHER): (30, 6),
    }
    with pytest.raises(IntergroupError, match="had closed"):
        rounds.rate(rounds.current, "late", CATS, {DOGS: 1, NEITHER: 1})


def test_closing_erases_a_small_groups_totals_and_no_export_holds_a_group(room, home):
    guests, rounds = fill(room), room.records.rounds
    rounds.reveal(1, Stage.GUESSING)
    rounds.guess(rounds.current, guests[-1].id, [70])
    play_to_the_end(room)
    assert list(home.glob("classes/tallies/*/*")) == []
    with closing(sqlite3.connect(home / "classes" / "cache.db")) as database:
        assert not [text for (text,) in database.execute("SELECT value FROM Cache") if '"mean":97' in text]
    assert "people" not in results_csv(room.records).decode()
    page = hand_in(guests[-1]).decode()
    assert ("to be right 70% of the time" in page, "<td>97" in page) == (True, False)
    assert "fewer than 5 raters are not shown: No-pet people" in page


def test_it_becomes_a_study_that_guests_can_read_but_not_ask_once_it_is_shown(room, model, server):
    finish(race(model))
    guest = fill(room)[0]
    room.records.rounds.reveal(1, Stage.GUESSING)
    assert (model.id in guest.sources, guest.saved_runs()) == (False, [])
    play_to_the_end(room)

    study = library.load().studies[room.records.rounds.current.study_id]
    assert (study.polls[0].scale, study.polls[0].respondents[0]) == ((0, 100), (CATS, DOGS, 5))
    source, [run] = guest.sources[model.id], guest.saved_runs()
    assert (run.plan.study, source.run_of(run.plan).missing) == (study, 0)
    assert (source.can_ask, source.run_of(race(model)).answers, server.address in source.label) == (False, {}, False)
    with pytest.raises(IntergroupError, match="not allowed"):
        guest.start(Runner(source, replace(run.plan, repeats=2)))


def test_a_model_that_is_slower_than_the_class_is_not_shown_half_way(room, server):
    released, rounds = threading.Event(), room.records.rounds
    server.reply = lambda request: (request.number < 3 or released.wait(120)) and "Yes"
    class_poll.runner_of(rounds.current).start(listed=False)
    fill(room)
    for stage in (Stage.GUESSING, Stage.POLL):
        rounds.reveal(1, stage)
    until(lambda: class_poll.runner_of(rounds.current).run.answers)
    with pytest.raises(IntergroupError, match="yet to answer"):
        rounds.reveal(1, Stage.VERDICT)
    released.set()


def test_a_poll_that_closes_on_a_full_disk_becomes_a_study_later(room, home):
    fill(room)
    (home / "studies").write_text("in the way")
    rounds = room.records.rounds
    rounds.reveal(1, Stage.GUESSING)
    assert (rounds.current.stage, len(rounds.unsaved_polls)) == (Stage.GUESSING, 1)
    (home / "studies").unlink()
    rounds.save_studies()
    assert rounds.current.study_id in library.load().studies


def test_with_no_group_of_five_nothing_is_shown_and_the_page_says_why(room):
    rounds = room.records.rounds
    for _ in range(4):
        rate(room, CATS, 1, 2)
    rounds.reveal(1, Stage.GUESSING)
    assert rounds.current.stage == Stage.RATING
    rate(room, NO_GROUP, 1, 2, 3)
    rounds.reveal(1, Stage.GUESSING)
    standings = rounds.standings(rounds.current)
    assert (standings.columns(), standings.findings()[0]) == ({}, "There is nothing to show.")
    assert "could work out what one person said" in standings.caution


def shown(model, topic, poll, scores):
    ratings = tuple(Rating(pair, mean, 5) for pair, mean in poll.items())
    played = replace(new_poll(model, topic), ratings=ratings, scores=tuple(scores.items()), stage=Stage.VERDICT)
    return " ".join(PollStandings(played, []).findings())


def test_with_three_groups_the_class_gets_the_order_but_no_typical_miss(model):
    pairs = class_poll.study_of(new_poll(model)).pairs()
    poll, scores = dict(zip(pairs, (10, 20, 30, 40, 50, 90), strict=True)), dict(zip(pairs, range(6), strict=True))
    words = shown(model, PETS, poll, scores)
    assert ("It takes five groups" in words, "100% of the time (15 of 15)" in words) == (True, True)
    assert "(0 of 15)" in shown(model, PETS, poll, {pair: -score for pair, score in scores.items()})
    assert "(7.5 of 15)" in shown(model, PETS, poll, dict.fromkeys(pairs, 1))


def test_with_six_groups_the_class_gets_the_typical_miss(model):
    topic, chance = "Favourite subjects", random.Random(0)
    poll = {pair: chance.randint(0, 100) for pair in class_poll.study_of(new_poll(model, topic)).pairs()}
    scores = {pair: mean + chance.gauss(0, 8) for pair, mean in poll.items()}
    miss = accuracy_by_line(scores, poll, (0, 100)).miss
    words = shown(model, topic, poll, scores)
    assert (f"typically {miss:.0f} points off" in words, "A blind guess is" in words, "be luck" in words) == (
        True,
        True,
        False,
    )


@pytest.mark.parametrize(
    ("lines", "expected"),
    [(["a", "b"], "You have 2"), (list("abcdefg"), "You have 7"), (["a", "b", " A "], "Two groups are both")],
)
def test_groups_that_wont_do_are_refused_before_anyone_rates(model, lines, expected):
    with pytest.raises(IntergroupError, match=expected):
        class_poll.make_round("Ours", class_poll.typed_groups(lines), model, QUICKEST_MEASURE)


def test_groups_can_be_typed_on_one_line():
    assert [group.name for group in class_poll.typed_groups(["tea  fans, b,c,", ""])] == ["tea fans", "b", "c"]
