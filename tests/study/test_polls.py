import io
import itertools
import zipfile

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import limits
from core.errors import IntergroupError
from core.export.spreadsheets import blank_poll_csv, poll_csv
from core.study.polls.reader import read_poll
from tests.support import RACE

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
    "xlsx": workbook(["A title"], [None, "AS", "BL", "WH"], ["AS", None, 61.5, -3], ["BL", 70, "-", "8.25"]),
}


def read(content, study=RACE, **options):
    return read_poll(content.encode() if isinstance(content, str) else content, study, **options)


@pytest.mark.parametrize("form", SAVED_AS)
def test_a_file_as_people_save_it_reads_like_a_clean_one(form):
    assert read(SAVED_AS[form]).values == EXPECTED


REFUSED = {
    "conflict": (f"{LONG}asian,black,12", ["Rows 2 and 6", "Asian → Black"]),
    "unknown group": (f"{LONG}Hispanc,AS,12", ["Row 6", 'Did you mean "Hispanic"']),
    "words for a figure": (f"{LONG}WH,AS,high", ["Row 6", "not a number"]),
    "thousands or decimals": (f'{LONG}WH,AS,"1,234"', ["Row 6", "1.234 or 1234"]),
    "split decimal comma": (f"{LONG}WH,AS,61,5", ["Row 6", "decimal comma"]),
    "two value columns": ("from,to,2019,2020\nAS,BL,1,2\nBL,AS,3,4", ["Row 1", '"value" column']),
    "two scales": ("from,to,value\nAS,BL,61%\nBL,AS,0.7", ["Row 2", "row 3"]),
    "missing name": (f"{LONG}WH,,4", ["Row 6", "lacks a group"]),
    "a row that starts like a footnote": (f"{LONG}*White,AS,12", ["Row 6", 'Did you mean "White"']),
    "the same, in a matrix": (f"{MATRIX}**White**,1,2,", ["Row 4", "no group"]),
    "empty": ("", ["No table"]),
    "old Excel": (b"\xd0\xcf\x11\xe0abc", ["Save it as"]),
    "cut-off xlsx": (workbook(["from"])[:500], ["damaged"]),
    "uncomputed formula": (workbook(["from", "to", "value"], ["AS", "BL", "=1+1"]), ["Row 2", "formula"]),
    "too large": (b"a" * (limits.POLL_BYTES + 1), ["limit of 5 MB"]),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_what_is_doubtful_is_refused_with_its_row_and_cause(fault):
    content, words = REFUSED[fault]
    with pytest.raises(IntergroupError) as error:
        read(content)
    assert [word for word in words if word not in str(error.value)] == []


def test_a_small_workbook_that_unpacks_to_something_huge_is_refused():
    content = io.BytesIO(workbook(["from"]))
    with zipfile.ZipFile(content, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", b" " * (limits.POLL_UNPACKED_BYTES + 1))
    assert len(content.getvalue()) < 100_000
    with pytest.raises(IntergroupError, match="unpacked"):
        read(content.getvalue())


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


@pytest.mark.parametrize("codes", [("DK", "SE", "NO"), ("DE", "FR", "ID"), ("A", "B", "C"), ("no", "se", "sd")])
def test_codes_that_look_like_headings_are_groups(codes):
    pairs = dict.fromkeys(itertools.permutations(codes, 2), 5)
    matrix = [["Country", *codes], *([a, *("" if a == b else "5" for b in codes)] for a in codes)]
    assert read("\n".join(map(",".join, matrix)), None).values == pairs
    assert read("from,to,value,n,se\n" + "".join(f"{a},{b},5,90,1.5\n" for a, b in pairs), None).values == pairs


def test_a_wordy_figure_in_a_matrix_is_not_taken_for_a_heading():
    with pytest.raises(IntergroupError, match='Row 2: "about 60" is not a number'):
        read(",Cats,Dogs,Mice\nCats,,about 60,3\nDogs,1,,4\nMice,5,6,\n", None)
