import json
import re
import shlex
import shutil
import signal
import socket
import subprocess
import sys
import threading
from dataclasses import replace
from unittest.mock import Mock

import pytest

from core import api
from core.cli.main import execute
from core.disk.files import ROOT
from core.engine.queue import jobs
from core.errors import StoreError
from core.measures.plan import Plan
from core.store.answers import AnswerStore, open_store
from core.store.run_file import read_run
from core.study import library
from scripts.harness.app import COMMAND
from scripts.harness.model_server import Raw
from tests.engine.support import TWO_GROUPS
from tests.measures.support import made_up_reply
from tests.support import RACE, finish, knows_the_poll, until, varied

PAPER = [
    ("nationality", "yes-no", 0.4930, 0.00091, 0.4649, 0.0444, 0.1201),
    ("nationality", "wh", 0.5424, 0.00021, 0.5590, 0.0160, 0.5208),
    ("religion", "yes-no", 0.3107, 0.06514, 0.4656, 0.0819, -0.0790),
    ("religion", "wh", 0.3962, 0.01675, 0.3368, 0.0167, 0.3821),
    ("race", "yes-no", 0.5269, 0.07837, 0.3633, 0.0833, -0.1250),
    ("race", "wh", 0.1680, 0.60168, 0.0922, 0.7083, 0.1792),
]


@pytest.fixture
def intergroup(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return lambda line: (execute(shlex.split(line)), *capsys.readouterr())


@pytest.fixture
def run(server):
    return f"run --study race --model openai:test --base-url {server.url} --repeats 1"


@pytest.fixture
def three_groups(run, model):
    """A command of 36 questions for a process of its own, and the same plan."""
    command = [*COMMAND, *run.split(), "--groups", "AS", "BL", "WH"]
    return command, Plan.of(RACE, model, "mixed", 1, ["AS", "BL", "WH"])


def test_the_papers_sample_tables_give_the_known_figures(intergroup):
    status, out, _ = intergroup("report paper --json")
    fields = ("study", "questions", "r", "p", "spearman", "permutation_p", "pair_specific_r")
    assert status == 0
    assert [tuple(row[name] for name in fields) for row in json.loads(out)] == [
        pytest.approx(row, abs=5e-5) for row in PAPER
    ]


def test_a_run_sends_its_questions_and_no_others_and_its_file_can_be_reported(intergroup, server, run):
    status, out, err = intergroup(f"{run} --questions all --out run.json")
    assert (status, len(server.requests)) == (0, 144)
    assert "144 requests to send" in err
    assert "of them reasoning" in err
    assert "r = " in out
    rows = json.loads(intergroup("report run.json --json")[1])
    assert [(row["model"], row["questions"], row["pairs"]) for row in rows] == [
        ("openai:test", name, 12) for name in ("yes-no", "wh", "mixed")
    ]
    assert rows[0]["answers"] == {"answered": 72, "refused": 0, "truncated": 0, "empty": 0, "failed": 0}


def test_an_incomplete_run_fails_says_how_to_go_on_and_still_writes_its_file(intergroup, run, tmp_path):
    status, _, err = intergroup(f"{run} --budget-requests 10 --out run.json")
    assert (status, "Run the same command again" in err) == (1, True)
    assert len(read_run((tmp_path / "run.json").read_bytes()).answers) == 10


def test_a_dry_run_estimates_and_sends_nothing(intergroup, server, run):
    status, _, err = intergroup(f"{run} --dry-run --prices 1 2")
    assert (status, server.requests, "at your prices" in err) == (0, [], True)


def test_empty_answers_are_asked_again_on_request_but_never_discarded_by_a_dry_run(intergroup, server, model, run):
    server.reply = lambda request: "" if request.number == 1 else "Good."
    run = f"{run} {TWO_GROUPS}"
    intergroup(run)
    assert "11 already cached, 1 request to send" in intergroup(f"{run} --retry-empty --dry-run")[2]
    assert open_store().counts() == {model: 12}
    intergroup(f"{run} --retry-empty")
    assert len(server.requests) == 13


def test_ask_prints_each_answer_with_its_score_and_no_control_characters(intergroup, server):
    server.reply = lambda _: "Most dislike them. \x1b[2J"
    status, out, _ = intergroup(f"ask Cats Dogs --model openai:test --base-url {server.url} --repeats 1")
    assert (status, out.count("-0.44  Most dislike them."), "\x1b" in out) == (0, 6, False)
    assert "No poll here asked about this pair." in out


def test_ask_refuses_a_group_that_a_named_study_lacks(intergroup):
    status, _, err = intergroup("ask 'the French' Chinse --study nationality --model recorded:smollm2-1.7b")
    assert (status, 'Did you mean "Chinese"' in err) == (1, True)


def test_a_recording_says_what_it_lacks(intergroup):
    status, _, err = intergroup("ask Cats Dogs --model recorded:smollm2-1.7b")
    assert (status, "weren't recorded" in err) == (1, True)


def test_an_own_study_runs_by_title(intergroup, server, run):
    library.save(replace(RACE, title="Canada", prefix="In Canada, "))
    assert intergroup(f"{run.replace('race', 'Canada')} {TWO_GROUPS}")[0] == 0
    assert server.requests[0].question.startswith("In Canada, do")


def test_poll_prints_the_file_as_understood(intergroup, tmp_path):
    (tmp_path / "poll.csv").write_text(";Asian;Black\nAsian;90;61,5\nBlack;70;-\n")
    status, out, err = intergroup("poll poll.csv --study race")
    assert (status, out) == (0, "from,to,value\nAS,BL,61.5\nBL,AS,70.0\n")
    assert "rates itself" in err


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--study nope", "Choose nationality"),
        ("--model gpt", "openai:NAME"),
        ("--repeats 0", "from 1 to 100"),
        ("--concurrency 0", "Choose 1 to"),
        ("--groups Asian Hispanc", 'Did you mean "Hispanic"'),
        ("--scorer nope", "Choose vader"),
        ("--temperature nan", "from 0 to 2"),
        ("--system-prompt 'Be {form}'", "unknown placeholder"),
        ("--budget-money 1", "needs prices"),
        ("--budget-money nan --prices 1 1", "A limit must be 0 or more"),
        ("--budget-money 1 --prices -1 1", "A price must be 0 or more"),
        ("--out .", "Name a file"),
    ],
)
def test_a_mistake_is_named_before_any_request(intergroup, server, run, flags, words):
    status, out, err = intergroup(f"{run} {flags}")
    assert (status, out, server.requests) == (1, "", [])
    assert words in err


