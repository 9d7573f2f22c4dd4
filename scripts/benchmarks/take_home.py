"""The page to take home: its making, its size, and its opening with the processor slowed four times."""

import tempfile
import time
from pathlib import Path

from core.export.take_home.page import FILE_NAME, take_home_page
from core.export.take_home.sources import with_recordings
from scripts.harness.app import chromium

_FIRST_PAINT = "performance.getEntriesByName('first-contentful-paint')[0]?.startTime"


def main() -> None:
    started = time.process_time()
    results = with_recordings()
    page = take_home_page(results)
    print(f"{len(results)} results: {len(page):,} bytes, in {time.process_time() - started:.1f} s of processor time")

    with tempfile.TemporaryDirectory() as folder, chromium() as browser:
        file = Path(folder, FILE_NAME)
        file.write_bytes(page)
        tab = browser.new_page(viewport={"width": 360, "height": 640})
        tab.context.new_cdp_session(tab).send("Emulation.setCPUThrottlingRate", {"rate": 4})
        tab.goto(file.as_uri())
        print(f"First screen: {tab.wait_for_function(_FIRST_PAINT).json_value() / 1000:.2f} s")
        started = time.perf_counter()
        tab.get_by_role("link", name="Trust in Europe").click()
        tab.wait_for_selector("circle")
        print(f"The largest study's scatter: {time.perf_counter() - started:.2f} s")


if __name__ == "__main__":
    main()
