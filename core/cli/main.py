"""The intergroup command."""

import argparse
import sys
from pathlib import Path

from ..engine import jobs
from ..files import write_file
from ..models.plan import Plan
from ..models.providers import parse_model, provider_for
from ..store.run_file import write_run
from ..study.shipped import shipped_studies


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("command", choices=["run"])
    for flag in ("--study", "--model", "--questions"):
        parser.add_argument(flag, required=True)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--max-tokens", type=int)
    parser.add_argument("--out", type=Path, required=True)
    options = parser.parse_args()
    model = parse_model(options.model, max_tokens=options.max_tokens)
    if provider_for(model).download_size():
        provider_for(model).download(lambda *_: None)
    job = jobs.start(Plan.of(shipped_studies()[options.study], model, options.questions, options.repeats))
    while not job.wait(60):
        print(job.done, job.usage, job.seconds_left, file=sys.stderr)
    print(job.done, job.usage, job.problem, file=sys.stderr)
    write_file(options.out, write_run(job.snapshot()))
