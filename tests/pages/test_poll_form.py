from dataclasses import replace

import pytest

from core.disk.files import ROOT
from core.store.draft_files import POLLS, Draft, FigureRow, draft_of
from core.study import library
from core.study.study import Poll
from tests.support import HOSTILE, RACE

SURVEYS = ROOT / "tests" / "polls" / "survey_files"


def uploading(tab, content, name="class.csv"):
    return tab.set("file_uploader", "A CSV", (name, content, "text/csv"))


def reloaded(visit, tab):
    return visit("setup", **tab.app.query_params)


def typed(visit, study, poll, rows):
    """AppTest can't type in a table, so the rows are put in a draft."""
    form = draft_of(study, poll)
    POLLS.write("typed", Draft(form, replace(form, typed=rows), study.id if study else "", poll.id if poll else ""))
    return visit("setup", tab="polls", poll_draft="typed")


def pasting(visit, cells, **query):
    return visit("setup", tab="polls", way="paste", **query).set("text_area", "Cells", cells)


def test_a_pasted_poll_is_checked_swapped_and_added_to_a_study(visit):
    tab = pasting(visit, "from\tto\tvalue\nHispanc\tAS\t5", **{"for": "race"})
    assert 'Did you mean "Hispanic"' in tab.text
    assert "Asian people rate Black people 61" in tab.set("text_area", "Cells", "\tAS\tBL\nAS\t\t61\nBL\t70\t").text
    assert ("Asian people rate Black people 70" in tab.set("toggle", "Swap", True).text, tab.charts) == (True, 1)
    tab.press("Save")
    assert library.find_study("race").polls[-1].values == {("AS", "BL"): 70, ("BL", "AS"): 61}


def test_two_readings_are_asked_about_with_the_likeliest_drawn_and_the_answer_is_kept(visit):
    tab = pasting(visit, "from,to,Trust,Fear\nCats,Dogs,70,3\nDogs,Cats,40,9\nMice,Cats,1,99")
    assert tab.find("button", "Save and open").disabled
    assert ("Cats rate Dogs 70" in tab.text, tab.charts) == (True, 1)
    tab.set("selectbox", ":orange-background[Which column holds the figure", "Fear").set(
        "multiselect", "Which rows", ["Mice"]
    )

    later = reloaded(visit, tab)
    assert "Cats rate Dogs 3" in later.text
    assert 'Set aside as not groups: "Mice"' in later.text
    later.press("Save")
    assert library.find_study("Your poll").polls[0].values == {("Cats", "Dogs"): 3, ("Dogs", "Cats"): 9}


def test_a_name_that_the_study_lacks_is_said_to_lose_its_figures(visit):
    tab = pasting(visit, "from,to,value\nAS,BL,1\nBL,AS,2\nMartians,AS,3", **{"for": "race"})
    assert ('has no group "Martians"' in tab.text, "are left out" in tab.text) == (True, True)
    assert tab.find("multiselect", "Which rows").value == ["Martians"]


def test_the_codebook_shows_each_answer_and_the_top_code_can_be_made_no_answer(visit):
    tab = pasting(visit, "id,group,cats,dogs\n1,cats,5,4\n2,cats,5,5\n3,dogs,2,3\n4,dogs,1,3")
    assert ("cats rate dogs 4.5" in tab.text, "5 (given 3 times)" in tab.text) == (True, True)
    tab.set("number_input", "Answer 5", None).press("Save")
    poll = library.find_study("Your poll").polls[0]
    assert (poll.values["cats", "dogs"], poll.scale) == (4, (1, 4))


def test_a_long_run_of_numbers_is_one_row_from_which_a_code_can_be_taken(visit):
    rows = "".join(f"\n{number},{'dogs' if number else 'cats'},{number},{number + 1}" for number in range(100))
    tab = pasting(visit, f"id,group,cats,dogs{rows}\n100,cats,5,50")
    assert ("0 to 100 (given 202 times)" in tab.text, "cats rate dogs 25.5" in tab.text) == (True, True)
    assert "cats rate dogs 1 " in tab.set("selectbox", "Does another number", "50").text


