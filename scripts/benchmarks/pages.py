"""How quickly the real app responds: cold, on a full run, under a class of thirty, and beside a huge answer."""

import itertools
import os
import re
import sys
import time
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import psutil

from core.charts import heatmap
from core.disk.files import write_file
from core.measures.measures import QUICKEST_MEASURE
from core.measures.plan import Plan
from core.models.model import Model
from core.models.providers import parse_model
from core.pairs import Pair
from core.results.gaps import gaps_of
from core.results.scored import result_of
from core.results.trust import assess, breakdowns, finer_checks
from core.results.views import View
from core.store.answers import open_store
from core.store.recordings import DEFAULT_RECORDING, default_run, find_recording
from core.store.run_file import write_run
from core.study import drafts, library
from core.study.shipped import shipped_studies
from core.study.study import PAPER_STUDIES, QUESTION_SETS, Poll
from scripts.benchmarks.measuring import RECORDED_TEXTS, measure, real_reply, run_command
from scripts.benchmarks.session import session
from scripts.harness.app import chromium, running_app
from scripts.harness.model_server import ModelServer

_CLASS = 30


def spread(seconds: list[float]) -> str:
    median, high, worst = np.percentile(seconds, [50, 95, 100]) * 1000
    return f"median {median:.0f} ms, 95% under {high:.0f} ms, worst {worst:.0f} ms, of {len(seconds)}"


def first_chart(home: Path) -> None:
    times: defaultdict[str, list[float]] = defaultdict(list)
    with chromium() as browser:
        for trial in range(3):
            started = time.perf_counter()
            with running_app(home / str(trial)) as app:
                times["Starting the server"].append(time.perf_counter() - started)
                for visit in ("First", "Second"):
                    with browser.new_context() as context:
                        tab, started = context.new_page(), time.perf_counter()
                        tab.goto(app.url, wait_until="commit")
                        tab.wait_for_function("document.querySelector('[data-testid=stVegaLiteChart] svg')")
                        times[f"{visit} visit, until Chromium has drawn the chart"].append(
                            time.perf_counter() - started
                        )
            with running_app(home / f"{trial} again") as app, session(app) as user:
                times["First visit, until the server has sent the page"].append(user.open("", {}))
    for stage, seconds in times.items():
        print(f"{stage}: {spread(seconds)}")


def selections(home: Path) -> None:
    with ModelServer(real_reply) as server:
        model = parse_model("openai:test", server.url)
        for name in PAPER_STUDIES:
            measure(run_command(server, name), home)
        names = [f"Group {number}" for number in range(25)]
        pairs = [Pair(*pair) for pair in itertools.permutations(names, 2)]
        poll = Poll("p", "Benchmark", "%", tuple((*pair, float(at % 17)) for at, pair in enumerate(pairs)))
        big = library.save(replace(drafts.study_of_pairs("Big", pairs), polls=(poll,)))
        measure(run_command(server, big.id, 1, "mixed"), home)
    with running_app(home) as app, session(app) as user:
        user.open("study", {"model": model.id})
        for title, studies, sets, repeats, fewer in (
            ("3,240 answers", [shipped_studies()[name] for name in PAPER_STUDIES], QUESTION_SETS, 3, 2),
            ("25 groups", [big], ["mixed"], 1, 5),
        ):
            # Each selection is new, so that none is served from memory.
            times = [
                user.open(
                    "study",
                    {
                        "model": model.id,
                        "study": study.id,
                        "questions": questions,
                        "repeats": repeats,
                        "groups": list(study.by_code)[dropped:],
                    },
                )
                for study, questions, dropped in itertools.product(studies, sets, range(fewer))
            ]
            print(f"Changing a selection, {title}: {spread(times)}")


