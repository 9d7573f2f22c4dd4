"""Each file in poll_files shows a kind of table that people bring."""

import csv
import random
from pathlib import Path

import pytest

from core import api
from core.cli.main import execute
from core.errors import IntergroupError
from core.results.scored import result_of
from core.results.trust import assess
from core.results.views import View
from core.study import drafts
from core.study.drafts import study_of_poll
from tests.polls import support
from tests.support import MOODS, RACE, made_up

FILES = Path(__file__).parent / "poll_files"


def table(names, *rows):
    """Rows rate columns; None is no figure."""
    cells = {(row[0], target): value for row in rows for target, value in zip(names, row[1:], strict=True)}
    return {pair: value for pair, value in cells.items() if value is not None}


THREE = {("Asian", "Black"): 70, ("Black", "Asian"): 40, ("Asian", "White"): 65}
FOUR = table(["Asian", "Black", "White"], ["Asian", None, 70, 68], ["Black", 66, None, 60])
SIX = FOUR | {("White", "Asian"): 64, ("White", "Black"): 63}
TWELVE = SIX | table(["Hispanic"], ["Asian", 71], ["Black", 72], ["White", 62])
TWELVE |= table(["Asian", "Black", "White"], ["Hispanic", 69, 67, 65])
OF_RACE = {
    "two-figure-columns.csv": THREE,
    "group-a-group-b.csv": THREE,
    "lined-up-blank-diagonal.txt": TWELVE,
    "pasted-from-pdf.txt": TWELVE,
    "sample-size-column.csv": SIX,
    "markdown-bold-names.txt": SIX,
    "errors-beneath.csv": FOUR,
}
OF_OTHERS = {
    "school-years.csv": {
        ("Year 7", "Year 8"): 55,
        ("Year 8", "Year 7"): 41,
        ("Year 9", "Year 7"): 38,
        ("Year 7", "Year 9"): 60,
    },
    "different-rows-and-columns.csv": table(
        ["Immigrants", "Muslims", "Police"],
        ["Democrats", 72, 66, 55],
        ["Republicans", 48, 42, 85],
        ["Independents", 60, 55, 68],
    ),
    "one-row-a-respondent.csv": {("cat people", "dog people"): 45, ("dog people", "cat people"): 40},
}


def read(name, study=None):
    return support.read((FILES / name).read_bytes(), study)


@pytest.mark.parametrize("name", ["clean.csv", "matrix-with-title.csv", "european-excel.csv", "typed-by-hand.txt"])
def test_the_race_poll_reads_the_same_however_it_was_kept(name):
    assert read(name, RACE).values == RACE.poll("race-anes-2016").values


@pytest.mark.parametrize("name", OF_RACE | OF_OTHERS)
def test_a_file_gives_its_pairs(name):
    assert read(name).values == (OF_RACE | OF_OTHERS)[name]


@pytest.mark.parametrize("name", OF_RACE)
def test_a_file_gives_the_same_pairs_in_a_studys_codes(name):
    named = {tuple(RACE.by_code[code].name for code in pair): value for pair, value in read(name, RACE).values.items()}
    assert named == OF_RACE[name]


@pytest.mark.parametrize(
    ("name", "words"),
    [("bad-conflicting-pair.csv", "Rows 2 and 4 give Asian → Black"), ("bad-unknown-group.csv", 'Row 3: .*"Hispanic"')],
)
def test_a_faulty_file_is_refused_with_its_row(name, words):
    with pytest.raises(IntergroupError, match=words):
        read(name, RACE)


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("two-figure-columns.csv", """Columns set aside: "% don't know"."""),
        ("sample-size-column.csv", 'Set aside as not groups: "Unweighted N".'),
        ("errors-beneath.csv", "Set aside as figures in brackets: row 3, 5."),
        ("matrix-with-title.csv", "Set aside as titles or notes: row 1, 9."),
    ],
)
def test_what_is_set_aside_is_listed(name, words):
    assert words in read(name).notes


def test_respondents_are_counted():
    poll = read("one-row-a-respondent.csv").as_poll("Pets", "warmth")
    assert poll.respondents == (("cat people", "dog people", 2), ("dog people", "cat people", 2))


def test_groups_on_one_side_only_rate_or_are_only_rated():
    study = drafts.study_of_pairs("Parties", read("different-rows-and-columns.csv").values)
    assert [group.name for group in study.groups if group.rater_only] == ["Democrats", "Republicans", "Independents"]
    assert [group.name for group in study.groups if group.target_only] == ["Immigrants", "Muslims", "Police"]
    assert len(study.pairs()) == 9


def test_a_sparse_poll_makes_a_study_of_its_own_pairs_or_of_all():
    values = read("sparse-20-groups.csv").values
    rows = list(csv.reader((FILES / "sparse-20-groups.csv").read_text().splitlines()))[1:]
    assert values == {(rater, target): float(value) for rater, target, value in rows}
    assert set(drafts.study_of_pairs("Sparse", values).pairs()) == set(values)
    assert (len(values), len(drafts.study_of_pairs("Sparse", values, all_pairs=True).pairs())) == (40, 380)


def test_a_model_that_follows_the_sparse_poll_is_called_better_than_chance():
    poll = read("sparse-20-groups.csv").as_poll("Sparse", "rating")
    noise = random.Random(1)
    leanings = {pair: value + noise.gauss(0, 9) for pair, value in poll.values.items()}

    def answer(question):
        return MOODS[min(max(int(4.5 - (leanings[question.pair] - 10) / 20), 0), 4)]

    result = result_of(made_up(answer, study_of_poll(poll, {}, all_pairs=False)), View())
    assert 0.8 < result.correlation.r < 0.95
    assert assess(result).verdict.startswith("The model agrees with the poll more than chance would")


def test_the_command_says_a_cell_in_words_and_names_the_flag_that_settles_a_doubt(tmp_path, capsys):
    path = tmp_path / "poll.csv"
    path.write_text("from,to,Trust,Fear\nAsian,Black,70,3\n")
    assert execute(["poll", str(path)]) != 0
    assert "--value Trust or --value Fear" in capsys.readouterr().err
    assert execute(["poll", str(path), "--study", "race", "--value", "Trust"]) == 0
    printed = capsys.readouterr()
    assert printed.out == "from,to,value\nAS,BL,70.0\n"
    assert "Asian people rate Black people 70." in printed.err

    with pytest.raises(IntergroupError, match="value='Trust' or value='Fear'"):
        api.read_poll(path)
    assert api.read_poll(path, value="Fear", swap=True) == {("Black", "Asian"): 3}
