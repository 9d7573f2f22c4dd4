"""The flags of `intergroup poll`."""

import argparse
import re
from pathlib import Path
from typing import Any

_MANY: dict[str, Any] = {"action": "extend", "default": []}


def add_to(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    poll = commands.add_parser("poll", help="print a poll file as it is understood")
    poll.add_argument("file", metavar="FILE", type=Path, help="CSV, TSV, xlsx, SPSS, Stata or a printed table")
    poll.add_argument("--study", help="match its groups to this study's, and print their codes")
    poll.add_argument("--swap", action="store_true", help="swap who rates whom")
    poll.add_argument("--scale", nargs=2, type=float, metavar=("LOW", "HIGH"), help="the ends of the rating scale")

    survey = poll.add_argument_group("a survey, with a row for each respondent", "A COLUMN is a heading or a number.")
    survey.add_argument("--rater", metavar="COLUMN", default="", help="the person's group, or the groups that rate")
    survey.add_argument("--ratings", metavar="COLUMN", nargs="+", help="each rates the group that it names", **_MANY)
    survey.add_argument("--weight", metavar="COLUMN", default="", help='each respondent\'s weight, or "none"')
    survey.add_argument("--name", metavar="TEXT=GROUP", nargs="+", type=_name, help="such as 1=Asian", **_MANY)
    survey.add_argument("--answer", metavar="WORDS=N", nargs="+", type=_answer, help='such as "Very warm=5"', **_MANY)
    survey.add_argument("--missing", choices=("skip", "keep"), default="", help="numbers outside the proposed scale")

    table = poll.add_argument_group("where a file can be read in two ways")
    table.add_argument("--sheet", metavar="NAME", default="", help="the workbook's sheet that holds the poll")
    table.add_argument("--target", metavar="COLUMN", default="", help='the groups that are rated, or "headings"')
    table.add_argument("--value", metavar="COLUMN", default="", help="the figure")
    table.add_argument("--rows", choices=("respondents", "figures"), default="", help="what each row holds")
    table.add_argument("--skip", metavar="NAME", action="append", default=[], help="not a group; may be repeated")
    table.add_argument("--keep", metavar="NAME", action="append", default=[], help="a group; may be repeated")


def _name(typed: str) -> tuple[str, str]:
    text, _, group = typed.rpartition("=")
    if not text.strip() or not group.strip():
        raise argparse.ArgumentTypeError("write the file's text, = and the group, such as 1=Asian")
    return text, group.strip()


def _answer(typed: str) -> tuple[str, float | None]:
    words, _, number = typed.rpartition("=")
    if not words or not re.fullmatch(r"none|[-+]?\d+(\.\d+)?", number.strip()):
        raise argparse.ArgumentTypeError('write the answer, = and its number or "none", such as "Very warm=5"')
    return words, None if number.strip() == "none" else float(number)
