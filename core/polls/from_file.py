"""`api.read_poll`: a poll file's figures, for notebooks."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from .. import limits
from ..disk.files import read_file
from ..study.library import find_study
from . import reader
from .choices import Choices, as_keyword


def read_poll(
    path: str | Path,
    *,
    study: str | None = None,
    swap: bool = False,
    sheet: str = "",
    rater: str = "",
    target: str = "",
    value: str = "",
    rows: str = "",
    weight: str = "",
    missing: str = "",
    skip: str | Sequence[str] = (),
    keep: str | Sequence[str] = (),
    ratings: str | Sequence[str | int] = (),
    scale: tuple[float, float] | None = None,
    name: Mapping[str | int, str] | None = None,
    answer: Mapping[str, float | None] | None = None,
) -> dict[tuple[str, str], float]:
    """A poll file's figures by (from, to). The keywords are the flags of `intergroup poll`."""
    choices = Choices(
        sheet=sheet,
        rater=rater,
        target=target,
        value=value,
        rows=rows,
        ratings=_several(ratings),
        scale=(scale[0], scale[1]) if scale else (None, None),
        weight=weight,
        missing=missing,
        name=tuple((str(text), group) for text, group in (name or {}).items()),
        answer=tuple((answer or {}).items()),
        skip=_several(skip),
        keep=_several(keep),
        swap=swap,
    )
    given = [repr(str(path)), *([f"study={study!r}"] if study else [])]
    reading = reader.read_poll(
        read_file(Path(path), limits.POLL_BYTES),
        find_study(study) if study else None,
        choices,
        as_keyword,
        call=lambda keywords: f"api.read_poll({', '.join([*given, *keywords])})",
    )
    return {(pair.rater, pair.target): figure for pair, figure in reading.values.items()}


def _several(texts: str | Sequence[str | int]) -> tuple[str, ...]:
    return (texts,) if isinstance(texts, str) else tuple(map(str, texts))
