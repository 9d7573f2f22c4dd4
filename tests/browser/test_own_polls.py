import random
import re
from dataclasses import replace
from statistics import correlation
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from core.study import library
from core.study.study import Poll
from scripts.harness.app import settle
from tests.browser.support import press
from tests.support import RACE

PARTIES = "Our class\n\n;LIB;CON;GRN\nLIB;-;12,5;80\nCON;30;-;20\nGRN;70;15;-\n"
ROW_HEIGHT = 35


def open_cell(tab, row, across, words):
    """In the first table. Rows count from 1, and `across` is a share of its width."""
    settle(tab)
    table = tab.locator(".dvn-scroller").first
    place = {"x": table.bounding_box()["width"] * across, "y": ROW_HEIGHT * (row + 0.5)}
    table.click(position=place)
    expect(tab.locator("td[aria-selected=true]").first).to_be_attached()
    table.click(position=place)
    tab.locator(".gdg-input").fill(words)


def type_in_table(tab, row, across, words):
    open_cell(tab, row, across, words)
    tab.keyboard.press("Enter")


def test_a_poll_with_party_codes_goes_from_upload_through_a_reload_to_a_direct_run(serve, open_tab, server, model):
    server.reply = lambda request: "No" if "Conservative" in str(request.body["messages"]) else "Yes"
    tab = open_tab(serve(), f"setup?{urlencode({'tab': 'polls', 'model': model.id})}")
    upload = {"name": "parties.csv", "mimeType": "text/csv", "buffer": PARTIES.encode("utf-16")}
    tab.locator("input[type=file]").set_input_files(upload)
    expect(tab.get_by_text("LIB rate CON 12.5")).to_be_visible()
    tab.get_by_label("Name of the poll").fill("Parties")
    tab.get_by_label("Group 1").fill("Liberal voters")
    tab.get_by_label("Group 2").fill("Conservative voters")
    expect(tab.get_by_text("Liberal voters rate Conservative voters 12.5")).to_be_visible()

    tab.reload()
    expect(tab.get_by_text("Liberal voters rate Conservative voters 12.5")).to_be_visible()
    tab.get_by_label("Group 3").fill("Green voters")
    press(tab, "Save and open")
    tab.get_by_role("combobox", name="Questions", exact=True).click()
    tab.get_by_role("option", name="One word").click()
    expect(tab.get_by_text("18 questions to ask")).to_be_visible()
    press(tab, "Run")
    expect(tab.get_by_text("Over 6 pairs")).to_be_visible()
    r = correlation([12.5, 80, 30, 20, 70, 15], [-1, 1, -1, -1, 1, -1])
    expect(tab.get_by_text(f"r = {r:.2f}")).to_be_visible()
    assert "Do Green voters have favorable feelings on Liberal voters?" in [asked.question for asked in server.requests]
    assert [group.code for group in library.find_study("Parties").groups] == ["LIB", "CON", "GRN"]


def test_a_typed_row_outlives_a_reload_is_exported_and_its_loss_is_confirmed(serve, open_tab):
    mine = library.save(replace(RACE, title="Mine"))
    tab = open_tab(serve(), "setup?tab=studies&edit=mine")
    expect(tab.get_by_text("has 12 pairs")).to_be_visible()
    type_in_table(tab, 1, 0.45, "Irish people")
    expect(tab.get_by_text('"Asian people" is now "Irish people"')).to_be_visible()

    tab.reload()
    tab.get_by_text("Another group", exact=True).click()
    expect(tab.get_by_text(re.compile(r"Saving deletes the \d+ poll figures of Asian"))).to_be_visible()
    with tab.expect_download() as download:
        press(tab, "Export")
    assert b"Irish people" in download.value.path().read_bytes()
    press(tab, "Save the study")
    expect(tab.get_by_role("dialog")).to_contain_text("poll figures of Asian")
    assert library.find_study("mine") == mine
    press(tab, "Yes, delete")
    expect(tab.get_by_text('Saved "Mine"')).to_be_visible()
    assert len(library.find_study("mine").polls[0].values) == 6


def test_a_half_typed_poll_outlives_a_change_of_page(serve, open_tab):
    tab = open_tab(serve(), "setup?tab=polls&for=race&way=type")
    expect(tab.get_by_text("will appear here")).to_be_visible()
    type_in_table(tab, 2, 0.9, "41")
    expect(tab.get_by_text("Asian people rate Hispanic people 41")).to_be_visible()
    tab.get_by_role("link", name="Lesson").click()
    expect(tab).to_have_url(re.compile("lesson"))
    tab.go_back()
    expect(tab.get_by_text("Asian people rate Hispanic people 41")).to_be_visible()


