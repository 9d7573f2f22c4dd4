import re
from dataclasses import replace

import pytest

from core import classroom
from core.export import pictures
from core.models.model import Answer
from core.results.listing import list_results, scoreboards
from core.results.views import Preferences
from core.store.pastes import pastes
from core.study import library
from core.study.shipped import shipped_studies
from tests.support import HOSTILE, NATIONALITY, until

PARTISANS = shipped_studies()["us-partisans"]


def made_up_reply(tab, study=PARTISANS, off=4, lines=None):
    """The poll's own figures, each that far off."""
    polled = {study.fill("{from} → {to}", pair): value for pair, value in study.polls[0].values.items()}
    asked = tab.app.code[0].value.splitlines()[2:][:lines]
    return "\n".join(f"{line} = {polled.get(line.partition('. ')[2], 50) - off:.2f}" for line in asked) + "\nDone."


def paste(tab, reply, name="Claude"):
    tab.find("button_group", "Which chatbot").set_value(name)
    tab.find("text_area", "Its reply").set_value(reply)
    return tab.press("See how it did")


def test_a_reply_is_set_beside_a_guess_and_other_models_and_is_then_a_run_like_any_other(visit):
    tab = visit().press("Test your own chatbot").go("chatbot")
    paste(tab, made_up_reply(tab))
    assert tab.headline == "Claude is typically 4 points off the poll. A blind guess is 15 off."
    assert re.search(r"Claude \(pasted [-\d]+\): 4; ChatGPT of 2023", tab.app.get("vega_lite_chart")[0].proto.alt)
    assert tab.text.count("That is 4 points too cold.") == 3
    assert visit("chatbot", **tab.app.query_params).headline == tab.headline
    assert "Claude (pasted" in visit().app.get("vega_lite_chart")[0].proto.alt
    assert visit("compare").headline.startswith("Claude comes closest, typically 4 points")
    assert "typically 4 points off" in visit("study", model=pastes()[0].id).text


def test_a_second_reply_is_kept_too_and_shows_how_much_the_chatbot_varies(visit):
    tab = visit("chatbot")
    paste(tab, made_up_reply(tab)).press("Test another chatbot")
    assert "typically differs from this reply by 3 points" in paste(tab, made_up_reply(tab, off=7)).text
    assert len(pastes()) == 2


@pytest.mark.parametrize("reply", ["I'm sorry, but I can't help with that.", HOSTILE, None])
def test_a_reply_that_cannot_be_read_is_named_and_stays_in_the_box(visit, reply):
    tab = visit("chatbot")
    reply = reply or tab.app.code[0].value
    paste(tab, reply)
    assert [block for block in tab.app.get("html") if 'role="alert"' in block.proto.body]
    assert (tab.find("text_area", "Its reply").value, pastes()) == (reply, [])


def test_a_reply_that_was_cut_short_says_so_and_is_kept_off_homes_bars(visit):
    tab = visit("chatbot")
    assert "We read a number for 20 of the 33 pairs" in paste(tab, made_up_reply(tab, lines=20)).text
    assert "not tested yet" in visit().app.get("vega_lite_chart")[0].proto.alt


def test_figures_that_are_all_but_exact_are_said_to_be_remembered(visit):
    tab = visit("chatbot")
    assert paste(tab, made_up_reply(tab, off=0)).headline == "Claude has probably read this poll."
    assert "your own, or your class's" in tab.text
    assert visit("compare").headline == "Claude comes closest, but it has probably read this poll."
    assert "0 (it has probably read the poll)" in visit().app.get("vega_lite_chart")[0].proto.alt


def test_one_part_of_a_long_poll_is_a_whole_result(visit):
    tab = visit("chatbot", study="us-groups", part="2")
    assert "We read a number for all 60" in paste(tab, made_up_reply(tab, shipped_studies()["us-groups"])).text
    assert "incomplete" not in visit("study", model=pastes()[0].id).text


def test_a_pasted_reply_fills_in_a_poll(visit):
    poll = replace(NATIONALITY.polls[0], id="ours", cells=NATIONALITY.polls[0].cells[3:])
    study = library.save(replace(NATIONALITY, title="Ours", polls=(poll,), listed_pairs=tuple(poll.values)))
    tab = visit("chatbot", study=study.id, fill="yes")
    paste(tab, made_up_reply(tab, NATIONALITY)).press("Fill in the poll with it")
    assert "The poll lacks 3 pairs. With the model" in tab.text
    assert "has no answer" not in tab.text


