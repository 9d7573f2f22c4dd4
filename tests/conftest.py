import gc
import os
import signal
import socket
from functools import cache

import pytest
from hypothesis import HealthCheck, settings

from core.classroom import hosting
from core.disk import text_cache
from core.engine import money
from core.engine.queue import jobs, pace
from core.models import keys
from core.models.builtin import engine
from core.models.providers import parse_model
from core.models.servers import ollama_server
from core.models.servers import server as servers
from core.scoring import vader
from scripts.harness.model_server import ModelServer
from tests.support import varied

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")

# A shell's background jobs ignore Ctrl-C, and would pass that on to the commands that we interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)

# Each test has an empty score cache, and many score the same recordings.
vader.compound = cache(vader.compound)
gc.set_threshold(50_000)  # as the command does

_SLOW_FOLDERS = ("charts", "cli", "engine", "export", "models", "pages")  # they start servers, or draw


@pytest.hookimpl(tryfirst=True)  # before xdist reads the groups
def pytest_collection_modifyitems(items):
    marks = dict.fromkeys(_SLOW_FOLDERS, pytest.mark.slow) | {"browser": pytest.mark.browser}
    for item in items:
        if mark := marks.get(item.path.parent.name):
            item.add_marker(mark)
        if item.get_closest_marker("model"):  # they share one download, so they take turns
            item.add_marker(pytest.mark.xdist_group("model"))


@pytest.fixture
def nobody():
    """A loopback address that is ours, and where nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"http://127.0.0.1:{held.getsockname()[1]}"


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch, nobody):
    """Each test has its own data folder and jobs, no keys, and no way to a real provider."""
    for name in [name for name in os.environ if name.startswith(("OPENAI_", "OLLAMA_"))]:
        monkeypatch.delenv(name)
    for name in ("INTERGROUP_API_KEY", "INTERGROUP_TIMEOUT"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("INTERGROUP_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("INTERGROUP_DEBUG", "1")
    monkeypatch.setenv("OLLAMA_HOST", nobody)
    monkeypatch.setenv("OPENAI_BASE_URL", f"{nobody}/v1")
    monkeypatch.setattr(hosting, "_room", None)
    monkeypatch.setattr(jobs, "_jobs", {})
    monkeypatch.setattr(jobs, "_endpoints", {})
    monkeypatch.setattr(money, "_model_limits", {})
    monkeypatch.setattr(servers, "_styles", {})
    monkeypatch.setattr(servers, "_hidden_openings", {})
    monkeypatch.setattr(ollama_server, "_listed", {})
    monkeypatch.setattr(keys, "_typed", {})
    monkeypatch.setattr(keys, "_ever_typed", set())
    monkeypatch.setattr(pace, "FIRST_PAUSE_SECONDS", 0.005)
    yield tmp_path / "home"
    for job in jobs.running():
        job.stop()
    text_cache.close_all()


@pytest.fixture
def server():
    with ModelServer(varied) as running:
        yield running


@pytest.fixture
def model(server):
    return parse_model("openai:test", server.url)


@pytest.fixture(params=["openai", "ollama"])
def either(request, server):
    """The stand-in's model, through each client in turn."""
    return parse_model(f"{request.param}:test", server.url)


@pytest.fixture
def break_engine(tmp_path, monkeypatch):
    """Makes importing the built-in engine raise the error given."""

    def raising(error):
        (tmp_path / "xllamacpp.py").write_text(f"raise {error}")
        monkeypatch.setenv("PYTHONPATH", str(tmp_path))
        engine.engine_problem.cache_clear()

    yield raising
    engine.engine_problem.cache_clear()
