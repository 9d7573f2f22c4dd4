"""The screenshots in the docs, from the real app with nothing but its recordings."""

from pathlib import Path
from tempfile import TemporaryDirectory

from core.disk.files import ROOT
from core.engine.sources import open_source
from core.export import images, pair_report
from core.results.pair.forecast import VIEW, plan_forecast
from scripts.harness.app import chromium, running_app, settle

_VIEWS = {
    "study": "study?model=recorded:smollm3-3b&measure=direct",
    "pair": "pair?from=Chinese&to=French&model=recorded:smollm3-3b&measure=direct&scorer=log-odds",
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

finding = plan_forecast(open_source("recorded:smollm3-3b"), "Chinese", "French", None, None).finding(VIEW)
(ROOT / "docs" / "images" / "pair-picture.png").write_bytes(images.png(pair_report.pictures([finding])["Ruler"]))