def test_a_file_that_crashes_its_reader_gets_a_message_again_after_a_reload(visit):
    tab = uploading(visit("setup", tab="polls"), (SURVEYS / "bad-damaged.sav").read_bytes())
    assert all("is damaged" in view.text for view in (tab, reloaded(visit, tab)))


def test_names_in_an_unnamed_encoding_are_shown_with_a_choice(visit):
    tab = uploading(visit("setup", tab="polls"), (SURVEYS / "old-stata-cyrillic.dta").read_bytes())
    assert ("горожане rate" in tab.text, tab.find("button", "Save and open").disabled) == (True, True)
    assert "ãîðîæàíå rate" in tab.set("selectbox", ":orange-background[Which encoding", "cp1252").text


@pytest.mark.parametrize("opened", [reloaded, lambda visit, _: visit("setup", tab="polls")], ids=["same link", "new"])
def test_save_stores_what_its_own_tab_shows(visit, opened):
    first = uploading(visit("setup", tab="polls"), b"from,to,value\nAnts,Bees,10\nBees,Ants,20")
    uploading(opened(visit, first), b"from,to,value\nAnts,Bees,91\nBees,Ants,92").set("toggle", "Swap", True)
    assert "Ants rate Bees 10" in reloaded(visit, first).text
    first.press("Save")
    assert library.find_study("Your poll").polls[0].values == {("Ants", "Bees"): 10, ("Bees", "Ants"): 20}


@pytest.mark.parametrize(
    ("choice", "saved"), [("Replace it", {"Class": 7}), ("Keep both", {"Class": 6, "Class (2)": 7})]
)
def test_a_poll_that_changed_meanwhile_is_replaced_or_copied_only_on_request(visit, choice, saved):
    poll = library.add_poll(RACE, Poll("", "Class", "%", (("AS", "BL", 5.0),)))
    tab = typed(visit, RACE, poll, (FigureRow("Asian", "Black", "7"),))
    library.save_poll(RACE, replace(poll, cells=(("AS", "BL", 6.0),)))
    assert "changed after you began" in tab.press("Save and open").text
    tab.press(choice)
    assert {one.title: one.cells[0][2] for one in library.own_polls(library.find_study("race"))} == saved


def test_a_new_study_gets_its_phrases_and_asks_the_polled_pairs_or_all(visit):
    cells = "from,to,value\nLIB,CON,20\nCON,LIB,30\nGRN,CON,5"
    tab = pasting(visit, cells)
    assert "may not know these codes: LIB, CON, GRN" in tab.text
    for number, phrase in enumerate(["Liberals", "Conservatives", HOSTILE], start=1):
        tab.set("text_input", f"Group {number}", phrase)
    assert "Do Liberals have good feelings on Conservatives?" in tab.text
    tab.press("Save")
    study = library.find_study("Your poll")
    assert set(study.pairs()) == {("LIB", "CON"), ("CON", "LIB"), ("GRN", "CON")}
    assert (study.by_code["GRN"].name, study.by_code["GRN"].rater_only) == (HOSTILE, True)

    pasting(visit, cells).set("toggle", "Ask all 6 pairs", True).set("text_input", "Name", "All").press("Save")
    assert len(library.find_study("All").pairs()) == 6


def test_an_uploaded_survey_is_saved_with_its_counts(visit, home):
    survey = b"id,group,cats,dogs\n1,cats,90,40\n2,cats,80,50\n3,dogs,20,95\n"
    tab = reloaded(visit, uploading(visit("setup", tab="polls"), survey)).set("text_input", "Source", "Us")
    tab = reloaded(visit, tab)
    assert "cats rate dogs 45 (from 2 ratings)" in tab.text
    tab.press("Save")
    assert library.find_study("Your poll").polls[0].respondents == (("cats", "dogs", 2), ("dogs", "cats", 1))
    assert not list(home.glob("drafts/*/*"))  # no respondent's answers are kept


