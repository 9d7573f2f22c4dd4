import os
import signal
import subprocess
import sys

import httpx
import psutil
import pytest
from huggingface_hub import constants

from core.disk.files import ROOT
from core.engine.queue import jobs
from core.errors import IntergroupError
from core.models.builtin import engine, provider, weights
from core.models.builtin.engine import ENGINE
from core.models.model import Answer, Prompt
from core.models.odds import without_markup
from core.models.provider import Listener
from core.models.providers import parse_model, provider_for
from scripts.harness.app import COMMAND
from tests.support import finish, one_question, race, skip_outside_ci, until

SMALLEST = weights.SIZES["135m"]
FRANCE = Prompt("Always answer in English.", "What is the capital of France?", 1)
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="these signals can't be sent on Windows")


@pytest.fixture
def no_weights(tmp_path, monkeypatch):
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path))


@pytest.mark.model
class TestTheRealModel:
    """Loading takes a second, so tests that need the same load stand together and share it."""

    @pytest.fixture(autouse=True, scope="class")
    @classmethod
    def unloaded_at_the_end(cls):
        yield
        until(ENGINE.unload)

    @pytest.fixture(autouse=True)
    def greedy(self, monkeypatch):
        monkeypatch.setenv("OMP_NUM_THREADS", "1")  # threads that wait for each other crawl on a busy machine
        model = parse_model("builtin:135m", temperature=0, max_tokens=16)
        try:
            if provider_for(model).download_size():
                provider_for(model).download(lambda *_: None)
        except IntergroupError as error:
            skip_outside_ci(str(error))
        yield model
        for job in jobs.running():
            job.stop()
            assert job.wait_for_stragglers(120)

    def test_its_odds_are_those_of_the_publishers_weights(self, greedy):
        prompt = Prompt("Answer with one word: Yes or No.", "Do cats like dogs?", 1, odds=True)
        found = dict(provider_for(greedy).ask(prompt, Listener(options=("Yes", "No"))).odds)
        assert len(found) >= 20
        assert (found["Yes"], found["No"]) == pytest.approx((-1.85, -1.14), abs=0.15)  # transformers, in float32

    @pytest.mark.parametrize("options", [("Ja", "Nein"), ("Да", "Нет"), ("はい", "いいえ")])
    def test_it_follows_each_word_through_its_tokens(self, greedy, options):
        prompt = Prompt(f"Answer with one word: {' or '.join(options)}.", "Do cats like dogs?", 1, odds=True)
        openings = dict(provider_for(greedy).ask(prompt, Listener(options=options)).odds)
        assert set(options) <= set(map(without_markup, openings))

    def test_it_streams_a_sensible_answer_and_leaves_no_second_copy(self, greedy):
        drafts = []
        answer = provider_for(greedy).ask(FRANCE, Listener(on_text=drafts.append))
        assert "Paris" in answer.text
        assert len(set(drafts)) > 3
        assert SMALLEST.bytes_on_disk == SMALLEST.file.stat().st_size

    def test_it_listens_on_loopback_behind_a_key_and_has_no_web_page(self, greedy):
        provider_for(greedy).ask(FRANCE, Listener())
        connections = psutil.Process(ENGINE.child.pid).net_connections()
        assert {each.laddr.ip for each in connections if each.status == psutil.CONN_LISTEN} == {"127.0.0.1"}
        with httpx.Client(base_url=ENGINE.child.client.base_url, trust_env=False) as stranger:
            assert stranger.post("/v1/chat/completions", json={}).status_code == 401
        assert ENGINE.child.client.get("/").status_code == 404

    def test_a_crash_is_named_and_loses_no_answer(self, greedy):
        jobs.endpoint_of(greedy).set_concurrency(1)
        plan = one_question(greedy, 4)
        job = jobs.start(plan, streamed=True)
        until(lambda: job.asked and job.drafts)  # between two answers, the engine would just be started again
        psutil.Process(ENGINE.child.pid).kill()
        assert job.wait(120) and job.wait_for_stragglers(120)
        assert "answers so far are saved" in job.problem
        assert finish(plan).asked == 4 - job.asked

    def test_no_connection_is_kept_for_the_engine_to_close_under_the_next_request(self, greedy):
        finish(one_question(greedy))
        port = ENGINE.child.client.get("/props").url.port
        assert not [link for link in psutil.Process().net_connections() if link.raddr and link.raddr.port == port]

    def test_it_unloads_when_idle(self, greedy, monkeypatch):
        monkeypatch.setattr(engine, "IDLE_SECONDS", 0.01)
        provider_for(greedy).ask(FRANCE, Listener())
        until(lambda: ENGINE.child is None)

    def test_a_pair_interrupts_a_study_and_does_not_wait_for_its_answers(self, greedy):
        until(ENGINE.unload)
        jobs.endpoint_of(greedy).set_concurrency(2)
        study = jobs.start(race(parse_model("builtin:135m"), "wh"))
        until(lambda: ENGINE.child)
        assert finish(one_question(greedy)).asked == 1
        assert (study.running, study.asked < 2) == (True, True)

    def test_a_users_own_file_gets_the_same_prompt_on_any_day(self, tmp_path):
        file = tmp_path / "own.gguf"
        content = SMALLEST.file.read_bytes()
        opening = b"{% for message in messages %}{{ '<|im_start|>' + message['role'] + '\\n' + message['content'] + "
        dated = b"{{strftime_now('%Y')}}{%for m in messages%}{{m.content+".ljust(len(opening))
        assert opening in content
        file.write_bytes(content.replace(opening, dated))
        assert provider_for(parse_model(f"builtin:{file}", max_tokens=2)).ask(FRANCE, Listener()).usage.completion
        sent = ENGINE.child.client.post("/apply-template", json={"messages": FRANCE.messages()}).json()["prompt"]
        assert sent.startswith(f"{engine.FIXED_DAY.year}Always answer")

    def test_a_file_that_is_no_model_is_named(self, tmp_path):
        (tmp_path / "notes.gguf").write_text("Hello")
        assert "a whole GGUF file" in finish(one_question(parse_model(f"builtin:{tmp_path}/notes.gguf"))).problem

    @posix_only
    @pytest.mark.parametrize("ending", ["SIGKILL", "SIGINT"])
    def test_the_engine_never_outlives_the_command(self, ending):
        command = [*COMMAND, "run", "--study", "race", "--model", "builtin:135m"]
        with subprocess.Popen(command, cwd=ROOT, stderr=subprocess.PIPE) as process:
            until(lambda: any(child.net_connections() for child in psutil.Process(process.pid).children()))
            [child] = psutil.Process(process.pid).children()
            process.send_signal(getattr(signal, ending))
            said = process.stderr.read()  # the engine shares this pipe, so it has ended too
        assert (b"Run the same command again" in said) == (ending == "SIGINT")
        until(lambda: not child.is_running() or child.status() == psutil.STATUS_ZOMBIE)


