"""Nationalities, by any of their names, whether or not a study has them."""

from functools import cache

from ..disk.files import DATA
from .shipped import read_toml
from .study import Group, fold

_WITHOUT_A_PLURAL = ("ese", "sh", "ch", "ss")  # "the Japanese", "the Welsh"


@cache
def nationalities() -> tuple[Group, ...]:
    groups = []
    for entry in read_toml(DATA / "nationalities.toml")["nationalities"].split(";"):
        name, *others = (part.strip() for part in entry.split(","))
        plural = f"the {name}" if name.endswith(_WITHOUT_A_PLURAL) else f"{name}s"
        groups.append(Group(name, name, f"{name} people", other_names=tuple(others) or (plural,)))
    return tuple(groups)


def find_nationality(text: str) -> Group | None:
    return _by_name().get(fold(text).removeprefix("the "))


@cache
def _by_name() -> dict[str, Group]:
    return {fold(name): group for group in nationalities() for name in (group.name, group.phrase, *group.other_names)}
