"""A file with a row for each respondent gives the right means or a question, and never other figures."""

import csv
import io
import random
import shlex
import zipfile
from collections import defaultdict
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import fmean

import pandas as pd
import pyreadstat
import pytest

from core import api, limits
from core.cli.main import execute
from core.cli.polls import as_flag
from core.errors import IntergroupError
from core.polls.choices import Choices
from core.polls.from_file import PollFile, read_unasked
from tests.polls.support import read
from tests.support import RACE

FILES = Path(__file__).parent / "survey_files"
PLAIN = {"grid-and-age", "libreoffice", "prefixed-headings", "qualtrics-previews", "stray-byte", "zipped-on-a-mac"}
STUDIES = dict.fromkeys(
    ["negative-codes", "qualtrics-numeric", "qualtrics-previews", "two-grids", "worded-ratings"], "race"
)
STUDIES |= dict.fromkeys(["codes-96-to-99", "prefixed-headings"], "parties-germany")
STUDIES |= {"unusual-weight-name": "parties-britain"}
NOT_IN_THE_FILE = {"answer-codes": {"=SQ001": "=Cyclists", "=SQ002": "=Drivers", "=SQ003": "=Walkers"}}
SURVEYS = sorted(path for path in FILES.iterdir() if path.with_suffix(".right.csv").exists())


def figures(text):
    return {(rater, target): float(value) for rater, target, value in list(csv.reader(io.StringIO(text)))[1:]}


def right(name):
    return pytest.approx(figures((FILES / f"{name}.right.csv").read_text("utf-8")), abs=1e-4)


@pytest.mark.parametrize("path", SURVEYS, ids=lambda path: path.stem)
def test_an_export_is_read_rightly_or_by_the_command_that_is_printed(path, capsys):
    status = execute(["poll", str(path), *(["--study", STUDIES[path.stem]] if path.stem in STUDIES else [])])
    printed = capsys.readouterr()
    assert (status == 0, "Counts as" in printed.err) == (path.stem in PLAIN, True)
    if status:
        assert printed.out == ""
        command = printed.err.splitlines()[-1]
        for code, name in NOT_IN_THE_FILE.get(path.stem, {}).items():
            command = command.replace(code, name)
        assert execute(shlex.split(command)[1:]) == 0
        printed = capsys.readouterr()
    assert figures(printed.out) == right(path.stem)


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
    """It gives the rows, the labels of the stored ratings, the choices that settle it, and its right means.

    A code with no label stands clear of the scale, or off its steps. One that continues it can't be told from a rating.
    """
    groups, low = rng.choice(NAMES), rng.choice([0, 0, 1, 1, -3, -5, -50])
    high = rng.choice([4, 5, 6, 7, 9, 10, 11, 20, 50, 100, 100]) if low >= 0 else -low
    steps = range(low, high + 1, rng.choice([1, 5]) if (low, high) == (0, 100) else 1)
    possible = (-99, -88, -9, -8, -1, 8, 9, 55, 77, 88, 96, 99, 555, 998, 9999)
    codes = rng.sample([code for code in possible if code not in steps and code != high + 1], rng.choice([0, 0, 1, 3]))
    stored, labels = {step: step for step in steps}, {}
    kind = rng.choice(["plain", "plain", "ends", "shifted", "shuffled"]) if len(steps) <= 11 else "plain"
    if kind == "ends":
        labels = {low: "Very cold", high: "Very warm"}
    elif kind != "plain":
        places = range(1, len(steps) + 1)
        stored = dict(zip(steps, places if kind == "shifted" else rng.sample(places, len(steps)), strict=True))
        labels = {place: str(step) for step, place in stored.items()}
    if kind != "plain":
        codes = rng.choice([[], [max(stored.values()) + 1], [-9, 99]])
        labels |= dict.fromkeys(codes, rng.choice(["Weiß nicht", "No sabe"]))

    style = rng.choice([*STYLES, None])
    rated = {group: (style or rng.choice(STYLES)).format(group) for group in groups}
    extras = {
        "How old are you?": lambda: rng.randint(16, 70),
        "Siblings": lambda: rng.randint(0, 4),
        "Gender": lambda: rng.choice(["Female", "Male", "Other"]),
        "How happy are you?": lambda: rng.randint(low, high),
        f"How many {groups[0]} friends do you have?": lambda: rng.randint(0, 9),
        "Weight (none)": lambda: 1,
    }
    extras = dict(rng.sample(list(extras.items()), rng.randint(0, 2)))
    if rng.random() < 0.2:
        extras |= dict.fromkeys(map(rng.choice(OTHER_GRIDS).format, groups), lambda: rng.randint(low, high))
    weight, rater = rng.choice([*WEIGHTS, None, None, None]), rng.choice(["group", "Which are you?", "Q1"])
    if weight and rng.random() < 0.3:
        extras[rng.choice(["design weight", "w2"])] = lambda: round(rng.uniform(0.2, 3), 4)

    rows, ratings = [], defaultdict(list)
    for person in range(rng.randint(20, 60)):
        own, mass = rng.choice(groups), round(rng.uniform(0.2, 3), 4) if weight else 1
        row = {"id": person, rater: own, **{heading: answer() for heading, answer in extras.items()}}
        row |= {weight: mass} if weight else {}
        for group, heading in rated.items():
            rating = rng.choice(steps) if rng.random() > 0.15 else None
            row[heading] = rng.choice([*codes, None]) if rating is None else stored[rating]
            if group != own and rating is not None:
                ratings[own, group].append((rating, mass))
        rows.append(row)
    table = pd.DataFrame(rows)[rng.sample(list(rows[0]), len(rows[0])) if rng.random() < 0.3 else list(rows[0])]
    given = set(table[list(rated.values())].stack())
    answers = tuple((str(code), None) for code in codes if code in given)
    answers += tuple((str(end), end) for end in (low, high) if end in given and kind == "ends")
    choices = Choices(rater=rater, ratings=tuple(rated.values()), scale=(low, high), weight=weight or "none")
    means = {pair: fmean(*zip(*both, strict=True)) for pair, both in ratings.items()}
    return table, dict.fromkeys(rated.values(), labels), replace(choices, answer=answers), means


