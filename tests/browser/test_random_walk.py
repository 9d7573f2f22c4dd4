"""Seeded walks over each page's controls, while another run keeps the page refreshing.

INTERGROUP_WALK="SEED STEPS" takes another walk, or a longer one.
"""

import os
import random
import re
import threading
from contextlib import suppress
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from core.models.providers import parse_model
from core.store.answers import open_store
from scripts.harness.app import settle
from scripts.harness.model_server import ModelServer, odds
from tests.browser.support import download, press
from tests.support import until, varied

SEED, STEPS = map(int, os.environ.get("INTERGROUP_WALK", "1 0").split())
PANEL = "[data-testid=stPopoverBody]"
SHOWN = """(area) => [...document.querySelector(area)?.querySelectorAll(
  '.stSelectbox, .stMultiSelect, .stNumberInput, .stCheckbox, .stButtonGroup button, .stButton button'
) ?? []].filter((control) => control.checkVisibility()).map((control) => [
  control.innerText.split('\\n').sort().join(' '),
  control.getAttribute('aria-checked'),
  ...[...control.querySelectorAll('input')].map((input) => input.type === 'checkbox' ? input.checked : input.value),
].join('|'))"""
MOST_TO_ASK = 200  # beyond this the page asks first


class Walk:
    def __init__(self, tab, twin, server, seed):
        self.tab, self.twin, self.server, self.chance = tab, twin, server, random.Random(seed)
        self.twin_loaded_at = None

    def step(self):
        main = self.tab.locator(".stMain")
        acts = [lambda control=control: self.change(control) for control in self.controls(main)]
        acts += [lambda number=number: self.visit(number) for number in range(self.panels(self.tab).count())]
        self.chance.choice(acts)()
        self.agrees_with_a_reload(".stMain")
        if self.chance.random() < 0.4:
            self.ask()

    def panels(self, page):
        return page.locator(".stMain .stPopover button:visible").filter(has_not_text="Download")

    def controls(self, area):
        kinds = ".stSelectbox:visible, .stButtonGroup:visible, .stMultiSelect:visible"
        return (
            area.locator(kinds)
            .filter(has_not_text=re.compile("^(Model|according to|Other models|Result|Which chatbot)"))
            .all()
        )  # ours alone is asked

    def change(self, control):
        before = self.tab.url
        if "stButtonGroup" in control.get_attribute("class"):
            options = control.locator("button[aria-checked=false]").all()
        else:
            shown = control.locator("input").input_value()
            until(lambda: self.opens(control))
            options = self.tab.get_by_role("option").all()[:4]
            options = [one for one in options if one.inner_text() not in (shown, "No results")]
            options = [one for one in options if one.get_attribute("aria-disabled") != "true"]
        if options:
            self.chance.choice(options).click()
            expect(self.tab).not_to_have_url(before)
        self.close("[role=listbox]")

    def opens(self, dropdown):
        """The scroll that brings a list into view can close it again."""
        if not self.tab.get_by_role("listbox").count():
            dropdown.locator("input").click()
        self.tab.wait_for_timeout(300)
        return self.tab.get_by_role("listbox").count()

    def close(self, overlay):
        while self.tab.locator(overlay).count():
            self.tab.mouse.click(5, 400)
            self.tab.wait_for_timeout(100)

    def visit(self, panel):
        """Opening and closing it changes nothing by itself."""
        self.panels(self.tab).nth(panel).click()
        self.tab.locator(PANEL).wait_for()
        self.agrees_with_a_reload(PANEL, panel)
        inside, address = self.controls(self.tab.locator(PANEL)), self.tab.url
        if inside and self.chance.random() < 0.5:
            self.change(self.chance.choice(inside))
            address = self.tab.url
        self.close(PANEL)
        settle(self.tab)
        assert self.tab.url == address

    def agrees_with_a_reload(self, area, panel=None):
        settle(self.tab)
        address = self.tab.url
        now = address, len(self.server.requests)
        if now != self.twin_loaded_at or (panel is not None and self.twin.locator(PANEL).count()):
            self.twin.goto(address)
            settle(self.twin)
            self.twin_loaded_at = now
        if panel is not None:
            self.panels(self.twin).nth(panel).click()

        def shown(page):
            return page.evaluate(SHOWN, area)

        with suppress(AssertionError):
            until(lambda: shown(self.tab) == shown(self.twin))
        assert shown(self.tab) == shown(self.twin), address
        assert self.tab.url == address

    def ask(self):
        button = self.tab.get_by_role("button", name=re.compile("^(Ask|Run|Run the rest)$"))
        if not button.count():
            return
        left = self.tab.get_by_text(re.compile(r"\d( questions?)? to ask")).first.inner_text()
        promised = int(re.search(r"([\d,]+)( questions?)? to ask", left)[1].replace(",", ""))
        if promised > MOST_TO_ASK:
            return
        before, address = len(self.server.requests), self.tab.url
        button.click()
        until(lambda: len(self.server.requests) >= before + promised)
        expect(self.tab.get_by_role("button", name="Stop", exact=True).or_(button)).to_have_count(0)
        self.agrees_with_a_reload(".stMain")
        assert (len(self.server.requests) - before, self.tab.url) == (promised, address)


