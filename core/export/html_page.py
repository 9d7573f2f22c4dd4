"""HTML files that open offline, and fetch nothing. Every value is escaped, but for our own charts, style and script."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ..results import gaps, notes, published, sentences, trust
from ..results.notes import warnings_about
from . import pictures

TEMPLATES = Path(__file__).with_name("templates")

_JINJA = Environment(
    loader=FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)
# A report takes its sentences from where the app's pages take theirs.
_JINJA.globals |= {"gaps": gaps, "notes": notes, "published": published, "sentences": sentences, "trust": trust}
_JINJA.globals |= {"pictures": pictures, "warnings_about": warnings_about, "zip": zip}
_JINJA.filters |= {
    "svg": lambda chart, width: Markup(pictures.chart_svg(chart, width)),
    "r": sentences.format_r,
    "score": sentences.format_score,
}


def render(template: str, title: str, **values: object) -> bytes:
    return _JINJA.get_template(template).render(title=title, **values).encode()
