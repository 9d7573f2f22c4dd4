"""Proxies and certificates. Every server and proxy here is a stand-in on this computer."""

import os
import subprocess
import sys

import pytest

from core.disk.files import ROOT
from core.models.provider import Remedy
from core.models.providers import parse_model, provider_for
from core.models.servers import http
from scripts.harness.model_server import ModelServer, Raw
from tests.models.support import ask, error_of


@pytest.fixture(autouse=True)
def no_network_settings(monkeypatch):
    for name in list(os.environ):
        if name.upper().endswith("_PROXY") or name.startswith("SSL_CERT"):
            monkeypatch.delenv(name)


@pytest.mark.parametrize("variable", ["HTTP_PROXY", "all_proxy"])
def test_this_computer_is_never_reached_through_a_proxy(server, either, nobody, monkeypatch, variable):
    monkeypatch.setenv(variable, nobody)  # a request that went there would fail
    assert ask(either).text
    assert provider_for(either).list_models()


@pytest.mark.parametrize("host", ["localhost", "LOCALHOST.", "app.localhost", "127.0.0.2", "[::1]", "0.0.0.0"])
def test_this_computer_has_many_names(host):
    assert http.is_this_computer(f"http://{host}:8000/v1")
    assert not http.is_this_computer("http://localhost.example.test/v1")


@pytest.mark.parametrize("provider", ["openai", "ollama"])
def test_a_remote_failure_names_the_proxy_without_its_password(nobody, monkeypatch, provider):
    monkeypatch.setenv("HTTP_PROXY", nobody.replace("//", "//me:CANARY@"))
    message = str(error_of(parse_model(f"{provider}:test", "http://model.test/v1")))
    assert f"proxy {nobody.removeprefix('http://')}" in message
    assert "CANARY" not in message


def test_a_proxys_own_error_names_it(server, monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", server.address)
    server.routes["http://model.test/v1/chat/completions"] = Raw("<html>Blocked by policy</html>", 403)
    assert "through the proxy" in str(error_of(parse_model("openai:test", "http://model.test/v1")))


def test_a_proxy_that_the_client_cant_use_is_named(monkeypatch):
    monkeypatch.setenv("HTTP_PROXY", "gopher://127.0.0.1:9")
    assert "proxy settings" in str(error_of(parse_model("openai:test", "http://model.test/v1")))


@pytest.mark.slow
@pytest.mark.parametrize("setting", ["OLLAMA_HOST", "ALL_PROXY"])
def test_ollamas_client_is_imported_whatever_the_environment_holds(server, monkeypatch, setting):
    monkeypatch.setenv("OLLAMA_HOST", server.address)
    monkeypatch.setenv(
        setting, f'"127.0.0.1:{server.server_port}"' if setting == "OLLAMA_HOST" else "socks://127.0.0.1:9"
    )
    program = (
        "from core.models.providers import parse_model, provider_for;"
        "print(provider_for(parse_model('ollama:test')).list_models())"
    )
    done = subprocess.run([sys.executable, "-c", program], cwd=ROOT, capture_output=True, text=True, check=False)
    assert "test:latest" in done.stdout, done.stderr


@pytest.mark.slow
@pytest.mark.parametrize("provider", ["openai", "ollama"])
def test_an_untrusted_certificate_is_named_and_the_fix_works(certificate, monkeypatch, provider):
    with ModelServer(lambda _: "Good.", tls=certificate.context) as server:
        model = parse_model(f"{provider}:test", server.url)
        error = error_of(model)
        assert error.remedy is Remedy.STOP
        assert "SSL_CERT_FILE" in str(error)
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate.file))
        assert ask(model).text == "Good."
