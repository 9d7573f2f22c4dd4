"""Names made short enough for a chart, and still different from each other."""

from collections.abc import Iterable
from os.path import commonprefix

from ..study.study import Study
from ..words import unused

_GROUP_CHARACTERS = 20


def short_names(names: Iterable[str], most: int) -> dict[str, str]:
    """By full name. Where cutting the ends would make two alike, their shared opening is cut instead."""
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
    """By code."""
    labels = short_names((group.name for group in study.groups), _GROUP_CHARACTERS)
    return {group.code: labels[group.name] for group in study.groups}


def _cut(name: str, most: int) -> str:
    return name if len(name) <= most else f"{name[: most - 1].rstrip()}…"


def _without_opening(name: str, opening: str, most: int) -> str:
    """Keeps the first few letters, and goes on from the word in which the names part."""
    few = most // 4
    start = max(opening.rfind(" ") + 1, len(opening) - few)
    return f"{name[:few].rstrip()}…{name[start:]}"
