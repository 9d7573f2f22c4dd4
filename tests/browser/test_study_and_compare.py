import csv
import io
import re
import threading
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from core.charts.chart import ORANGE
from core.store.run_file import read_run
from scripts.harness.app import settle
from scripts.harness.model_server import odds
from tests.browser.support import DOTS, click_mark, download, middle_of, press
from tests.support import NATIONALITY, finish, race, result_of, until, varied


@pytest.fixture
def tap(server):
    """The server answers only as many questions as have been released."""
    permits = threading.Semaphore(0)
    server.reply = lambda request: varied(request) if permits.acquire(timeout=300) else ""
    yield permits
    permits.release(10_000)


def test_a_study_is_five_clicks_from_home_forms_live_and_survives_a_reload(serve, open_tab, server, model, tap):
    tab = open_tab(serve())
    tab.get_by_role("link", name="Study").click()
    tab.get_by_role("combobox", name="Model").click()
    tab.get_by_role("option", name="test").click()
    press(tab, "Run")
    press(tab, "Yes, ask them")
    tap.release(6)
    expect(tab.locator(DOTS)).to_have_count(6)
    answered = tab.locator(DOTS).first.get_attribute("aria-label")  # any six of the eight in flight may be first
    expect(tab.locator(".answers .lit")).to_contain_text(re.compile(r"Do \w+ people have good feelings.*They "))
    expect(tab.locator(f"{DOTS}[fill='{ORANGE}']")).to_have_count(1)

    tab.reload()
    expect(tab.get_by_text("6 of 756 answers")).to_be_visible()
    tab.get_by_role("link", name="Lesson").click()
    expect(tab).to_have_url(re.compile("lesson"))
    settle(tab)
    tab.get_by_role("link", name="Study").click()
    for _ in range(2):  # the same dot opens again
        expect(tab.get_by_text("Answers, as they arrive")).to_be_visible()
        click_mark(tab.get_by_label(answered, exact=True))
        expect(tab.get_by_text("It has 1 of 18 answers")).to_be_visible()
        press(tab, "Back to the arriving answers")
    click_mark(tab.get_by_label(answered, exact=True))
    tap.release(60)
    expect(tab.get_by_text("It has 2 of 18 answers")).to_be_visible()
    press(tab, "Back to the arriving answers")
    until(lambda: len(server.requests) == 74)  # eight are on their way
    press(tab, "Stop")
    expect(tab.get_by_text("Stopping.")).to_be_visible()
    tap.release(8)
    expect(tab.get_by_text("74 of 756 answers are saved")).to_be_visible()
    assert len(server.requests) == 74

    tab.get_by_text("Download", exact=True).click()
    with tab.expect_download() as download:
        press(tab, "Run file")
    assert read_run(download.value.path().read_bytes()).missing == 756 - 74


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


def test_two_system_prompts_show_the_misjudged_group_and_download_as_on_the_screen(serve, open_tab, server, model):
    server.reply = misjudging
    tab = open_tab(serve(), f"study?{urlencode({'model': model.id, 'measure': 'direct'})}")
    press(tab, "Run")
    tab.get_by_role("tab", name="Where it is wrong").click()
    expect(tab.get_by_text(re.compile(r"feelings about Russian people \d+ points too warm"))).to_be_visible()
    tab.reload()
    expect(tab.get_by_role("tab", name="Where it is wrong")).to_have_attribute("aria-selected", "true")

    press(tab, "Options")
    tab.get_by_role("textbox", name="System prompt").fill("You are a cynic.")
    press(tab, "Use this prompt")
    press(tab, "Run")
    press(tab, "Compare with the last run")
    expect(tab.get_by_role("heading", name="follows the poll better than")).to_be_visible()
    _, cynic, plain, _ = (row.split("\t") for row in tab.locator(".plain tr").all_inner_texts())
    press(tab, "Download")
    [row, *_] = csv.DictReader(io.StringIO(download(tab, "Figures (CSV)").decode("utf-8-sig")))
    for side, shown in (("first", cynic), ("second", plain)):
        assert shown[1:] == [f"{float(row[f'{side}_miss']):.0f} points", f"{float(row[f'{side}_r']):.2f}"]
    assert f"<td>{plain[1]}</td>" in download(tab, "Report (HTML)").decode()

    tab.keyboard.press("Escape")
    click_mark(tab.locator(DOTS).first)
    expect(tab.get_by_role("dialog").locator(".answers")).to_have_count(2)
    expect(tab.get_by_role("dialog")).to_contain_text("You are a cynic.")


def test_a_result_opens_from_the_grid_and_back_returns_there(serve, open_tab, model):
    r = f"{result_of(finish(race(model)), poll='race-anes-2020').correlation.r:z.2f}"
    tab = open_tab(serve(), "compare?show=all&poll=race-anes-2020")
    square = tab.get_by_label(re.compile(rf"^test \(yours\).*: r = {r}$"))
    square.wait_for()
    expect(tab.get_by_test_id("stProgress")).to_have_count(0)
    settle(tab)
    click_mark(square)
    expect(tab.get_by_text(f"Over 12 pairs, r = {r}")).to_be_visible()

    settle(tab)
    expect(tab.locator(DOTS)).to_have_count(12)
    x, y = min(middle_of(dot) for dot in tab.locator(DOTS).all())
    tab.mouse.click(x - 14, y)  # beside the leftmost dot, whose radius is 8
    expect(tab.get_by_role("dialog")).to_be_visible()
    tab.go_back()
    expect(tab).not_to_have_url(re.compile("from="))
    tab.go_back()
    expect(tab.get_by_text("Click an outlined one")).to_be_visible()
