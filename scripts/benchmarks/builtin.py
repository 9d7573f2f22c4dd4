"""The built-in engine: memory, the two measures' speed, and speed beside Ollama's."""

import argparse
import statistics
import sys
import time
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from core.engine.queue import jobs
from core.engine.queue.job import Job
from core.measures.measures import DEFAULT_MEASURE, QUICKEST_MEASURE
from core.measures.plan import Plan
from core.models.builtin.weights import SIZES
from core.models.model import Model
from core.models.providers import parse_model, provider_for
from core.store.answers import AnswerStore
from core.study.shipped import shipped_studies
from scripts.benchmarks.measuring import measure
from scripts.harness.app import COMMAND

_TURNS = 3
_SAMPLED_PAIRS = 4


def direct_plan(model: Model, study: str) -> Plan:
    return Plan.of(shipped_studies()[study], model, QUICKEST_MEASURE.default_set, 1, None, QUICKEST_MEASURE)


def open_sample(model: Model, study: str) -> Plan:
    whole = Plan.of(shipped_studies()[study], model, DEFAULT_MEASURE.default_set, 1)
    return replace(whole, pairs=whole.pairs[:: len(whole.pairs) // _SAMPLED_PAIRS][:_SAMPLED_PAIRS])


def timed(plan: Plan) -> tuple[Job, float]:
    """Asked afresh, after one question that loads the model."""
    for asked in (replace(plan, pairs=plan.pairs[-1:], templates=plan.templates[-1:]), plan):
        with TemporaryDirectory() as folder:
            job, started = Job(asked, AnswerStore(Path(folder))), time.perf_counter()
            jobs.endpoint_of(plan.model).submit(job)
            job.wait()
            seconds = time.perf_counter() - started
            assert not job.snapshot().missing, job.problem
    return job, seconds


def memory(size: str) -> None:
    """The whole command and its engine, then the download and conversion into an empty cache."""
    with TemporaryDirectory() as folder:
        flags = f"--study nationality --measure direct --model builtin:{size}"
        run = measure([*COMMAND, "run", *flags.split()], Path(folder))
        print(f"builtin:{size}, nationality, direct: {run.seconds:.0f} s, at most {run.megabytes:,.0f} MB")
        program = f"from core.models.builtin import weights;weights.fetch(weights.SIZES['{size}'], lambda *_: None)"
        fetch = measure([sys.executable, "-c", program], Path(folder), HF_ASSETS_CACHE=folder)
        print(f"builtin:{size}, download and conversion: {fetch.seconds:.0f} s, at most {fetch.megabytes:,.0f} MB")


def two_measures(size: str) -> None:
    model = parse_model(f"builtin:{size}")
    _, direct = timed(direct_plan(model, "nationality"))
    sample, seconds = timed(open_sample(model, "nationality"))
    whole = seconds / sample.asked * Plan.of(sample.plan.study, model, "mixed", DEFAULT_MEASURE.default_repeats).size
    print(f"builtin:{size}, nationality: direct {direct:.0f} s; the paper's measure {whole:.0f} s, from a sample of")
    print(f"{sample.asked} answers and {sample.usage.completion:,} tokens: {whole / direct:.0f} times as long")


def beside_ollama(size: str, address: str, name: str) -> None:
    """The two take turns, so that a slow spell on the machine falls on both."""
    models = [parse_model(f"builtin:{size}", max_tokens=64), parse_model(f"ollama:{name}", address, max_tokens=64)]
    direct: dict[Model, list[float]] = {model: [] for model in models}
    rates: dict[Model, list[float]] = {model: [] for model in models}
    for model in models * _TURNS:
        endpoint = jobs.endpoint_of(model)
        endpoint.set_concurrency(1)
        direct[model].append(timed(direct_plan(model, "race"))[1])
        endpoint.set_concurrency(8)
        job, seconds = timed(open_sample(model, "race"))
        rates[model].append(job.usage.completion / seconds)
        print(f"{model.spec}: direct {direct[model][-1]:.1f} s, open {rates[model][-1]:.1f} tokens a second")
    for model in models:
        print(f"Medians, {model.spec}: {statistics.median(direct[model]):.1f} s, {statistics.median(rates[model]):.1f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", choices=("memory", "measures", "ollama"))
    parser.add_argument("size", choices=SIZES)
    parser.add_argument("server", nargs="*", metavar="ADDRESS NAME", help="an Ollama that serves the same GGUF file")
    options = parser.parse_args()
    provider = provider_for(parse_model(f"builtin:{options.size}"))
    if provider.download_size():
        provider.download(lambda *_: None)
    if options.work == "memory":
        memory(options.size)
    elif options.work == "measures":
        two_measures(options.size)
    else:
        beside_ollama(options.size, *options.server)
