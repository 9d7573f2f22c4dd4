"""`intergroup poll`."""

import shlex
from argparse import Namespace

from .. import limits
from ..disk.files import read_file
from ..export.spreadsheets import poll_csv
from ..polls.choices import Choices
from ..polls.reader import read_poll
from ..study.library import find_study
from .terminal import say, show


def poll(options: Namespace) -> int:
    study = find_study(options.study) if options.study else None
    choices = Choices(
        sheet=options.sheet,
        rater=options.rater,
        target=options.target,
        value=options.value,
        rows=options.rows,
        ratings=tuple(options.ratings),
        scale=(options.scale[0], options.scale[1]) if options.scale else (None, None),
        name=tuple(options.name),
        answer=tuple(options.answer),
        weight=options.weight,
        missing=options.missing,
        skip=tuple(options.skip),
        keep=tuple(options.keep),
        swap=options.swap,
    )
    command = shlex.join(["intergroup", "poll", str(options.file), *(["--study", options.study] if study else [])])
    content = read_file(options.file, limits.POLL_BYTES)
    reading = read_poll(content, study, choices, call=lambda flags: " ".join([command, *flags]))
    say(reading.example(study))
    for note in reading.notes:
        say(note)
    for pair, count in reading.respondents.items():
        say(f"Respondents, {pair.rater} → {pair.target}: {count}")
    show(poll_csv(reading.values).removesuffix("\n"))
    return 0
