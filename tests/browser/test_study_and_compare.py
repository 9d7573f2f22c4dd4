import re
import threading
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from core.store.run_file import read_run
from tests.support import varied

DOTS = "[aria-roledescription=circle]"


def metric(tab, label):
    return tab.get_by_test_id("stMetric").filter(has_text=label).get_by_test_id("stMetricValue").first


def press(tab, label):
    tab.get_by_role("button", name=label).last.click()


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
        tab.wait_for_timeout(1500)
    tap.release(36)
    expect(tab.get_by_text("How far can I trust this?")).to_be_visible()
    assert len(server.requests) == 72

    tab.get_by_text("Download", exact=True).click()
    with tab.expect_download() as download:
        press(tab, "Run file")
    assert read_run(download.value.path().read_bytes()).missing == 0
