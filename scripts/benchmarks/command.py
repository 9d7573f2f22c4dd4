"""`intergroup run` against a local server: fresh, cached, beside Inspect AI, and at ten times the size."""

import argparse
import json
import statistics
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from core.measures.plan import Plan
from core.models.model import Model
from core.study.shipped import shipped_studies
from core.study.study import PAPER_STUDIES
from scripts.benchmarks.measuring import measure, real_reply, run_command
from scripts.harness.app import COMMAND
from scripts.harness.model_server import ModelServer

_TRIALS = 3
_LIMIT = 1512 * 0.2 / 16


def throughput(scratch: Path, peer: str | None) -> None:
    plan = Plan.of(shipped_studies()["nationality"], Model("openai", "test"), "all", 1)
    (scratch / "questions.json").write_text(json.dumps([{"input": prompt.messages()} for prompt in plan.prompts]))
    with ModelServer(real_reply, delay=0.2) as server:
        bare = measure(
            [sys.executable, str(Path(__file__).with_name("bare_client.py")), str(scratch), server.url], scratch
        )
        print(f"A bare thread pool: {bare.seconds:.1f} s, {bare.seconds / _LIMIT:.2f} times the {_LIMIT:.1f} s limit")
        commands = {"Intergroup": run_command(server, "nationality")}
        if peer:
            commands["Inspect AI"] = [peer, str(Path(__file__).with_name("inspect_peer.py")), str(scratch), server.url]
        for name, command in commands.items():
            times = []
            for trial in range(_TRIALS if name == "Intergroup" else 1):
                home = scratch / f"{name} {trial}"
                server.requests.clear()
                times.append([measure(command, home, INSPECT_CACHE_DIR=str(home)).seconds for _ in ("fresh", "cached")])
                assert len(server.requests) == 1512, len(server.requests)
            for state, seconds in zip(("fresh", "cached"), zip(*times, strict=True), strict=True):
                middle = statistics.median(seconds)
                print(f"{name}, {state}: {middle:.1f} s, {middle / _LIMIT:.2f} times the {_LIMIT:.1f} s limit")


def scale(scratch: Path) -> None:
    with ModelServer(real_reply) as server:
        for repeats in (3, 30):
            home, costs = scratch / f"scale {repeats}", []
            for study in PAPER_STUDIES:
                out = str(home / f"{study}.json")
                costs.append(measure([*run_command(server, study, repeats), "--out", out], home))
                costs.append(measure([*COMMAND, "report", out, "--json"], home))
            seconds, megabytes = sum(cost.seconds for cost in costs), max(cost.megabytes for cost in costs)
            print(
                f"{1080 * repeats:,} answers asked, scored, exported and reported: {seconds:.1f} s, {megabytes:.0f} MB"
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--peer", metavar="PYTHON", help="a Python that has inspect-ai and openai installed")
    parser.add_argument("--only", choices=("throughput", "scale"))
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        if options.only != "scale":
            throughput(Path(folder), options.peer)
        if options.only != "throughput":
            scale(Path(folder))
