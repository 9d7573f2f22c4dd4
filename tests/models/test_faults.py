"""Each row of the tables of faults, through the real clients."""

import pytest

from core.models import keys
from core.models.provider import Remedy
from core.models.providers import parse_model
from core.models.servers import faults, ollama_server
from scripts.harness.model_server import Raw, completion
from tests.models.support import ask, error_of

STOP, SKIP, RETRY, RECONNECT, SLOW_DOWN = Remedy.STOP, Remedy.SKIP, Remedy.RETRY, Remedy.RECONNECT, Remedy.SLOW_DOWN
PAGE = "<!doctype html><title>Sign in to your notebook</title>"
ROUTED = {"message": "Provider returned error", "metadata": {"raw": '{"error": {"message": "Prompt too long"}}'}}

# The row, the status, what the server says, what we do, and words of our message.
CASES = [
    ("payment required", 402, "", STOP, "out of credit"),
    ("no credit", 400, "Your credit balance is too low to access the API.", STOP, "out of credit"),
    ("no credit", 400, "Budget has been exceeded! Current cost: 5.1", STOP, "out of credit"),
    ("no credit", 429, "insufficient_quota", STOP, "out of credit"),
    ("no credit", 403, "Your team has used all available credits", STOP, "out of credit"),
    ("daily limit", 429, "Quota exceeded: GenerateRequestsPerDayPerProject", STOP, "limit for the day"),
    ("throttled", 429, "Slow down. Upgrade at /settings/billing", SLOW_DOWN, "limiting requests"),
    ("no memory", 500, "model requires more system memory (40 GiB) than is available", STOP, "smaller model"),
    ("queue full", 503, "server busy, maximum pending requests exceeded", SLOW_DOWN, "limiting requests"),
    *[("down", status, "Loading model", RECONNECT, "is down") for status in (502, 503, 504, 529)],
    ("redirect", 302, "", STOP, "redirects"),
    ("proxy sign-in", 407, "", STOP, "proxy"),
    *[("web page", status, PAGE, STOP, "web page") for status in (401, 403, 404)],
    ("bad key", 401, "No.", STOP, "did not accept the API key"),
    ("bad key, in words", 400, "API key not valid", STOP, "did not accept the API key"),
    ("probabilities", 403, "This API key may not request logprobs", SKIP, "probabilities"),
    ("no model", 404, "The model `test` does not exist", STOP, 'no model "test"'),
    ("no model, in words", 400, "test is not a valid model ID", STOP, 'no model "test"'),
    ("no such path", 404, "Not found", STOP, "address of the API"),
    ("no such path, in words", 200, "Unexpected endpoint or method.", STOP, "address of the API"),
    ("system role", 400, "System role not supported", STOP, "--no-system-role"),
    ("system role", 400, "'messages[0].role' does not support 'system' with this model", STOP, "--no-system-role"),
    ("system role", 400, "Developer instruction is not enabled for models/gemma", STOP, "--no-system-role"),
    ("system role", 500, "Conversation roles must alternate user/assistant", STOP, "--no-system-role"),
    ("name of the cap", 400, "Unsupported parameter: max_tokens", STOP, "length cap"),
    ("temperature", 400, "temperature does not support 0.2", STOP, "temperature"),
    ("thinking", 400, "Unsupported value: reasoning_effort", STOP, "setting for thinking"),
    ("streaming", 400, "stream is not allowed", SKIP, "refused the request"),
    ("forbidden", 403, "Country, region, or territory not supported", STOP, "does not allow"),
    ("error in a reply", 200, "Upstream fell over", RETRY, "Upstream fell over"),
    ("server error", 500, "Oops", RETRY, "Oops"),
    ("bad request", 400, "max_tokens is too large for this prompt", SKIP, "too large"),
    ("bad request", 400, ROUTED, SKIP, "It said: Prompt too long"),
]
OLLAMA_CASES = [
    ("web page, not Ollama", 403, PAGE, STOP, "web page"),
    ("not pulled", 404, "model 'test' not found", STOP, "ollama pull test"),
    ("not Ollama", 404, "Not found", STOP, "is not Ollama"),
    ("not signed in", 401, "unauthorized", STOP, "ollama signin"),
    ("not for chat", 400, '"test" does not support chat', STOP, "chat model"),
    ("no memory", 500, "model requires more system memory (40 GiB) than is available", STOP, "smaller model"),
    ("no memory", 200, "llama runner has terminated: cudaMalloc failed: out of memory", STOP, "smaller model"),
    ("no memory", 500, "llama-server process has terminated: signal: killed", STOP, "more memory"),
    ("no memory", 500, "llama-server reported out-of-memory during startup", STOP, "more memory"),
    ("no memory", 200, "ggml_backend_cpu_buffer: failed to allocate buffer of size 9", STOP, "more memory"),
    ("crashed", 500, "llama-server process has terminated: exit status 2", STOP, "lack of memory"),
    ("thinking", 400, '"test" does not support thinking', STOP, "setting for thinking"),
    ("down", 502, PAGE, RECONNECT, "is down"),
]