def as_csv(table, labels, rng, path):
    for heading, named in labels.items():
        texts = {code: f"{code} = {label}" for code, label in named.items()}
        table = table.assign(**{heading: table[heading].map(lambda code, texts=texts: texts.get(code, code))})
    return table.to_csv(index=False, sep=rng.choice(",;\t"), float_format="%g").encode()


def as_labelled(write, table, labels, rng, path):
    names = {heading: f"v{at}" for at, heading in enumerate(table)}
    named = {names[heading]: labels[heading] for heading in labels if labels[heading]}
    write(table.rename(columns=names), str(path), column_labels=list(table), variable_value_labels=named)
    return path.read_bytes()


@pytest.mark.parametrize(
    ("write", "seeds"),
    [
        (as_csv, range(150)),
        (partial(as_labelled, pyreadstat.write_sav), range(150, 154)),
        (partial(as_labelled, pyreadstat.write_dta), range(160, 164)),
    ],
    ids=["csv", "sav", "dta"],
)
def test_a_survey_gives_the_right_means_or_a_question_whose_answer_leads_to_them(write, seeds, tmp_path):
    unasked = 0
    for seed in seeds:
        rng = random.Random(seed)
        table, labels, choices, means = made_up_survey(rng)
        file = PollFile(write(table, labels, rng, tmp_path / "survey"))
        assert read_unasked(file, choices, as_flag, " ".join)[0].values == pytest.approx(means), seed
        proposal = file.propose(Choices())
        if not proposal.findings.is_in_doubt:
            assert proposal.reading.values == pytest.approx(means), seed
            unasked += 1
        elif proposal.reading:
            again = file.propose(proposal.findings.confirmed)
            assert (again.reading.values, again.findings.is_in_doubt) == (proposal.reading.values, False), seed
    assert unasked >= len(seeds) // 30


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
    reading = read(spss, scale=(0, 10))
    assert (reading.values, reading.scale) == ({("Asian", "Black"): 8.5, ("Black", "Asian"): 2.5}, (0, 10))
    for version in (12, 15):
        stata = labelled(tmp_path / "a.dta", pyreadstat.write_dta, version=version)
        assert read(stata, RACE, scale=(0, 10)).values == {("AS", "BL"): 8.2, ("BL", "AS"): 2.5}
    for cut in (spss[:300], stata[:300]):
        with pytest.raises(IntergroupError, match="SPSS or Stata file is damaged"):
            read(cut)


def test_a_download_is_read_without_unzipping_it():
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.write(FILES / "grid-and-age.csv", "Form responses.csv")
        archive.writestr("README.txt", "About our survey")
    assert read(content.getvalue()).values == right("grid-and-age")


def test_a_stata_13_file_in_utf_8_keeps_its_names(tmp_path):
    frame = pd.DataFrame({"group": [1, 1, 2, 2], "v1": [1, 2, 3, 4], "v2": [5, 4, 3, 2]})
    labels = {"group": {1: "Français", 2: "Québécois"}}
    options = {"column_labels": ["Groupe", "Français", "Québécois"], "variable_value_labels": labels, "version": 13}
    pyreadstat.write_dta(frame, str(tmp_path / "a.dta"), **options)
    assert read((tmp_path / "a.dta").read_bytes()).values["Français", "Québécois"] == 4.5


def test_a_file_that_crashes_its_reader_gets_a_message():
    with pytest.raises(IntergroupError, match="SPSS or Stata file is damaged"):
        read((FILES / "bad-damaged.sav").read_bytes())


