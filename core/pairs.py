"""The key of every table of scores or poll figures."""

from typing import NamedTuple


class Pair(NamedTuple):
    """These are two group codes, for how `rater` feels about `target`."""

    rater: str
    target: str