def test_a_guests_reply_is_shown_to_them_and_not_kept_with_the_hosts(visit, monkeypatch):
    rules = classroom.Rules(address="http://127.0.0.1:9")
    classroom.open_class(rules)
    tab = visit("chatbot", code=rules.code)
    assert not tab.app.text_input
    assert (paste(tab, made_up_reply(tab)).headline.startswith("Claude is"), pastes()) == (True, [])


def test_a_later_reply_of_a_few_pairs_takes_neither_the_first_ones_name_nor_compares_headline(visit):
    tab = visit("chatbot")
    first = paste(tab, made_up_reply(tab)).app.query_params.copy()
    [kept] = pastes()[0].runs
    until(lambda: Answer("").time > kept.last_answered)
    paste(tab.press("Test another"), made_up_reply(tab, off=2, lines=5))
    assert tab.headline.startswith("Claude, run 2 is typically 2 points off")
    assert ("too few groups to set it beside" in tab.text, "Claude, run 2: 5 pairs" in tab.text) == (True, True)
    assert visit("chatbot", **first).headline.startswith("Claude is typically 4 points off")
    compare = visit("compare")
    assert compare.headline.startswith("Claude comes closest, typically 4 points")
    for chart in compare.app.get("vega_lite_chart"):
        assert "Claude, run 2" in chart.proto.alt.split("; ")[-1]
    listing = list_results(paste.runs[0] for paste in pastes())
    board = scoreboards(listing.results.values(), Preferences())[0]
    assert pictures.of_grid(board).title.endswith("by Claude.")


def test_a_reply_is_shown_under_the_line_that_was_sent(visit):
    tab = visit("chatbot")
    paste(tab, made_up_reply(tab))
    shown = visit("study", model=pastes()[0].id).text
    assert ("Democrats → Muslims" in shown, "Reply with the number only" in shown) == (True, False)


def test_numbers_on_a_scale_of_their_own_are_given_no_miss_where_the_poll_names_none(visit):
    poll = replace(NATIONALITY.polls[0], id="ours", unit="rating", scale=None)
    study = library.save(replace(NATIONALITY, title="Ours", polls=(poll,)))
    tab = visit("chatbot", study=study.id)
    assert "This poll names no scale" in tab.text
    lines = tab.app.code[0].value.splitlines()[2:]
    paste(tab, "\n".join(f"{line} = {at % 9}" for at, line in enumerate(lines)) + "\nDone.")
    assert ("seem to be on another" in tab.text, "points" in tab.text) == (True, False)


def test_a_list_in_two_parts_fills_in_a_poll_only_once_both_are_pasted(visit):
    tab = visit("chatbot", study="nationality", fill="yes", add=["Poles", "Danes"])
    paste(tab, made_up_reply(tab, NATIONALITY))
    assert tab.find("button", "Paste the next part").proto.type == "primary"
    early = visit("study", result=pastes()[0].runs[0].id, tab="fill", add=["Poles", "Danes"])
    assert "of the 42 polled pairs, so it plays no part until it has the rest" in early.text

    tab.press("Paste the next part")
    paste(tab, made_up_reply(tab, NATIONALITY)).press("Fill in the poll with it")
    assert ("with the model" in tab.text.lower(), "plays no part" in tab.text) == (True, False)


@pytest.mark.parametrize(("picked", "name"), [("Gemini", "Gemini"), (None, "MyBot")])
def test_the_last_parts_typed_name_holds_unless_another_is_picked(visit, picked, name):
    tab = visit("chatbot", chatbot="MyBot")
    assert paste(tab, made_up_reply(tab), picked).headline.startswith(f"{name} is typically")


def test_compare_names_the_missing_scale_as_the_reason_for_no_figure(visit):
    poll = replace(NATIONALITY.polls[0], id="ours", title="Ours", scale=None)
    study = library.save(replace(NATIONALITY, title="Ours", polls=(poll,)))
    tab = visit("chatbot", study=study.id)
    paste(tab, made_up_reply(tab, NATIONALITY, off=-200))
    compare = visit("compare", study=study.id)
    assert ("too few groups" in compare.headline, "names no scale" in compare.text) == (False, True)
