import re

import pytest

from core.classroom.notebook import _hosts_notebook, hosts_notebook


def title(tab):
    return re.search(r"Step \d+ of \d+: (.*)", tab.text)[1]


def test_passing_over_the_guesses_saves_none(visit):
    tab = visit("lesson", step="2")
    tab.find("button", "Next").click()
    tab.run_and_lag()
    assert hosts_notebook().notes.guesses == {}


def test_notes_are_erased_only_after_confirming(visit):
    hosts_notebook().write_sentence("Mine")
    tab = visit("lesson", step="9").press("Erase my")
    assert hosts_notebook().notes.sentence == "Mine"
    tab.confirm("Erase my")
    assert hosts_notebook().notes.sentence == ""


def test_the_lesson_can_be_walked_through_with_computed_numbers(visit):
    tab = visit("lesson")
    assert "stereotypes" in tab.text
    tab.press("Next").set("slider", "Guess 1", 76).press("Save my guesses")
    assert re.search(r"British → French76%\d\d%76%", tab.text)  # the guess, the model and the poll
    assert "Do British people love French people?" in tab.press("Next").text
    assert "Its place" in tab.set("toggle", "Show how warm", True).text
    assert "+0.96" in tab.press("Next").text
    assert "-0.44" in tab.press("Next").text
    assert "+0.57" in tab.set("radio", "Look at an", "Add a polite ending").text
    assert "6 answers about this pair have an average score of +0.95" in tab.press("Next").text
    assert "Over 42 pairs, r = 0.57" in tab.press("Next").set("slider", "Add pairs", 42).text
    assert "Your shuffles" in tab.press("Next").press("Shuffle").text
    assert "8 of 1,440" in tab.set("toggle", "Try every", True).text
    assert "One word" in tab.press("Next").text
    assert "Its place" in tab.press("Next").text
    assert tab.press("Next").charts == 2
    assert "more than chance would" in tab.press("Next").text
    assert tab.find("button", "Next").disabled


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("1", "Does a model know how people feel?"),
        ("5", "Fool the scorer"),
        ("8", "Could it be luck?"),
        ("9", "What this does and does not show"),
        ("ranks", "Wording moves every answer"),
        ("round", "Does a model know how people feel?"),
        ("99", "Does a model know how people feel?"),
    ],
)
def test_a_link_opens_its_step(visit, step, expected):
    assert title(visit("lesson", step=step)) == expected


@pytest.mark.parametrize("query", [{"step": "1", "case": "fails"}, {"step": "fails"}])
def test_the_study_where_the_model_fails_is_one_press_away(visit, query):
    charts = visit("lesson", **query).app.get("vega_lite_chart")
    assert "Over 12 pairs, r = 0.18" in charts[-1].proto.alt  # race


def test_the_figures_are_vaders_whichever_scorer_was_chosen_elsewhere(visit):
    assert visit("lesson", step="6", scorer="vader-sentence").text == visit("lesson", step="6").text


def test_the_notebook_outlasts_steps_and_a_restart_with_no_class(visit):
    tab = visit("lesson", step="2").set("slider", "Guess 2", 12).press("Save my guesses")
    tab.press("Next").press("Next").set("text_input", "Are the tinted", "Mostly not.")
    tab.press("Next").set("text_input", "Your sentence", "They love to hate them.")
    assert tab.press("Back").find("text_input", "Are the tinted").value == "Mostly not."
    _hosts_notebook.cache_clear()
    assert visit("lesson", step="2").find("slider", "Guess 2").value == 12
    assert visit("lesson", step="5").find("text_input", "Your sentence").value == "They love to hate them."


def test_the_notebook_holds_what_the_page_shows(visit):
    visit("lesson", step="2").set("slider", "Guess 2", 12).press("Save my guesses")
    tab = visit("lesson", step="5").set("text_input", "Your sentence", "Mine.").set("radio", "Look at", "Give a figure")
    notes = hosts_notebook().notes
    assert list(notes.guesses.values()) == [50, 12, 50]
    assert notes.sentence == tab.find("text_input", "Your sentence").value == "Mine."
