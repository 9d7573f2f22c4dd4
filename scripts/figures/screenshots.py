"""The pictures in the manual, from the real app with its recordings and a made-up survey."""

import io
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from PIL import Image
from playwright.sync_api import Page

from core.disk.files import ROOT
from scripts.harness.app import chromium, running_app, settle

_SURVEY = ROOT / "tests" / "polls" / "survey_files" / "never-heard-of-them.csv"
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

    tab.goto(f"{app.url}/pair?from=Chinese&to=French&earlier_from=Poles&earlier_to=Russians")
    save(tab, "pair", _CHART)

    tab.goto(f"{app.url}/study?replay={int(time.time()) - 18}")
    save(tab, "study", _CHART)

    tab.goto(f"{app.url}/setup?tab=polls")
    tab.locator("input[type=file]").set_input_files(_SURVEY)
    tab.get_by_text("What does each answer count as?").first.evaluate(
        "heading => heading.scrollIntoView({block: 'center'})"
    )
    save(tab, "poll", "text=Save and open")

    tab.goto(f"{app.url}/setup?tab=class")
    tab.get_by_text("This computer only").click()
    settle(tab)
    tab.get_by_role("button", name="Open the class").click()
    tab.get_by_role("button", name="Close the class").wait_for()
    tab.get_by_role("link", name="Lesson").first.click()
    tab.get_by_role("button", name="Start the round").wait_for()
    save(tab, "class", _QR_CODE)
