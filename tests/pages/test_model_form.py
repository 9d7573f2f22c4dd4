import threading
from importlib.metadata import PackageNotFoundError

import pytest

from core.engine import downloads
from core.measures.measures import MEASURES
from core.models import keys
from core.models.providers import parse_model
from core.store.answers import open_store
from core.store.recordings import BEST_RECORDING, DEFAULT_RECORDING
from scripts.harness.model_server import Raw, Stream, completion, json_lines, odds
from tests.support import knows_the_poll, until


@pytest.fixture
def form(visit, server):
    tab = visit("setup", kind="openai")
    tab.find("text_input", "Address").set_value(server.url)
    return tab.set("text_input", "Model", "test")


def test_an_api_model_is_listed_tested_and_chosen_and_its_key_is_never_stored(visit, server, model, tmp_path):
    form = visit("setup", kind="openai").set("text_input", "Address", server.url)
    form.press("List the server").set("selectbox", "Or pick one", "test")
    assert "It works" in form.set("text_input", "API key", "sk-CANARY ").press("Test it").text
    assert server.requests[0].headers["authorization"] == "Bearer sk-CANARY"
    form.press("Use this model")

    server.reply = lambda _: Raw({"error": {"message": "Bad key sk-CANARY"}}, 401)
    assert form.press("Test it").text.count("did not accept the API key") == 1
    assert "Give a valid one when you connect" in form.text and "--base-url" not in form.text
    assert "CANARY" not in form.text

    assert form.go("study").find("selectbox", "Model").value == model.id
    assert "CANARY" not in str(form.app.query_params)
    assert [path for path in tmp_path.rglob("*") if path.is_file() and b"CANARY" in path.read_bytes()] == []


def test_a_key_can_be_forgotten(form, server):
    form.set("text_input", "API key", "sk-CANARY").press("Forget the key").run()
    assert not keys.is_typed(server.url)


def test_the_test_says_whether_probabilities_came(form, server):
    server.reply = lambda _: odds({"Yes": 0.6, "No": 0.2})
    assert "with probabilities: Yes 75%, No 25%" in form.press("Test it").text
    server.reply = lambda _: "Yes"
    assert "gave no probabilities" in form.press("Test it").text


def test_a_server_without_probabilities_is_saved_with_the_offer_of_a_number(form, server, model, monkeypatch):
    if not any(measure.gives_figures for measure in MEASURES.values()):
        monkeypatch.setattr(MEASURES["open"], "gives_figures", True)
    [number] = (measure for measure in MEASURES.values() if measure.gives_figures)
    server.reply = lambda _: "Yes"
    assert "its server gives no probabilities" in form.press("Use this model").text
    assert open_store().models() == [model]
    form.press(f'Ask it for "{number.title}"')
    assert (form.app.query_params["measure"], "no probabilities" in form.text) == (number.name, False)

    server.reply = lambda _: odds({"Yes": 0.6, "No": 0.2})
    assert "no probabilities" not in form.press("Use this model").text


def test_the_test_sends_a_system_message_as_a_run_does_and_the_named_fix_works(form, server):
    refusal = Raw({"error": {"message": "System role not supported"}}, 400)
    server.reply = lambda request: refusal if request.body["messages"][0]["role"] == "system" else "Yes"
    assert "It works" not in form.press("Test it").text
    assert 'Turn off "Send a system message"' in form.text
    said = form.set("toggle", "Send a system message", False).press("Test it").text
    assert (said.count("the model replied"), "One word: It works" in said) == (len(MEASURES), True)


@pytest.mark.parametrize(
    ("reply", "words"),
    [
        (completion(""), "was blank"),
        (completion("<think>Hm", "length"), "whole length cap for thinking"),
        (completion("", "content_filter"), "content filter"),
    ],
)
def test_a_blank_answer_fails_the_test(form, server, reply, words):
    server.reply = lambda _: reply
    assert words in form.press("Test it").text
    assert "It works" not in form.text


def test_a_reply_that_cannot_be_scored_is_not_said_to_work(form, server):
    server.reply = lambda _: "No comment."
    assert "One word: It replies, but not as asked." in form.press("Test it").text


def test_the_test_names_another_model_that_answers(form, server):
    server.reply = lambda _: Raw(completion("Yes").body | {"model": "tiny-1b"})
    assert 'came from "tiny-1b"' in form.press("Test it").text


def test_a_dead_server_is_saved_only_on_purpose(form, server, model):
    server.reply = lambda _: Raw("Not found", 404)
    assert "was not saved" in form.press("Use this model").text
    assert open_store().models() == []
    form.press("Save it anyway")
    assert open_store().models() == [model]


