import re
from dataclasses import replace
from statistics import correlation
from urllib.parse import urlencode

from playwright.sync_api import expect

from core.study import library
from scripts.harness.app import settle
from tests.browser.support import press
from tests.support import RACE

PARTIES = "Our class\n\n;LIB;CON;GRN\nLIB;-;12,5;80\nCON;30;-;20\nGRN;70;15;-\n"
ROW_HEIGHT = 35


def type_in_table(tab, row, across, words):
    """In the first table. Rows count from 1, and `across` is a share of its width."""
    settle(tab)
    table = tab.locator(".dvn-scroller").first
    place = {"x": table.bounding_box()["width"] * across, "y": ROW_HEIGHT * (row + 0.5)}
    table.click(position=place)
    expect(tab.locator("td[aria-selected=true]").first).to_be_attached()
    table.click(position=place)
    tab.locator(".gdg-input").fill(words)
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
    tab.get_by_role("radio", name="One word").click()
    press(tab, "Ask 18 questions")
    expect(tab.get_by_text("How far can I trust this?")).to_be_visible()
    expect(tab.get_by_text("Over 6 pairs")).to_be_visible()
    r = correlation([12.5, 80, 30, 20, 70, 15], [-1, 1, -1, -1, 1, -1])
    expect(tab.get_by_text(f"r = {r:.2f}")).to_be_visible()
    assert "Do Green voters have favorable feelings on Liberal voters?" in [asked.question for asked in server.requests]
    assert [group.code for group in library.find_study("Parties").groups] == ["LIB", "CON", "GRN"]


def test_a_typed_row_outlives_a_reload_is_exported_and_its_loss_is_confirmed(serve, open_tab):
    mine = library.save(replace(RACE, title="Mine"))
    tab = open_tab(serve(), "setup?tab=studies&edit=mine")
    expect(tab.get_by_text("12 pairs")).to_be_visible()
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


def test_two_tabs_that_change_different_rows_lose_neither(serve, open_tab):
    library.save(replace(RACE, title="Mine"))
    app = serve()
    first, second = (open_tab(app, "setup?tab=studies&edit=mine") for _ in range(2))
    expect(second.get_by_text("12 pairs")).to_be_visible()
    type_in_table(first, 1, 0.15, "East")
    expect(first.get_by_text("Questions about East")).to_be_visible()
    type_in_table(second, 4, 0.15, "West")
    expect(second.get_by_text("Questions about West")).to_be_visible()
    second.reload()
    press(second, "Save the study")
    expect(second.get_by_text('Saved "Mine"')).to_be_visible()
    assert [group.name for group in library.find_study("mine").groups] == ["East", "Black", "Hispanic", "West"]
