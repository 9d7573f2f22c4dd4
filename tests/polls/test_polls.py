import io
import itertools
import re
import zipfile
from pathlib import Path

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import limits
from core.errors import IntergroupError
from core.export.spreadsheets import blank_poll_csv, poll_csv
from core.polls.choices import Choices
from core.polls.from_file import PollFile
from tests.polls import support
from tests.support import RACE

FILES = Path(__file__).parent / "poll_files"
EXPECTED = {("AS", "BL"): 61.5, ("AS", "WH"): -3.0, ("BL", "AS"): 70.0, ("BL", "WH"): 8.25}
LONG = "from,to,value\nAS,BL,61.5\nAS,WH,-3\nBL,AS,70\nBL,WH,8.25\n"
MATRIX = ",Asian,Black,White\nAsian,,61.5,-3\nBlack,70,,8.25\n"


def workbook(*rows):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(content)
    return content.getvalue()


SAVED_AS = {
    "long": LONG,
    "matrix": MATRIX,
    "semicolons and decimal commas": LONG.replace(",", ";").replace(".", ","),
    "a separator hint": "sep=|\n" + LONG.replace(",", "|"),
    "pasted": MATRIX.replace(",", "\t"),
    "old Mac line ends": LONG.replace("\n", "\r"),
    "byte-order mark": LONG.encode("utf-8-sig"),
    "UTF-16": MATRIX.replace(",", "\t").encode("utf-16"),
    "UTF-16 with no mark": LONG.encode("utf-16-le"),
    "Windows": f"Enquête – été\n{LONG}".encode("cp1252"),
    "percent and minus signs": "from,to,value\nAS,BL,61.5%\nAS,WH,−3 %\nBL,AS,70%\nBL,WH,8.25%",
    "title and footnote": f"How groups see each other\n\n{MATRIX}\nSource: our class, 2026\n",
    "blank, dash and NA": f"{LONG}WH,AS,\nWH,BL,–\nWH,SP,NA\n,,\n",
    "reordered, extra columns": "n,Score,Target,Rater\n9,61.5,bl,as\n9,-3,white,asian\n9,70,AS,BLACK\n9,8.25,WH,BL",
    "self-pairs": ",Asian,Black,White\nAsian,90,61.5,-3\nBlack,70,95,8.25\n",
    "raters in an inner column": "Asian,from,Black,White\n,Asian,61.5,-3\n70,Black,,8.25\n",
    "raters in the last column": "White,Black,Asian,from\n-3,61.5,,Asian\n8.25,,70,Black\n",
    "raters last, with no heading": "White,Black,Asian,\n-3,61.5,,Asian\n8.25,,70,Black\n",
    "numbered rows": "#,from,Asian,Black,White\n1,Asian,,61.5,-3\n2,Black,70,,8.25\n",
    "full-width digits": LONG.replace("61.5", "６１．５"),
    "no header": LONG.partition("\n")[2],
    "columns rate rows": "to \\ from,Asian,Black\nAsian,,70\nBlack,61.5,\nWhite,-3,8.25\n",
    "a full stop or a NUL after a name": LONG.replace("AS,BL", "AS.,BL\0"),
    "raters named above the columns": ",Rated by\n,Asian,Black\nAsian,,70\nBlack,61.5,\nWhite,-3,8.25\n",
    "a column of errors for each group": ",Asian,Asian SE,Black,Black (n),White\nAsian,,,61.5,9,-3\nBlack,70,1,,,8.25",
    "a title that happens to line up": "Our big poll\n\nAS  BL  61.5\nAS  WH  -3\nBL  AS  70\nBL  WH  8.25",
    "no corner": MATRIX.replace(",", "\t").lstrip(),
    "merged cells": "from,to,value\nAS,BL,61.5\n,WH,-3\nBL,AS,70\n,WH,8.25\n",
    "errors beside the figures": "from,to,Mean\nAS,BL,61.5 (1.2)\nAS,WH,-3 ± 2\nBL,AS,70 [68–72]\nBL,WH,**8.25**",
    "totals and bases": ",Asian,Black,White,Base\nAll adults,1,2,3,900\nAsian,,61.5,-3,400\nBlack,70,,8.25,500",
    "rated by": "Group,Rated by,Score\nBL,AS,61.5\nWH,AS,-3\nAS,BL,70\nWH,BL,8.25",
    "Spanish": LONG.replace("from,to,value", "de,a,valor"),
    "arrows in the corner": MATRIX.replace(",", "to → / from ↓,", 1),
    "R's write.table": '"from" "to" "value"\n"1" "AS" "BL" 61.5\n"2" "AS" "WH" -3\n"3" "BL" "AS" 70\n'
    '"4" "BL" "WH" 8.25',
    "R's dotted headings": ",Asian.people,Black.people,White.people\nAsian people,NA,61.5,-3\nBlack people,70,NA,8.25",
    "an R matrix": """
             Asian people Black people White people
Asian people           NA         61.5        -3.00
Black people           70           NA         8.25
""",
    "an R data frame": """
> poll
          from           to value
1 Asian people Black people 61.50
2 Asian people White people -3.00
3 Black people Asian people 70.00
4 Black people White people  8.25
""",
    "an R table": """
       to
from    Asian Black White
  Asian       61.50 -3.00
  Black 70.00        8.25
""",
    "a tibble": """
# A tibble: 4 × 3
  rater        target       value
  <chr>        <chr>        <dbl>
1 Asian people Black people 61.5
2 Asian people White people -3
3 Black people Asian people 70
4 Black people White people  8.25
""",
    "Stata's list": """
. list

     +-------------------------------------+
     |         from             to   value |
     |-------------------------------------|
  1. | Asian people   Black people    61.5 |
  2. | Asian people   White people      -3 |
  3. | Black people   Asian people      70 |
  4. | Black people   White people    8.25 |
     +-------------------------------------+
""",
    "Stata's tabulate": """
                   Means of value

           |                to
      from |     Asian      Black      White |     Total
-----------+---------------------------------+----------
     Asian |         .       61.5         -3 |     29.25
     Black |        70          .       8.25 |    39.125
-----------+---------------------------------+----------
     Total |        70       61.5      2.625 |   34.1875
""",
    "Stata's table": """
---------------------------------
        |            to
        |  Asian   Black   White
--------+------------------------
from    |
  Asian |           61.5      -3
  Black |     70            8.25
---------------------------------
""",
    "xlsx": workbook(["A title"], [None, "AS", "BL", "WH"], ["AS", None, 61.5, -3], ["BL", 70, "-", "8.25"]),
}