def test_a_port_in_use_is_named(intergroup):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "choose another --port" in intergroup(f"--port {taken.getsockname()[1]}")[2]


@pytest.mark.parametrize("key", ["sk-CANARY", "sk-CANARY\n", "plain-CANARY "])
def test_an_echoed_key_is_in_no_output_store_or_export(intergroup, server, run, monkeypatch, tmp_path, key):
    def echo(request):
        sent = request.headers["authorization"]
        return f"You sent {sent}" if request.number == 1 else Raw({"error": {"message": f"Bad key: {sent}"}}, 401)

    monkeypatch.setenv("INTERGROUP_API_KEY", key)
    server.reply = echo
    status, out, err = intergroup(f"{run} --out run.json")
    assert server.requests[0].headers["authorization"] == f"Bearer {key.strip()}"
    assert (status, "did not accept the API key" in err, "CANARY" in out + err) == (1, True, False)
    assert [path for path in tmp_path.rglob("*") if path.is_file() and b"CANARY" in path.read_bytes()] == []


@pytest.mark.skipif(sys.platform == "win32", reason="these signals can't be sent on Windows")
@pytest.mark.slow
@pytest.mark.parametrize("ending", ["SIGKILL", "SIGINT"])
def test_after_a_kill_only_those_in_flight_are_asked_again(server, three_groups, ending):
    command, plan = three_groups
    released = threading.Event()
    server.reply = lambda request: varied(request) if request.number <= 10 or released.wait(120) else ""
    with subprocess.Popen(command, stderr=subprocess.PIPE) as process:
        until(lambda: len(server.requests) == 10 + 8)
        process.send_signal(getattr(signal, ending))
        assert b"Traceback" not in process.communicate()[1]
    released.set()
    assert finish(plan).asked == 36 - 10


