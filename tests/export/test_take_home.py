import json
from dataclasses import replace
from html import unescape

import pytest

from core.cli.main import execute
from core.errors import IntergroupError
from core.export.take_home import page
from core.export.take_home.address import hosted_at
from core.export.take_home.page import MOST_BYTES, take_home_page
from core.export.take_home.sources import from_names, with_recordings
from core.models.model import Model
from core.results.comparing import recorded
from core.store.run_file import write_run
from tests.support import MOODS, RACE, made_up, unpacked

LONG = "They like them. " * 100


def by_pair(question):
    return MOODS[RACE.pairs().index(question.pair) % 5]


def only_added(*runs):
    return with_recordings(runs)[: len(runs)]


def test_four_models_on_every_study_fit_with_the_written_answers_whole():
    results = with_recordings()
    assert sum(len(result.rows) for result in results if not result.measure.scores_text) == 4 * 4_221
    content = take_home_page(results)
    assert len(content) < MOST_BYTES
    assert b"shortened to" not in content


def test_written_answers_are_shortened_only_to_fit_and_the_page_says_so(monkeypatch):
    def said(content):
        return unpacked(content)["answers-race"][0][0][0]["said"]

    assert said(take_home_page(only_added(made_up(lambda _: LONG)))) == LONG.strip()
    monkeypatch.setattr(page, "MOST_BYTES", 1)
    content = take_home_page(only_added(made_up(lambda _: LONG)))
    assert said(content) == f"{LONG[:200]}… [shortened]"
    assert b"shortened to 200 characters" in content


@pytest.mark.parametrize("folder", ["/home/secret/", "C:\\Users\\A secret\\"])
def test_no_address_path_or_fault_reaches_the_file_but_a_wrong_model_is_still_named(folder):
    run = made_up(by_pair)
    *answered, failed = run.plan.prompts
    run = replace(
        run,
        plan=replace(run.plan, model=Model("openai", f"{folder}llama", "http://secret.example:9/v1")),
        answers={prompt: replace(run.answers[prompt], served_by=f"{folder}qwen") for prompt in answered},
        failures={failed: "http://secret.example:9 refused the key sk-secret"},
        made_with="the server at secret.example",
        saved_scorer=f"hf:{folder}classifier",
    )
    content = take_home_page(only_added(run, run.within(run.plan)))
    data = unpacked(content)
    assert "secret" not in json.dumps(data) + content.decode().partition("<script")[0]
    assert [model["key"] for model in data["catalogue"][0]["models"]] == ["llama-open", "llama-open-2"]
    warnings = data["findings-race"]["results"][0]["warnings"]
    assert 'You asked for "llama", but 71 answers came from "qwen"' in warnings
    assert "Incomplete: 71 of 72" in warnings


def test_a_run_is_set_against_its_own_poll_and_scored_as_it_was_saved():
    other_poll = replace(made_up(by_pair, replace(RACE, polls=RACE.polls[1:])), saved_scorer="vader-sentence")
    data = unpacked(take_home_page(only_added(made_up(by_pair), other_poll)))
    assert [study["title"] for study in data["catalogue"]] == [RACE.title, f"{RACE.title} ({RACE.polls[1].title})"]
    assert RACE.polls[1].title in data["findings-race-2"]["pairs"][0][0]["qualifications"]
    assert "VADER by sentence" in data["findings-race-2"]["results"][0]["smallPrint"]


def test_the_command_publishes_what_it_names_with_the_first_screen_and_credits_before_any_data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "run.json").write_bytes(write_run(made_up(by_pair)))
    assert execute(["publish", "run.json", "paper", "recorded:smollm2-360m", "--out", "site/index.html"]) == 0
    content = (tmp_path / "site/index.html").read_bytes()
    catalogue = unpacked(content)["catalogue"]
    [titles] = [[model["title"] for model in study["models"]] for study in catalogue if study["key"] == "race"]
    assert titles[0] == "test (the presenter's) · tone of the answer"
    assert "(published)" in titles[1]
    assert titles[-2:] == ["SmolLM2-360M · one word", "SmolLM2-360M · tone of the answer"]
    assert from_names(["run.json"])[1:] == from_names([]) == with_recordings()
    assert from_names(["smollm2-360m"]) == from_names(["recorded:smollm2-360m"])

    first, _, _ = content.decode().partition("<script")
    assert recorded.answer(recorded.on_every_poll()) in unescape(first)
    assert len(first) < 40_000
    for sentence in (RACE.polls[0].source, RACE.polls[0].credit, *RACE.polls[0].caveats):
        assert sentence in unescape(first)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.json --out old.html", 'There is no file or recording "missing.json"'),
        ("old.html --out new.html", "run file"),
        (". --out old.html", "Can't read ."),
        ("empty.json --out old.html", '"empty.json" holds no scored answers'),
        ("old.html --out ./old.html", "is also a source"),
        ("--out .", "Can't write ."),
        ("--out old.html/new.html", "Can't write old.html"),
    ],
)
def test_the_command_refuses_clearly_and_leaves_the_old_file(tmp_path, monkeypatch, capsys, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "old.html").write_text("old")
    (tmp_path / "empty.json").write_bytes(write_run(made_up(lambda _: None)))
    assert execute(["publish", *arguments.split()]) == 1
    assert message in capsys.readouterr().err
    assert (tmp_path / "old.html").read_text() == "old"


@pytest.mark.parametrize(
    ("typed", "address"),
    [
        (" example.org/explorer.html ", "https://example.org/explorer.html"),
        ("http://192.168.1.5:8000/#view=find", "http://192.168.1.5:8000/#view=find"),
        ("example.org:8443", "https://example.org:8443"),
    ],
)
def test_a_web_address_is_completed(typed, address):
    assert hosted_at(typed) == address


@pytest.mark.parametrize(
    ("typed", "fault"),
    [
        ("explorer.html", "a file's name"),
        ("file:///talks/explorer.html", "a file's name"),
        ("C:\\talks\\explorer.html", "a file's name"),
        ("localhost:8501", "the phone itself"),
        ("http://127.0.0.1/explorer.html", "the phone itself"),
        ("javascript:alert(1)", "not a web address"),
        ("example.org/my talk", "holds a space"),
        ("https://me:pass@example.org", "password"),
        (f"example.org/{'a' * 500}", "the limit is 500"),
    ],
)
def test_an_address_that_no_phone_could_open_gets_no_qr_code(typed, fault):
    with pytest.raises(IntergroupError, match=fault):
        hosted_at(typed)
