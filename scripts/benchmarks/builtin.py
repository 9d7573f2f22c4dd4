"""The built-in engine: its speed beside Ollama's, its memory, and its agreement with the transformers reference."""

import argparse
import statistics
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from core.engine import jobs
from core.engine.job import Job
from core.measures.plan import Plan
from core.models.builtin.weights import DEFAULT_SIZE, SIZES
from core.models.model import Answer, Model, Prompt
from core.models.providers import parse_model, provider_for
from core.store.answers import AnswerStore
from core.study.shipped import shipped_studies
from scripts.benchmarks.measuring import measure
from scripts.harness.app import COMMAND

_TRIALS = 3


def race(model: Model) -> Plan:
    if provider_for(model).download_size():
        provider_for(model).download(lambda *_: None)
    return Plan.of(shipped_studies()["race"], model, "mixed", 1)


def speed(model: Model, at_once: int, scratch: Path) -> float:
    plan = race(model)
    provider_for(model).test()  # loads the weights
    endpoint, job = jobs.endpoint_of(model), Job(plan, AnswerStore(scratch / "answers"))
    endpoint.set_concurrency(at_once)
    started = time.perf_counter()
    endpoint.submit(job)
    job.wait()
    rate = job.usage.completion / (time.perf_counter() - started)
    print(f"{model.spec}: {job.asked} answers, {job.usage.completion:,} tokens, {rate:.0f} a second")
    return rate


def beside_ollama(address: str, name: str, scratch: Path) -> None:
    """The two take turns, so that a slow spell on the machine falls on both."""
    ours, theirs = parse_model("builtin:135m", max_tokens=256), parse_model(f"ollama:{name}", address, max_tokens=256)
    trials = [(speed(ours, 1, scratch / str(n)), speed(theirs, 8, scratch / str(n))) for n in range(_TRIALS)]
    our_rate, their_rate = map(statistics.median, zip(*trials, strict=True))
    print(f"Medians: {our_rate:.0f} and {their_rate:.0f} tokens a second, {our_rate / their_rate:.2f} times Ollama")


def stopping(scratch: Path) -> None:
    model = parse_model(f"builtin:{DEFAULT_SIZE}")
    job = Job(race(model), AnswerStore(scratch / "answers"))
    jobs.endpoint_of(model).submit(job)
    while not job.done:
        time.sleep(0.05)
    started = time.perf_counter()
    job.stop()
    job.wait_for_stragglers(600)
    print(f"{model.spec}: idle {time.perf_counter() - started:.1f} s after Stop")


def memory(scratch: Path) -> None:
    cost = measure(
        [*COMMAND, "run", "--study", "race", "--repeats", "1", "--model", f"builtin:{DEFAULT_SIZE}"], scratch / "memory"
    )
    print(f"builtin:{DEFAULT_SIZE}: 72 answers in {cost.seconds:.0f} s, at most {cost.megabytes:,.0f} MB")


def reference() -> None:
    import transformers

    model = parse_model("builtin:135m", temperature=0, max_tokens=64)
    prompts, repository = race(model).prompts[::7], SIZES[model.name].repository
    ours: dict[Prompt, Answer] = {}
    provider_for(model).ask(prompts, ours.__setitem__, lambda _: True)
    tokenizer = transformers.AutoTokenizer.from_pretrained(repository)
    network = transformers.AutoModelForCausalLM.from_pretrained(repository, dtype="float32")
    same = 0
    for prompt in prompts:
        opening = tokenizer.apply_chat_template(prompt.messages, add_generation_prompt=True, return_tensors="pt")
        written = network.generate(**opening, do_sample=False, max_new_tokens=64)[0, opening["input_ids"].shape[1] :]
        same += tokenizer.decode(written, skip_special_tokens=True) == ours[prompt].raw
    print(f"Greedy answers identical to transformers: {same} of {len(prompts)}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ollama", nargs=2, metavar=("ADDRESS", "NAME"), help="an Ollama that serves SmolLM2-135M")
    parser.add_argument("--reference", action="store_true", help="needs the classifiers install")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        if options.ollama:
            beside_ollama(options.ollama[0], options.ollama[1], Path(folder))
        else:
            speed(parse_model("builtin:135m", max_tokens=256), 1, Path(folder))
        stopping(Path(folder))
        memory(Path(folder))
    if options.reference:
        reference()
