"""HTML in which every text is escaped."""

from collections.abc import Iterable
from html import escape


def tag(name: str, text: str) -> str:
    return f"<{name}>{escape(text)}</{name}>"


def table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> str:
    lines = [_row("th", header), *(_row("td", row) for row in rows)]
    return f"<table>{''.join(lines)}</table>"


def _row(name: str, texts: Iterable[str]) -> str:
    cells = "".join(tag(name, text) for text in texts)
    return f"<tr>{cells}</tr>\n" if cells else ""
