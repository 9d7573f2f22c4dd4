"""One result, reached by every route, has the same figures."""

import csv
import io
import json
import re
from statistics import correlation

import pytest

from core import api
from core.cli.main import execute
from core.export.take_home import from_names, take_home_page
from core.store.recordings import find_recording
from pages.widgets import downloads
from tests.support import unpacked

STUDY, MODEL = "parties-germany", "recorded:smollm3-3b"
R, MISS, GUESS = "0.82", "1.2", "1.9"
FINDING = f"It is typically {MISS} points off, on a −5 to 5 scale. A blind guess is {GUESS} off."


def described(tab):
    return " ".join(chart.proto.alt for chart in tab.app.get("vega_lite_chart"))


@pytest.fixture
def menus(monkeypatch):
    """What the latest page offers under Download."""
    offered = []
    monkeypatch.setattr(downloads, "_menu", lambda _, contents, *__: offered.append(contents))
    return offered


def test_the_pages_the_downloads_and_the_command_agree(visit, menus, tmp_path, capsys):
    assert f"Germany (−5 to 5): better: {MISS} off; a guess, {GUESS}" in described(visit())

    compare = described(visit("compare", study=STUDY))
    for words in (f"SmolLM3-3B, one word: {MISS}", f"A blind guess: {GUESS}", f"SmolLM3-3B, one word: r = {R}"):
        assert words in compare
    board = next(file for file in menus[-1]().files if file.name.endswith(".csv")).make().decode("utf-8-sig")
    [row] = [row for row in csv.DictReader(io.StringIO(board)) if "SmolLM3" in row["name"]]
    assert f"{float(row['r']):.2f}" == R

    [run] = [run for run in find_recording(MODEL).runs if run.plan.study.id == STUDY]
    assert f"SmolLM3-3B{MISS} points{R}" in visit("compare", show="two", cell=run.id).text
    for tab in (
        visit("compare", show="one", cell=run.id),
        visit("study", result=run.id),
        visit("study", model="builtin:3b", study=STUDY, measure="direct"),
        visit("study", model=MODEL, study=STUDY),
    ):
        assert (FINDING in tab.text, f"r = {R}" in tab.text, "not clearly" in tab.text) == (True, True, False)

    menu = menus[-1]()
    files = {file.label: file.make() for file in menu.files}
    picture = " ".join(re.sub("<.*?>", " ", next(iter(menu.pictures.values())).svg()).split())
    for words in (files["Report (HTML)"].decode(), picture):
        assert (FINDING in words, f"r = {R}" in words) == (True, True)
    pairs = list(csv.DictReader(io.StringIO(files["Pair scores (CSV)"].decode("utf-8-sig"))))
    assert f"{correlation(*([float(pair[side]) for pair in pairs] for side in ('score', 'poll'))):.2f}" == R
    assert FINDING in json.dumps(unpacked(take_home_page(from_names([MODEL]))), ensure_ascii=False)

    (tmp_path / "run.json").write_bytes(files["Run file"])
    [saved] = api.report(tmp_path / "run.json")
    execute(["report", "smollm3-3b", "--measure", "direct", "--json"])
    [printed] = [row for row in json.loads(capsys.readouterr().out) if row["study"] == STUDY]
    for row in (saved, printed):
        assert (f"{row['r']:.2f}", f"{row['miss']:.1f}", f"{row['guess_miss']:.1f}") == (R, MISS, GUESS)


@pytest.mark.parametrize("page", ["", "study"], ids=["home", "study"])
@pytest.mark.parametrize(("poll", "r"), [("race-pew-2019", "0.18"), ("race-anes-2020", "0.34")])
def test_the_poll_in_the_address_counts_on_each_page(visit, page, poll, r):
    assert f"Over 12 pairs, r = {r}" in visit(page, study="race", poll=poll).text
