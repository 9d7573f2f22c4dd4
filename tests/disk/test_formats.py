import json
from dataclasses import replace

import pytest

from core.errors import IntergroupError
from core.store.draft_files import POLLS, STUDIES, Draft, PollDraft
from core.store.run_file import read_run, write_run
from core.study import drafts, library
from core.study.study import Poll
from tests.support import RACE, made_up


def misspell(path, key, misspelt):
    path.write_text(path.read_text(encoding="utf-8").replace(f'"{key}"', f'"{misspelt}"', 1), encoding="utf-8")


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize(
    ("key", "misspelt", "place"),
    [
        ("system_prompt", "sytem_prompt", ""),
        ("target_only", "targetonly", " in groups, item 1"),
        ("title", "Titel", ""),
    ],
)
def test_a_misspelt_key_in_a_study_is_named(version, key, misspelt, place):
    body = json.loads(library.export_study(RACE)) | {"version": version}
    with pytest.raises(IntergroupError) as error:
        library.import_study(json.dumps(body).replace(f'"{key}"', f'"{misspelt}"', 1).encode())
    assert f'unknown key, "{misspelt}"{place}. Did you mean "{key}"?' in str(error.value)


def test_a_misspelt_key_is_named_in_a_poll_a_run_and_a_draft(home):
    poll = library.add_poll(RACE, Poll("", "Ours", "%", (("AS", "BL", 5.0),)))
    misspell(home / "polls" / "race" / f"{poll.id}.json", "caveats", "caveets")
    assert '"caveets". Did you mean "caveats"?' in library.load().problems[0]

    with pytest.raises(IntergroupError, match='"prefx" in plan, study'):
        read_run(write_run(made_up(lambda _: "Good.")).replace(b'"prefix"', b'"prefx"'))

    for kept, form in ((STUDIES, drafts.draft_of(RACE)), (POLLS, PollDraft())):
        kept.write("mine", Draft(form, form, "race"))
        misspell(home / "drafts" / kept.folder_name / "mine.json", "title", "tittle")
        with pytest.raises(IntergroupError, match='"tittle"'):
            kept.read("mine")


def test_a_first_version_file_with_a_key_of_its_authors_own_still_opens():
    body = json.loads(library.export_study(replace(RACE, title="Mine"))) | {"comment": "for Tuesday"}
    assert library.import_study(json.dumps(body | {"version": 1}).encode()).groups == RACE.groups
    with pytest.raises(IntergroupError, match='unknown key, "comment"'):
        library.import_study(json.dumps(body).encode())


def test_a_syntax_error_is_given_with_its_line():
    lines = library.export_study(RACE).decode().split("\n")
    lines[4] = lines[4].replace(":", "")
    with pytest.raises(IntergroupError, match="line 5, column"):
        library.import_study("\n".join(lines).encode())
