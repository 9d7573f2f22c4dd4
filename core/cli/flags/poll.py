"""The flags of `intergroup poll`."""

import argparse
from pathlib import Path


def add_to(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    poll = commands.add_parser("poll", help="print a poll file as it is understood")
    poll.add_argument("file", metavar="FILE", type=Path, help="CSV, TSV, xlsx or a printed table")
    poll.add_argument("--study", help="match its groups to this study's, and print their codes")
    poll.add_argument("--swap", action="store_true", help="swap who rates whom")
    choices = poll.add_argument_group("where a file can be read in two ways", "A COLUMN is a heading or a number.")
    choices.add_argument("--sheet", metavar="NAME", default="", help="the workbook's sheet that holds the poll")
    choices.add_argument("--rater", metavar="COLUMN", default="", help="the groups that rate")
    choices.add_argument("--target", metavar="COLUMN", default="", help='the groups that are rated, or "headings"')
    choices.add_argument("--value", metavar="COLUMN", default="", help="the figure")
    choices.add_argument("--rows", choices=("respondents", "figures"), default="", help="what each row holds")
    choices.add_argument("--weight", metavar="COLUMN", default="", help='each respondent\'s weight, or "none"')
    choices.add_argument("--missing", choices=("skip", "keep"), default="", help="ratings such as 99 or -9")
    choices.add_argument("--skip", metavar="NAME", action="append", default=[], help="not a group; may be repeated")
    choices.add_argument("--keep", metavar="NAME", action="append", default=[], help="a group; may be repeated")
