"""The flags of `intergroup publish`."""

import argparse
from pathlib import Path


def add_to(commands: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    publish = commands.add_parser("publish", help="write one page to take home, with nothing to install")
    publish.add_argument(
        "sources",
        metavar="SOURCE",
        nargs="*",
        help='a run file, an import or "paper", to add to the recordings; or the recordings to keep (default: all)',
    )
    publish.add_argument("--out", metavar="FILE", type=Path, required=True, help="such as explorer.html")
