"""The page to take home: its making and size, up to ten times the usual results, and its opening on a slow phone."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

from core.export.take_home import FILE_NAME, take_home_page, with_recordings
from core.store.run import Run
from scripts.harness.app import chromium

_FIRST_PAINT = "performance.getEntriesByName('first-contentful-paint')[0]?.startTime"


def made(runs: list[Run]) -> bytes:
    started = time.process_time()
    results = with_recordings(runs)
    page = take_home_page(results)
    print(f"{len(results)} results: {len(page):,} bytes, in {time.process_time() - started:.1f} s of processor time")
    return page


def copies_of_the_recordings(times: int) -> list[Run]:
    runs = [result.run for result in with_recordings() if result.run]
    return [
        replace(run, plan=replace(run.plan, name=f"Copy {number}"), origin="imported")
        for number in range(times)
        for run in runs
    ]


def main() -> None:
    page = made([])
    for times in (2, 9):
        made(copies_of_the_recordings(times))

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
