import csv
import json
import shlex
from dataclasses import replace

import pytest

from core import api
from core.cli.main import execute
from core.measures.chat_list import ChatList
from core.store.pastes import pastes
from core.store.run_file import read_run
from core.study import library
from tests.measures.support import made_up_reply
from tests.support import NATIONALITY, knows_the_poll

POLL = NATIONALITY.poll()
HOLES = [("Chinese", "French"), ("Korean", "Japanese"), ("American", "Russian")]


@pytest.fixture
def intergroup(capsys, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    return lambda line: (execute(shlex.split(line)), *capsys.readouterr())


@pytest.fixture
def fill(intergroup, server):
    server.reply = knows_the_poll
    return lambda flags: intergroup(f"fill --model openai:test --base-url {server.url} {flags}")


@pytest.fixture
def holes():
    names = {group.code: group.name for group in NATIONALITY.groups}
    cells = tuple(cell for cell in POLL.cells if (names[cell[0]], names[cell[1]]) not in HOLES)
    return library.save(replace(NATIONALITY, title="Holes", polls=(replace(POLL, cells=cells),)))


def rows_of(printed):
    header, *rows = csv.reader(printed.splitlines())
    assert header == ["from", "to", "forecast", "low", "high"]
    return {(rater, target): tuple(map(float, figures)) for rater, target, *figures in rows}


def test_fill_prints_each_missing_pair_as_forecast_and_the_api_do_and_asks_nothing_twice(fill, holes, server):
    status, out, err = fill("--study Holes")
    rows = rows_of(out)
    assert (status, list(rows), len(server.requests)) == (0, HOLES, 42 * 3)
    assert "With the model, filled-in pairs are typically" in err
    for names, figures in rows.items():
        one = api.forecast(*names, "openai:test", study="Holes", base_url=server.url)
        assert figures == pytest.approx((one["forecast"], one["low"], one["high"]), abs=1e-4)
        polled = POLL.values[tuple(holes.group_named(name).code for name in names)]
        assert one["forecast"] == pytest.approx(polled, abs=6)
        assert one["miss"] < one["rival_miss"] < one["guess_miss"]
    table = api.fill("Holes", "openai:test", base_url=server.url)
    assert {(row[0], row[1]): tuple(row[2:]) for row in table.to_numpy()} == rows
    assert all(note in err for note in table.attrs["notes"])
    assert len(server.requests) == 42 * 3


def test_a_whole_poll_costs_nothing_until_a_group_is_added(fill, server):
    status, out, err = fill("--study nationality")
    assert (status, rows_of(out), server.requests, "has every pair" in err) == (0, {}, [], True)
    status, out, _ = fill("--study nationality --add =Peruvians")
    assert (status, len(rows_of(out))) == (0, 8 + 6)
    assert ("'=Peruvians", "Thai") in rows_of(out)


def test_a_recording_fills_the_pairs_that_it_holds(intergroup, holes):
    status, out, _ = intergroup("fill --study Holes --model recorded:smollm3-3b")
    assert (status, list(rows_of(out))) == (0, HOLES)


def test_an_incomplete_fill_prints_no_figures(fill, holes):
    assert fill("--study Holes --budget-requests 125")[:2] == (1, "")
    assert fill("--study Holes")[0] == 0


@pytest.mark.parametrize(("flags", "words"), [("--study race --poll anes", "Choose from"), ("--study Bare", "no poll")])
def test_a_poll_that_is_not_there_is_named_before_any_request(fill, server, flags, words):
    library.save(replace(NATIONALITY, title="Bare", polls=()))
    status, out, err = fill(flags)
    assert (status, out, server.requests, words in err) == (1, "", [], True)


def reply_to(asked, off=3, **options):
    return made_up_reply(asked.message, [abs(POLL.values.get(pair, 50) - off) for pair in asked.pairs], **options)


def test_a_pasted_reply_is_a_run_that_is_kept_and_can_be_reported(intergroup, tmp_path):
    asked = ChatList.of(NATIONALITY)
    assert intergroup("paste --study nationality")[:2] == (0, f"{api.chat_message('nationality')}\n")
    (tmp_path / "reply.txt").write_text(reply_to(asked), encoding="utf-8-sig")
    status, out, err = intergroup("paste --study nationality --reply reply.txt --name Testbot --out run.json")
    assert (status, out.count(" → "), "Testbot is typically 3 points off the poll." in out) == (0, 42, True)
    [row] = json.loads(intergroup("report run.json --json")[1])
    assert (row["model"], row["measure"], row["questions"]) == ("pasted:Testbot", "estimate", "estimate")
    assert (row["pairs"], row["seems_recalled"]) == (42, False)
    [paste] = pastes()
    assert paste.id in err
    assert api.report(paste.id) == [row | {"model": paste.id}]
    assert "(pasted 20" in intergroup("report run.json")[1]


def test_the_polls_own_figures_seem_recalled(tmp_path):
    api.paste("nationality", reply_to(ChatList.of(NATIONALITY), off=0), "Testbot", out=tmp_path / "run.json")
    assert api.report(tmp_path / "run.json")[0]["seems_recalled"] is True
    assert api.report("paper")[0]["seems_recalled"] is None


def test_a_reply_cut_short_still_writes_its_file_and_fails(intergroup, tmp_path):
    reply = reply_to(ChatList.of(NATIONALITY), lines=30)
    (tmp_path / "reply.txt").write_bytes(reply.encode())
    status, _, err = intergroup("paste --study nationality --reply reply.txt --name Testbot --out run.json")
    run = read_run((tmp_path / "run.json").read_bytes())
    assert (status, "12 of 42 pairs have no number" in err, len(run.answers), run.reply) == (1, True, 30, reply)
    with pytest.warns(UserWarning, match="12 of 42"):
        assert len(api.paste("nationality", reply, "Testbot", out=tmp_path / "again.json")) == 30
    assert (tmp_path / "again.json").exists()


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        ("--study world --reply reply.txt --name A", "another list"),
        ("--study nationality --reply reply.txt", "which chatbot"),
        ("--study nationality --reply reply.txt --name A --out .", "Name a file"),
        ("--study nationality --reply reply.docx --name A", "not text in UTF-8"),
        ("--study nationality --out run.json", "--reply"),
        ("--study nationality --part 2", "has 1 part"),
    ],
)
def test_a_bad_paste_is_named_and_keeps_nothing(intergroup, tmp_path, flags, words):
    (tmp_path / "reply.txt").write_text(reply_to(ChatList.of(NATIONALITY)), encoding="utf-8")
    (tmp_path / "reply.docx").write_bytes(b"PK\x03\x04\xff")
    status, out, err = intergroup(f"paste {flags}")
    assert (status, out, words in err, pastes()) == (1, "", True, [])


def test_the_parts_of_a_pasted_list_fill_a_poll_together(intergroup, holes):
    add = ["Peruvians", "Chileans"]

    def paste(part):
        reply = reply_to(ChatList.named("Holes", part, None, True, add))
        return api.paste("Holes", reply, "Testbot", part=part, add=add).attrs["model"]

    command = f"fill --study {holes.id} --model {paste(1)}"
    status, out, err = intergroup(command)
    assert (status, out, "part" in err) == (1, "", True)
    paste(2)
    status, out, _ = intergroup(command)
    assert (status, len(rows_of(out))) == (0, 8 * 9 - 39)
    assert rows_of(out)["Korean", "Japanese"][0] == pytest.approx(POLL.values["KR", "JP"], abs=5)
