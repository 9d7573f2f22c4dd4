"""A chart as rows and a Vega-Lite spec. Altair takes 80 ms a chart, so each spec is built once and then patched."""

import math
import textwrap
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from functools import cached_property
from os.path import commonprefix
from typing import Any

import altair as alt
import pyarrow

from ..study.study import Study
from ..words import unused

Spec = dict[str, Any]

BLUE, ORANGE, GREY = "#2a7fc9", "#e08a00", "#8a8f98"  # apart for colour-blind eyes, on light and on dark
INK = "currentColor"
PICKED = "picked"  # the name of the selection that a click makes
TYPE_SIZE = 14  # the least that reads on a projector
PHONE_CHARACTERS = 50  # in a line of that size
_GROUP_CHARACTERS = 20


@dataclass(frozen=True, eq=False)
class Chart:
    rows: list[dict[str, Any]]
    spec: Spec
    alt: str

    @cached_property
    def table(self) -> pyarrow.Table:
        """Streamlit sends Arrow as it is, but would convert a DataFrame again for every viewer."""
        return pyarrow.Table.from_pylist(self.rows)


def bare_spec(chart: alt.TopLevelMixin) -> Spec:
    """Return the spec without data, with type large enough for a projector."""
    ink = {"labelColor": INK, "titleColor": INK, "titleFontWeight": "normal"}
    spec = _without_data(chart.to_dict(validate=False))
    spec["layer"] = [_without_data(layer) for layer in spec["layer"]]
    spec["config"] = {
        "axis": {**ink, "labelFontSize": TYPE_SIZE, "titleFontSize": TYPE_SIZE, "labelPadding": 6, "titlePadding": 8},
        "legend": {**ink, "labelFontSize": TYPE_SIZE, "titleFontSize": TYPE_SIZE},
        "text": {"fontSize": TYPE_SIZE, "color": INK},
        "view": {"stroke": None},
    }
    return spec


def heading(title: str, *subtitles: str, characters: int = PHONE_CHARACTERS) -> Spec:
    return {
        "text": textwrap.wrap(title, characters - 10),
        "subtitle": [line for subtitle in subtitles for line in textwrap.wrap(subtitle, characters)],
        "anchor": "start",
        "frame": "bounds",
        "fontSize": 16,
        "subtitleFontSize": TYPE_SIZE,
        "subtitleColor": INK,
        "offset": 10,
    }


def click(*fields: str) -> alt.Parameter:
    return alt.selection_point(PICKED, fields=list(fields), toggle=False, empty=False)


def padded_range(values: Collection[float]) -> tuple[float, float]:
    """A scale needs some length, so equal values get room either side, and no values get −1 to 1."""
    low, high = min(values, default=-1), max(values, default=1)
    if math.isclose(low, high, abs_tol=1e-6):
        room = max(0.1, abs(low) / 10)
        return low - room, high + room
    return low, high


def patched(spec: Spec, changes: Spec) -> Spec:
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


def short_names(names: Iterable[str], most: int) -> dict[str, str]:
    """Shorten names for a chart. Where two would end up alike, their shared opening is cut instead."""
    distinct = list(dict.fromkeys(names))
    labels: dict[str, str] = {}
    for name in distinct:
        label = _cut(name, most)
        alike = [other for other in distinct if _cut(other, most) == label]
        if len(alike) > 1:
            opening = commonprefix(alike)  # noqa: RUF071 (these are names, not paths)
            label = _cut(_without_opening(name, opening, most), most)
        labels[name] = unused(label, taken={*labels.values(), *distinct} - {name})
    return labels


def group_labels(study: Study) -> dict[str, str]:
    """Return each group's short name, by its code."""
    labels = short_names((group.name for group in study.groups), _GROUP_CHARACTERS)
    return {group.code: labels[group.name] for group in study.groups}


def _cut(name: str, most: int) -> str:
    return name if len(name) <= most else f"{name[: most - 1].rstrip()}…"


def _without_opening(name: str, opening: str, most: int) -> str:
    """Keep the first few letters, and go on from the word in which the names part."""
    few = most // 4
    start = max(opening.rfind(" ") + 1, len(opening) - few)
    return f"{name[:few].rstrip()}…{name[start:]}"