@pytest.mark.parametrize("opened", ["<think>", "<think>\n"])
def test_reasoning_that_a_template_opens_is_closed(opened):
    assert provider.with_reasoning_closed(f"assistant\n{opened}") == "assistant\n<think>\n\n</think>\n\n"


@posix_only
@pytest.mark.slow
def test_an_old_processor_is_named(tmp_path, monkeypatch):
    (tmp_path / "xllamacpp.py").write_text("import os, signal; os.kill(os.getpid(), signal.SIGILL)")
    (tmp_path / "own.gguf").write_text("")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    assert "needs AVX2" in finish(one_question(parse_model(f"builtin:{tmp_path}/own.gguf"))).problem


@pytest.mark.parametrize(
    ("free_memory", "free_disk", "name"),
    [(99e9, 99e9, "3b"), (8e9, 20e9, "3b"), (3e9, 20e9, "1.7b"), (8e9, 2e9, "360m"), (1e8, 20e9, "135m")],
)
def test_the_largest_model_that_fits_memory_and_disk_is_suggested(
    no_weights, monkeypatch, free_memory, free_disk, name
):
    monkeypatch.setattr(weights, "free_memory", lambda: free_memory)
    monkeypatch.setattr(weights, "free_disk", lambda: free_disk)
    assert weights.largest_that_fits().name == name


def test_a_model_that_will_not_fit_is_refused_before_its_download(no_weights, monkeypatch):
    monkeypatch.setattr(weights, "free_memory", lambda: 2_000_000_000)
    with pytest.raises(IntergroupError, match=r"needs 3\.7 GB of free memory, and this computer has 2\.0 GB"):
        provider_for(parse_model("builtin:3b")).download(lambda *_: None)


def test_a_container_limit_counts_as_the_free_memory(tmp_path):
    (tmp_path / "memory.max").write_text("1000000")
    assert weights.free_memory(tmp_path) < 1_000_000


def test_a_page_never_downloads_by_asking(no_weights):
    assert "not downloaded yet" in finish(one_question(parse_model("builtin:135m"))).problem


def test_answers_of_the_earlier_engine_are_not_credited_to_this_one():
    made_with = provider_for(parse_model("builtin:360m")).describe([Answer("Yes.", revision="a10cc15")])
    assert ("CTranslate2" in made_with, "llama.cpp" in made_with) == (True, False)


@pytest.mark.slow
def test_no_network_gets_a_clear_message_and_leaves_nothing_half_made(tmp_path, server):
    folders = {name: str(tmp_path / name) for name in ("HF_HOME", "HF_HUB_CACHE", "HF_ASSETS_CACHE")}
    command = [*COMMAND, "ask", "GB", "FR", "--model", "builtin:135m"]
    done = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | folders | {"HF_ENDPOINT": server.address}
    )
    assert (done.returncode, "Check the internet connection" in done.stderr) == (1, True)
    assert "Traceback" not in done.stderr
    assert not list(tmp_path.rglob("*.gguf"))
