"""HTML in which every text is escaped."""

from collections.abc import Iterable
from html import escape


def tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"


def table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    lines = ["".join(tag("th", text) for text in header), *("".join(tag("td", text) for text in row) for row in rows)]
    return "<table>" + "\n".join(f"<tr>{line}</tr>" for line in lines) + "</table>"
