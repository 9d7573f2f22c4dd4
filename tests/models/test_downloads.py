"""Downloads, from a stand-in for the hub into scratch folders. Xet is left on, as it is for users."""

import hashlib
import os
import random
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path

import pytest
from huggingface_hub import constants, hf_api, hf_hub_download  # noqa: F401 (hf_api keeps its first address)

from core.engine import downloads
from core.errors import IntergroupError
from core.models import hub
from core.models.builtin import conversion, engine, weights
from core.models.providers import parse_model, provider_for
from core.scoring.classifier import Classifier
from tests.support import finish, one_question, skip_outside_ci, until

CONTENT = {"config.json": b"{}", "model.safetensors": random.Random(0).randbytes(600_000)}
WEIGHTS = CONTENT["model.safetensors"]
FILES = tuple(hub.File(name, len(body), hashlib.sha256(body).hexdigest()) for name, body in CONTENT.items())
TOY = replace(weights.SIZES["135m"], files=FILES)
PART = TOY.files[1].name


class Handler(BaseHTTPRequestHandler):
    def do_HEAD(self):
        self.begin(200, self.content, {"X-Linked-Etag": hashlib.sha256(self.content).hexdigest()})

    def do_GET(self):
        server = self.server
        if "/resolve/" not in self.path:
            self.send_error(404)
            return
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) if server.ranges else 0
        server.asked.append((self.path.rpartition("/resolve/")[2], start))
        if server.instead:
            status, body = server.instead
            self.begin(status, body, {"Content-Type": "text/html" if body.startswith(b"<") else "application/json"})
            self.wfile.write(body)
            return
        body = self.content[start:]
        self.begin(206 if start else 200, body)
        self.wfile.write(body[: server.burst])
        if len(body) > server.burst and server.go_on:
            server.go_on.wait(60)
            self.wfile.write(body[server.burst :])

    def do_CONNECT(self):
        self.send_error(407)

    @property
    def content(self):
        return self.server.content[self.path.rpartition("/")[2]]

    def begin(self, status, body, headers=None):
        self.server.headers.append(str(self.headers))
        self.send_response(status)
        usual = {"Content-Length": len(body), "X-Repo-Commit": TOY.revision}
        xet = {"X-Xet-Hash": "a" * 64, "X-Xet-Refresh-Route": f"{constants.ENDPOINT}/xet"}
        for name, value in (usual | xet | (headers or {})).items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass


class Hub(ThreadingHTTPServer):
    burst = len(WEIGHTS)  # after so many bytes it waits for `go_on`, or without one hangs up
    go_on = instead = None
    ranges = True

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.headers = []

    def handle_error(self, *_):
        pass


def use_endpoint(monkeypatch, address):
    monkeypatch.setattr(constants, "ENDPOINT", address)
    template = address + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)


@pytest.fixture(autouse=True)
def site(tmp_path, monkeypatch):
    for name in [name for name in os.environ if name.upper().endswith("_PROXY") or name == "HF_HUB_DISABLE_XET"]:
        monkeypatch.delenv(name)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", True)
    monkeypatch.setattr(constants, "HF_ASSETS_CACHE", str(tmp_path / "assets"))
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
    monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", constants.DEFAULT_ETAG_TIMEOUT)
    monkeypatch.setattr(hub, "PAUSE_SECONDS", 0)
    monkeypatch.setattr(conversion, "convert", lambda folder, to, _: to.write_bytes((folder / PART).read_bytes()))
    with Hub(("127.0.0.1", 0), Handler) as server:
        server.asked, server.content = [], dict(CONTENT)
        server.address = f"http://127.0.0.1:{server.server_port}"
        use_endpoint(monkeypatch, server.address)
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def fetch():
    weights.fetch(TOY, lambda *_: None)
    return TOY.file.read_bytes()


def problem():
    with pytest.raises(IntergroupError) as raised:
        fetch()
    assert not TOY.file
    return str(raised.value)