@pytest.fixture
def busy(serve, open_tab, server):
    """An app, and a tab of it, in which another model's run never ends."""
    server.reply = lambda request: (
        odds({"Yes": 0.3, "Positive": 0.3}) if request.body.get("logprobs") else f"{varied(request)} 5"
    )
    ended = threading.Event()
    with ModelServer(lambda _: ended.wait(600) and "") as stalled:
        slow = parse_model("openai:slow", stalled.url)
        open_store().save_model(slow)
        app = serve()
        tab = open_tab(app, f"study?{urlencode({'model': slow.id, 'study': 'race', 'repeats': 1})}")
        press(tab, "Run")
        until(lambda: stalled.requests)
        yield app, tab
        ended.set()


def test_address_controls_count_and_requests_agree_after_every_step(busy, visit, server, model):
    (app, tab), twin = busy, visit("about:blank")
    chosen = urlencode({"model": model.id, "study": "race", "repeats": 1})
    for page, steps in {"": 1, "pair": 4, "study": 4, "chatbot": 1, "compare": 2, "lesson": 1, "setup": 1}.items():
        tab.goto(f"{app.url}/{page}?{chosen}")
        settle(tab)
        walk = Walk(tab, twin, server, f"{SEED} {page}")
        for _ in range(STEPS or steps):
            walk.step()
        walk.ask()
    assert server.requests


def test_a_closed_panel_a_quick_tap_and_a_refresh_undo_no_choice_and_break_no_download(busy, server, model):
    app, tab = busy
    tab.goto(f"{app.url}/study?{urlencode({'model': model.id, 'study': 'race'})}")
    press(tab, "Options")
    tab.locator(PANEL).get_by_text("Times to ask each").wait_for()
    tab.mouse.click(5, 400)
    tab.get_by_role("combobox", name="Questions", exact=True).click()
    tab.get_by_role("option", name="One word").wait_for()
    # Both in one go, so that the second request leaves before the first is answered.
    tab.evaluate("""() => {
      const find = (role, text) => [...document.querySelectorAll(`[role=${role}]`)].find((it) => it.innerText == text);
      find('option', 'One word').click();
      setTimeout(() => find('tab', 'Fill in the poll').click());
    }""")
    expect(tab.get_by_text("36 questions to ask")).to_be_visible()
    press(tab, "Run")
    expect(tab.get_by_text("It has 36 answers")).to_be_visible()
    assert len(server.requests) == 36

    expect(tab.get_by_text("Also running")).to_be_visible()
    press(tab, "Download")
    for _ in range(3):
        assert download(tab, "Pair scores (CSV)").count(b"\n") == 13