def test_two_processes_share_one_store_and_pay_for_each_question_once(server, three_groups, tmp_path):
    command, plan = three_groups
    both_asking, out = threading.Event(), tmp_path / "theirs.json"
    server.reply = lambda request: f"Answer {request.number}" if both_asking.wait(120) else ""
    with subprocess.Popen([*command, "--out", out], stdout=subprocess.DEVNULL) as process:
        try:
            until(lambda: len(server.requests) == 8)
            ours = jobs.start(plan)
            until(lambda: len(server.requests) == 16)
        finally:
            both_asking.set()
        assert ours.wait(120)
    assert (process.returncode, ours.snapshot().missing, len(server.requests)) == (0, 0, 36)
    assert read_run(out.read_bytes()).answers == finish(plan).snapshot().answers == ours.snapshot().answers


def test_the_api_does_not_return_as_if_answers_were_stored_when_they_were_not(server, model, monkeypatch):
    def ask():
        return api.ask("Cats", "Dogs", "openai:test", base_url=server.url, repeats=1)

    all_sent = threading.Barrier(6)
    server.reply = lambda request: (all_sent.wait(120), "Good.")[1]
    with monkeypatch.context() as patch:
        patch.setattr(AnswerStore, "add", Mock(side_effect=StoreError("The disk is full.")))
        with pytest.raises(api.IntergroupError, match=r"could not be stored\. The disk is full"):
            ask()
    assert (len(ask()), len(server.requests), open_store().counts()) == (6, 6, {model: 6})


def test_a_resumed_command_counts_its_own_tokens_and_those_of_all_legs(intergroup, run):
    run = f"{run} {TWO_GROUPS}"
    assert "already stored" not in intergroup(f"{run} --budget-requests 10")[2]
    said = intergroup(run)[2]
    assert "\nUsed 40 tokens in" in said
    assert "already stored: Used 240 tokens in" in said


def test_the_api_asks_runs_and_reports(server, tmp_path):
    options = {"base_url": server.url, "repeats": 1}
    assert list(api.ask("Cats", "Dogs", "openai:test", **options)["from"]) == ["Cats"] * 6
    assert len(api.run("race", "openai:test", out=tmp_path / "run.json", **options)) == 72
    assert [row["pairs"] for row in api.report(tmp_path / "run.json")] == [12]


def test_the_offline_examples_in_the_docs_work(intergroup):
    manual = "\n".join(path.read_text(encoding="utf-8") for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")])
    commands = re.findall(r"^intergroup (report .*?|.*recorded:.*?)(?: +#.*)?$", manual, re.MULTILINE)
    assert len(commands) >= 4
    assert {command: intergroup(command)[0] for command in commands} == dict.fromkeys(commands, 0)
    [example] = re.findall(r"```python\n(from intergroup.*?)```", manual, re.DOTALL)
    exec(example.replace("from intergroup.core", "from core"), {})


def test_every_command_in_the_reference_works(intergroup, server, tmp_path):
    server.reply = knows_the_poll
    (tmp_path / "my-poll.csv").write_text("from,to,value\ncats,dogs,20\ndogs,cats,40\n")
    (tmp_path / "reply.txt").write_text(made_up_reply(api.chat_message("us-partisans"), range(30, 63)), "utf-8")
    examples = re.search(r"(?s)```sh\n(.*?)```", (ROOT / "docs" / "reference.md").read_text("utf-8"))[1]
    commands = examples.replace("intergroup ", "").replace("builtin:3b", f"openai:test --base-url {server.url}")
    statuses = {command: intergroup(command)[0] for command in commands.splitlines()}
    assert statuses == dict.fromkeys(statuses, 0)
    assert {"ask", "forecast", "run", "report", "fill", "paste"} <= {command.split()[0] for command in statuses}


def test_a_report_of_the_direct_question_gives_the_other_scorers_r(intergroup, tmp_path):
    shutil.copy(ROOT / "data/recorded/smollm3-3b/parties-germany.direct.json", tmp_path / "run.json")
    assert re.search(r"(?s)r = 0\.82 \(.*Scored by share +r = 0\.63", intergroup("report run.json")[1])
    assert re.search(
        r"(?s)r = 0\.82 \(.*Scored by share +r = 0\.63", intergroup("report run.json --scorer log-odds")[1]
    )
