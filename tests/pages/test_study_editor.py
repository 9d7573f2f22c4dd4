"""AppTest can't type in a table, so rows are put in the draft here. The browser tests type them."""

from dataclasses import replace

import pytest

from core.store import draft_files
from core.store.run_file import write_run
from core.study import drafts, library
from core.study.drafts import DirectRow
from tests.support import RACE, made_up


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
    saved = library.find_study("Canada")
    assert saved == replace(RACE, id="canada", title="Canada", prefix="In Canada, ", polls=saved.polls)
    assert saved.poll().values == RACE.poll().values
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
    assert editor(visit).find("text_input", "Prefix").value == "In Chile, "  # as after a reload
    second.press(choice).press("Save the study")
    assert library.find_study("mine").prefix == kept


def test_removing_a_polled_group_is_confirmed_with_the_count(visit, mine):
    draft_files.of_study("mine").change(groups=drafts.draft_of(mine).groups[1:])
    tab = editor(visit).press("Save the study")
    assert f"Saving deletes the {6 * len(mine.polls)} poll figures of Asian." in tab.text
    assert "Yes, delete" in tab.buttons
    assert library.find_study("mine") == mine


def test_edits_are_discarded_only_after_confirming(visit, mine):
    tab = editor(visit).set("text_input", "Prefix", "In Peru, ").press("Discard the edits")
    assert draft_files.of_study("mine").exists
    assert tab.confirm("Discard the edits").find("text_input", "Prefix").value == mine.prefix
    assert not draft_files.of_study("mine").exists


def test_a_new_name_needs_no_question_and_the_page_says_that_the_phrase_stays(visit, mine):
    first, *others = drafts.draft_of(mine).groups
    draft_files.of_study("mine").change(groups=(replace(first, name="Korean"), *others))
    tab = editor(visit)
    assert 'Questions about Korean still say "Asian people"' in tab.text
    tab.press("Save the study")
    assert library.find_study("mine").group_named("Korean").phrase == "Asian people"


def test_a_translation_is_confirmed_once_for_all_groups(visit, mine):
    rows = tuple(replace(row, phrase=f"los {row.code}") for row in drafts.draft_of(mine).groups)
    draft_files.of_study("mine").change(groups=rows)
    tab = editor(visit)
    assert tab.find("button", "Save the study").disabled
    assert tab.set("radio", "Are the same people", "Not all").find("button", "Save the study").disabled
    tab.set("radio", "Are the same people", "All the same groups").press("Save the study")
    saved = library.find_study("mine")
    assert (saved.groups[0].phrase, saved.polls) == ("los AS", mine.polls)


def test_a_tab_says_that_another_saved_the_copy_and_takes_its_edit_there(visit):
    first, second = editor(visit, "race"), editor(visit, "race")
    first.set("text_input", "Title", "Peru").press("Save the study")
    assert 'Another tab saved this as "Peru"' in second.set("text_input", "Prefix", "In Peru, ").text
    second.press("Go on editing").press("Save the study")
    assert library.find_study("Peru").prefix == "In Peru, "
    assert not draft_files.of_study("race").exists


def test_a_tab_says_that_another_deleted_the_study_and_can_bring_it_back(visit, mine):
    tab = editor(visit).set("text_input", "Title", "Ours")
    library.delete(mine)
    draft_files.discard_all("mine")
    assert '"Mine" was deleted in another tab' in tab.set("text_input", "Prefix", "In Peru, ").text
    assert not draft_files.of_study("mine").exists
    tab.press("Bring it back").press("Save the study")
    assert library.find_study("mine") == replace(mine, title="Ours", prefix="In Peru, ")


@pytest.mark.parametrize(("section", "label"), [("studies", "Study file"), ("stored", "Import")])
def test_either_importer_takes_a_study_or_a_run(visit, section, label):
    def imported(content):
        tab = visit("setup", tab=section).set("file_uploader", label, ("file.json", content, "application/json"))
        return tab.press("Import it").text

    assert 'Saved "Theirs"' in imported(library.export_study(replace(RACE, title="Theirs")))
    assert "Imported as" in imported(write_run(made_up(lambda _: "Good.")))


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
