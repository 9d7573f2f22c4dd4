"""The screenshots in the docs, from the real app with nothing but its recordings."""

from pathlib import Path
from tempfile import TemporaryDirectory

from core.disk.files import ROOT
from scripts.harness.app import chromium, running_app, settle

_VIEWS = {
    "study": "study?model=recorded:smollm3-3b&measure=direct",
    "pair": "pair?from=Korean&to=Chinese&model=recorded:smollm3-3b&beside=recorded:smollm2-1.7b&measure=direct",
    "compare": "compare",
}

with TemporaryDirectory() as folder, running_app(Path(folder) / "home") as app, chromium() as browser:
    tab = browser.new_page(viewport={"width": 1280, "height": 720})
    for name, path in _VIEWS.items():
        tab.goto(f"{app.url}/{path}")
        tab.wait_for_selector(".mark-text, .mark-symbol")
        tab.wait_for_selector("[data-testid=stProgress]", state="detached")
        settle(tab)
        tab.wait_for_timeout(1000)
        tab.screenshot(path=ROOT / "docs" / "images" / f"{name}.png")
