"""The drafts of each release can be gone on with."""

import shutil
from dataclasses import replace
from pathlib import Path

from core.disk.formats import fingerprint
from core.polls.from_file import PollFile
from core.store.draft_files import POLLS, STUDIES
from core.study import drafts, library

RELEASES = Path(__file__).parent


def test_a_draft_that_was_named_after_its_study_or_poll_still_belongs_to_it(home):
    shutil.copytree(RELEASES / "2", home)
    [poll] = library.own_polls(library.find_study("race"))
    folder, name = home / "drafts" / "polls", fingerprint(poll.id)[:16]
    shutil.copy(folder / "race" / "_new.json", folder / "race" / f"{name}.json")
    shutil.copytree(folder / "race", folder / "_new")
    places = {one: (draft.study, draft.poll) for one in POLLS.names() if (draft := POLLS.read(one))}
    assert places == {"race/_new": ("race", ""), f"race/{name}": ("race", poll.id)} | {
        "_new/_new": ("", ""),
        f"_new/{name}": ("", ""),
    }
    draft = STUDIES.read("three-groups")
    assert draft.base == drafts.draft_of(library.find_study(draft.study))
    assert draft.edited == replace(draft.base, prefix="In Canada, ")


def test_the_drafts_of_version_4_open_whole(home):
    shutil.copytree(RELEASES / "4" / "drafts", home / "drafts")
    earlier, later = STUDIES.read("_0a1b2c3d"), STUDIES.read("_4e5f6a7b")
    assert (earlier.continued_as, later.study, later.edited.prefix) == ("_4e5f6a7b", "race", "In Canada, ")
    draft = POLLS.read("_8c9d0e1f")
    proposal = PollFile(POLLS.upload("_8c9d0e1f")).propose(draft.edited.choices_for("upload"))
    assert (draft.edited.file_name, proposal.reading.values["cats", "dogs"]) == ("class.csv", 4)