def read(content, study=RACE, **choices):
    return support.read(content, study, **choices)


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(form):
    assert read(SAVED_AS[form]).values == EXPECTED


REFUSED = {
    "conflict": (f"{LONG}asian,black,12", ["Rows 2 and 6", "Asian → Black"]),
    "unknown group": (f"{LONG}Hispanc,AS,12", ["Row 6", 'Did you mean "Hispanic"']),
    "words for a figure": (f"{LONG}WH,AS,high", ["Row 6", "not a number"]),
    "thousands or decimals": (f'{LONG}WH,AS,"1,234"', ["Row 6", "1.234 or 1234"]),
    "split decimal comma": (f"{LONG}WH,AS,61,5", ["Row 6", "decimal comma"]),
    "two value columns": ("from,to,2019,2020\nAS,BL,1,2\nBL,AS,3,4", ["--value 2019 or --value 2020"]),
    "two scales": ("from,to,value\nAS,BL,61%\nBL,AS,0.7", ["Row 2", "row 3"]),
    "missing name": (f"{LONG}WH,,4", ["Row 6", "lacks a group"]),
    "a row that starts like a footnote": (f"{LONG}*White,AS,12", ["Row 6", 'Did you mean "White"']),
    "the same, in a matrix": (f"{MATRIX}*White,1,2,", ["Row 4", "no group"]),
    "a short row parted by spaces": ("Asian Black White\nAsian - 1 2\nBlack 3 4", ["Row 3", "one figure short"]),
    "a wide table printed in two parts": (",AS,BL\nAS,,1\nBL,2,\n,WH,SP\nAS,3,4", ["Row 4", "second table"]),
    "a respondent with no weight": ("id,group,weight,AS,BL\n1,AS,1,1,2\n2,AS,,3,4", ["Row 3", "no weight"]),
    "a picture": (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\1", ["not a text file"]),
    "empty": ("", ["No table"]),
    "old Excel": (b"\xd0\xcf\x11\xe0abc", ["Save it as"]),
    "cut-off xlsx": (workbook(["from"])[:500], ["damaged"]),
    "an error in a cell": (workbook(["from", "to", "value"], ["AS", "WH", 1], ["AS", "BL", "#REF!"]), ["Row 3"]),
    "uncomputed formula": (workbook(["from", "to", "value"], ["AS", "BL", "=1+1"]), ["Row 2", "formula"]),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_what_is_doubtful_is_refused_with_its_row_and_cause(fault):
    content, words = REFUSED[fault]
    with pytest.raises(IntergroupError) as error:
        read(content)
    assert [word for word in words if word not in str(error.value)] == []


def test_a_file_past_a_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "RESPONDENTS", 20)
    with pytest.raises(IntergroupError, match="limit is 20"):
        read(LONG * 9)
    monkeypatch.setattr(limits, "POLL_BYTES", limits.MEGABYTE)
    with pytest.raises(IntergroupError, match="limit of 1 MB"):
        read(b"a" * (limits.POLL_BYTES + 1))


def test_a_small_workbook_that_unpacks_to_something_huge_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "POLL_UNPACKED_BYTES", limits.MEGABYTE)
    content = io.BytesIO(workbook(["from"]))
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * (limits.POLL_UNPACKED_BYTES + 1))
    assert len(content.getvalue()) < 100_000
    with pytest.raises(IntergroupError, match="unpacked"):
        read(content.getvalue())