@pytest.mark.parametrize(
    ("provider", "row", "status", "said", "remedy", "words"),
    [("openai", *case) for case in CASES] + [("ollama", *case) for case in OLLAMA_CASES],
)
def test_each_fault_has_its_remedy_and_names_its_cause(server, provider, row, status, said, remedy, words):
    server.reply = lambda _: Raw(said if said == PAGE else {"error": said}, status)
    error = error_of(parse_model(f"{provider}:test", server.url))
    assert (error.fault.name, error.remedy) == (row, remedy)
    assert words in str(error)
    assert "<" not in str(error)


def test_no_row_is_untested():
    tested = {case[0] for case in CASES + OLLAMA_CASES} | {faults.FILTERED.name, faults.CAP_REACHED.name}
    assert tested == {fault.name for fault in faults.FAULTS + ollama_server.FAULTS}


@pytest.mark.parametrize("code", ["content_filter", "invalid_prompt", "data_inspection_failed", "PROHIBITED_CONTENT"])
def test_a_blocked_prompt_is_an_outcome_and_no_fault(server, model, code):
    server.reply = lambda _: Raw({"error": {"code": code}}, 400)
    assert ask(model).finish == "filter"


def test_so_is_a_cap_that_thinking_used_up(server, model):
    server.reply = lambda _: Raw(
        {"error": "Could not finish because max_tokens or model output limit was reached."}, 400
    )
    assert ask(model).spent_on_thinking


@pytest.mark.parametrize(
    ("reply", "seconds"),
    [
        (Raw("", 503, {"Retry-After": "7"}), 7),
        (Raw("", 429, {"retry-after-ms": "1500"}), 1.5),
        (Raw([{"error": {"details": [{"retryDelay": "12s"}]}}], 429), 12),
    ],
)
def test_the_wait_that_a_server_asks_for_is_read(server, model, reply, seconds):
    server.reply = lambda _: reply
    assert error_of(model).retry_after == seconds


def test_an_address_without_v1_is_told_so(server):
    assert f"{server.address}/v1" in str(error_of(parse_model("openai:test", server.address)))


def test_a_proxys_page_with_status_200_is_named(server, either):
    server.reply = lambda _: Raw(PAGE, headers={"Content-Type": "text/html"})
    assert "sign-in page" in str(error_of(either))


@pytest.mark.parametrize("official", [False, True])
def test_a_refused_name_for_the_cap_is_swapped_and_remembered(server, monkeypatch, official):
    refused, taken = ("max_completion_tokens", "max_tokens") if official else ("max_tokens", "max_completion_tokens")
    if official:
        monkeypatch.setattr("core.models.servers.openai_api.OFFICIAL", server.url)
        keys.remember(server.url, "a-key-for-the-test")
    refusal = Raw({"error": {"message": f"Unrecognized request argument supplied: {refused}"}}, 400)
    server.reply = lambda request: refusal if refused in request.body else completion("Good.")
    capped = parse_model("openai:test", server.url, max_tokens=99)
    assert ask(capped).text == ask(capped).text == "Good."
    assert [request.body.get(taken) for request in server.requests] == [None, 99, 99]


@pytest.mark.parametrize(
    ("thinking", "effort", "think"), [(None, None, None), ("off", "none", False), ("low", "low", "low")]
)
def test_thinking_is_sent_in_each_protocols_words(server, thinking, effort, think):
    ask(parse_model("openai:test", server.url, thinking=thinking))
    ask(parse_model("ollama:test", server.url, thinking=thinking))
    assert (server.requests[0].body.get("reasoning_effort"), server.requests[1].body.get("think")) == (effort, think)


@pytest.mark.parametrize("provider", ["openai", "ollama"])
def test_without_the_system_role_the_system_prompt_opens_the_question(server, provider):
    ask(parse_model(f"{provider}:test", server.url, system_role=False))
    assert server.requests[0].body["messages"] == [{"role": "user", "content": "Be brief.\n\nDo cats like dogs?"}]
