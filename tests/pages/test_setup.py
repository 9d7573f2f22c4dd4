from core.store.answers import open_store
from core.store.run_file import write_run
from core.study import library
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


def test_a_copy_of_a_shipped_study_is_previewed_and_saved(visit):
    tab = visit("setup", tab="studies", edit="race").set("text_input", "Prefix", "In Canada, ")
    assert "In Canada, do Asian people like Black people?" in tab.text
    assert "unknown placeholder" in tab.set("text_input", "System prompt", "Be {form}").text
    assert "VADER reads only English" in tab.set("text_input", "System prompt", "Responde como {from}.").text
    tab.set("text_input", "Title", "Canada").press("Save the study")
    assert library.find_study("Canada").system_prompt == "Responde como {from}."
    assert "Delete" in tab.buttons


def test_a_pasted_poll_is_checked_swapped_and_added_to_a_study(visit):
    tab = visit("setup", tab="polls", way="paste", **{"for": "race"})
    assert 'Did you mean "Hispanic"' in tab.set("text_area", "Cells", "from\tto\tvalue\nHispanc\tAS\t5").text
    assert "Asian gave Black 61" in tab.set("text_area", "Cells", "\tAS\tBL\nAS\t\t61\nBL\t70\t").text
    assert ("Asian gave Black 70" in tab.set("toggle", "Swap", True).text, tab.charts) == (True, 1)
    tab.press("Save")
    assert library.find_study("race").polls[-1].values == {("AS", "BL"): 70, ("BL", "AS"): 61}