def test_a_saved_poll_is_edited_in_place(visit):
    poll = library.add_poll(RACE, Poll("", "Class", "%", (("AS", "BL", 5.0), ("BL", "AS", 6.0))))
    query = {"tab": "polls", "for": "race", "edit_poll": poll.id}
    assert "Asian people rate Black people 5" in visit("setup", **query).text
    first, *others = draft_of(RACE, poll).typed
    typed(visit, RACE, poll, (replace(first, value="7,5"), *others)).set("text_input", "Name", "Year 9").press("Save")
    edited = replace(poll, title="Year 9", cells=(("AS", "BL", 7.5), ("BL", "AS", 6.0)))
    assert library.own_polls(library.find_study("race")) == [edited]
    assert not POLLS.names()


def test_every_saved_poll_is_one_choice_away_whatever_its_study(visit):
    poll = library.add_poll(RACE, Poll("", "Class", "%", (("AS", "BL", 5.0), ("BL", "AS", 6.0))))
    tab = visit("setup", tab="polls").set("selectbox", "Work on", f"race/{poll.id}")
    assert "Asian people rate Black people 5" in tab.text
    assert tab.set("selectbox", "Work on", "+").find("selectbox", "Add a poll to").value == "race"


def test_a_paste_comes_along_to_another_study(visit):
    tab = pasting(visit, "from,to,value\nAsian,Black,1", **{"for": "religion"})
    assert "has no group" in tab.text
    tab.set("selectbox", "Add a poll to", "race")
    assert "Asian people rate Black people 1" in reloaded(visit, tab).text
    tab.press("Save")
    assert (len(library.own_polls(library.find_study("race"))), POLLS.names()) == (1, [])


def test_a_poll_brought_along_from_another_page_is_not_opened_for_editing(visit):
    tab = pasting(visit, "from,to,value\nAS,BL,1", **{"for": "race"}).set("text_input", "Name", "Class A").press("Save")
    [first] = library.own_polls(library.find_study("race"))
    tab.go("setup")
    assert tab.app.query_params["poll"] in (first.id, [first.id])
    assert [view.find("selectbox", "Work on").value for view in (tab, reloaded(visit, tab))] == ["+", "+"]
    tab.set("button_group", "How", "paste").set("text_area", "Cells", "from,to,value\nAS,BL,2")
    tab.set("text_input", "Name", "Class B").press("Save")
    assert [poll.cells[0][2] for poll in library.own_polls(library.find_study("race"))] == [1, 2]


def test_swapping_a_pasted_table_leaves_typed_figures_alone(visit):
    tab = typed(visit, None, None, (FigureRow("Cats", "Dogs", "7"),)).set("button_group", "How", "paste")
    tab.set("text_area", "Cells", "from,to,value\nMice,Owls,1").set("toggle", "Swap", True)
    assert "Owls rate Mice 1" in tab.text
    assert "Cats rate Dogs 7" in tab.set("button_group", "How", "type").text


def test_a_tables_scale_is_saved_only_if_stated_and_outlives_an_edit(visit):
    pasting(visit, "from,to,value\nAS,BL,7", **{"for": "race"}).set("text_input", "Name", "Plain").press("Save")
    tab = pasting(visit, "from,to,value\nAS,BL,7", **{"for": "race"}).set("number_input", "Lowest", 0)
    assert "needs two ends" in tab.text
    assert "Row 2: 7 is outside the scale of 0 to 5" in tab.set("number_input", "Highest", 5).text
    tab.set("number_input", "Highest", 10).press("Save")
    poll = library.find_study("race").polls[-1]
    visit("setup", tab="polls", edit_poll=poll.id, **{"for": "race"}).set("text_input", "Name", "Ten").press("Save")
    assert {one.title: one.scale for one in library.own_polls(library.find_study("race"))} == {
        "Plain": None,
        "Ten": (0, 10),
    }


