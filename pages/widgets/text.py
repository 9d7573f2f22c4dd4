"""Text from users and models, shown as text. Streamlit's own messages read Markdown, and would fetch its images."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from html import escape

import streamlit as st

from core.errors import IntergroupError

_BOX = "padding:.5rem .8rem;border-radius:.5rem;border-left:4px solid rgb({0});background:rgba({0},.12)"
_TABLE = """<style>
.plain table { border-collapse: collapse; width: 100% }
.plain :is(td, th) { text-align: left; vertical-align: top; padding: .3rem .8rem .3rem 0; overflow-wrap: break-word }
.plain tr { border-bottom: 1px solid #8884 }
</style>"""


def lead(words: str) -> None:
    _block(words, "font-size:1.2rem")


def small(*sentences: str) -> None:
    if words := " ".join(filter(None, sentences)):
        _block(words, "font-size:.875rem;opacity:.8")


def good_news(words: str) -> None:
    _block(words, _BOX.format("42,127,201"), "status")


def warning(words: str) -> None:
    _block(words, _BOX.format("224,138,0"), "note")


def problem(words: str) -> None:
    _block(words, _BOX.format("213,62,62"), "alert")


def table(header: Iterable[str], rows: Iterable[Iterable[str]]) -> None:
    lines = "".join([_table_row("th", header), *(_table_row("td", row) for row in rows)])
    st.html(f'<div class="plain">{_TABLE}<table>{lines}</table></div>')


@contextmanager
def explained() -> Iterator[None]:
    """Show a fault where it happened, and carry on with the rest of the page."""
    try:
        yield
    except IntergroupError as error:
        problem(str(error))
    except Exception as error:  # Streamlit would log the traceback, which could hold a key
        if os.environ.get("INTERGROUP_DEBUG"):
            raise
        problem(f"Something unexpected went wrong ({type(error).__name__}). No answer is lost. Reload the page.")


def _table_row(tag: str, texts: Iterable[str]) -> str:
    cells = "".join(f"<{tag}>{escape(text)}</{tag}>" for text in texts)
    return f"<tr>{cells}</tr>\n" if cells else ""


def _block(words: str, style: str, role: str = "paragraph") -> None:
    st.html(f'<div role="{role}" style="{style};overflow-wrap:anywhere">{escape(words)}</div>')
