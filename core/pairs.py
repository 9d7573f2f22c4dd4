"""The key of every table of scores or poll figures."""

from typing import NamedTuple


class Pair(NamedTuple):
    """Two group codes: how `rater` feels about `target`."""

    rater: str
    target: str
