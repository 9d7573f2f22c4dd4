"""Figures in a poll's own units, as they are written."""

from ..study.study import Poll


def decimals(poll: Poll) -> int:
    """As many as show about a hundredth of the scale: none for 0 to 100, one for 0 to 10, two for 1 to 4."""
    low, high = poll.scale or (min(poll.values.values()), max(poll.values.values()))
    if high - low > 20:
        return 0
    return 1 if high - low > 5 else 2


def figure(value: float, poll: Poll) -> str:
    return f"{value:z,.{decimals(poll)}f}".replace("-", "−")


def points(amount: float, poll: Poll) -> str:
    """A distance on the poll's scale, such as "9 points"."""
    size = figure(abs(amount), poll)
    return "1 point" if size == "1" else f"{size} points"


def scale_words(poll: Poll) -> str:
    """Such as "a 0 to 100 scale"."""
    if not poll.scale:
        return "the poll's scale"
    low, high = poll.scale
    return f"a {low:g} to {high:g} scale".replace("-", "−")
