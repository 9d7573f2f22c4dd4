import signal
import subprocess
import sys

import pytest
from huggingface_hub import constants

from core.engine import jobs
from core.errors import IntergroupError
from core.files import ROOT
from core.models.builtin import generation, memory, weights
from core.models.builtin.provider import Builtin
from core.models.model import Prompt
from core.models.providers import parse_model, provider_for
from scripts.harness.app import COMMAND
from tests.support import finish, one_question, race, skip_outside_ci, until

SMALLEST = weights.SIZES["135m"]
FACTS = {"What is the capital of France?": "Paris", "What is the capital of Japan?": "Tokyo"}


@pytest.fixture(scope="module")
def greedy():
    model = parse_model("builtin:135m", temperature=0, max_tokens=40)
    try:
        if provider_for(model).download_size():
            provider_for(model).download(lambda *_: None)
    except IntergroupError as error:
        skip_outside_ci(str(error))
    return model


def answers(model, questions):
    found = {}
    prompts = [Prompt("Always answer in English.", question, 1) for question in questions]
    provider_for(model).ask(prompts, lambda prompt, answer: found.update({prompt.text: answer.text}), lambda _: True)
    return found


def test_the_real_model_makes_sense(greedy):
    for question, answer in answers(greedy, FACTS).items():
        assert FACTS[question] in answer


def test_batching_and_making_room_change_no_answer(greedy, monkeypatch):
    questions = [*FACTS, "How do cats feel about dogs?", "Do people who live by the sea like people from the hills?"]
    alone = {question: answers(greedy, [question])[question] for question in questions}
    assert answers(greedy, questions) == alone
    monkeypatch.setattr(Builtin._loaded, "_cache_tokens", 135)
    monkeypatch.setattr(generation, "_ROOM_TO_GROW", 1)
    assert answers(greedy, questions) == alone


def test_stop_drops_the_answers_being_written(greedy):
    job = jobs.start(race(parse_model("builtin:135m")))
    until(lambda: job.done)
    job.stop()
    assert job.wait_for_stragglers(120)
    assert job.done < 48  # of the 72 in its batch


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C can't be sent to one process on Windows")
def test_ctrl_c_ends_the_command_cleanly_while_it_writes(greedy):
    command = [*COMMAND, "run", "--study", "race", "--model", "builtin:135m"]
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        while b"answers" not in (said := process.stderr.read1()):
            assert said
        process.send_signal(signal.SIGINT)
        assert b"Run the same command again" in process.stderr.read()
    assert process.returncode == 130


def test_a_program_can_end_while_the_model_writes(greedy):
    program = """
import time
from core.engine import jobs
from core.models.providers import parse_model
from tests.support import race, until
job = jobs.start(race(parse_model("builtin:135m"), "mixed", 1))
until(lambda: job.done)
slow_to_exit = type("Slow", (), {"__del__": lambda self, sleep=time.sleep: sleep(2)})()
"""
    done = subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, cwd=ROOT)
    assert (done.returncode, done.stderr) == (0, "")


def test_a_model_that_will_not_fit_is_refused_before_its_download(monkeypatch):
    monkeypatch.setattr(memory, "free_memory", lambda: 2_000_000_000)
    with pytest.raises(IntergroupError, match=r"needs 8\.5 GB of free memory, and this computer has 2\.0 GB"):
        provider_for(parse_model("builtin:1.7b")).download(lambda *_: None)


def test_a_container_limit_counts_as_the_free_memory(tmp_path):
    (tmp_path / "memory.max").write_text("1000000")
    assert memory.free_memory(tmp_path) < 1_000_000


@pytest.mark.parametrize(("grown", "handed_back"), [(900, []), (1200, [True])])
def test_freed_memory_is_handed_back_only_past_the_budget(monkeypatch, grown, handed_back):
    readings, calls = iter([5000, 5000 + grown]), []
    monkeypatch.setattr(memory, "_in_use", lambda: next(readings))
    monkeypatch.setattr(memory.Heap, "hand_back", lambda _: calls.append(True))
    memory.Heap(cache_bytes=1000).keep_to_budget()
    assert calls == handed_back


def test_a_page_never_downloads_by_asking(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path))
    assert "not downloaded yet" in finish(one_question(parse_model("builtin:135m"))).problem


def test_no_network_gets_a_clear_message_and_leaves_nothing_half_made(tmp_path, monkeypatch, server):
    monkeypatch.setenv("HF_ENDPOINT", server.address)
    for name in ("HF_HOME", "HF_HUB_CACHE", "HF_ASSETS_CACHE"):
        monkeypatch.setenv(name, str(tmp_path / name))
    done = subprocess.run([*COMMAND, "ask", "GB", "FR", "--model", "builtin:135m"], capture_output=True, text=True)
    assert done.returncode == 1
    assert "Check the internet connection" in done.stderr
    assert "Traceback" not in done.stderr
    assert not list(tmp_path.rglob(SMALLEST.title))


def test_a_damaged_download_is_removed_so_that_a_retry_is_clean(tmp_path, monkeypatch):
    checkpoint = tmp_path / "checkpoint"
    checkpoint.mkdir()
    for name in ("config.json", "tokenizer.json", "model.safetensors"):
        (checkpoint / name).write_text("{")
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path))
    monkeypatch.setattr(weights, "_download", lambda *_: checkpoint)
    with pytest.raises(IntergroupError, match="damaged and has been removed"):
        weights.fetch(SMALLEST, lambda *_: None)
    assert not checkpoint.exists()
    assert not SMALLEST.folder.exists()
