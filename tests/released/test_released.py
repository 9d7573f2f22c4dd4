"""Each numbered folder is a data folder as a release stored it. Add folders; never change one."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from core.engine import sources
from core.store.recordings import recordings
from core.study import library


@pytest.mark.parametrize("release", sorted(Path(__file__).parent.glob("[0-9]*")), ids=lambda path: path.name)
def test_what_a_release_stored_opens_whole(home, release):
    shutil.copytree(release, home)
    (home / "answers").mkdir()
    with closing(sqlite3.connect(home / "answers" / "cache.db")) as database:
        database.executescript((release / "answers.sql").read_text(encoding="utf-8"))

    study = library.find_study("Three groups")
    assert (len(study.groups), len(study.polls[0].values), library.load().problems) == (3, 6, [])
    assert library.find_study("race").polls[-1].values == study.polls[0].values
    [cached], [imported] = sources.saved_runs(), [r for r in recordings().values() if r.origin == "imported"]
    assert (cached.plan.study, len(cached.answers)) == (study, 6)
    assert imported.runs[0].answers == cached.answers
