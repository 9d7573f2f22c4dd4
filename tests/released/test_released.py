"""Each numbered folder is a data folder as a release stored it. Add folders; never change one."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from core.classroom.class_results import results_csv
from core.classroom.room import Records, stored_classes
from core.disk.text_cache import close_all
from core.engine import kept_conditions, sources
from core.engine.money import limit_for
from core.engine.runner import Runner
from core.results.scored import result_of
from core.results.views import View
from core.scoring.scorer import score_cache
from core.scoring.scorers import ready_scorers
from core.store import draft_files, history
from core.store.pastes import pastes
from core.store.recordings import recordings
from core.study import library

RELEASES = Path(__file__).parent


def restore(release, home):
    shutil.copytree(release, home)
    for dump in release.glob("*.sql"):
        (home / dump.stem).mkdir(exist_ok=True)
        with closing(sqlite3.connect(home / dump.stem / "cache.db")) as database:
            database.executescript(dump.read_text(encoding="utf-8"))


@pytest.mark.parametrize("release", sorted(RELEASES.glob("[123]")), ids=lambda path: path.name)
def test_what_a_release_stored_opens_whole_and_is_not_asked_again(home, release):
    restore(release, home)
    study = library.find_study("Three groups")
    assert (len(study.groups), len(study.polls[0].values), library.load().problems) == (3, 6, [])
    assert library.find_study("race").polls[-1].values == study.polls[0].values
    [cached], [imported] = sources.saved_runs(), [r for r in recordings().values() if r.origin == "imported"]
    assert (cached.plan.study, len(cached.answers)) == (study, 6)
    assert imported.runs[0].answers == cached.answers
    assert Runner(sources.Live(cached.plan.model), cached.plan).to_ask == 0
    assert result_of(cached, View()).correlation.pairs == 6


def test_the_settings_drafts_and_classes_of_version_2_open_whole(home):
    restore(RELEASES / "2", home)
    [run], study = sources.saved_runs(), library.find_study("Three groups")
    assert all(len(answer.odds) == 5 for answer in run.answers.values())
    assert kept_conditions.turn_into_runs([run.plan.model]) == []
    assert [kept.plan.name for kept in sources.saved_runs()] == ["", "Persona"]
    assert (limit_for(run.plan.model).tokens, history.asked_pairs()[0].link["from"]) == (300, ["Asian"])
    assert draft_files.STUDIES.read(study.id).edited.prefix == "In Canada, "
    assert draft_files.POLLS.read("race/_new").edited.title == "Half typed"
    [kept] = map(Records, stored_classes())
    [member] = kept.nicknames
    assert kept.rounds.guesses_so_far(kept.rounds.current, member) == {0: 65}
    assert kept.notebook_of(member).notes.sentence == "Most dislike them."
    assert b"Most dislike them." in results_csv(kept)


def test_the_scales_scoring_and_class_poll_of_version_3_open_whole(home):
    restore(RELEASES / "3", home)
    [imported] = [recording.runs[0] for recording in recordings().values() if recording.origin == "imported"]
    assert (imported.saved_scorer, library.find_study("Three groups").polls[0].scale) == ("log-odds", (0, 100))
    assert draft_files.POLLS.read("race/_new").edited.title == "Half typed"
    rounds = Records(stored_classes()[0]).rounds
    assert [rating.mean for rating in rounds.tally_store.get(str(rounds.current.number)).means] == [12, 60]


def test_a_pasted_reply_in_a_run_file_of_version_4_opens_whole(home):
    restore(RELEASES / "4", home)
    [paste] = pastes()
    [run] = paste.runs
    assert run.reply.startswith("A made-up reply:\n") and run.reply.endswith("That is all.")
    assert (sources.Recorded(paste).label, run.missing) == ("Testbot (pasted 2026-12-31)", 0)
    assert result_of(run, View()).accuracy.miss == pytest.approx(4)


def test_classifiers_listed_among_version_1s_scores_outlive_that_folder(home):
    score_cache(home).put({"scorer/hf:someone/classifier": ""})
    assert ready_scorers()[-1].name == "hf:someone/classifier"
    close_all()  # Windows deletes no open file
    shutil.rmtree(home / "scores")
    assert ready_scorers()[-1].name == "hf:someone/classifier"
