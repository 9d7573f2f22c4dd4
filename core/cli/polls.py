"""`intergroup poll`."""

import shlex
from argparse import Namespace
from dataclasses import fields

from pydantic import TypeAdapter

from .. import limits
from ..disk.files import read_file
from ..export.spreadsheets import poll_csv
from ..polls.choices import Choices
from ..polls.reader import read_poll
from ..study.library import find_study
from .terminal import say, show


def poll(options: Namespace) -> int:
    study = find_study(options.study) if options.study else None
    flags = {field.name: getattr(options, field.name) for field in fields(Choices)}
    choices = TypeAdapter(Choices).validate_python(flags)  # its lists become tuples
    command = shlex.join(["intergroup", "poll", str(options.file), *(["--study", options.study] if study else [])])
    content = read_file(options.file, limits.POLL_BYTES)
    reading = read_poll(content, study, choices, call=lambda more: " ".join([command, *more]))
    say(reading.example(study))
    for note in reading.notes:
        say(note)
    for pair, count in reading.respondents.items():
        say(f"Respondents, {pair.rater} → {pair.target}: {count}")
    show(poll_csv(reading.values).removesuffix("\n"))
    return 0