def test_a_pasted_table_is_shown_and_kept_while_its_box_has_the_focus(serve, open_tab):
    tab = open_tab(serve(), "setup?tab=polls&way=paste")
    tab.locator("textarea").fill("from\tto\tvalue\nCats\tDogs\t7")
    expect(tab.get_by_text("Cats rate Dogs 7")).to_be_visible()
    expect(tab.locator("textarea")).to_be_focused()
    tab.reload()
    expect(tab.get_by_text("Cats rate Dogs 7")).to_be_visible()


def test_a_cell_that_is_still_open_is_saved_and_a_group_can_be_added_after_saving(serve, open_tab):
    library.save(replace(RACE, title="Mine"))
    tab = open_tab(serve(), "setup?tab=studies&edit=mine")
    expect(tab.get_by_text("has 12 pairs")).to_be_visible()
    open_cell(tab, 1, 0.15, "East")
    press(tab, "Save the study")
    expect(tab.get_by_text('Saved "Mine"')).to_be_visible()
    assert library.find_study("mine").groups[0].name == "East"

    settle(tab)
    tab.locator(".dvn-scroller").first.click(position={"x": 100, "y": ROW_HEIGHT * 5.5})
    expect(tab.get_by_text("Not saved yet")).to_be_visible()
    tab.keyboard.type("I")
    tab.locator(".gdg-input").fill("Irish")
    tab.keyboard.press("Enter")
    expect(tab.get_by_text("has 20 pairs")).to_be_visible()


@pytest.mark.parametrize("unsent", ["cell", "phrase"])
def test_the_browser_asks_before_a_reload_loses_what_is_not_sent_yet(serve, open_tab, unsent):
    tab = open_tab(serve(), "setup?tab=studies&edit=race")
    expect(tab.get_by_text("has 12 pairs")).to_be_visible()
    would_ask = "!dispatchEvent(new Event('beforeunload', { cancelable: true }))"
    assert not tab.evaluate(would_ask)
    if unsent == "cell":
        open_cell(tab, 1, 0.15, "East")
        assert tab.evaluate(would_ask)
        tab.keyboard.press("Enter")
    else:
        tab.evaluate(f"addEventListener('input', () => {{ window.asked = {would_ask}; }})")
        tab.get_by_label("Title").fill("Ours")
        assert tab.evaluate("window.asked")
    expect(tab.get_by_text("Not saved yet")).to_be_visible()
    tab.wait_for_function(f"!{would_ask}")


def test_in_a_walk_of_two_tabs_with_restarts_each_keeps_and_saves_what_it_shows(serve, open_tab):
    poll = library.add_poll(RACE, Poll("", "Class", "%", (("AS", "BL", 1.0),)))
    app, rng = serve(), random.Random(35)
    link = f"setup?tab=polls&for=race&edit_poll={poll.id}&way=paste"
    tabs, figures, saved = [open_tab(app, link), open_tab(app, link)], [None, None], {"Class": 1}
    steps = ["paste", "paste", "paste", "reload", "copy the address", "restart", "restart", "save", "save", "save"]

    for figure, step in enumerate(rng.sample(steps, len(steps)), start=10):
        at = rng.randrange(2)
        tab = tabs[at]
        if step == "paste" or figures[at] is None:
            tab.locator("textarea").fill(f"from,to,value\nAS,BL,{figure}")
            figures[at] = figure
            expect(tab.get_by_text(f"rate Black people {figure}.")).to_be_visible()
            settle(tab)
        if step == "reload":
            tab.reload()
        elif step == "copy the address":
            tabs[1 - at].goto(tab.url)
            figures[1 - at] = figures[at]
        elif step == "restart":
            tab.locator("textarea").fill(f"from,to,value\nAS,BL,{figure}.5")  # too late to be sent
            figures[at] = figure + 0.5
            with tabs[0].expect_websocket(), tabs[1].expect_websocket():
                serve()
        elif step == "save":
            saved |= save(tab, figures[at], saved, rng)
            tab.goto(f"{app.url}/{link}")
            figures[at] = None
        for one, shown in zip(tabs, figures, strict=True):
            one.wait_for_selector("[data-test-connection-state=CONNECTED]")
            expect(one.get_by_text(f"rate Black people {shown}." if shown else "will appear here")).to_be_visible()
            settle(one)
        assert {one.title: one.cells[0][2] for one in library.own_polls(library.find_study("race"))} == saved, step


def save(tab, figure, saved, rng):
    """It gives the title and figure that must now be stored."""
    replacing, opening = (
        tab.get_by_role("button", name="Replace it"),
        tab.get_by_role("combobox", name="Questions", exact=True),
    )
    if not replacing.is_visible():
        press(tab, "Save and open")
        expect(replacing.or_(opening).first).to_be_visible()
    title = "Class"
    if replacing.is_visible():
        title = rng.choice(["Class", f"Class ({len(saved) + 1})"])
        press(tab, "Replace it" if title == "Class" else "Keep both")
    expect(tab).to_have_url(re.compile("/study"))
    return {title: figure}
