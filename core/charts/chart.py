"""A chart as rows and a Vega-Lite spec. Altair takes 80 ms a chart, so each spec is built once and then patched."""

import textwrap
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import altair as alt
import pyarrow

Spec = dict[str, Any]

BLUE, ORANGE, GREY = "#2a7fc9", "#e08a00", "#8a8f98"  # apart for colour-blind eyes, on light and on dark
INK = "currentColor"
PICKED = "picked"  # the name of the selection that a click makes
_LINE_CHARACTERS = 54  # fits a phone


@dataclass(frozen=True, eq=False)
class Chart:
    rows: list[dict[str, Any]]
    spec: Spec
    alt: str

    @cached_property
    def table(self) -> pyarrow.Table:
        """Arrow, which Streamlit sends as it is. It would convert a DataFrame again for every viewer."""
        return pyarrow.Table.from_pylist(self.rows)

    def with_footnotes(self, notes: list[str]) -> "Chart":
        lines = [line for note in notes for line in textwrap.wrap(note, 2 * _LINE_CHARACTERS - 10)]
        return replace(self, spec=patched(self.spec, {"title": {"subtitle": self.spec["title"]["subtitle"] + lines}}))


def bare_spec(chart: alt.TopLevelMixin) -> Spec:
    """The spec without data, with type large enough for a projector."""
    axis = {"labelFontSize": 13, "titleFontSize": 13, "labelColor": INK, "titleColor": INK, "titleFontWeight": "normal"}
    axis |= {"labelPadding": 6, "titlePadding": 8}
    legend = {
        "labelFontSize": 12,
        "titleFontSize": 12,
        "labelColor": INK,
        "titleColor": INK,
        "titleFontWeight": "normal",
    }
    spec = _without_data(chart.to_dict(validate=False))
    return (
        spec
        | {"layer": [_without_data(layer) for layer in spec["layer"]]}
        | {"config": {"axis": axis, "legend": legend, "view": {"stroke": None}}}
    )


def heading(title: str, *subtitles: str) -> Spec:
    return {
        "text": textwrap.wrap(title, _LINE_CHARACTERS - 10),
        "subtitle": [line for subtitle in subtitles for line in textwrap.wrap(subtitle, _LINE_CHARACTERS)],
        "anchor": "start",
        "frame": "bounds",
        "fontSize": 15,
        "subtitleFontSize": 13,
        "subtitleColor": INK,
        "offset": 10,
    }


def click(*fields: str) -> alt.Parameter:
    return alt.selection_point(PICKED, fields=list(fields), toggle=False, empty=False)


def patched(spec: Spec, changes: Spec) -> Spec:
    return spec | {
        key: patched(spec[key], value) if isinstance(value, dict) and isinstance(spec.get(key), dict) else value
        for key, value in changes.items()
    }


def _without_data(spec: Spec) -> Spec:
    return {key: value for key, value in spec.items() if key not in ("data", "datasets")}