def test_a_survey_is_confirmed_and_only_a_file_with_the_same_answers_is_read_alike(visit):
    def survey(rows):
        content = f"id,Your group,Rate [Asian],Rate [Black]\n{rows}".encode()
        return uploading(visit("setup", tab="polls", **{"for": "race"}), content)

    tab = survey("1,2,warm,cold\n2,2,warm,so-so\n3,1,cold,warm\n4,1,so-so,warm")
    assert tab.find("button", "Save and open").disabled
    for label, name in (("Group of line 1", "Asian"), ("Group of line 2", "Black")):
        tab.set("text_input", label, name)
    tab.set("number_input", "Answer 2", 3).set("number_input", "Answer 3", 2)
    tab.set("number_input", "Highest", 3).press("These answers are right").press("Save and open")
    poll = library.find_study("race").polls[-1]
    assert (poll.values, poll.scale) == ({("AS", "BL"): 1.5, ("BL", "AS"): 1.5}, (1, 3))
    assert set(poll.respondents) == {("AS", "BL", 2), ("BL", "AS", 2)}

    tab = survey("1,2,warm,warm\n2,2,warm,so-so\n3,1,cold,warm")
    assert "Asian people rate Black people 2.5" in tab.text
    assert not tab.find("button", "Save and open").disabled
    tab = survey("1,2,10,90\n2,2,20,70\n3,1,30,80")
    assert (tab.find("number_input", "Highest").value, tab.find("button", "Save and open").disabled) == (100, True)


def test_other_rating_columns_get_a_codebook_of_their_own(visit):
    headings = "id,group,Warmth [cats],Warmth [dogs],Degrees [cats],Degrees [dogs]"
    tab = pasting(visit, f"{headings}\n1,cats,10,4,100,5\n2,cats,9,0,90,80\n3,dogs,3,5,10,60")
    assert "cats rate dogs 2 " in tab.press("These answers are right").text
    assert "cats rate dogs 42.5" in tab.set("multiselect", "Which columns", ["Degrees [cats]", "Degrees [dogs]"]).text


def test_the_ratings_can_be_cleared_to_choose_another_grid(visit):
    headings = "id,group,Warmth [cats],Warmth [dogs],Contact [cats],Contact [dogs]"
    tab = pasting(visit, f"{headings}\n1,cats,5,4,1,1\n2,cats,5,4,1,2\n3,dogs,3,5,1,1")
    assert ("cats rate dogs 4 " in tab.text, "Other columns could be the ratings" in tab.text) == (True, True)
    assert tab.set("multiselect", "Which columns", []).find("multiselect", "Which columns").value == []
    assert "cats rate dogs 1.5" in tab.set("multiselect", "Which columns", ["Contact [cats]", "Contact [dogs]"]).text


def test_the_poll_that_the_study_page_shows_is_not_opened_for_editing(visit):
    poll = library.add_poll(RACE, Poll("", "Class", "%", (("AS", "BL", 5.0),)))
    tab = visit("setup", tab="polls", **{"for": "race"}).go("study")
    tab.app.query_params.update(study="race", poll=poll.id)
    tab.run().go("setup")
    assert [view.find("selectbox", "Work on").value for view in (tab, reloaded(visit, tab))] == ["+", "+"]


def test_a_second_poll_under_the_default_name_gets_a_study_of_its_own(visit):
    for figure in (61, 62):
        pasting(visit, f"from,to,value\nCats,Dogs,{figure}\nDogs,Cats,40").press("Save and open")
    assert library.find_study("Your poll (2)").polls[0].values["Cats", "Dogs"] == 62


def test_a_poll_with_no_scale_says_so_before_a_model_is_asked_for_its_number(visit, saved, server):
    pasting(visit, "from,to,value\nCats,Dogs,61\nDogs,Cats,40").press("Save and open")
    tab = visit("study", study="your-poll", model=saved.id, measure="estimate")
    assert ("This poll names no scale" in tab.text, server.requests) == (True, [])