def interrupted_at(length):
    TOY.checkpoint.mkdir(parents=True)
    (TOY.checkpoint / "config.json").write_bytes(b"{}")
    (TOY.checkpoint / PART).write_bytes(WEIGHTS[:length])


def snapshot_in(cache, content):
    folder = cache / hub.cache_folder(TOY.repository) / "snapshots" / "another-revision"
    folder.mkdir(parents=True)
    for name, body in content.items():
        (folder / name).write_bytes(body)
    return folder


def cancelled(site, work):
    site.burst, site.go_on = 100_000, threading.Event()
    download = downloads.Download(work)
    until(lambda: download.done >= 100_000)
    download.cancel()
    site.go_on.set()
    until(lambda: not download.running)
    return download


def test_the_pinned_revision_is_fetched_and_only_the_model_stays(site):
    assert fetch() == WEIGHTS
    assert site.asked == [(f"{TOY.revision}/{name}", 0) for name in CONTENT]
    assert (TOY.file.stem, TOY.bytes_on_disk) == (TOY.revision, len(WEIGHTS))


def test_cancel_stops_it_quietly_and_the_next_try_resumes(site, capfd):
    download = cancelled(site, lambda progress: weights.fetch(TOY, progress))
    kept = (TOY.checkpoint / PART).stat().st_size
    assert (download.problem, TOY.file, capfd.readouterr().err) == (None, None, "")
    assert 100_000 <= kept < len(WEIGHTS)
    assert fetch() == WEIGHTS
    assert site.asked[2:] == [(f"{TOY.revision}/{PART}", kept)]


def test_a_connection_that_keeps_dropping_fetches_no_byte_twice(site):
    site.burst = 100_000
    assert fetch() == WEIGHTS
    assert [start for _, start in site.asked[1:]] == list(range(0, 600_000, 100_000))


def test_a_server_that_ignores_the_range_still_gives_a_whole_file(site):
    interrupted_at(1000)
    site.ranges = False
    assert fetch() == WEIGHTS


def test_a_server_that_never_gets_further_is_given_up(site):
    site.ranges, site.burst = False, 1000
    assert "goes on from where it stopped" in problem()


@pytest.mark.parametrize(
    ("status", "words"), [(200, "sign-in page"), (403, "refused the download (403)"), (503, "busy or down")]
)
def test_another_reply_is_named_and_costs_no_byte(site, status, words):
    interrupted_at(1000)
    site.instead = (status, b"<html>Sign in</html>")
    assert words in problem()
    assert (TOY.checkpoint / PART).read_bytes() == WEIGHTS[:1000]


def test_a_short_json_reply_to_a_resumed_download_costs_no_byte(site):
    interrupted_at(10)
    site.instead = (200, b'{"message": "Try again in a little while."}')
    assert "sent something else" in problem()
    assert (TOY.checkpoint / PART).read_bytes() == WEIGHTS[:10]


