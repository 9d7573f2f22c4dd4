"""The studies, questions and polls under data/."""

import csv
import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter

from ..disk.files import DATA
from .study import PAPER_STUDIES, DirectQuestion, Poll, Study, Template

_STUDY, _POLL = TypeAdapter(Study), TypeAdapter(Poll)


def read_toml(path: Path) -> dict[str, Any]:
    return tomllib.loads(path.read_text(encoding="utf-8"))


def read_csv(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


@cache
def paper_templates() -> tuple[Template, ...]:
    return tuple(Template(**entry) for entry in read_toml(DATA / "templates.toml")["templates"])


@cache
def direct_questions() -> tuple[DirectQuestion, ...]:
    return tuple(DirectQuestion(**entry) for entry in read_toml(DATA / "direct.toml")["questions"])


@cache
def shipped_studies() -> dict[str, Study]:
    others = sorted(path.stem for path in (DATA / "studies").glob("*.toml"))
    return {name: _study(name) for name in dict.fromkeys([*PAPER_STUDIES, *others])}


def _study(name: str) -> Study:
    file = read_toml(DATA / "studies" / f"{name}.toml")
    polls = file.pop("polls", ())
    study = _STUDY.validate_python(file | {"id": name, "templates": paper_templates()}, extra="forbid")
    return replace(study, polls=tuple(_poll(entry, study) for entry in polls))


def _poll(entry: dict[str, Any], study: Study) -> Poll:
    """Its file may name the groups by code or by phrase."""
    rows = read_csv(DATA / "polls" / f"{entry['id']}.csv")
    codes = {name: study.group_named(name).code for name in {row[side] for row in rows for side in ("from", "to")}}
    cells = tuple((codes[row["from"]], codes[row["to"]], float(row["value"])) for row in rows)
    respondents = tuple((codes[row["from"]], codes[row["to"]], int(row["n"])) for row in rows if row.get("n"))
    return _POLL.validate_python(entry | {"cells": cells, "respondents": respondents}, extra="forbid")
