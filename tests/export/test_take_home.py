import json
import re
from dataclasses import replace
from html import unescape

import pytest

from core.cli.main import execute
from core.errors import IntergroupError
from core.export import take_home
from core.export.take_home import MOST_BYTES, from_names, hosted_at, take_home_page, with_recordings
from core.results import published, recorded
from core.results.pair.finding import finding_of
from core.store.pastes import keep_paste
from core.store.run_file import write_run
from tests.export.support import PARTISANS, by_pair, pasted, with_secrets
from tests.support import NATIONALITY, RACE, made_up, unpacked

LONG = "They like them. " * 100


def only_added(*runs):
    return with_recordings(runs)[: len(runs)]


def first_screen(content):
    return unescape(content.decode().partition("<script")[0])


def test_four_models_on_every_study_fit_with_the_written_answers_whole():
    results = with_recordings()
    assert sum(len(result.rows) for result in results if not result.measure.scores_text) == 4 * (4_221 + 99)
    content = take_home_page(results)
    assert len(content) < MOST_BYTES
    assert b"shortened to" not in content
    [partisans] = [study for study in unpacked(content)["catalogue"] if study["key"] == "us-partisans"]
    assert [model["title"].partition(" · ")[2] for model in partisans["models"]] == ["one word"] * 4 + [
        "asked another way"
    ]


def test_it_opens_on_an_example_and_the_bars_with_each_whole_paste_among_them():
    opening = first_screen(take_home_page(only_added(pasted("Whole"), pasted("Cut short", lines=20))))
    example, day = recorded.examples()[0], pasted("Whole").dates
    in_order = [example.row.question.prompt.text, example.opening, example.polled, "How far off is it?"]
    assert sorted(in_order, key=opening[opening.index("<dl") :].index) == in_order
    bars = opening.partition('id="misses"')[2].partition("</ul>")[0]
    assert re.findall(r"<span>(.+?)</span> <strong.*?>(.+?)<", bars) == [
        ("A blind guess", "15"),
        ("SmolLM3-3B, a small model on a laptop", "11"),
        ("ChatGPT of 2023 (published)", "5"),
        (f"Whole (pasted {day})", "3"),
    ]
    assert published.chatgpt().caveat in opening
    assert published.chatgpt().source_notes[0] in opening


def test_a_paste_is_published_unasked_only_if_its_poll_is_a_shipped_one():
    own_poll = replace(PARTISANS.polls[0], title="Our members", cells=PARTISANS.polls[0].cells[1:], respondents=())
    keep_paste(pasted("Public"))
    keep_paste(pasted("Private", replace(PARTISANS, polls=(own_poll,))))
    assert [result.model for result in from_names([]) if result.origin == "pasted"] == ["Public"]


def test_a_pair_that_the_poll_lacks_gets_the_one_forecast_and_no_slider():
    poll = NATIONALITY.polls[0]
    study = replace(NATIONALITY, polls=(replace(poll, cells=poll.cells[1:]),))
    [result] = only_added(made_up(by_pair, study))
    [lacking] = study.unpolled_pairs(result.poll)
    shown = unpacked(take_home_page((result,)))["findings-nationality"]["pairs"][result.pairs.index(lacking)][0]
    forecast = result.forecaster.forecast(lacking, result.scores[lacking])
    [mark] = shown["scale"]["marks"]
    assert (mark["kind"], mark["at"], *mark["range"]) == ("forecast", *map(round, forecast))
    assert (shown["account"], shown["guess"]) == (finding_of(result, lacking).account, None)


def test_written_answers_are_shortened_only_to_fit_and_the_page_says_so(monkeypatch):
    def said(content):
        return unpacked(content)["answers-race"][0][0][0]["said"]

    assert said(take_home_page(only_added(made_up(lambda _: LONG)))) == LONG.strip()
    monkeypatch.setattr(take_home, "_MOST_CHARACTERS", 1)
    content = take_home_page(only_added(made_up(lambda _: LONG)))
    assert said(content) == f"{LONG[:200]}… [shortened]"
    assert b"shortened to 200 characters" in content


@pytest.mark.parametrize("folder", ["/home/secret/", "C:\\Users\\A secret\\"])
def test_no_address_path_or_fault_reaches_the_file_but_a_wrong_model_is_still_named(folder):
    run = with_secrets(made_up(by_pair), folder)
    content = take_home_page(only_added(run, run.within(run.plan)))
    data = unpacked(content)
    assert "secret" not in json.dumps(data) + content.decode().partition("<script")[0]
    assert [model["key"] for model in data["catalogue"][0]["models"]] == ["llama-open", "llama-run-2-open"]
    warnings = data["findings-race"]["results"][0]["warnings"]
    assert 'You asked for "llama", but 71 answers came from "qwen"' in warnings
    assert "incomplete: it has 71 of 72" in warnings


def test_a_run_is_set_against_its_own_poll_and_scored_as_it_was_saved():
    other_poll = replace(made_up(by_pair, replace(RACE, polls=RACE.polls[1:])), saved_scorer="vader-sentence")
    data = unpacked(take_home_page(only_added(made_up(by_pair), other_poll)))
    assert [study["title"] for study in data["catalogue"]] == [RACE.title, f"{RACE.title} ({RACE.polls[1].title})"]
    assert RACE.polls[1].title in data["findings-race-2"]["pairs"][0][0]["account"]
    assert "VADER by sentence" in data["findings-race-2"]["results"][0]["smallPrint"]


def test_the_command_publishes_what_it_names_with_the_first_screen_and_credits_before_any_data(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "run.json").write_bytes(write_run(made_up(by_pair)))
    assert execute(["publish", "run.json", "paper", "recorded:smollm2-360m", "--out", "site/index.html"]) == 0
    content = (tmp_path / "site/index.html").read_bytes()
    catalogue = unpacked(content)["catalogue"]
    [titles] = [[model["title"] for model in study["models"]] for study in catalogue if study["key"] == "race"]
    assert titles[0] == "test (the presenter's) · written answers"
    assert "(published)" in titles[1]
    keys = [model["key"] for study in catalogue for model in study["models"]]
    assert "the-paper-s-sample-tables-open" in keys  # as links to earlier pages name it
    assert titles[-2:] == ["SmolLM2-360M (recorded) · one word", "SmolLM2-360M (recorded) · written answers"]
    assert from_names(["run.json"])[1:] == from_names([]) == with_recordings()
    assert from_names(["smollm2-360m"]) == from_names(["recorded:smollm2-360m"])

    first = first_screen(content)
    assert recorded.how_often_it_helps(recorded.on_every_poll()) in first
    assert len(first) < 40_000
    for sentence in (RACE.polls[0].source, RACE.polls[0].credit, *RACE.polls[0].caveats):
        assert sentence in first


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("missing.json --out old.html", 'There is no file or recording "missing.json"'),
        ("old.html --out new.html", "run file"),
        (". --out old.html", "Can't read ."),
        ("empty.json --out old.html", '"empty.json" holds no scored answers'),
        ("old.html --out ./old.html", "is also a source"),
        ("--out empty.json", "is not a web page, and would be lost"),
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
