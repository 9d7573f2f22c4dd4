"""`intergroup poll`."""

from argparse import Namespace

from .. import limits
from ..export.spreadsheets import poll_csv
from ..files import read_file
from ..study.library import find_study
from ..study.polls.reader import read_poll
from .terminal import say, show


def poll(options: Namespace) -> int:
    study = find_study(options.study) if options.study else None
    reading = read_poll(read_file(options.file, limits.POLL_BYTES), study, options.swap)
    for note in reading.notes:
        say(note)
    show(poll_csv(reading.values).removesuffix("\n"))
    return 0
