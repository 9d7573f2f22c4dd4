from core.cli.polls import as_flag
from core.polls.choices import Choices
from core.polls.from_file import PollFile, read_unasked


def read(content, study=None, **choices):
    """It reads as the command does, and so raises where that would ask."""
    file = PollFile(content.encode() if isinstance(content, str) else content, study)
    return read_unasked(file, Choices(**choices), as_flag, " ".join)[0]
