"""The studies, templates and polls under data/."""

import csv
import tomllib
from functools import cache
from pathlib import Path
from typing import Any

from ..files import DATA
from .study import PAPER_STUDIES, Group, Poll, Study, Template


def read_toml(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def read_csv(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


@cache
def paper_templates() -> tuple[Template, ...]:
    return tuple(Template(**entry) for entry in read_toml(DATA / "templates.toml")["templates"])


@cache
def shipped_studies() -> dict[str, Study]:
    names = dict.fromkeys([*PAPER_STUDIES, *sorted(path.stem for path in (DATA / "studies").glob("*.toml"))])
    return {name: _study(name, read_toml(DATA / "studies" / f"{name}.toml")) for name in names}


def _study(name: str, entry: dict[str, Any]) -> Study:
    return Study(
        id=name,
        title=entry["title"],
        groups=tuple(Group(**group) for group in entry["groups"]),
        templates=paper_templates(),
        prefix=entry.get("prefix", ""),
        polls=tuple(_poll(**poll) for poll in entry.get("polls", ())),
    )


def _poll(id: str, caveats: list[str], **texts: str) -> Poll:
    cells = tuple((row["from"], row["to"], float(row["value"])) for row in read_csv(DATA / "polls" / f"{id}.csv"))
    return Poll(id=id, cells=cells, caveats=tuple(caveats), **texts)
