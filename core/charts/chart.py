"""A chart as rows and a Vega-Lite spec. Altair takes 80 ms a chart, so each spec is built once and then patched."""

import math
import textwrap
from collections.abc import Collection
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
    ink = {"labelColor": INK, "titleColor": INK, "titleFontWeight": "normal"}
    spec = _without_data(chart.to_dict(validate=False))
    spec["layer"] = [_without_data(layer) for layer in spec["layer"]]
    spec["config"] = {
        "axis": {**ink, "labelFontSize": 13, "titleFontSize": 13, "labelPadding": 6, "titlePadding": 8},
        "legend": {**ink, "labelFontSize": 12, "titleFontSize": 12},
        "view": {"stroke": None},
    }
    return spec


def heading(title: str, *subtitles: str, characters: int = _LINE_CHARACTERS) -> Spec:
    return {
        "text": textwrap.wrap(title, characters - 10),
        "subtitle": [line for subtitle in subtitles for line in textwrap.wrap(subtitle, characters)],
        "anchor": "start",
        "frame": "bounds",
        "fontSize": 15,
        "subtitleFontSize": 13,
        "subtitleColor": INK,
        "offset": 10,
    }


def click(*fields: str) -> alt.Parameter:
    return alt.selection_point(PICKED, fields=list(fields), toggle=False, empty=False)


def padded_range(values: Collection[float]) -> tuple[float, float]:
    """The lowest and highest. A scale needs some length, so equal values get room either side, and none get −1 to 1."""
    low, high = min(values, default=-1), max(values, default=1)
    if math.isclose(low, high, abs_tol=1e-6):
        room = max(0.1, abs(low) / 10)
        return low - room, high + room
    return low, high


def patched(spec: Spec, changes: Spec) -> Spec:
    """A copy with the changes merged in, at any depth."""
    merged = dict(spec)
    for key, value in changes.items():
        if isinstance(value, dict) and isinstance(spec.get(key), dict):
            merged[key] = patched(spec[key], value)
        else:
            merged[key] = value
    return merged


def with_layer_patched(spec: Spec, layer: int, changes: Spec) -> Spec:
    layers = list(spec["layer"])
    layers[layer] = patched(layers[layer], changes)
    return spec | {"layer": layers}


def _without_data(spec: Spec) -> Spec:
    return {key: value for key, value in spec.items() if key not in ("data", "datasets")}
