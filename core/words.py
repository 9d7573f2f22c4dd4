"""Numbers and names in plain words."""

import unicodedata
from collections.abc import Container, Iterable, Sequence

_ISOLATE, _END_ISOLATE = "\u2068", "\u2069"
_MOST_LISTED = 10


def rtl_safe(name: str) -> str:
    """Wrap a name that stands beside an arrow or a number. Right-to-left text would change places with them."""
    if any(unicodedata.bidirectional(letter) in ("R", "AL", "AN") for letter in name):
        return f"{_ISOLATE}{name}{_END_ISOLATE}"
    return name


def arrow(rater: str, target: str) -> str:
    return f"{rtl_safe(rater)} → {rtl_safe(target)}"


def count(number: int, noun: str) -> str:
    ending = "" if number == 1 else "s"
    return f"{number:,} {noun}{ending}"


def unused(name: str, taken: Container[str], numbered: str = "{} ({})") -> str:
    """Return the name, with a number from 2 up if it is taken."""
    free, number = name, 1
    while free in taken:
        number += 1
        free = numbered.format(name, number)
    return free


def duration(seconds: float) -> str:
    if seconds > 5400:
        return count(round(seconds / 3600), "hour")
    if seconds > 90:
        return count(round(seconds / 60), "minute")
    return count(max(1, round(seconds)), "second")


def file_size(size: float) -> str:
    return f"{size / 1e9:.1f} GB" if size >= 1e9 else f"{size / 1e6:,.0f} MB"


def in_words(things: Sequence[str], last: str = "and") -> str:
    """Write "one, two and three"."""
    if len(things) < 2:
        return "".join(things)
    return f"{', '.join(things[:-1])} {last} {things[-1]}"


def listed(things: Iterable[str]) -> str:
    """List a few in a message, which a file's hundreds of names would swamp."""
    items = list(things)
    shown = ", ".join(items[:_MOST_LISTED])
    return shown if len(items) <= _MOST_LISTED else f"{shown} and {len(items) - _MOST_LISTED} more"


def quoted(texts: Iterable[str]) -> str:
    return listed(f'"{text[:60]}"' for text in texts)


def joined(*sentences: str) -> str:
    return " ".join(sentence for sentence in sentences if sentence)


def with_full_stop(words: str) -> str:
    """A sentence that ends in "U.S." has one already."""
    return words if words.endswith(".") else f"{words}."


def capitalised(words: str) -> str:
    """Unlike `str.capitalize`, it leaves the rest as it is."""
    return words[:1].upper() + words[1:]


def percent(share: float) -> str:
    """It is never 0% or 100%, since a word that a model did not list is unlikely, and not impossible."""
    if share <= 0.005:
        return "under 1%"
    return "over 99%" if share >= 0.995 else f"{share:.0%}"