@pytest.mark.parametrize("limit", ["POLL_SECONDS", "POLL_MEMORY_BYTES"])
def test_a_reader_that_takes_too_much_is_stopped(monkeypatch, limit):
    monkeypatch.setattr(limits, limit, 0)
    with pytest.raises(IntergroupError, match="too much time or memory"):
        read((FILES / "choice-ids.sav").read_bytes())


def test_what_lies_outside_the_scale_is_no_answer():
    reading = read("id,group,cats,dogs\n1,cats,1,4\n2,cats,1,9\n3,cats,1,\n4,dogs,2,5", scale=(1, 5))
    assert (reading.values["cats", "dogs"], reading.respondents["cats", "dogs"]) == (4, 1)


def test_worded_answers_are_asked_about_until_a_scale_is_given_that_they_agree_with():
    survey = "id,group,cats,dogs\n1,cats,9,10 - Very {0}\n2,cats,9,6\n3,dogs,0 - Very {1},5\n4,dogs,Not sure,5"
    assert read(survey.format("warm", "cold"), scale=(0, 10)).values == {("cats", "dogs"): 8, ("dogs", "cats"): 0}
    for words, scale in ((("warm", "cold"), (None, None)), (("cold", "warm"), (0, 10)), (("así", "asá"), (0, 10))):
        with pytest.raises(IntergroupError, match='What should "0 - Very'):
            read(survey.format(*words), scale=scale)


def test_codes_of_which_only_some_have_a_shifted_label_are_asked_about_even_with_a_scale():
    with pytest.raises(IntergroupError, match=r'What should "1 = 0", "2", .*"11 = 10" count as'):
        read("id,group,cats,dogs\n1,cats,9,11 = 10\n2,cats,9,10\n3,dogs,1 = 0,5\n4,dogs,2,5", scale=(0, 10))


@pytest.mark.parametrize(
    ("about_dogs", "about_cats", "means"),
    [
        (("11 = 10 - like", "10"), ("1 = 0 - dislike", "2"), (9.5, 0.5)),
        (("1 = Very warm", "2 = Warm"), ("1 = Very cold", "5 = Very warm"), (3.5, 2.5)),
        (("1 = Very favourable", "2 = Favourable"), ("3 = Unfavourable", "4 = Very unfavourable"), (3.5, 1.5)),
        (("Very warm 10", "9"), ("Very cold 0", "1"), (9.5, 0.5)),
    ],
)
def test_the_proposal_follows_the_labels_where_codes_are_shifted_or_reversed(about_dogs, about_cats, means):
    rows = [f"{at},cats,,{answer}" for at, answer in enumerate(about_dogs)]
    rows += [f"{at},dogs,{answer}," for at, answer in enumerate(about_cats, start=2)]
    file = PollFile("\n".join(["id,group,cats,dogs", *rows]).encode())
    proposal = file.propose(Choices())
    assert proposal.findings.is_in_doubt
    assert tuple(file.propose(proposal.findings.confirmed).reading.values.values()) == means


@pytest.mark.parametrize(
    ("answers", "scale"),
    [(range(6), (0, 5)), (range(21), (0, 20)), ([*range(1, 6), *[-9] * 9], (1, 5)), ([-99, -88, 0, 35, 100], (0, 100))],
)
def test_an_unusual_scale_is_proposed_and_asked_about(answers, scale):
    rows = "".join(f"\n{at},{['cats', 'dogs'][at % 2]},{answer},{answer}" for at, answer in enumerate(answers))
    with pytest.raises(IntergroupError, match="--scale {} {}$".format(*scale)):
        read(f"id,group,cats,dogs{rows}")


@pytest.mark.parametrize(
    ("row", "question"),
    [("3,the cats,1,2", 'Which group is meant by "the cats"'), ("3,cats,1,None", 'What should "None" count as')],
)
def test_one_odd_word_among_plain_answers_is_asked_about(row, question):
    with pytest.raises(IntergroupError, match=question):
        read(f"id,group,cats,dogs\n1,cats,1,2\n2,dogs,3,4\n4,dogs,3,4\n{row}")


def test_a_number_names_the_answer_with_that_code_and_not_another_with_that_label():
    content = (FILES / "choice-ids.sav").read_bytes()
    answers = PollFile(content).propose(Choices(answer=(("5", None),))).codebook.answers
    assert (answers["5 = 3"].number, answers["3 = 5"].number) == (None, 5)


def test_one_row_a_rating_is_averaged_too():
    rows = "id,from,to,value\n1,cats,dogs,1\n2,cats,dogs,4\n3,dogs,cats,2\n4,dogs,cats,3\n5,dogs,cats,99"
    with pytest.raises(IntergroupError, match="no answer  99"):
        read(rows)
    assert read(rows, scale=(1, 5)).values == {("cats", "dogs"): 2.5, ("dogs", "cats"): 2.5}