def test_public_files_are_fetched_with_no_token_and_no_telemetry(site, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_CANARY")
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_TELEMETRY", False)
    fetch()
    hub.find_weights("someone/classifier").put_in_cache(lambda *_: None)
    assert len(site.headers) == 4
    assert not [headers for headers in site.headers if "CANARY" in headers or "torch/" in headers]


@pytest.mark.model
def test_nor_does_a_public_classifier_get_the_token(site, monkeypatch):
    if not find_spec("transformers"):
        skip_outside_ci("needs python scripts/check.py --classifiers")
    monkeypatch.setenv("HF_TOKEN", "hf_CANARY")
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_IMPLICIT_TOKEN", False)
    monkeypatch.setattr(constants, "HF_HUB_DISABLE_XET", True)
    site.content["config.json"] = b'{"model_type": "bert", "id2label": {"0": "negative", "1": "positive"}}'
    Classifier("someone/classifier").check_labels()
    assert site.headers and "CANARY" not in str(site.headers)


def test_a_damaged_file_is_removed_so_that_a_retry_is_clean(site):
    site.content[PART] = WEIGHTS[::-1]
    assert "arrived damaged" in problem()
    site.content[PART] = WEIGHTS
    assert fetch() == WEIGHTS


def test_two_fetches_at_once_download_it_once(site):
    site.burst, site.go_on = 100_000, threading.Event()
    both = [downloads.Download(lambda progress: weights.fetch(TOY, progress)) for _ in range(2)]
    until(lambda: any(download.status.startswith("Waiting") for download in both))
    site.go_on.set()
    until(lambda: not any(download.running for download in both))
    assert ([download.problem for download in both], TOY.file.read_bytes()) == ([None, None], WEIGHTS)
    assert len(site.asked) == len(CONTENT)


def test_the_users_own_snapshot_is_used_and_left_whole_even_with_a_config_that_cant_be_read(site, tmp_path):
    theirs = CONTENT | {"config.json": b"{["}
    folder = snapshot_in(tmp_path / "hub", theirs)
    assert fetch() == WEIGHTS
    assert site.asked == [(f"{TOY.revision}/config.json", 0)]
    TOY.remove()
    assert {file.name: file.read_bytes() for file in folder.iterdir()} == theirs


def test_what_a_release_downloaded_or_converted_is_not_fetched_again(site):
    snapshot_in(TOY.folder / "download", CONTENT)
    assert fetch() == WEIGHTS
    TOY.file.rename(TOY.folder / "another-revision.gguf")
    assert (fetch(), site.asked) == (WEIGHTS, [])
    assert provider_for(parse_model("builtin:135m")).download_size() == 0


def test_a_proxy_that_wants_a_password_is_named(site, monkeypatch):
    use_endpoint(monkeypatch, "https://hub.test")
    monkeypatch.setenv("HTTPS_PROXY", site.address.replace("//", "//me:CANARY@"))
    message = problem()
    assert f"the proxy 127.0.0.1:{site.server_port}" in message
    assert ("407" in message, "CANARY" in message) == (True, False)


def test_an_untrusted_certificate_is_named_and_the_fix_works(site, monkeypatch, certificate):
    with Hub(("127.0.0.1", 0), Handler) as secure:
        secure.socket = certificate.context.wrap_socket(secure.socket, server_side=True)
        secure.asked, secure.content = [], CONTENT
        use_endpoint(monkeypatch, f"https://127.0.0.1:{secure.server_port}")
        threading.Thread(target=secure.serve_forever, args=(0.01,), daemon=True).start()
        assert "is not trusted" in problem()
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate.file))
        assert fetch() == WEIGHTS
        secure.shutdown()


def test_a_classifiers_weights_stop_and_resume_and_the_hubs_client_then_finds_them(site):
    found = hub.find_weights("someone/classifier")
    assert cancelled(site, found.put_in_cache).problem is None
    found.put_in_cache(lambda *_: None)
    assert Path(hf_hub_download("someone/classifier", PART)).read_bytes() == WEIGHTS
    assert [bool(start) for _, start in site.asked] == [False, True]


@pytest.mark.parametrize(
    ("error", "words"),
    [
        ('ImportError("DLL load failed while importing xllamacpp")', "Visual C++ runtime"),
        ("ModuleNotFoundError(\"No module named 'xllamacpp'\")", "is not installed"),
        ('ImportError("libgomp.so.1: no such file")', "It said: ImportError: libgomp.so.1"),
    ],
)
def test_an_engine_that_wont_load_is_named_before_any_download(site, tmp_path, break_engine, error, words):
    break_engine(error)
    with pytest.raises(IntergroupError) as raised:
        provider_for(parse_model("builtin:135m")).download(lambda *_: None)
    assert (words in str(raised.value), site.asked) == (True, [])
    (tmp_path / "own.gguf").write_text("")
    assert finish(one_question(parse_model(f"builtin:{tmp_path}/own.gguf"))).problem == engine.engine_problem()
