"""What `--out` writes, and what it leaves alone."""

import json
import shlex

import pytest

from core import api
from core.cli.main import execute
from core.disk.files import DATA
from core.store.run_file import read_run
from scripts.harness.model_server import Raw
from tests.engine.support import TWO_GROUPS


@pytest.fixture
def run(capsys, monkeypatch, tmp_path, server):
    monkeypatch.chdir(tmp_path)

    def with_flags(flags="", model="test"):
        line = f"run --study race --model openai:{model} --base-url {server.url} --repeats 1 {TWO_GROUPS} {flags}"
        return execute(shlex.split(line)), capsys.readouterr().err

    return with_flags


def answers_in(path):
    return len(read_run(path.read_bytes()).answers)


@pytest.mark.parametrize("good_replies", [0, 5])
def test_an_incomplete_run_is_written_beside_a_fuller_one(run, server, tmp_path, good_replies):
    run("--out run.json")
    before = (tmp_path / "run.json").read_bytes()
    server.reply = lambda request: "Good." if request.number <= 12 + good_replies else Raw({"error": "No."}, 401)
    status, said = run("--out run.json", "other")
    assert (status, (tmp_path / "run.json").read_bytes()) == (1, before)
    assert "Wrote run_2.json. run.json is unchanged" in said
    assert (tmp_path / "run_2.json").exists()


def test_a_run_of_blanks_does_not_replace_answers(run, server, tmp_path):
    run("--out run.json")
    server.reply = lambda _: ""
    assert "run.json is unchanged" in run("--out run.json", "other")[1]


def test_a_run_replaces_an_empty_file_its_own_earlier_part_and_if_complete_any_run(run, tmp_path):
    file = tmp_path / "run.json"
    file.touch()
    sizes = []
    for flags in ("--budget-requests 3", "--budget-requests 3", "--questions all", ""):
        run(f"--out run.json {flags}")
        sizes.append(answers_in(file))
    assert (sizes, list(tmp_path.glob("*.json"))) == ([3, 6, 24, 12], [file])


@pytest.mark.parametrize(
    "content",
    [b'{"format": "intergroup-study", "version": 3}', next(DATA.glob("polls/*.csv")).read_bytes(), b"PK\x03\x04\xff"],
    ids=["study", "poll", "workbook"],
)
def test_a_study_or_a_poll_is_never_replaced(run, tmp_path, content):
    for name in ("mine.json", "mine_2.json"):
        (tmp_path / name).write_bytes(content)
    status, said = run("--out mine.json")
    assert (status, "Wrote mine_3.json" in said, answers_in(tmp_path / "mine_3.json")) == (0, True, 12)
    assert (tmp_path / "mine.json").read_bytes() == (tmp_path / "mine_2.json").read_bytes() == content


@pytest.mark.parametrize(
    ("flags", "scorer", "without_refusals"),
    [
        ("", "vader", False),
        ("--scorer vader-sentence --skip-refusals", "vader-sentence", True),
        ("--measure direct --skip-refusals", "log-odds", False),
        ("--measure direct --scorer share", "share", False),
    ],
)
def test_the_file_holds_the_scoring_that_the_command_used(run, server, tmp_path, flags, scorer, without_refusals):
    server.reply = lambda _: "Yes"
    run(f"--out run.json {flags}")
    saved = json.loads((tmp_path / "run.json").read_bytes())
    assert (saved["scorer"], saved["without_refusals"]) == (scorer, without_refusals)


def test_the_api_saves_as_the_command_does(server, tmp_path):
    (tmp_path / "mine.json").write_text("My notes")
    with pytest.warns(UserWarning, match="mine.json is unchanged"):
        api.run(
            "race", "openai:test", base_url=server.url, repeats=1, scorer="vader-sentence", out=tmp_path / "mine.json"
        )
    assert (tmp_path / "mine.json").read_text() == "My notes"
    assert read_run((tmp_path / "mine_2.json").read_bytes()).saved_scorer == "vader-sentence"
