"""`intergroup poll`."""

import shlex
from argparse import Namespace
from typing import Any

from pydantic import TypeAdapter

from .. import limits
from ..disk.files import read_file
from ..export.spreadsheets import poll_csv
from ..polls.choices import NONE, Choices
from ..polls.from_file import PollFile, read_unasked
from ..study.library import find_study
from .main import say, show


def poll(options: Namespace) -> int:
    study = find_study(options.study) if options.study else None
    choices = TypeAdapter(Choices).validate_python(vars(options))  # its lists become tuples
    command = shlex.join(["intergroup", "poll", str(options.file), *(["--study", options.study] if study else [])])
    file = PollFile(read_file(options.file, limits.POLL_BYTES), study)
    reading, codebook = read_unasked(file, choices, as_flag, lambda flags: " ".join([command, *flags]))
    if codebook:
        say(codebook.describe())
    for sentence in (reading.example(study), *reading.notes):
        say(sentence)
    for pair, count in reading.respondents.items():
        say(f"Respondents, {pair.rater} → {pair.target}: {count}")
    show(poll_csv(reading.values).removesuffix("\n"))
    return 0


def as_flag(choice: str, value: Any) -> str:
    if value is True:
        return f"--{choice}"
    if choice in ("ratings", "scale"):
        return f"--{choice} {shlex.join(map(_plain, value))}"
    words = [value] if isinstance(value, str) else value
    if choice in ("name", "answer"):
        words = [f"{text}={_plain(meaning)}" for text, meaning in value]
    # A word that opens with a minus would pass for a flag, unless = joins it to its own.
    return " ".join(f"--{choice}{'=' if word.startswith('-') else ' '}{shlex.quote(word)}" for word in words)


def _plain(value: str | float | None) -> str:
    if value is None:
        return NONE
    return value if isinstance(value, str) else f"{value:.12g}"
