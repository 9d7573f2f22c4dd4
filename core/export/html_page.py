"""HTML files that open offline, and fetch nothing. Every value is escaped, but for our own charts, style and script."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ..results.figures import format_r, format_score
from ..results.notes import OUTCOME_TITLES
from .images import PLOT_WIDTH, least_width, svg

TEMPLATES = Path(__file__).with_name("templates")

_JINJA = Environment(
    loader=FileSystemLoader(TEMPLATES),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)
_JINJA.globals |= {"zip": zip, "least_width": least_width, "PLOT_WIDTH": PLOT_WIDTH}
_JINJA.filters |= {
    "svg": lambda chart, width: Markup(svg(chart, width)),
    "r": format_r,
    "score": format_score,
    "outcome": lambda outcome: OUTCOME_TITLES.get(outcome, outcome),
}


def render(template: str, title: str, **values: object) -> bytes:
    return _JINJA.get_template(template).render(title=title, **values).encode()
