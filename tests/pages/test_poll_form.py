from dataclasses import replace

from core.store import draft_files
from core.study import library
from core.study.study import Poll
from tests.support import HOSTILE, RACE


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
    assert "more than one way" in tab.text
    assert ("Cats rate Dogs 70" in tab.text, tab.charts) == (True, 1)
    tab.set("selectbox", "Which column holds the figure", "Fear").set("multiselect", "Which rows", ["Mice"])

    later = visit("setup", tab="polls")
    assert "Cats rate Dogs 3" in later.text
    assert 'Set aside as not groups: "Mice"' in later.text
    later.press("Save")
    assert library.find_study("Your poll").polls[0].values == {("Cats", "Dogs"): 3, ("Dogs", "Cats"): 9}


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


def test_an_uploaded_survey_is_saved_with_its_counts(visit):
    survey = b"id,group,cats,dogs\n1,cats,90,40\n2,cats,80,50\n3,dogs,20,95\n"
    visit("setup", tab="polls").set("file_uploader", "A CSV", ("class.csv", survey, "text/csv"))
    tab = visit("setup", tab="polls")
    assert "cats rate dogs 45 (the mean of 2)" in tab.text
    tab.press("Save")
    assert library.find_study("Your poll").polls[0].respondents == (("cats", "dogs", 2), ("dogs", "cats", 1))


def test_a_saved_poll_is_edited_in_place(visit):
    poll = library.add_poll(RACE, Poll("", "Class", "%", (("AS", "BL", 5.0), ("BL", "AS", 6.0))))
    query = {"tab": "polls", "for": "race", "poll": poll.id}
    assert "Asian people rate Black people 5" in visit("setup", **query).text
    file = draft_files.of_poll("race", poll.id)
    first, *others = file.read().typed
    file.change(typed=(replace(first, value="7,5"), *others))
    visit("setup", **query).set("text_input", "Name", "Year 9").press("Save")
    edited = replace(poll, title="Year 9", cells=(("AS", "BL", 7.5), ("BL", "AS", 6.0)))
    assert library.own_polls(library.find_study("race")) == [edited]
    assert not file.exists
