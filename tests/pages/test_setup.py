from dataclasses import replace

from core.disk import text_cache
from core.engine.sources import saved_runs
from core.measures.plan import Plan
from core.store.answers import open_store
from core.store.recordings import import_run, recordings
from core.store.run_file import write_run
from core.study import library
from tests.support import RACE, finish, made_up, race


def test_answers_are_deleted_only_after_confirming_and_their_model_only_when_it_is_removed(visit, model):
    finish(race(model))
    tab = visit("setup", tab="stored")
    assert "72 answers" in tab.text
    assert "The model stays on the list" in tab.press("Delete").text
    assert open_store().counts() == {model: 72}
    tab.confirm("Delete")
    assert open_store().counts() == {model: 0}
    tab.run().press("Remove").confirm("Remove")
    assert open_store().counts() == {}


def test_a_study_is_deleted_only_after_confirming_and_its_run_stays(visit, model):
    mine = library.save(replace(RACE, title="Mine"))
    finish(Plan.of(mine, model, "mixed", 1))
    tab = visit("setup", tab="studies", edit=mine.id).press("Delete")
    assert mine.id in library.load().studies
    tab.confirm("Delete")
    assert mine.id not in library.load().studies
    assert [(run.plan.study, len(run.answers)) for run in saved_runs()] == [(mine, 72)]


def test_a_poll_is_deleted_only_after_confirming_and_the_others_stay(visit):
    mine = library.save(replace(RACE, title="Mine"))
    tab = visit("setup", tab="polls", edit_poll=mine.polls[1].id, **{"for": mine.id}).press("Delete")
    assert library.find_study(mine.id) == mine
    tab.confirm("Delete")
    assert library.find_study(mine.id).polls == (mine.polls[0], *mine.polls[2:])


def test_damaged_settings_and_a_damaged_import_are_named_and_hide_no_healthy_run(visit, model, home):
    finish(race(model))
    text_cache.close_all()
    (home / "settings" / "cache.db").write_bytes(b"not a database" * 100)
    (home / "imports").mkdir()
    (home / "imports" / "from-a-friend.json").write_bytes(write_run(made_up(lambda _: "Good."))[:900])
    tab = visit("compare", show="all")
    assert ("settings is damaged" in tab.text, "from-a-friend.json" in tab.text) == (True, True)
    assert any("(yours)" in chart.proto.alt for chart in tab.app.get("vega_lite_chart"))
    assert "from-a-friend.json" in visit("setup", tab="stored").text


def test_a_run_file_is_imported_and_a_damaged_one_is_refused(visit):
    content = write_run(made_up(lambda _: "Good."))
    tab = visit("setup", tab="stored").set("file_uploader", "Import", ("run.json", content[:900], "application/json"))
    assert "damaged" in tab.press("Import it").text
    tab.set("file_uploader", "Import", ("run.json", content, "application/json")).press("Import it")
    assert "It has 72 answers" in visit("study", model="recorded:test-race-in-the-u.s").text


def test_an_imported_run_is_deleted_only_after_confirming(visit):
    imported = import_run(write_run(made_up(lambda _: "Good.")))
    tab = visit("setup", tab="stored").press("Delete")
    assert imported.name in recordings()
    tab.confirm("Delete")
    assert imported.name not in recordings()
