"""HTML files that open offline, and run and fetch nothing. Every value is escaped; only charts are markup."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from ..results.figures import format_r, format_score
from ..results.notes import OUTCOME_TITLES
from .images import svg

_TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
)
_TEMPLATES.globals["zip"] = zip
_TEMPLATES.filters |= {
    "svg": lambda chart: Markup(svg(chart)),
    "r": format_r,
    "score": format_score,
    "outcome": lambda outcome: OUTCOME_TITLES.get(outcome, outcome),
}


def render(template: str, title: str, **values: object) -> bytes:
    return _TEMPLATES.get_template(template).render(title=title, **values).encode()