def test_a_workbooks_percentages_are_read_as_it_shows_them():
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["from", "to", "value"])
    book.active.append(["AS", "BL", 0.615])
    book.active["C2"].number_format = "0.0%"
    book.save(content)
    reading = read(content.getvalue())
    assert (reading.values, reading.percent) == ({("AS", "BL"): 61.5}, True)


def ods(kind, number):
    """A poll of one figure, in a cell of this kind."""
    names = ["from", "to", "value"], ["AS", "BL"]
    header, row = (
        "".join(f'<table:table-cell office:value-type="string" office:string-value="{name}"/>' for name in one)
        for one in names
    )
    row += f'<table:table-cell office:value-type="{kind}" office:value="{number}"/>'
    rows = "".join(f"<table:table-row>{cells}</table:table-row>" for cells in (header, row))
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml",
            f'<office:spreadsheet><table:table table:name="Poll">{rows}</table:table></office:spreadsheet>',
        )
    return content.getvalue()


def test_a_percentage_in_xls_or_ods_is_never_read_as_a_fraction():
    for content in (ods("percentage", 0.61), (FILES / "percent.xls").read_bytes()):
        with pytest.raises(IntergroupError, match=r"Row 2: 0.61 may be a cell that is shown as 61%.*\.xlsx"):
            read(content)
    assert read(ods("float", 0.61)).values == {("AS", "BL"): 0.61}
    assert read((FILES / "percent.xls").read_bytes(), sheet="Means").values == {("AS", "BL"): 61.5}


def test_a_footnote_is_not_joined_to_the_row_above_it():
    rows = [["from", "People who own cats", "People who own dogs"], ["People who own cats", "-", "1"]]
    rows += [["People who own dogs", "2", "-"], ["Total", "3", "4"]]
    text = "".join("".join(cell.rjust(22) for cell in row) + "\n" for row in rows)
    assert list(read(f"{text}* Small sample", None).values.values()) == [1, 2]


@pytest.mark.parametrize("study", [RACE, None])
@pytest.mark.parametrize("quote", ["", '"'])
def test_forecasts_never_come_back_as_a_poll(study, quote):
    def file(*rows):
        return "\r\n".join(",".join(f"{quote}{cell}{quote}" for cell in row.split(",")) for row in rows).encode(
            "utf-8-sig"
        )

    header, forecast = "from,to,kind,value,low,high,note", "AS,WH,forecast,50,40,60,Not polled"
    mixed = file(header, forecast, "AS,BL,polled,61.5,,,", "BL,AS,polled,70,,,Small sample", "WH,AS,forecast,,,,None")
    assert read(mixed, study).values == {("AS", "BL"): 61.5, ("BL", "AS"): 70}
    assert read(file(header, "AS,BL,polled,61.5,,,"), study).values == {("AS", "BL"): 61.5}
    for content in (file(header, forecast), file("from,to,forecast,low,high", "AS,WH,50,40,60")):
        with pytest.raises(IntergroupError, match="holds forecasts, and no poll"):
            read(content, study)


def test_self_pairs_are_set_aside_with_a_note():
    assert "Figures set aside because a group rates itself: 2." in read(SAVED_AS["self-pairs"]).notes


def test_swapping_turns_every_pair_round():
    assert read(LONG, swap=True).values == {pair[::-1]: value for pair, value in EXPECTED.items()}


def test_a_poll_alone_names_its_groups():
    assert read("from,to,value\nGen Z,Boomers,4\nboomers,gen z,6", None).values == {
        ("Gen Z", "Boomers"): 4,
        ("Boomers", "Gen Z"): 6,
    }