def test_a_name_inside_a_longer_name_is_another_group():
    rows = "id,group,Rate [Asian],Rate [Black],Rate [South Asian]\n1,Asian,1,2,3\n2,Asian,1,4,5\n3,Black,2,1,4"
    values = read(rows, ratings=("3", "4", "5")).values
    assert (values["Asian", "South Asian"], values["Black", "Asian"]) == (4, 2)


@pytest.mark.parametrize(
    ("row", "words"),
    [
        ("3,dogs,#REF!,2,5", "Row 4 has no weight"),
        ("3,dogs,-9,2,5", "Row 4 has no weight"),
        ("3,dogs,1,5,2,5", "Row 4 has more cells than"),
        ("3,dogs,1,5,2,fun", "Row 4 has more cells than"),
    ],
)
def test_a_spoilt_row_is_named(row, words):
    with pytest.raises(IntergroupError, match=words):
        read(f"id,group,weight,cats,dogs\n1,cats,0.5,1,4\n2,cats,1.5,1,5\n{row}")


def test_a_misspelt_group_is_pointed_out():
    notes = read("id,group,Science,Arts\n1,Science,1,4\n2,Science,1,5\n3,Arts,2,5\n4,Sciense,2,3").notes
    assert any('"Sciense" and "Science" were read as two groups' in note for note in notes)


def test_surveymonkeys_two_rows_of_headings_are_joined():
    rows = "".join(f"\n{at},{['cats', 'dogs'][at % 2]},{at % 5 + 1},{5 - at % 5}" for at in range(20))
    headings = "Respondent ID,Which group are you in?,How warm do you feel?,\n,Response,cats,dogs"
    assert read(headings + rows).values == read(f"id,group,cats,dogs{rows}").values


def qualtrics(question, extra=("Q3", "Age?", "QID3"), extra_cells=(30, 31, 32, 33)):
    """Cats give dogs 4 and 5, and dogs give cats 1, 2 and 3."""
    name, wording, import_id = extra
    rows = [["ResponseId", name, "Q1", "Q2_1", "Q2_2"], ["Response ID", wording, "Your group?"]]
    rows[1] += [f"{question} - cats", f"{question} - dogs"]
    rows.append([f'{{"ImportId":"{one}"}}' for one in ("_recordId", import_id, "QID1", "QID2_1", "QID2_2")])
    answers = [("cats", "", 4), ("cats", "", 5), ("dogs", 1, ""), ("dogs", 3, ""), ("dogs", 2, "")]
    cells = [*extra_cells, extra_cells[0]]
    rows += [[f"R_{at}x", cells[at], *answer] for at, answer in enumerate(answers)]
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return PollFile(text.getvalue().encode())


@pytest.mark.parametrize(
    ("file", "is_asked", "means"),
    [
        (qualtrics("How warm (1 = very cold, 5 = very warm)?"), False, (4.5, 2)),
        (qualtrics("How warm (1 = very cold, 4 = very warm, 5 = don't know)?"), True, (4, 2)),
        (qualtrics("Your view (1 = very favourable, 5 = very unfavourable)?"), True, (1.5, 4)),
        (qualtrics("How warm?", ("weight", "Body weight in kg", "QID3"), (90, 30, 60, 60)), True, (4.5, 2)),
        (qualtrics("How warm?", ("perwt", "Person-level sampling weight", "w"), (3, 1, 1, 1)), True, (4.25, 2)),
        (qualtrics("How warm?", ("Status", "Response Type", "status"), (0, 0, 0, 1)), True, (4.5, 1.5)),
        (qualtrics("How warm?", ("Status", "Your status?", "QID3"), (2, 2, 1, 1)), False, (4.5, 2)),
    ],
)
def test_what_a_questions_own_words_declare_is_obeyed(file, is_asked, means):
    findings = file.propose(Choices()).findings
    confirmed = file.propose(findings.confirmed)
    assert (findings.is_in_doubt, confirmed.findings.is_in_doubt) == (is_asked, False)
    assert tuple(confirmed.reading.values.values()) == means


def test_naming_one_group_leaves_what_is_proposed_for_the_others():
    file = PollFile((FILES / "qualtrics-three-headers.csv").read_bytes())
    before = file.propose(Choices()).codebook.names
    assert file.propose(Choices(name=(("1", "Cat lovers"),))).codebook.names == before | {"1": "Cat lovers"}


def test_a_name_that_the_user_gave_to_one_code_is_not_proposed_for_another():
    file = PollFile((FILES / "qualtrics-three-headers.csv").read_bytes())
    names = file.propose(Choices(name=(("1", "Dog people"),))).codebook.names
    assert [names[code] for code in "123"] == ["Dog people", "2", "Bird people"]
