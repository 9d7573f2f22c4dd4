"""The studies, questions and polls under data/."""

import csv
import tomllib
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import TypeVar

from pydantic import BaseModel, ConfigDict

from ..disk.files import DATA
from .study import PAPER_STUDIES, DirectQuestion, Group, Poll, Study, Template


class TomlFile(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


class _Templates(TomlFile):
    templates: tuple[Template, ...]


class _DirectQuestions(TomlFile):
    questions: tuple[DirectQuestion, ...]


class _PollEntry(TomlFile):
    id: str
    title: str
    unit: str
    scale: tuple[float, float]
    source: str
    caveats: tuple[str, ...]
    credit: str = ""


class _StudyFile(TomlFile):
    title: str
    groups: tuple[Group, ...]
    prefix: str = ""
    polls: tuple[_PollEntry, ...] = ()


File = TypeVar("File", bound=TomlFile)


def read_toml(path: Path, shape: type[File]) -> File:
    return shape.model_validate(tomllib.loads(path.read_text(encoding="utf-8")))


def read_csv(path: Path) -> list[dict[str, str]]:
    return list(csv.DictReader(path.read_text(encoding="utf-8").splitlines()))


@cache
def paper_templates() -> tuple[Template, ...]:
    return read_toml(DATA / "templates.toml", _Templates).templates


@cache
def direct_questions() -> tuple[DirectQuestion, ...]:
    return read_toml(DATA / "direct.toml", _DirectQuestions).questions


@cache
def shipped_studies() -> dict[str, Study]:
    others = sorted(path.stem for path in (DATA / "studies").glob("*.toml"))
    return {name: _study(name) for name in dict.fromkeys([*PAPER_STUDIES, *others])}


def _study(name: str) -> Study:
    file = read_toml(DATA / "studies" / f"{name}.toml", _StudyFile)
    study = Study(name, file.title, file.groups, paper_templates(), file.prefix)
    return replace(study, polls=tuple(_poll(entry, study) for entry in file.polls))


def _poll(entry: _PollEntry, study: Study) -> Poll:
    """Its file may name the groups by code or by phrase."""
    rows = read_csv(DATA / "polls" / f"{entry.id}.csv")
    codes = {name: study.group_named(name).code for name in {row[side] for row in rows for side in ("from", "to")}}
    cells = tuple((codes[row["from"]], codes[row["to"]], float(row["value"])) for row in rows)
    respondents = tuple((codes[row["from"]], codes[row["to"]], int(row["n"])) for row in rows if row.get("n"))
    return Poll(cells=cells, respondents=respondents, **dict(entry))
