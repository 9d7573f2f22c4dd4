"""Any table, in any supported shape and with any decoration, is read exactly or asked about."""

import csv
import io
import random
from itertools import permutations, product

import pandas as pd
import pytest

from core.polls.choices import Choices
from core.polls.from_file import PollFile

NAMES = (
    ["Asian", "Black", "Hispanic", "White", "Other"],
    ["cat people", "dog people", "bird people", "horse people", "fish people"],
    ["Year 7", "Year 8", "Year 9", "Year 10", "Year 11"],
    ["DE", "SE", "NO", "FR", "ID"],
    ["Labour", "Liberal Democrats", "Greens", "No party", "Sinn Féin"],
    [f"People who own {pets}" for pets in ("cats", "dogs", "fish", "birds", "mice")],
    ["18-29", "30-44", "45-59", "60-74", "75+"],
)
HEADERS = (["from", "to", "value"], ["Rater", "Target", "Score"], ["Group A", "Group B", "Trust"])
EXTRAS = ("N", "Unweighted base", "Std. error", "Average", "% don't know")


def made_up_poll(rng):
    names = rng.sample(rng.choice(NAMES), rng.randint(3, 5))
    pairs = list(permutations(names, 2))
    if len(names) > 3 and rng.random() < 0.3:
        pairs = list(product(names[:2], names[2:]))
    elif rng.random() < 0.4:
        pairs.remove(rng.choice(pairs))
    low, digits = rng.choice([-50, 1]), rng.randint(0, 2)
    return {pair: round(rng.uniform(low, 99), digits) + 0.0 for pair in pairs}


def as_list(poll, rng, mark):
    rows = [rng.choice(HEADERS), *([mark(rater), target, f"{value:g}"] for (rater, target), value in poll.items())]
    return with_extra_column(rows, rng)


def as_matrix(poll, rng, mark):
    raters, targets = (list(dict.fromkeys(side)) for side in zip(*poll, strict=True))
    blank = rng.choice(["", "-", "NA"])
    rows = [[rng.choice(["", "from", "Group"]), *targets]]
    for rater in raters:
        rows.append([mark(rater), *(f"{poll[rater, to]:g}" if (rater, to) in poll else blank for to in targets)])
    if rng.random() < 0.3:
        rows.append([rng.choice(["Total", "All adults"]), *(str(rng.randint(1, 99)) for _ in targets)])
    return with_extra_column(rows, rng)


def as_respondents(poll, rng, mark):
    raters, targets = (list(dict.fromkeys(side)) for side in zip(*poll, strict=True))
    rows = [["respondent", "group", *targets]]
    for rater, offset in product(raters, (-1, 1)):
        ratings = (f"{poll[rater, to] + offset:g}" if (rater, to) in poll else "NA" for to in targets)
        rows.append([str(len(rows)), rater, *ratings])
    return rows


def with_extra_column(rows, rng):
    if rng.random() < 0.6:
        return rows
    return [[*rows[0], rng.choice(EXTRAS)], *([*row, str(rng.randint(2, 900))] for row in rows[1:])]


def delimited(rows, rng):
    text = io.StringIO()
    separator = rng.choice(",;\t|")
    if separator == ";":
        rows = [rows[0], *([cell.replace(".", ",") for cell in row] for row in rows[1:])]
    csv.writer(text, delimiter=separator, quoting=rng.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL])).writerows(rows)
    return text.getvalue()


def markdown(rows, rng):
    return "".join(f"| {' | '.join(row)} |\n" for row in [rows[0], ["---"] * len(rows[0]), *rows[1:]])


def lined_up(rows, rng):
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    pad, gap = rng.choice([str.ljust, str.rjust]), " " * rng.randint(2, 4)
    return "".join(gap.join(map(pad, row, widths)) + "\n" for row in rows)


def decorated(text, rng):
    title = rng.choice(["", "How groups see each other\n\n", "Table 2. Warmth, 2016\n"])
    footnote = rng.choice(["", "\nSource: our class, 2026\n", "* Small sample\n"])
    return (title + text + footnote).encode(rng.choice(["utf-8", "utf-8-sig", "utf-16"]))


def is_exact(content, poll):
    """False if the reader asks. Anything else but the poll itself fails."""
    file = PollFile(content)
    proposal = file.propose(Choices(missing="keep"))  # these made-up ratings fill no scale
    if "name" in proposal.findings.doubts:  # raters that no one rates may be the rated groups by other names
        raters, targets = (tuple(dict.fromkeys(side)) for side in zip(*poll, strict=True))
        proposal = file.propose(Choices(missing="keep", ratings=targets, name=tuple(zip(raters, raters, strict=True))))
    if proposal.findings.is_in_doubt:
        return False
    assert proposal.reading, f"{proposal.fault}\n{content}"
    assert proposal.reading.values == pytest.approx(poll), content
    return True


@pytest.mark.parametrize("write", [delimited, markdown, lined_up])
@pytest.mark.parametrize("shape", [as_list, as_matrix, as_respondents])
def test_a_table_is_read_exactly_or_asked_about(shape, write):
    exact = 0
    for seed in range(40):
        rng = random.Random(seed)
        poll = made_up_poll(rng)
        mark = rng.choice(["{}", "{}", "**{}**", "{}†", "{} (n=500)"]).format
        exact += is_exact(decorated(write(shape(poll, rng, mark), rng), rng), poll)
    assert exact >= 36


PANDAS = {
    "frame": lambda frame: frame.to_string(),
    "frame with no index": lambda frame: frame.to_string(index=False),
    "CSV with its index": lambda frame: frame.to_csv(),
    "pivot": lambda frame: frame.pivot(index="from", columns="to", values="value").to_string(),
    "pivot the other way": lambda frame: frame.pivot(index="to", columns="from", values="value").to_string(),
    "grouped series": lambda frame: repr(frame.groupby(["from", "to"])["value"].mean()),
    "grouped frame": lambda frame: frame.groupby(["from", "to"])["value"].agg(["mean", "count"]).to_string(),
}


@pytest.mark.parametrize("printed", PANDAS)
def test_what_pandas_prints_is_read_exactly(printed):
    for seed in range(15):
        poll = made_up_poll(random.Random(seed))
        frame = pd.DataFrame([(*pair, value) for pair, value in poll.items()], columns=["from", "to", "value"])
        assert is_exact(PANDAS[printed](frame).encode(), poll)