def test_after_a_restart_the_model_is_still_chosen_and_its_key_goes_to_its_own_address(form, visit, server):
    form.set("selectbox", "Thinking", "off").press("Use this model")
    chosen = parse_model("openai:test", server.url, thinking="off")
    assert visit("study").find("selectbox", "Model").value == chosen.id
    assert "r = 0.57" in visit().text, "Home keeps its recording"

    setup = visit("setup")
    assert setup.find("text_input", "Address").value == server.url
    assert setup.find("selectbox", "Thinking").value == "off"
    setup.set("text_input", "API key", "sk-AGAIN").press("Test it")
    assert keys._typed == {server.url: "sk-AGAIN"}
    assert server.requests[-1].headers["authorization"] == "Bearer sk-AGAIN"


def test_picking_a_model_is_remembered_and_following_a_link_is_not(visit, saved):
    visit("study").set("selectbox", "Model", saved.id)
    visit("study", model=DEFAULT_RECORDING).run()
    tab = visit("pair")
    assert (tab.find("selectbox", "according to").value, tab.app.query_params) == (saved.id, {})
    assert tab.press("Swap").app.query_params["model"] == saved.id  # so that the link opens the same for anyone
    tab.set("selectbox", "according to", DEFAULT_RECORDING)
    assert visit("study").find("selectbox", "Model").value == DEFAULT_RECORDING


def test_picking_a_model_in_one_tab_leaves_another_as_it_is(visit, saved):
    tab = visit("pair")
    visit("study").set("selectbox", "Model", saved.id)
    assert tab.run().find("selectbox", "according to").value == BEST_RECORDING


def test_ollama_is_detected_and_a_model_is_pulled(visit, server, monkeypatch):
    assert "Ollama is not running" in visit("setup", kind="ollama").text
    monkeypatch.setenv("OLLAMA_HOST", server.address)
    server.routes["/api/pull"] = json_lines({"status": "success"})
    tab = visit("setup", kind="ollama")
    assert "Use this model" in tab.buttons
    tab.set("text_input", "Model", "llama3.2:1b").press("Pull")
    until(lambda: not downloads.find("ollama:llama3.2:1b").running)
    assert downloads.find("ollama:llama3.2:1b").problem is None


def test_a_pull_stays_in_view_and_can_be_cancelled(visit, server, monkeypatch):
    go_on = threading.Event()

    def steps():
        yield '{"digest": "a", "total": 9000000, "completed": 1000000}\n'
        go_on.wait(120)
        yield '{"digest": "a", "total": 9000000, "completed": 2000000}\n'
        yield '{"status": "success"}\n'

    monkeypatch.setenv("OLLAMA_HOST", server.address)
    server.routes["/api/pull"] = Stream(steps())
    visit("setup", kind="ollama").set("selectbox", "Or pick one", "llama3.2:3b").press("Pull")
    pull = downloads.find("ollama:llama3.2:3b")
    until(lambda: pull.done)

    elsewhere = visit("setup")
    assert "Downloading llama3.2:3b" in elsewhere.text
    elsewhere.press("Cancel")
    go_on.set()
    until(lambda: not pull.running)
    assert (pull.done, pull.problem) == (1_000_000, None)


@pytest.mark.parametrize("page", ["pair", "study", "setup"])
def test_a_missing_engine_is_named_in_place_of_its_download(visit, break_engine, monkeypatch, tmp_path, page):
    def not_installed(name):
        raise PackageNotFoundError(name)

    break_engine("""ModuleNotFoundError("No module named 'xllamacpp'")""")
    monkeypatch.setattr("core.models.builtin.provider.version", not_installed)
    monkeypatch.setattr("huggingface_hub.constants.HF_ASSETS_CACHE", str(tmp_path))
    tab = visit(page, model=parse_model("builtin:135m").id)
    assert "The built-in engine (xllamacpp) is not installed" in tab.text
    assert not [label for label in tab.buttons if label.startswith("Download the model")]


@pytest.mark.parametrize(("page", "label"), [("study", "Model"), ("pair", "according to")])
def test_a_model_is_connected_from_a_pages_own_row(visit, server, model, page, label):
    server.reply = knows_the_poll
    tab = visit(page, study="nationality").set("selectbox", label, "connect")
    tab.set("button_group", "Where the model runs", "openai").set("text_input", "Address", server.url)
    tab.set("text_input", "Model", "test").press("Use this model")
    assert tab.app.query_params == {"study": "nationality", "model": model.id}
    assert (tab.find("selectbox", label).value, "Use this model" in tab.buttons) == (model.id, False)
