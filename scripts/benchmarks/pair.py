"""A pair that an audience calls out: from the press of Ask to its picture. The first also loads the model."""

import argparse
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from core.models.builtin.weights import SIZES
from core.models.providers import parse_model, provider_for
from scripts.harness.app import chromium, running_app, settle

TARGET_SECONDS = 20  # on builtin:3b, with two cores
_CALLED_OUT = (("Mexicans", "Canadians"), ("Peruvians", "Chileans"), ("Men", "Women"))
_WAIT_LIMIT_MS = 600_000


def called_out(size: str) -> None:
    with TemporaryDirectory() as folder, running_app(Path(folder) / "home") as app, chromium() as browser:
        tab = browser.new_page()
        tab.set_default_timeout(_WAIT_LIMIT_MS)
        for rater, target in _CALLED_OUT:
            address = {"model": f"builtin:{size}", "from": rater, "to": target, "measure": "direct"}
            tab.goto(f"{app.url}/pair?{urlencode(address)}")
            settle(tab)
            started = time.perf_counter()
            tab.get_by_role("button", name="Ask", exact=True).click()
            tab.get_by_test_id("stVegaLiteChart").wait_for()
            seconds = time.perf_counter() - started
            print(f"builtin:{size}, {rater} → {target}: placed in {seconds:.1f} s (target {TARGET_SECONDS} s)")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("size", choices=SIZES, nargs="?", default="3b")
    options = parser.parse_args()
    provider = provider_for(parse_model(f"builtin:{options.size}"))
    if provider.download_size():
        provider.download(lambda *_: None)
    called_out(options.size)