def test_the_blank_table_reads_back_once_filled_in():
    filled = blank_poll_csv(RACE).replace(b',""\r\n', b",5\r\n")
    assert read(filled).values == dict.fromkeys(RACE.pairs(), 5)


@given(
    st.dictionaries(st.sampled_from(RACE.pairs()), st.integers(-10_000, 10_000), min_size=1), st.sampled_from(",;\t|")
)
def test_any_poll_survives_being_written_and_read(hundredths, separator):
    values = {pair: number / 100 for pair, number in hundredths.items()}
    text = poll_csv(values).replace(",", separator)
    assert read(text.replace(".", ",") if separator == ";" else text).values == values


@given(
    st.binary(max_size=200)
    | st.lists(st.sampled_from([*',;\t\n"-%.', "from", "to", "value", "AS", "BL", "7"])).map("".join)
)
def test_anything_is_read_or_refused_in_words(content):
    for study in (RACE, None):
        try:
            assert read(content, study).values
        except IntergroupError as error:
            assert str(error).endswith((".", "?"))


@pytest.mark.parametrize(
    "codes",
    [("DK", "SE", "NO"), ("DE", "FR", "ID"), ("A", "B", "C"), ("no", "se", "sd"), ("NA", "EU", "AF"), ("X", "Y", "Z")],
)
def test_codes_that_look_like_headings_are_groups(codes):
    pairs = dict.fromkeys(itertools.permutations(codes, 2), 5)
    matrix = [["Country", *codes], *([a, *("" if a == b else "5" for b in codes)] for a in codes)]
    assert read("\n".join(map(",".join, matrix)), None).values == pairs
    assert read("from,to,value,n,se\n" + "".join(f"{a},{b},5,90,1.5\n" for a, b in pairs), None).values == pairs


def test_a_wordy_figure_in_a_matrix_is_not_taken_for_a_heading():
    with pytest.raises(IntergroupError, match='Row 2: "about 60" is not a number'):
        read(",Cats,Dogs,Mice\nCats,,about 60,3\nDogs,1,,4\nMice,5,6,\n", None)


TWO_FIGURES = "Asian,Black,70,1\nBlack,Asian,40,2\n"
FORWARDS = {("Asian", "Black"): 70, ("Black", "Asian"): 40}
ASKED = {
    "two figures": (f"from,to,Trust,Fear\n{TWO_FIGURES}", "--value Trust or --value Fear", {"value": "trust"}),
    "a unit is no hint": (f"from,to,Trust,Mean age\n{TWO_FIGURES}", "--value 'Mean age'", {"value": "3"}),
    "unknown headings": ("Seen,Asked,Score\nBlack,Asian,70\nAsian,Black,40", "--rater Asked", {"rater": "Asked"}),
    "the same, by target": ("Seen,Asked,Score\nBlack,Asian,70\nAsian,Black,40", "--rater Seen", {"target": "Seen"}),
    "counts": (",Asian,Black,Befragte\nAsian,,70,355\nBlack,40,,1552", "--skip Befragte", {"skip": ("befragte",)}),
    "an error or a party": (",Asian,Black,SD\nAsian,,70,3\nBlack,40,,4", "--keep SD", {"skip": ("SD",)}),
    "a total": (",Asian,Black\nAsian,,70\nBlack,40,\nAll Ohio,3,4", "--keep 'All Ohio'", {"skip": ("All Ohio",)}),
    "repeated rows": (
        "group,Asian,Black\nAsian,,60\nAsian,,80\nBlack,30,\nBlack,50,",
        "--rows respondents or --rows figures",
        {"rows": "respondents"},
    ),
    "codes for no answer": (
        "id,group,Asian,Black\n1,Asian,,70\n2,Asian,,999\n3,Black,40,\n4,Black,-9,",
        "--scale 0 100",
        {"missing": "skip"},
    ),
    "another question": (
        "id,group,Asian,Black,Siblings\n1,Asian,,60,1\n2,Asian,,80,2\n3,Black,40,,0",
        "--ratings Asian Black --scale",
        {"skip": ("Siblings",)},
    ),
}


@pytest.mark.parametrize("doubt", ASKED)
def test_two_readings_are_asked_about_and_the_flag_settles_it(doubt):
    content, flags, choices = ASKED[doubt]
    with pytest.raises(IntergroupError, match=re.escape(flags)):
        read(content, None)
    assert PollFile(content.encode()).propose(Choices()).reading
    assert read(content, None, **choices).values == FORWARDS


