"""AppTest can't type in a table, so rows are put in the draft here. The browser tests type them."""

from dataclasses import replace

import pytest

from core.store.draft_files import STUDIES, Draft
from core.store.run_file import write_run
from core.study import drafts, library
from core.study.drafts import DirectRow
from tests.support import RACE, made_up


@pytest.fixture
def mine():
    return library.save(replace(RACE, title="Mine", system_prompt="Answer as {from} would."))


def editor(visit, study_id="mine"):
    return visit("setup", tab="studies", edit=study_id)


def edited(visit, study, **changes):
    form = drafts.draft_of(study)
    STUDIES.write("typed", Draft(form, replace(form, **changes), study.id))
    return visit("setup", tab="studies", edit=study.id, study_draft="typed")


def reloaded(visit, tab):
    return visit("setup", **tab.app.query_params)


def prefix(tab):
    return tab.find("text_input", "Words").value


def test_a_copy_of_a_shipped_study_is_previewed_and_saved(visit):
    tab = editor(visit, "race")
    assert "unknown placeholder" in tab.set("text_input", "Words", "In {form}, ").text
    assert "In Canada, do Asian people love Black people?" in tab.set("text_input", "Words", "In Canada, ").text
    tab.set("text_input", "Title", "Canada").press("Save the study")
    saved = library.find_study("Canada")
    assert saved == replace(RACE, id="canada", title="Canada", prefix="In Canada, ", polls=saved.polls)
    assert saved.poll().values == RACE.poll().values
    assert "Delete" in tab.buttons
    assert not STUDIES.names()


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
    tab.find("text_input", "Words").set_value("In Peru, ")
    tab.app.query_params["tab"] = "scorers"  # typed and clicked away in one go
    tab.run()
    tab.app.query_params["tab"] = "studies"
    for view in (tab.run(), reloaded(visit, tab)):
        assert view.find("text_input", "Words").value == "In Peru, "
    assert library.find_study("mine") == mine
    tab.press("Save and run")
    assert library.find_study("mine").prefix == "In Peru, "


def test_two_tabs_at_one_address_each_keep_their_own_edits(visit, mine):
    first = editor(visit).set("text_input", "Words", "In Peru, ")
    second = reloaded(visit, first).set("text_input", "Words", "In Chile, ")
    assert [prefix(reloaded(visit, tab)) for tab in (first, second)] == ["In Peru, ", "In Chile, "]
    first.press("Save the study")
    assert (library.find_study("mine").prefix, prefix(reloaded(visit, second))) == ("In Peru, ", "In Chile, ")


def test_saving_leaves_the_later_edits_of_the_tab_whose_draft_was_opened(visit, mine):
    first = editor(visit).set("text_input", "Words", "In Peru, ")
    editing, looking = reloaded(visit, first), reloaded(visit, first)
    first.set("text_input", "Words", "In Chile, ")
    editing.set("text_input", "Title", "Ours").press("Save the study")
    looking.run().press("Replace it")
    assert (library.find_study("mine").prefix, prefix(reloaded(visit, first))) == ("In Peru, ", "In Chile, ")


@pytest.mark.parametrize(
    ("choice", "saved"),
    [("Replace it", {"Mine": "In Chile, "}), ("Keep both", {"Mine": "In Peru, ", "Mine (2)": "In Chile, "})],
)
def test_a_study_that_changed_meanwhile_is_replaced_or_copied_only_on_request(visit, mine, choice, saved):
    first, second = editor(visit), editor(visit).set("text_input", "Words", "In Chile, ")
    first.set("text_input", "Words", "In Peru, ").press("Save the study")
    assert "changed after you began" in second.press("Save the study").text
    assert library.find_study("mine").prefix == "In Peru, "
    second.press(choice)
    own = [study for study in library.load().studies.values() if not library.is_shipped(study)]
    assert ({study.title: study.prefix for study in own}, STUDIES.names()) == (saved, [])
    assert all(len(study.polls) == len(mine.polls) for study in own)


def test_replacing_is_asked_again_if_the_study_changes_again(visit, mine):
    tab = editor(visit).set("text_input", "Words", "In Chile, ")
    library.save(replace(mine, prefix="In Peru, "))
    tab.run()
    library.save(replace(mine, prefix="In Cuba, "))
    tab.press("Replace it")
    assert library.find_study("mine").prefix == "In Cuba, "


def test_a_draft_is_listed_once_however_often_it_is_reloaded_and_goes_when_it_is_saved(visit, mine):
    tab = editor(visit)
    for title in ("O", "Our", "Ours"):
        tab = reloaded(visit, tab.set("text_input", "Title", title))
    later = visit("setup", tab="studies")
    assert (later.buttons.count("Go on with it"), "Ours" in later.text) == (1, True)
    later.press("Go on with it").press("Save the study")
    assert (library.find_study("mine").title, STUDIES.names()) == ("Ours", [])
    assert "no longer here" in reloaded(visit, tab).text


