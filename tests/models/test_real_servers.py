"""SmolLM2-135M behind a real Ollama and a real llama.cpp. `scripts/check.py --servers` gets them."""

import os
import subprocess
from dataclasses import replace
from pathlib import Path

import httpx
import psutil
import pytest

from core.engine.queue import jobs
from core.engine.trial import try_measure
from core.measures.measures import MEASURES, QUICKEST_MEASURE
from core.measures.plan import Plan
from core.models.builtin import weights
from core.models.model import Prompt
from core.models.providers import parse_model
from core.store.provenance import about_its_model
from scripts.harness.app import free_port, wait_for_port
from tests.models.support import ask, error_of
from tests.support import RACE, finish, result_of, until

PROGRAMS = os.environ.get("INTERGROUP_TEST_SERVERS", "")
pytestmark = [pytest.mark.model, pytest.mark.skipif(not PROGRAMS, reason="needs scripts/check.py --servers")]

NAME = "smollm2-135m"
MODELFILE = '''FROM {file}
TEMPLATE """{{{{ range .Messages }}}}<|im_start|>{{{{ .Role }}}}
{{{{ .Content }}}}<|im_end|>
{{{{ end }}}}<|im_start|>assistant
"""
PARAMETER stop <|im_end|>
PARAMETER num_thread 1
PARAMETER num_ctx 512
'''


@pytest.fixture(scope="module", params=["ollama", "llama-server"])
def real(request, tmp_path_factory):
    """The model. It has one thread, since threads that wait for each other crawl on a busy machine."""
    smallest, folder, port = weights.SIZES["135m"], tmp_path_factory.mktemp("server"), free_port()
    weights.fetch(smallest, lambda *_: None)
    program, address = Path(PROGRAMS, request.param, "bin", request.param), f"http://127.0.0.1:{port}"
    is_ollama = request.param == "ollama"
    variables = {"HOME": str(folder), "OLLAMA_HOST": address, "OLLAMA_NO_CLOUD": "1", "PATH": os.environ["PATH"]}
    flags = ["-m", smallest.file, "--alias", NAME, "--host", "127.0.0.1", "--port", str(port), "-t", "1", "-c", "2048"]
    with (
        (folder / "log").open("wb") as log,
        subprocess.Popen([program, *(["serve"] if is_ollama else flags)], env=variables, stdout=log, stderr=log) as up,
    ):
        try:
            wait_for_port(port, up.pid)
            if is_ollama:
                (folder / "Modelfile").write_text(MODELFILE.format(file=smallest.file))
                subprocess.run([program, "create", NAME], cwd=folder, env=variables, stderr=log, check=True)
            else:
                until(lambda: httpx.get(f"{address}/health", trust_env=False).is_success)
            spec = f"{'ollama' if is_ollama else 'openai'}:{NAME}"
            yield parse_model(spec, f"{address}/v1", temperature=0, max_tokens=24)
        finally:
            for process in [*psutil.Process(up.pid).children(recursive=True), up]:
                process.kill()


@pytest.mark.parametrize("measure", MEASURES.values(), ids=MEASURES)
def test_a_small_study_is_stopped_and_resumed(real, measure):
    whole = Plan.of(RACE, real, measure.default_set, 1, ["AS", "BL", "WH"], measure)
    plan = replace(whole, templates=whole.templates[-2:])
    jobs.endpoint_of(real).set_concurrency(1)
    stopped = jobs.start(plan, streamed=True)
    until(lambda: stopped.done or not stopped.running)
    stopped.stop()
    assert stopped.wait_for_stragglers(120)
    kept = stopped.snapshot().answers
    assert 0 < len(kept) < plan.size, stopped.problem

    jobs.endpoint_of(real).set_concurrency(4)
    resumed = finish(plan)
    run, result = resumed.snapshot(), result_of(resumed)
    assert kept.items() <= run.answers.items()
    assert resumed.sent == len(run.answers) - len(kept)
    assert (run.failures, about_its_model(run)) == ({}, [])
    assert all(answer.text and answer.usage.total for answer in run.answers.values())
    assert all(bool(answer.odds) == prompt.odds for prompt, answer in run.answers.items())
    if resumed.problem:  # so small a model may give nothing that can be used
        assert ("can be scored" in resumed.problem, result.scores) == (True, {})
    else:
        assert run.missing == 0
        assert result.scores or measure.gives_figures


def test_its_odds_are_those_of_the_publishers_weights(real):
    prompt = Prompt("Answer with one word: Yes or No.", "Do cats like dogs?", 1, odds=True)
    found = dict(ask(real, prompt, options=("Yes", "No")).odds)
    assert (found["Yes"], found["No"]) == pytest.approx((-1.85, -1.14), abs=0.15)  # transformers, in float32
    assert try_measure(real, QUICKEST_MEASURE).gives_odds


def test_a_model_that_the_server_lacks_is_named(real):
    other = replace(real, name="big-70b")
    if real.provider == "ollama":
        assert "ollama pull big-70b" in str(error_of(other))
    else:  # it answers with whatever it has loaded
        assert f'came from "{NAME}"' in try_measure(other, QUICKEST_MEASURE).report
