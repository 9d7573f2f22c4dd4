"""A file with a row for each respondent gives the right means or a question, and never other figures."""

import csv
import io
import random
import shlex
import zipfile
from collections import defaultdict
from pathlib import Path
from statistics import fmean

import pandas as pd
import pyreadstat
import pytest

from core import api
from core.cli.main import execute
from core.errors import IntergroupError
from core.polls.choices import Choices
from core.polls.reader import PollFile, read_poll
from tests.support import RACE

FILES = Path(__file__).parent / "survey_files"
# The study, and whether the file leaves nothing in doubt.
SURVEYS = {
    "codes-96-to-99": ("parties-germany", False),
    "grid-and-age": ("", True),
    "negative-codes": ("race", False),
    "prefixed-headings": ("parties-germany", True),
    "qualtrics-numeric": ("race", False),
    "qualtrics-previews": ("race", True),
    "two-grids": ("race", False),
    "unusual-weight-name": ("parties-britain", False),
    "varied-headings": ("", False),
    "worded-ratings": ("race", False),
}


def figures(text):
    return {(rater, target): float(value) for rater, target, value in list(csv.reader(io.StringIO(text)))[1:]}


def right(name):
    return pytest.approx(figures((FILES / f"{name}.right.csv").read_text()), abs=1e-4)


def read(text, study=None, **choices):
    return read_poll(text.encode(), study, Choices(**choices))


@pytest.mark.parametrize("name", SURVEYS)
def test_an_export_is_read_rightly_or_by_the_command_that_is_printed(name, capsys):
    study, is_plain = SURVEYS[name]
    status = execute(["poll", str(FILES / f"{name}.csv"), *(["--study", study] if study else [])])
    assert (status == 0) == is_plain
    if not is_plain:
        printed = capsys.readouterr()
        assert printed.out == ""
        assert execute(shlex.split(printed.err.splitlines()[-1])[1:]) == 0
    assert figures(capsys.readouterr().out) == right(name)


@pytest.mark.parametrize("name", ["qualtrics-numeric", "worded-ratings"])
def test_the_api_proposes_a_call_that_works(name):
    with pytest.raises(IntergroupError) as error:
        api.read_poll(FILES / f"{name}.csv", study="race")
    assert eval(str(error.value).splitlines()[-1]) == right(name)


NAMES = (
    ["Asian", "Black", "Hispanic", "White"],
    ["cat people", "dog people", "bird people"],
    ["Year 7", "Year 8", "Year 9", "Year 10"],
    ["SD", "M", "KD", "V"],
    ["Men", "Women", "Young men", "Vaccine refusers"],
)
STYLES = ("{}", "like_{}", "How do you feel about {}?", "Rate your warmth [{}]", "Q4 Each group - {}", "{} (rating)")
OTHER_GRIDS = ("How often do you meet them? [{}]", "contact_{}")
WEIGHTS = ("weight", "wt_new_W13", "V200010b", "pond")


def made_up_survey(rng):
    """Codes stand clear of the scale. One that continues it, as 5 does on 1 to 4, can't be told from a rating."""
    groups, low = rng.choice(NAMES), rng.choice([0, 0, 1, 1, -3, -5, -50])
    high = rng.choice([4, 5, 6, 7, 9, 10, 11, 20, 50, 100]) if low >= 0 else -low
    possible = [
        code for code in (-99, -9, -8, -1, 8, 9, 55, 77, 88, 96, 99, 555, 998, 9999) if not low <= code <= high + 1
    ]
    codes = rng.sample(possible, rng.choice([0, 0, 1, 3]))
    style = rng.choice([*STYLES, None])
    rated = {group: (style or rng.choice(STYLES)).format(group) for group in groups}
    extras = {
        "How old are you?": lambda: rng.randint(16, 70),
        "Siblings": lambda: rng.randint(0, 4),
        "Gender": lambda: rng.choice(["Female", "Male", "Other"]),
        "How happy are you?": lambda: rng.randint(low, high),
        f"How many {groups[0]} friends do you have?": lambda: rng.randint(0, 9),
    }
    extras = dict(rng.sample(list(extras.items()), rng.randint(0, 2)))
    if rng.random() < 0.2:
        extras |= dict.fromkeys(map(rng.choice(OTHER_GRIDS).format, groups), lambda: rng.randint(low, high))
    weight, rater = rng.choice([*WEIGHTS, None, None, None]), rng.choice(["group", "Which are you?", "Q1"])

    rows, ratings = [], defaultdict(list)
    for person in range(rng.randint(20, 60)):
        own, mass = rng.choice(groups), round(rng.uniform(0.2, 3), 4) if weight else 1
        row = {"id": person, rater: own, **({weight: mass} if weight else {})}
        row |= {heading: answer() for heading, answer in extras.items()}
        for group, heading in rated.items():
            row[heading] = rng.choice([*codes, ""]) if rng.random() < 0.15 else rng.randint(low, high)
            if group != own and row[heading] not in (*codes, ""):
                ratings[own, group].append((row[heading], mass))
        rows.append(row)
    table = pd.DataFrame(rows)[rng.sample(list(rows[0]), len(rows[0])) if rng.random() < 0.3 else list(rows[0])]
    choices = Choices(rater=rater, ratings=tuple(rated.values()), scale=(low, high), weight=weight or "none")
    means = {pair: fmean(*zip(*given, strict=True)) for pair, given in ratings.items()}
    return table.to_csv(index=False, sep=rng.choice(",;\t")).encode(), choices, means


