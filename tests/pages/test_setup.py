from core.store.answers import open_store
from core.store.run_file import write_run
from tests.support import finish, made_up, race


def test_answers_are_deleted_only_after_confirming(visit, model):
    finish(race(model))
    tab = visit("setup", tab="stored")
    assert "72 answers" in tab.text
    assert open_store().counts() == {model: 72}
    tab.press("Delete")
    assert "Yes, delete" in tab.buttons
    assert open_store().counts() == {model: 72}


def test_a_run_file_is_imported_and_a_damaged_one_is_refused(visit):
    content = write_run(made_up(lambda _: "Good."))
    tab = visit("setup", tab="stored").set("file_uploader", "Import", ("run.json", content[:900], "application/json"))
    assert "damaged" in tab.press("Import it").text
    tab.set("file_uploader", "Import", ("run.json", content, "application/json")).press("Import it")
    assert "Pairs: 12 of 12" in visit("study", model="recorded:test-race-in-the-u.s").text
