"""Text from users and models, shown as text. Streamlit's own messages read Markdown, and would fetch its images."""

import os
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from html import escape

import streamlit as st

from core.errors import IntergroupError
from core.words import joined

SERIF = "font-family:'Source Serif',serif"

_FOR_A_COMMAND = re.compile(r" For a command, [^.]*\.")
_BOX = "padding:.5rem .8rem;border-radius:.5rem;border-left:4px solid rgb({0});background:rgba({0},.12)"
_TABLE = """<style>
.plain table { border-collapse: collapse; width: 100% }
.plain :is(td, th) { text-align: left; vertical-align: top; padding: .3rem .8rem .3rem 0; overflow-wrap: break-word }
.plain tr { border-bottom: 1px solid #8884 }
</style>"""


def headline(words: str, size: str = "clamp(1.35rem, 2.3vw, 2.4rem)") -> None:
    """Each page has one headline, which says what it has found."""
    st.html(f'<h1 style="{SERIF};font-size:{size};font-weight:600;line-height:1.2;margin:0">{escape(words)}</h1>')


def heading(words: str) -> None:
    st.html(f'<h2 style="{SERIF};font-size:1.25rem;font-weight:600;line-height:1.2;margin:0">{escape(words)}</h2>')


def lead(*sentences: str) -> None:
    if words := joined(*sentences):
        _block(words, "font-size:clamp(1.05rem, 1.45vw, 1.5rem);line-height:1.4")


def small(*sentences: str) -> None:
    if words := joined(*sentences):
        _block(words, "font-size:.9rem;opacity:.85")


def good_news(words: str) -> None:
    _block(words, _BOX.format("42,127,201"), "status")


def warning(words: str) -> None:
    _block(words, _BOX.format("224,138,0"), "note")


def problem(words: str) -> None:
    _block(_FOR_A_COMMAND.sub("", words), _BOX.format("213,62,62"), "alert")


def bullets(sentences: Iterable[str]) -> None:
    if items := "".join(f"<li>{escape(sentence)}</li>" for sentence in sentences):
        st.html(f'<ul style="margin:0;padding-left:1.2rem;overflow-wrap:anywhere">{items}</ul>')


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