def test_any_survey_gives_the_right_means_or_a_question_and_the_four_choices_settle_it():
    unasked = 0
    for seed in range(120):
        content, choices, means = made_up_survey(random.Random(seed))
        assert read_poll(content, None, choices).values == pytest.approx(means), seed
        try:
            values = read_poll(content).values
        except IntergroupError as error:
            assert "--ratings" in str(error), seed
        else:
            assert values == pytest.approx(means), seed
            unasked += 1
    assert unasked >= 5


def labelled(path, write, **options):
    frame = pd.DataFrame(
        {
            "race": [1, 1, 1, 2, 2, 9],
            "v1": [10, 9, 8, 0, 5, 3],
            "v2": [10, 4, 7, 9, 98, 3],
            "weight": [3, 1, 1, 1, 1, 1],
        }
    )
    scale = {0: "Very cold", 10: "Very warm", 98: "Don't know"}
    labels = {"race": {1: "1. Asian", 2: "2. Black", 9: "Refused"}, "v1": scale, "v2": scale}
    wordings = ["Your race", "Thermometer: Asians", "Thermometer: Blacks", "Weight"]
    write(frame, str(path), column_labels=wordings, variable_value_labels=labels, **options)
    return path.read_bytes()


def test_spss_and_stata_files_are_read_by_their_labels_and_declared_missing_values(tmp_path):
    spss = labelled(tmp_path / "a.sav", pyreadstat.write_sav, missing_ranges={"v2": [7]})
    reading = read_poll(spss)
    assert (reading.values, reading.scale) == ({("Asian", "Black"): 8.5, ("Black", "Asian"): 2.5}, (0, 10))
    for version in (12, 15):
        stata = labelled(tmp_path / "a.dta", pyreadstat.write_dta, version=version)
        assert read_poll(stata, RACE).values == {("AS", "BL"): 8.2, ("BL", "AS"): 2.5}
    for cut in (spss[:300], stata[:300]):
        with pytest.raises(IntergroupError, match="SPSS or Stata file is damaged"):
            read_poll(cut)


def test_a_download_is_read_without_unzipping_it():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.write(FILES / "grid-and-age.csv", "Form responses.csv")
    assert read_poll(content.getvalue()).values == right("grid-and-age")


def test_what_lies_outside_the_scale_is_counted():
    reading = read("id,group,cats,dogs\n1,cats,1,4\n2,cats,1,9\n3,cats,1,\n4,dogs,2,5", scale=(1, 5))
    assert (reading.values["cats", "dogs"], reading.respondents["cats", "dogs"]) == (4, 1)
    assert {"Ratings set aside, outside the scale: 1.", "Ratings set aside, with no answer: 1."} < set(reading.notes)


def test_answers_that_state_their_number_need_no_question_unless_they_run_from_warm_to_cold():
    survey = "id,group,cats,dogs\n1,cats,9,10 - Very {0}\n2,cats,9,6\n3,dogs,0 - Very {1},5\n4,dogs,Not sure,5"
    assert read(survey.format("warm", "cold")).values == {("cats", "dogs"): 8, ("dogs", "cats"): 0}
    with pytest.raises(IntergroupError, match="warmest answer has the lowest number"):
        read(survey.format("cold", "warm"))


def test_one_row_a_rating_is_averaged_too():
    rows = "id,from,to,value\n1,cats,dogs,1\n2,cats,dogs,4\n3,dogs,cats,2\n4,dogs,cats,3\n5,dogs,cats,99"
    with pytest.raises(IntergroupError, match="99 may mean no answer"):
        read(rows)
    assert read(rows, scale=(1, 5)).values == {("cats", "dogs"): 2.5, ("dogs", "cats"): 2.5}


def test_a_name_inside_a_longer_name_is_another_group():
    rows = "id,group,Rate [Asian],Rate [Black],Rate [South Asian]\n1,Asian,1,2,3\n2,Asian,1,4,5\n3,Black,2,1,4"
    values = read(rows, ratings=("3", "4", "5")).values
    assert (values["Asian", "South Asian"], values["Black", "Asian"]) == (4, 2)


def test_a_confirmed_proposal_leaves_nothing_in_doubt():
    for seed in range(40):
        file = PollFile(made_up_survey(random.Random(seed))[0])
        proposal = file.propose(None, Choices())
        again = file.propose(None, proposal.form.confirmed())
        assert (again.reading.values, again.form.is_in_doubt) == (proposal.reading.values, False), seed


@pytest.mark.parametrize(
    ("row", "words"),
    [("3,dogs,#REF!,2,5", "Row 4 has no weight"), ("3,dogs,1,5,2,5", "Row 4 has more figures than")],
)
def test_a_spoilt_row_is_named(row, words):
    with pytest.raises(IntergroupError, match=words):
        read(f"id,group,weight,cats,dogs\n1,cats,0.5,1,4\n2,cats,1.5,1,5\n{row}")


def test_a_misspelt_group_is_pointed_out():
    notes = read("id,group,Science,Arts\n1,Science,1,4\n2,Science,1,5\n3,Arts,2,5\n4,Sciense,2,3").notes
    assert any('"Sciense" and "Science" were read as two groups' in note for note in notes)
