from dataclasses import replace

import pytest

from core.engine import sources
from core.engine.queue import jobs
from core.errors import IntergroupError
from core.measures.plan import Plan
from core.study import drafts, library
from core.study.shipped import shipped_studies
from core.study.study import Poll
from tests.support import RACE, finish

COPY = replace(RACE, title="My study")


def test_a_study_is_saved_edited_and_deleted():
    saved = library.save(COPY)
    assert library.find_study("my study") == saved
    library.save(replace(saved, prefix="In Canada, "))
    assert library.find_study(saved.id).prefix == "In Canada, "
    library.delete(saved)
    assert list(library.load().studies) == list(shipped_studies())


def test_an_import_never_replaces_a_study():
    saved = library.save(COPY)
    twin = library.import_study(library.export_study(saved))
    assert twin == replace(saved, id="my-study-2", title="My study (2)", polls=twin.polls)
    assert [poll.cells for poll in twin.polls] == [poll.cells for poll in saved.polls]


def test_the_longest_title_can_be_imported_twice():
    content = library.export_study(replace(RACE, title="x" * 200))
    assert [library.import_study(content).title[-5:] for _ in range(2)] == ["xxxxx", "x (2)"]


def test_no_two_studies_share_a_new_polls_id():
    poll = Poll("", "Your poll", "%", (("AS", "BL", 5.0),))
    library.add_poll(RACE, poll)
    library.add_poll(library.save(COPY), poll)
    library.import_study(library.export_study(library.find_study("my study")))
    ids = [poll.id for study in library.load().studies.values() for poll in study.polls]
    assert len(ids) == len(set(ids))


def test_a_stored_poll_keeps_an_id_that_another_study_has_too():
    stored = replace(COPY, id="from-an-earlier-version")
    assert library.save(replace(library.save(stored), prefix="")).polls == RACE.polls


def test_an_imported_id_cannot_choose_where_the_file_goes(home):
    library.import_study(library.export_study(replace(COPY, id="../../elsewhere")))
    assert [path.relative_to(home).as_posix() for path in home.parent.rglob("*.json")] == ["studies/my-study.json"]


def test_a_damaged_study_does_not_hide_the_rest(home):
    saved = library.save(COPY)
    (home / "studies" / "broken.json").write_text("{")
    assert saved.id in library.load().studies
    assert "broken.json" in library.load().problems[0]


def test_a_poll_is_added_to_a_shipped_study_and_removed():
    poll = library.add_poll(RACE, Poll("", "Our class", "%", (("AS", "BL", 5.0),)))
    extended = library.find_study("race")
    assert library.own_polls(extended) == [poll]
    with pytest.raises(IntergroupError, match="already has a poll"):
        library.add_poll(extended, poll)
    library.remove_poll(extended, poll)
    assert library.find_study("race") == RACE


def test_editing_a_study_neither_loses_nor_mislabels_answers(model):
    before = library.save(COPY)
    finish(Plan.of(before, model, "mixed", 1))
    groups = (replace(before.groups[0], name="Irish", phrase="Irish people"), *before.groups[1:])
    after = library.save(drafts.revised(before, replace(before, groups=groups), ["AS"]))

    now = sources.Live(model).run_of(Plan.of(after, model, "mixed", 1))
    assert len(now.answers) == 6 * 6
    assert not any("Irish" in prompt.text or "Asian" in prompt.text for prompt in now.answers)
    assert len(after.polls[0].values) == 6
    [kept] = sources.saved_runs()
    assert (kept.plan.study, len(kept.answers)) == (before, 12 * 6)


def test_a_poll_added_later_reaches_the_saved_run_and_hides_no_job(model):
    before = library.save(replace(COPY, polls=()))
    job = finish(Plan.of(before, model, "mixed", 1))
    library.add_poll(before, RACE.polls[0])
    after = library.find_study(before.id)
    assert [run.plan.study for run in sources.saved_runs()] == [after]
    assert jobs.find(Plan.of(after, model, "mixed", 1)) is job
