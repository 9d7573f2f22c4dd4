import csv
import io
import re
import threading
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from core.store.run_file import read_run
from scripts.harness.app import settle
from scripts.harness.model_server import odds
from tests.browser.support import download, metric, press
from tests.support import NATIONALITY, finish, race, result_of, varied

DOTS = "[aria-roledescription=circle]"


@pytest.fixture
def tap(server):
    """The server answers only as many questions as have been released."""
    permits = threading.Semaphore(0)
    server.reply = lambda request: varied(request) if permits.acquire(timeout=300) else ""
    yield permits
    permits.release(10_000)


def test_a_study_forms_live_survives_a_reload_and_opens_its_answers(serve, open_tab, server, model, tap):
    tab = open_tab(serve(), f"study?{urlencode({'model': model.id, 'study': 'race', 'repeats': 1})}")
    press(tab, "Ask 72 questions")
    tap.release(6)
    expect(metric(tab, "Pairs")).to_have_text("6 of 12")
    early = metric(tab, "Agreement").inner_text()
    tap.release(30)
    expect(metric(tab, "Pairs")).to_have_text("12 of 12")
    expect(metric(tab, "Agreement")).not_to_have_text(early)

    tab.reload()
    expect(tab.get_by_text("36 of 72 questions")).to_be_visible()
    expect(tab.get_by_text("Provisional")).to_be_visible()
    tab.get_by_role("link", name="Lesson").click()
    expect(tab.get_by_text("Before you start")).to_be_visible()
    tab.get_by_role("link", name="Study").click()
    expect(tab.get_by_role("button", name="Stop").last).to_be_visible()

    for _ in range(2):  # the same dot opens again
        tab.locator(DOTS).first.click(force=True)
        expect(tab.get_by_role("dialog")).to_contain_text(re.compile(r"In the U\.S\., do .*They "))
        tab.keyboard.press("Escape")
        expect(tab).not_to_have_url(re.compile("from="))
        expect(tab.get_by_role("dialog")).to_have_count(0)
        expect(tab.locator(DOTS)).to_have_count(12)
    tap.release(36)
    expect(tab.get_by_text("How far can I trust this?")).to_be_visible()
    assert len(server.requests) == 72

    tab.get_by_text("Download", exact=True).click()
    with tab.expect_download() as download:
        press(tab, "Run file")
    assert read_run(download.value.path().read_bytes()).missing == 0


def misjudging(request):
    """It follows the poll, but is too kind about Russians. As a cynic it says the opposite."""
    system = request.body["messages"][0]["content"]
    asked = f"{system} {request.question}"
    mentioned = [group for group in NATIONALITY.groups if group.phrase in asked]
    rater, target = sorted(mentioned, key=lambda group: asked.index(group.phrase))
    warm = NATIONALITY.polls[0].values[rater.code, target.code] / 101 + (0.3 if target.code == "RU" else 0)
    if "cynic" in system:
        warm = 1 - warm
    return odds({"Yes": warm / 2, "Positive": warm / 2, "No": (1 - warm) / 2, "Negative": (1 - warm) / 2})


def add_condition(tab, name, fields):
    press(tab, "Add a condition")
    form = tab.get_by_role("dialog")
    form.get_by_text("Wording and language").click()
    for label, value in {"Name": name, **fields}.items():
        form.get_by_role("textbox", name=label).fill(value)
        form.get_by_role("textbox", name=label).blur()
        expect(form.get_by_text("The first question will be")).to_contain_text("" if label == "Name" else value)
    press(tab, "Save the condition")
    expect(form).to_have_count(0)
    expect(tab.get_by_text(name, exact=True)).to_be_visible()


def test_three_conditions_show_the_misjudged_group_and_download_as_on_the_screen(serve, open_tab, server, model):
    server.reply = misjudging
    tab = open_tab(serve(), f"study?{urlencode({'model': model.id, 'measure': 'direct'})}")
    add_condition(tab, "Plain", {})
    add_condition(tab, "Cynic", {"System prompt": "You are a cynic."})
    add_condition(tab, "Today", {"Before each question": "These days,"})
    tab.reload()
    expect(tab.get_by_text("In all, 378 questions to ask")).to_be_visible()
    press(tab, "Ask all conditions")
    press(tab, "Yes, ask them")
    expect(tab.get_by_text(re.compile(r"^(Plain|Cynic|Today): r = -?0\.\d\d$"))).to_have_count(3)
    assert len(server.requests) == 378

    tab.get_by_role("button", name="Open", exact=True).last.click()
    expect(tab.get_by_role("button", name="Choose what to ask")).to_be_in_viewport()
    expect(tab.get_by_text(re.compile(r"feelings about Russian people \d+ points too warm"))).to_be_visible()
    settle(tab)
    tab.get_by_label(re.compile(r"^Russian: \d+ points too warm$")).click(force=True)
    expect(tab.get_by_role("dialog")).to_contain_text(re.compile("These days, do .* on Russian people"))
    tab.keyboard.press("Escape")
    expect(tab.get_by_role("dialog")).to_have_count(0)

    press(tab, "Choose what to ask")
    tab.get_by_role("link", name="Compare them").click()
    expect(tab.get_by_text("95% interval of the difference")).to_be_visible()
    shown = dict(row.split("\t") for row in tab.locator(".plain tr").all_inner_texts())
    press(tab, "Download")
    [row, *_] = csv.DictReader(io.StringIO(download(tab, "Figures (CSV)").decode("utf-8-sig")))
    assert shown == {
        "Plain: r with the poll": f"{float(row['first_r']):.2f}",
        "Cynic: r with the poll": f"{float(row['second_r']):.2f}",
        "Difference in r": f"{float(row['difference_in_r']):+.2f}",
        "95% interval of the difference": f"{float(row['interval_low']):+.2f} to {float(row['interval_high']):+.2f}",
        "r with each other": "-1.00",
    }
    report = download(tab, "Report (HTML)").decode()
    chart = " ".join(re.sub("<.*?>", " ", download(tab, "SVG").decode()).split())
    for label, value in shown.items():
        assert f"<td>{label}</td><td>{value}</td>" in report
        assert f"{label} {value}" in chart

    tab.keyboard.press("Escape")
    tab.locator(DOTS).first.click(force=True)
    expect(tab.get_by_role("dialog").locator(".answers")).to_have_count(2)
    expect(tab.get_by_role("dialog")).to_contain_text("You are a cynic.")


def test_a_result_opens_from_the_grid_and_back_returns_there(serve, open_tab, model):
    r = f"{result_of(finish(race(model)), poll='race-anes-2020').correlation.r:z.2f}"
    tab = open_tab(serve(), "compare?poll=race-anes-2020")
    square = tab.get_by_label(re.compile(rf"^test \(yours\).*: r = {r}$"))
    square.wait_for()
    expect(tab.get_by_test_id("stProgress")).to_have_count(0)
    settle(tab)
    square.click(force=True)
    expect(metric(tab, "Agreement")).to_have_text(r)

    settle(tab)
    tab.locator(DOTS).first.wait_for()
    boxes = [dot.bounding_box() for dot in tab.locator(DOTS).all()]
    leftmost = min(boxes, key=lambda box: box["x"])
    tab.mouse.click(leftmost["x"] - 6, leftmost["y"] + leftmost["height"] / 2)  # a near miss
    expect(tab.get_by_role("dialog")).to_be_visible()
    tab.go_back()
    expect(tab).not_to_have_url(re.compile("from="))
    tab.go_back()
    expect(tab.get_by_text("Click an outlined cell")).to_be_visible()