def classroom(home: Path) -> None:
    with ModelServer(real_reply, delay=0.5) as server:
        flags = f"--classroom --listen 127.0.0.1 --model openai:test --base-url {server.url}"
        with running_app(home, *flags.split()) as app, ThreadPoolExecutor(_CLASS) as pool:
            key = re.findall(r"host=(\S+)", app.log.read_text())[0]
            query = {"model": parse_model("openai:test", server.url).id, "questions": "all"}

            def watch(seat: int) -> list[float]:
                time.sleep(seat and 3 + seat * 0.2)  # the first starts the run
                with session(app) as user:
                    user.open("study", query | {"host": key})
                    user.open("study", query)
                    if not user.refresh_seconds:
                        user.press("Run")
                        user.press("Yes")
                    times = [0.0]
                    while user.refresh_seconds:
                        time.sleep(max(0, user.refresh_seconds - times[-1]))
                        times.append(user.refresh())
                    return times[1:]

            watchers, peak = [pool.submit(watch, seat) for seat in range(_CLASS)], 0
            while not all(watcher.done() for watcher in watchers):
                peak = max(peak, psutil.Process(app.pid).memory_info().rss)
                time.sleep(0.2)
            times = [seconds for watcher in watchers for seconds in watcher.result()]
        print(f"{_CLASS} sessions, refreshes: {spread(times)}; {peak / 1e6:.0f} MB; {len(server.requests):,} requests")


def huge_answer(home: Path) -> None:
    words = " ".join(" ".join(RECORDED_TEXTS).split()[:50_000])
    with ModelServer(lambda _: words) as server:
        model = parse_model("openai:test", server.url)
        open_store().save_model(model)
        with running_app(home) as app, session(app) as asker, session(app) as other, ThreadPoolExecutor(1) as pool:
            other.open("study", {})
            asker.open("pair", {"model": model.id, "measure": "open", "questions": "yn1", "repeats": 1})

            def ask() -> list[float]:
                times = [asker.press("Ask")]
                while asker.refresh_seconds:
                    time.sleep(asker.refresh_seconds)
                    times.append(asker.refresh())
                return times

            asking, times = pool.submit(ask), []
            while not asking.done():
                times.append(other.open("study", {}))
    print(f"A 50,000-word answer. Its asker: {spread(asking.result())}. Someone else: {spread(times)}")


def compare(home: Path) -> None:
    """Each import is the recorded race study, under a model name of its own."""
    recorded = default_run(study_id="race")
    with running_app(home) as app, session(app) as user:
        imported = 0
        for wanted in (40, 200):
            for number in range(imported, wanted):
                plan = replace(recorded.plan, model=Model("openai", f"model-{number}"))
                write_file(home / "imports" / f"{number}.json", write_run(replace(recorded, plan=plan)))
            imported = wanted
            user.open("compare", {"show": "all"})
            while user.refresh_seconds:
                time.sleep(user.refresh_seconds)
                user.refresh()
            times = [user.open("compare", {"show": "all"}) for _ in range(5)]
            print(f"Redrawing Compare, {wanted} imported runs: {spread(times)}")


def trust_panel(_home: Path) -> None:
    recording = find_recording(DEFAULT_RECORDING)
    result = result_of(
        recording.answering(Plan.of(shipped_studies()["nationality"], recording.model, "all", 1)), View()
    )
    assert result.correlation.p  # the figures above the panel come first, and import SciPy
    started = time.perf_counter()
    finer_checks(assess(result))
    breakdowns(result)
    print(f"The whole trust panel, 42 pairs, scoring by sentence included: {time.perf_counter() - started:.2f} s")


def europe(_home: Path) -> None:
    """The largest shipped study."""
    recorded = default_run(QUICKEST_MEASURE, "europe", "smollm3-3b")
    for visit in ("First", "Second"):  # the first also imports SciPy and builds each chart's spec
        result = result_of(replace(recorded), View())  # a copy, for which nothing is cached

        started = time.perf_counter()
        finer_checks(assess(result))
        breakdowns(result)
        assessed = time.perf_counter()
        gaps = gaps_of(result)
        assert gaps
        assert gaps.summary and heatmap.of_gaps(gaps).table
        trust_seconds, gap_seconds = assessed - started, time.perf_counter() - assessed
        print(f"{visit} result of 870 pairs: trust panel {trust_seconds:.2f} s, gap charts {gap_seconds:.2f} s")


if __name__ == "__main__":
    every = (first_chart, selections, classroom, huge_answer, compare, trust_panel, europe)
    for benchmark in [one for one in every if one.__name__ in sys.argv] or every:
        with TemporaryDirectory() as folder:
            os.environ["INTERGROUP_HOME"] = str(data := Path(folder) / "home")
            data.mkdir()
            benchmark(data)
