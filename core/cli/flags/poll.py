"""The flags of `intergroup poll`."""

import argparse
from pathlib import Path


def add_to(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    poll = commands.add_parser("poll", help="print a poll file as it is understood")
    poll.add_argument("file", metavar="FILE", type=Path, help="CSV, TSV or xlsx, in long or matrix form")
    poll.add_argument("--study", help="match its groups to this study's, and print their codes")
    poll.add_argument("--swap", action="store_true", help="swap who rates whom")
