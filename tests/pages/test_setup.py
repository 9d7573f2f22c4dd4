from core.engine import downloads
from core.store.answers import open_store
from core.store.run_file import write_run
from core.study import library
from scripts.harness.model_server import Raw, json_lines
from tests.support import finish, made_up, race, until


def test_an_api_model_is_listed_tested_and_chosen_and_its_key_is_never_stored(visit, server, model, tmp_path):
    tab = visit("setup", kind="openai").set("text_input", "Address", server.url)
    tab.set("text_input", "API key", "sk-CANARY ").press("List the server").set("selectbox", "Model", "test")
    assert "It works" in tab.press("Test it").text
    assert server.requests[0].headers["authorization"] == "Bearer sk-CANARY"

    server.reply = lambda _: Raw({"error": {"message": "Bad key sk-CANARY"}}, 401)
    assert "did not accept the API key" in tab.press("Test it").text
    assert "CANARY" not in tab.text

    assert tab.press("Use this model").go("study").find("selectbox", "Model").value == model.id
    assert "CANARY" not in str(tab.app.query_params)
    assert [path for path in tmp_path.rglob("*") if path.is_file() and b"CANARY" in path.read_bytes()] == []


def test_ollama_is_detected_and_a_model_is_pulled(visit, server, monkeypatch):
    assert "Ollama is not running" in visit("setup", kind="ollama").text
    monkeypatch.setenv("OLLAMA_HOST", server.address)
    server.routes["/api/pull"] = json_lines({"status": "success"})
    tab = visit("setup", kind="ollama")
    assert "Use this model" in tab.buttons
    tab.set("selectbox", "Model", "llama3.2:1b").press("Pull")
    until(lambda: not downloads.find("ollama:llama3.2:1b").running)
    assert downloads.find("ollama:llama3.2:1b").problem is None


def test_answers_are_deleted_only_after_confirming(visit, model):
    finish(race(model))
    tab = visit("setup", tab="stored")
    assert "72 answers" in tab.text
    assert open_store().counts() == {model: 72}
    tab.press("Delete")
    assert "Yes, delete" in tab.buttons
    assert open_store().counts() == {model: 72}


def test_a_run_file_is_imported_and_a_damaged_one_is_refused(visit):
    content = write_run(made_up(lambda _: "Good."))
    tab = visit("setup", tab="stored").set("file_uploader", "Import", ("run.json", content[:900], "application/json"))
    assert "damaged" in tab.press("Import it").text
    tab.set("file_uploader", "Import", ("run.json", content, "application/json")).press("Import it")
    assert "Pairs: 12 of 12" in visit("study", model="recorded:test-race-in-the-u.s").text


def test_a_copy_of_a_shipped_study_is_previewed_and_saved(visit):
    tab = visit("setup", tab="studies", edit="race").set("text_input", "Prefix", "In Canada, ")
    assert "In Canada, do Asian people like Black people?" in tab.text
    assert "unknown placeholder" in tab.set("text_input", "System prompt", "Be {form}").text
    assert "VADER reads only English" in tab.set("text_input", "System prompt", "Responde como {from}.").text
    tab.set("text_input", "Title", "Canada").press("Save the study")
    assert library.find_study("Canada").system_prompt == "Responde como {from}."
    assert "Delete" in tab.buttons


def test_a_pasted_poll_is_checked_swapped_and_added_to_a_study(visit):
    tab = visit("setup", tab="polls", way="paste", **{"for": "race"})
    assert 'Did you mean "Hispanic"' in tab.set("text_area", "Cells", "from\tto\tvalue\nHispanc\tAS\t5").text
    assert "Asian gave Black 61" in tab.set("text_area", "Cells", "\tAS\tBL\nAS\t\t61\nBL\t70\t").text
    assert ("Asian gave Black 70" in tab.set("toggle", "Swap", True).text, tab.charts) == (True, 1)
    tab.press("Save")
    assert library.find_study("race").polls[-1].values == {("AS", "BL"): 70, ("BL", "AS"): 61}
