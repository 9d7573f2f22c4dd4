import pytest

from core.cli.main import execute
from core.models.model import Answer, Model
from core.store.provenance import about_its_model, without_private_details
from core.store.run import Run
from core.store.run_file import read_run, write_run
from scripts.harness.model_server import Raw
from tests.support import one_question


@pytest.mark.parametrize("folder", ["/home/CANARY/my models/", "C:\\Users\\CANARY\\", "~/CANARY/", "CANARY/"])
def test_no_path_address_or_failure_leaves_this_computer(folder):
    plan = one_question(Model("openai", f"{folder}big-70b.gguf", "http://CANARY.test/v1"), 2)
    answered, failed = plan.prompts
    run = Run(
        plan,
        {answered: Answer("Good.", served_by=f"{folder}tiny-1b.gguf", revision=f"{folder}tiny-1b.gguf")},
        {failed: "http://CANARY.test had an error."},
        made_with=f"{plan.model.name} through an API at http://CANARY.test/v1; temperature 1",
        saved_scorer=f"hf:/srv/{folder}classifier",
    )
    public = without_private_details(run)
    assert b"CANARY" not in write_run(public)
    assert public.made_with == "big-70b.gguf through an API; temperature 1"
    assert write_run(without_private_details(public)) == write_run(public)
    assert about_its_model(read_run(write_run(public))) == about_its_model(run) != []


def test_a_link_names_no_folder_and_still_tells_two_files_apart():
    ids = {Model("builtin", f"/home/CANARY/{folder}/model.gguf").id for folder in ("old", "new")}
    assert (len(ids), "CANARY" in str(ids)) == (2, False)


def test_a_public_name_stays_whole():
    plan = one_question(Model("ollama", "hf.co/maker/model:Q4"))
    run = Run(
        plan, {}, made_with="HuggingFaceTB/SmolLM3-3B (Apache-2.0), run by llama.cpp", saved_scorer="hf:maker/mood"
    )
    assert write_run(without_private_details(run)) == write_run(run)


def test_a_commands_run_file_names_no_server(server, tmp_path):
    server.reply = lambda request: "Good." if request.number % 2 else Raw({"error": "No."}, 400)
    flags = (
        f"run --study race --groups Asian Black --repeats 1 --model openai:/home/CANARY/m.gguf --base-url {server.url}"
    )
    execute([*flags.split(), "--out", str(tmp_path / "run.json")])
    written = (tmp_path / "run.json").read_text(encoding="utf-8")
    assert ("Good." in written, "CANARY" in written, "127.0.0.1" in written) == (True, False, False)