def test_a_draft_that_cannot_be_written_is_reported_and_stays_on_the_screen(visit, mine, home):
    (home / "drafts").write_text("in the way")
    tab = editor(visit).set("text_input", "Words", "In Peru, ")
    assert ("Can't write" in tab.text, "kept as a draft" in tab.text, prefix(tab)) == (True, False, "In Peru, ")
    tab.press("Save the study")
    assert library.find_study("mine").prefix == "In Peru, "


def test_removing_a_polled_group_is_confirmed_with_the_count(visit, mine):
    tab = edited(visit, mine, groups=drafts.draft_of(mine).groups[1:]).press("Save the study")
    assert f"Saving deletes the {6 * len(mine.polls)} poll figures of Asian." in tab.text
    assert "Yes, delete" in tab.buttons
    assert library.find_study("mine") == mine


def test_edits_are_discarded_only_after_confirming(visit, mine):
    tab = editor(visit).set("text_input", "Words", "In Peru, ").press("Discard the edits")
    assert STUDIES.names()
    assert tab.confirm("Discard the edits").find("text_input", "Words").value == mine.prefix
    assert not STUDIES.names()


def test_a_new_name_needs_no_question_and_the_page_says_that_the_phrase_stays(visit, mine):
    first, *others = drafts.draft_of(mine).groups
    tab = edited(visit, mine, groups=(replace(first, name="Korean"), *others))
    assert 'Questions about Korean still say "Asian people"' in tab.text
    tab.press("Save the study")
    assert library.find_study("mine").group_named("Korean").phrase == "Asian people"


def test_a_translation_is_confirmed_once_for_all_groups(visit, mine):
    rows = tuple(replace(row, phrase=f"los {row.code}") for row in drafts.draft_of(mine).groups)
    tab = edited(visit, mine, groups=rows)
    assert tab.find("button", "Save the study").disabled
    assert tab.set("radio", "Are the same people", "Not all").find("button", "Save the study").disabled
    tab.set("radio", "Are the same people", "All the same groups").press("Save the study")
    saved = library.find_study("mine")
    assert (saved.groups[0].phrase, saved.polls) == ("los AS", mine.polls)


def test_the_edits_of_a_study_that_was_deleted_meanwhile_make_a_new_one(visit, mine):
    tab = editor(visit).set("text_input", "Title", "Ours")
    library.delete(mine)
    assert "That study has been deleted" in tab.set("text_input", "Words", "In Peru, ").text
    tab.press("Save the study")
    assert (library.find_study("Ours").groups, library.find_study("Ours").prefix) == (mine.groups, "In Peru, ")


@pytest.mark.parametrize(("section", "label"), [("studies", "Study file"), ("stored", "Import")])
def test_either_importer_takes_a_study_or_a_run(visit, section, label):
    def imported(content):
        tab = visit("setup", tab=section).set("file_uploader", label, ("file.json", content, "application/json"))
        return tab.press("Import it").text

    assert 'Saved "Theirs"' in imported(library.export_study(replace(RACE, title="Theirs")))
    assert "Imported as" in imported(write_run(made_up(lambda _: "Good.")))


def test_an_author_writes_direct_questions_in_any_language(visit, mine):
    alike = DirectRow("Czy {from} lubią {to}?", "Tak", "Także")
    assert "begin alike" in edited(visit, mine, direct_questions=(alike,)).text
    tab = edited(visit, mine, prefix="", direct_questions=(replace(alike, cold="Nie", instruction="Tak lub Nie."),))
    assert "Czy Asian people lubią Black people?" in tab.press("Save the study").text
    assert [(asked.warm, asked.cold) for asked in library.find_study("mine").direct_questions] == [("Tak", "Nie")]


def test_a_damaged_draft_is_reported_and_can_be_discarded(visit, mine, home):
    tab, path = edited(visit, mine, prefix="In Peru, "), home / "drafts" / "studies" / "typed.json"
    path.write_bytes(path.read_bytes()[:100])
    tab = reloaded(visit, tab)
    assert ("This draft is damaged" in tab.text, prefix(tab)) == (True, mine.prefix)
    tab.press("Discard it").confirm("Discard it")
    assert not path.exists()


def test_a_drafts_name_in_a_link_reads_no_other_file(visit, mine):
    assert STUDIES.read("../../studies/mine") is None
    edited(visit, mine)
    assert STUDIES.read("../studies/typed") is None