@pytest.mark.parametrize("test", ["p.value", "P-value", "t value", "z score"])
def test_a_test_statistic_is_never_taken_for_the_figure(test):
    assert read(f"from,to,{test},estimate\nAsian,Black,0.01,70\nBlack,Asian,0.5,40", None).values == FORWARDS
    with pytest.raises(IntergroupError, match="Which column holds the figure"):
        read(f"from,to,{test}\nAsian,Black,0.01", None)


def test_a_choice_that_matches_nothing_is_refused():
    with pytest.raises(IntergroupError, match=r"--value scor matches nothing in this file. Say --value value"):
        read(LONG, value="scor")
    with pytest.raises(IntergroupError, match='no name "Totl"'):
        read(LONG, skip=("Totl",))


def test_a_group_that_the_study_lacks_is_left_out_only_on_request():
    with pytest.raises(IntergroupError, match=r'has no group "Martians".*--skip Martians'):
        read(f"{LONG}AS,Martians,5")
    assert read(f"{LONG}AS,Martians,5", skip=("Martians",)).values == EXPECTED


def test_of_two_sheets_with_tables_the_user_chooses():
    book, content = openpyxl.Workbook(), io.BytesIO()
    for year in (2019, 2020):
        sheet = book.create_sheet(f"Wave {year}")
        sheet.append(["from", "to", "value"])
        sheet.append(["AS", "BL", year - 2000])
    book.save(content)
    with pytest.raises(IntergroupError, match="--sheet 'Wave 2019' or --sheet 'Wave 2020'"):
        read(content.getvalue())
    assert read(content.getvalue(), sheet="wave 2020").values == {("AS", "BL"): 20}


@pytest.mark.parametrize("question", ["How warm do you feel toward {}? (0-100)", "Rate each group [{}]", "Q1_1 {}"])
def test_a_survey_export_becomes_weighted_means_with_counts(question):
    cats, dogs, mice = (question.format(name) for name in ("cat people", "dog people", "mice"))
    export = f"""Timestamp,Which are you?,Siblings,{cats},{dogs},{mice},weight,Any comments?
2026/03/01 9:00,Cat people,1,90,40,,3,
2026/03/01 9:01,Cat people,0,80,60,10,1,fun
2026/03/01 9:02,Dog people,2,20,95,Don't know,0.5,
2026/03/01 9:03,,2,1,1,1,1,
"""
    poll = read(export, None, keep=("mice",), scale=(0, 100)).as_poll("Class", "warmth")
    assert poll.cells == (
        ("Cat people", "dog people", 45),
        ("Cat people", "mice", 10),
        ("dog people", "Cat people", 20),
    )
    assert [count for *_, count in poll.respondents] == [2, 1, 1]
    assert read(export, None, keep=("mice",), scale=(0, 100), weight="none").values["Cat people", "dog people"] == 50


def test_names_of_several_words_survive_a_pdf():
    pasted = "Asian people Black people White people\nAsian people 61 30\nBlack people 70 82\nWhite people 10 20"
    assert list(read(pasted).values.items()) == list(
        zip(RACE.pairs({"AS", "BL", "WH"}), [61, 30, 70, 82, 10, 20], strict=True)
    )


@pytest.mark.parametrize(
    "name", ["Upper", "Student", "Mean girls", "No party", "Age 18-29", "Vaccine refusers", "Average people", "SD"]
)
def test_a_group_may_share_a_word_with_a_statistic(name):
    assert list(read(f"from,to,value\nCats,{name},1\nCats,Dogs,2", None).values) == [("Cats", name), ("Cats", "Dogs")]


def test_a_misspelt_name_is_pointed_out_where_no_study_can_refuse_it():
    notes = read("from,to,value\nAsian,Hispanic,1\nHispanic,Asian,2\nBlack,Hispnaic,3", None).notes
    assert '"Hispnaic" and "Hispanic" were read as two groups' in notes[-1]


@pytest.mark.parametrize(
    ("encoding", "groups"),
    [
        ("cp1252", ("Français", "Québécois")),
        ("cp1251", ("Русские", "Украинцы")),
        ("cp932", ("日本の人々", "韓国の人々")),
        ("utf-32", ("Türkler", "Kürtler")),
    ],
)
def test_names_survive_the_encodings_that_spreadsheets_save(encoding, groups):
    text = "from,to,value\n{0},{1},1\n{1},{0},2\n".format(*groups)
    assert list(read(text.encode(encoding), None).values) == [groups, groups[::-1]]
