"""Joining two edits of one draft: by field, by row and by cell."""

from collections.abc import Sequence
from dataclasses import fields, is_dataclass, replace
from typing import Any, TypeVar

Value = TypeVar("Value")


def merge(base: Value, mine: Value, theirs: Value, keep_mine: bool = True) -> Value:
    """`base` with both sides' changes. `keep_mine` settles a cell that each changed in its own way."""
    if theirs in (base, mine):
        return mine
    if mine == base:
        return theirs
    merged: Any = mine if keep_mine else theirs
    if _are_records(base, mine, theirs):
        names = [field.name for field in fields(merged)]
        versions = {name: [getattr(side, name) for side in (base, mine, theirs)] for name in names}
        merged = replace(merged, **{name: merge(*versions[name], keep_mine=keep_mine) for name in names})  # type: ignore[misc]
    elif isinstance(base, dict) and isinstance(mine, dict) and isinstance(theirs, dict):
        items = {key: merge(base.get(key), mine.get(key), theirs.get(key), keep_mine) for key in theirs | mine}
        merged = {key: item for key, item in items.items() if item is not None}
    elif isinstance(base, tuple) and isinstance(mine, tuple) and isinstance(theirs, tuple):
        merged = _merge_rows(base, mine, theirs, keep_mine) if _are_records(*base, *mine, *theirs) else merged
    return merged  # type: ignore[no-any-return]


def clashes(base: Value, mine: Value, theirs: Value) -> bool:
    return merge(base, mine, theirs) != merge(base, mine, theirs, keep_mine=False)


def _are_records(*values: object) -> bool:
    return all(map(is_dataclass, values))


def _merge_rows(base: Sequence[Any], mine: Sequence[Any], theirs: Sequence[Any], keep_mine: bool) -> tuple[Any, ...]:
    """A row that one side edited and the other deleted stays. New rows go last."""
    in_mine, in_theirs = _places(base, mine), _places(base, theirs)
    rows = []
    for at, row in enumerate(base):
        versions = [side[places[at]] for side, places in ((mine, in_mine), (theirs, in_theirs)) if at in places]
        if len(versions) == 2:
            rows.append(merge(row, versions[0], versions[1], keep_mine))
        elif versions and versions[0] != row:
            rows.append(versions[0])
    for side, places in ((theirs, in_theirs), (mine, in_mine)):
        matched = set(places.values())
        rows += [row for at, row in enumerate(side) if at not in matched and row not in rows]
    return tuple(rows)


def _places(base: Sequence[Any], edited: Sequence[Any]) -> dict[int, int]:
    """Where each of the base's rows is in the edited table: unchanged, or else the likest of the changed rows."""
    unchanged: dict[Any, list[int]] = {}
    for at, row in enumerate(edited):
        unchanged.setdefault(row, []).append(at)
    places = {at: unchanged[row].pop(0) for at, row in enumerate(base) if unchanged.get(row)}
    free = {at for left in unchanged.values() for at in left}
    changed = [at for at in range(len(base)) if at not in places]
    couples = [(-_likeness(base[old], edited[new]), old, new) for old in changed for new in free]
    for unlikeness, old, new in sorted(couples):
        if unlikeness <= -0.5 and old not in places and new in free:
            places[old] = new
            free.remove(new)
    return places


def _likeness(one: Any, other: Any) -> float:
    """The share of equal cells. A stored group's code settles it alone."""
    if getattr(one, "code", "") or getattr(other, "code", ""):
        return float(one.code == other.code)
    cells = list(zip(vars(one).values(), vars(other).values(), strict=True))
    return sum(first == second for first, second in cells) / len(cells)
