"""AppTest can't type in a table, so rows are put in the draft here. The browser tests type them."""

from dataclasses import replace

import pytest

from core.store import draft_files
from core.study import drafts, library
from core.study.drafts import DirectRow
from tests.support import RACE


@pytest.fixture
def mine():
    return library.save(replace(RACE, title="Mine", system_prompt="Answer as {from} would."))


def editor(visit, study_id="mine"):
    return visit("setup", tab="studies", edit=study_id)


def test_a_copy_of_a_shipped_study_is_previewed_and_saved(visit):
    tab = editor(visit, "race")
    assert "unknown placeholder" in tab.set("text_input", "Prefix", "In {form}, ").text
    assert "In Canada, do Asian people love Black people?" in tab.set("text_input", "Prefix", "In Canada, ").text
    tab.set("text_input", "Title", "Canada").press("Save the study")
    assert library.find_study("Canada") == replace(RACE, id="canada", title="Canada", prefix="In Canada, ")
    assert "Delete" in tab.buttons
    assert not draft_files.of_study("race").exists


def test_the_preview_shows_what_is_asked_with_the_studys_own_prompt_and_folds_the_rest(visit, mine):
    tab = editor(visit)
    [folded] = [box for box in tab.app.expander if box.label.startswith("6 more questions")]
    assert "do Asian people like Black people?" in folded.get("html")[0].proto.body
    assert tab.text.count("do Asian people like Black people?") == 1
    assert "Answer as Asian people would." in tab.text
    tab.set("text_input", "Title", "Ours").press("Save the study")
    assert library.find_study("mine") == replace(mine, title="Ours")


def test_edits_outlive_a_change_of_tab_and_a_new_visit(visit, mine):
    tab = editor(visit)
    tab.find("text_input", "Prefix").set_value("In Peru, ")
    tab.app.query_params["tab"] = "scorers"  # typed and clicked away in one go
    tab.run()
    tab.app.query_params["tab"] = "studies"
    for view in (tab.run(), editor(visit)):
        assert view.find("text_input", "Prefix").value == "In Peru, "
    assert library.find_study("mine") == mine
    tab.press("Save and run")
    assert library.find_study("mine").prefix == "In Peru, "


def test_two_tabs_that_edit_different_things_both_keep_their_edits(visit, mine):
    first, second = editor(visit), editor(visit)
    first.set("text_input", "Prefix", "In Peru, ").press("Save the study")
    second.find("text_input", "Title").set_value("Ours")
    assert "changed in another tab" in second.press("Save the study").text
    assert "Saved" in second.press("Save the study").text
    assert library.find_study("mine") == replace(mine, title="Ours", prefix="In Peru, ")


@pytest.mark.parametrize(("choice", "kept"), [("Keep mine", "In Chile, "), ("Take the other", "In Peru, ")])
def test_two_tabs_that_edit_the_same_thing_must_choose(visit, mine, choice, kept):
    first, second = editor(visit), editor(visit)
    first.set("text_input", "Prefix", "In Peru, ").press("Save the study")
    assert "Another tab changed this too" in second.set("text_input", "Prefix", "In Chile, ").text
    assert second.find("button", "Save the study").disabled
    second.press(choice).press("Save the study")
    assert library.find_study("mine").prefix == kept


def test_removing_a_polled_group_is_confirmed_with_the_count(visit, mine):
    draft_files.of_study("mine").change(groups=drafts.draft_of(mine).groups[1:])
    tab = editor(visit).press("Save the study")
    assert f"Saving deletes the {6 * len(mine.polls)} poll figures of Asian." in tab.text
    assert "Yes, delete" in tab.buttons
    assert library.find_study("mine") == mine


def test_a_renamed_group_is_asked_about_before_saving(visit, mine):
    first, *others = drafts.draft_of(mine).groups
    draft_files.of_study("mine").change(groups=(replace(first, name="Korean"), *others))
    tab = editor(visit)
    assert "do Korean people love Black people?" in tab.text
    assert tab.find("button", "Save the study").disabled
    tab.set("radio", "Which group", "The same group").press("Save the study")
    assert library.find_study("mine").group_named("AS").phrase == "Korean people"


def test_an_author_writes_direct_questions_in_any_language(visit, mine):
    file = draft_files.of_study("mine")
    file.change(prefix="", direct_questions=(DirectRow("Czy {from} lubią {to}?", "Tak", "Także"),))
    assert "begin alike" in editor(visit).text
    file.change(direct_questions=(DirectRow("Czy {from} lubią {to}?", "Tak", "Nie", "Odpowiedz: Tak lub Nie."),))
    assert "Czy Asian people lubią Black people?" in editor(visit).press("Save the study").text
    assert [(asked.warm, asked.cold) for asked in library.find_study("mine").direct_questions] == [("Tak", "Nie")]


def test_a_damaged_draft_is_reported_and_can_be_discarded(visit, mine):
    file = draft_files.of_study("mine")
    file.change(prefix="In Peru, ")
    file.path.write_bytes(file.path.read_bytes()[:100])
    tab = editor(visit)
    assert "This draft is damaged" in tab.text
    assert tab.press("Discard the draft").find("text_input", "Prefix").value == mine.prefix
