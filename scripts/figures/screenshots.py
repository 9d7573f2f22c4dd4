"""The pictures in the manual, from the real app with its recordings and a made-up survey."""

import io
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import Page

from core.disk.files import ROOT
from scripts.harness.app import chromium, running_app, settle

_SURVEY = ROOT / "tests" / "polls" / "survey_files" / "codes-96-to-99.csv"
_CHART = "[data-testid=stVegaLiteChart] svg"
_QR_CODE = "img[alt^='QR code']"
_COLOURS = 128  # a third of the size, with no visible loss


def save(tab: Page, name: str, ready: str) -> None:
    tab.wait_for_selector(ready)
    settle(tab)
    tab.mouse.move(0, 0)
    tab.wait_for_timeout(1500)  # charts are drawn after their page
    picture = Image.open(io.BytesIO(tab.screenshot())).convert("RGB")
    picture.quantize(_COLOURS, Image.Quantize.FASTOCTREE).save(ROOT / "docs" / "images" / f"{name}.png", optimize=True)


with TemporaryDirectory() as folder, running_app(Path(folder) / "home") as app, chromium() as browser:
    tab = browser.new_page(viewport={"width": 1280, "height": 720})
    tab.set_default_timeout(120_000)

    tab.goto(app.url)
    save(tab, "home", _CHART)

    tab.goto(f"{app.url}/?view=take-home&at=example.org/explorer.html")
    save(tab, "talk", _QR_CODE)

    tab.goto(f"{app.url}/pair?from=Chinese&to=French&model=recorded:smollm3-3b&measure=direct&scorer=log-odds")
    save(tab, "pair", _CHART)

    tab.goto(f"{app.url}/setup?tab=models&kind=openai")
    save(tab, "model", "text=Test it")

    tab.goto(f"{app.url}/setup?tab=polls")
    tab.locator("input[type=file]").set_input_files(_SURVEY)
    tab.locator(_CHART).first.evaluate("chart => chart.scrollIntoView({block: 'center'})")
    save(tab, "poll", _CHART)

    tab.goto(f"{app.url}/setup?tab=class")
    tab.get_by_text("This computer only").click()
    settle(tab)
    tab.get_by_role("button", name="Open the class").click()
    tab.get_by_role("button", name="Close the class").wait_for()
    tab.get_by_role("link", name="Lesson").first.click()
    tab.get_by_role("button", name="Start the round").wait_for()
    save(tab, "class", _QR_CODE)
