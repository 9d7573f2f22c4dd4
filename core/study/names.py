"""Finding a group by any name that people type for it: "the police", "Muslim", "Poles"."""

from functools import cache

from ..disk.files import DATA
from .shipped import read_toml
from .study import Group, Study, fold

_WITHOUT_A_PLURAL = ("ese", "sh", "ch", "ss")  # "the Japanese", "the Welsh"
_PLURAL_ENDINGS = ("s", "people", "men", "children", "folk", "police")


def find_member(name: str, study: Study) -> Group | None:
    """Codes don't count: "cap" is not "Capitalists"."""
    exact = study.find_group(name)
    if exact and fold(name) in map(fold, _own_names(exact)):
        return exact
    wanted = {_stem(name)}
    if nation := find_nationality(name):
        wanted.add(_stem(nation.name))
    return next((group for group in study.groups if wanted & set(map(_stem, _own_names(group)))), None)


def natural_phrase(group: Group) -> str | None:
    """Suggest people for a typed word that seems to name none: "French people" for "France", or "Basque people"."""
    if group.phrase != group.code:
        return None
    typed = fold(group.phrase).removeprefix("the ")
    for nationality, names in countries().items():
        if typed in map(fold, names):
            return f"{nationality} people"
    bare = group.phrase.isascii() and " " not in group.phrase and not fold(group.phrase).endswith(_PLURAL_ENDINGS)
    return f"{group.phrase} people" if bare else None


@cache
def countries() -> dict[str, list[str]]:
    """Return each nationality's country, under its usual name first."""
    entries = (entry.strip().split(": ") for entry in read_toml(DATA / "names.toml")["countries"].split(";"))
    return {nationality: names.split(", ") for nationality, names in entries}


@cache
def nationalities() -> tuple[Group, ...]:
    groups = []
    for entry in read_toml(DATA / "names.toml")["nationalities"].split(";"):
        name, *others = (part.strip() for part in entry.split(","))
        plural = f"the {name}" if name.endswith(_WITHOUT_A_PLURAL) else f"{name}s"
        groups.append(Group(name, name, f"{name} people", other_names=tuple(others) or (plural,)))
    return tuple(groups)


def find_nationality(text: str) -> Group | None:
    known, name = _nationalities_by_name(), fold(text).removeprefix("the ")
    return known.get(name) or known.get(f"{name}s")  # "Briton"


@cache
def _nationalities_by_name() -> dict[str, Group]:
    return {fold(name): group for group in nationalities() for name in _own_names(group)}


@cache
def _other_words() -> dict[str, str]:
    return {fold(other): fold(usual) for other, usual in read_toml(DATA / "names.toml")["also"].items()}


def _own_names(group: Group) -> tuple[str, ...]:
    return group.name, group.phrase, *group.other_names


def _stem(name: str) -> str:
    bare = fold(name).removeprefix("the ").removesuffix(" people")
    return _other_words().get(bare, bare).removesuffix("s")
