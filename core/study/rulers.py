"""Choosing the study by which two groups are placed, and wording them as that study would."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ..errors import IntergroupError
from ..pairs import Pair
from .nationalities import find_nationality
from .shipped import shipped_studies
from .study import Group, Study, fold
from .typed import TYPED, Located, locate_pair

# Whether the two groups are of the kind that the ruler's poll asked about. The user may say so where we can't know.
Likeness = Literal["alike", "assumed", "unlike"]

FEWEST_OTHERS = 5
_FOR_ANY_GROUPS = "nationality"  # it is short, and its questions have no prefix
_FOR_ANY_NATIONS = "world"
_BORROWED = 4  # nationalities, which make 12 pairs


@dataclass(frozen=True)
class Setting:
    """A pair, and the ruler that it is held against."""

    ruler: Study
    study: Study  # the ruler's, with whichever of the two groups it lacks
    pair: Pair
    likeness: Likeness

    def ruler_pairs(self, poll_id: str | None = None) -> tuple[Pair, ...]:
        """The polled pairs, if there are enough. They never depend on what else has been asked."""
        every, poll = self.ruler.pairs(), self.ruler.poll(poll_id)
        polled = tuple(pair for pair in every if poll and pair in poll.values)
        return polled if len(polled) > FEWEST_OTHERS else every


def find_setting(
    names: Sequence[str], studies: Collection[Study], chosen: Study | None = None, spellings: Sequence[str] = ()
) -> Setting:
    """On the `chosen` study, or else on the one whose groups are of this kind.

    A new name takes the letter case that it has in `spellings`, so that it finds its earlier answers.
    """
    names = [_usual_name(name, studies, spellings) for name in names]
    ruler = chosen or _ruler_for(names, studies)
    groups = [ruler.find_group(name) or _new_group(name, ruler, studies) for name in names]
    if all(_is_of_its_kind(name, ruler, studies) for name in names):
        return _setting(ruler, groups, "alike")
    return _setting(ruler, groups, "assumed" if chosen else "unlike")


def setting_of(located: Located) -> Setting:
    """For a pair whose wording is settled already."""
    groups = [located.study.by_code[code] for code in located.pair]
    if located.study.id == TYPED:
        return _setting(shipped_studies()[_FOR_ANY_GROUPS], groups, "unlike")
    return _setting(located.study, groups, "alike")


def _setting(ruler: Study, groups: Sequence[Group], likeness: Likeness) -> Setting:
    ruler = study = _with_enough_pairs(ruler)
    codes = []
    for group in groups:
        own = group if group in study.groups else study.find_group(group.phrase) or study.find_group(group.name)
        if not own:
            own = replace(group, code=group.name)
            study = replace(study, id=TYPED, groups=(*study.groups, own), listed_pairs=ruler.pairs())
        codes.append(own.code)
    if len(set(codes)) == 1:
        raise IntergroupError("Those are the same group. Choose two different groups.")
    return Setting(ruler, study, Pair(*codes), likeness)


def _usual_name(typed: str, studies: Collection[Study], spellings: Sequence[str]) -> str:
    name = " ".join(typed.split())
    if nation := find_nationality(name):
        is_users_own = any(study.find_group(name) for study in studies if study.id not in shipped_studies())
        return name if is_users_own else nation.name
    return next((spelling for spelling in spellings if fold(spelling) == fold(name)), name)


def _ruler_for(names: Sequence[str], studies: Collection[Study]) -> Study:
    usual = locate_pair(names[0], names[1], studies).study
    if usual in studies:
        return usual

    def fit(study: Study) -> tuple[int, bool, int]:
        members = sum(bool(_member(name, study)) for name in names)
        return members, study.id == _FOR_ANY_NATIONS, len(study.polled_pairs)

    if alike := [study for study in studies if all(_is_of_its_kind(name, study, studies) for name in names)]:
        return max(alike, key=fit)
    for study in studies:
        if any(_member(name, study) and not find_nationality(name) for name in names):
            return study
    return next(study for study in studies if study.id == _FOR_ANY_GROUPS)


def _is_of_its_kind(name: str, ruler: Study, studies: Collection[Study]) -> bool:
    """Nations are one kind. So are the groups of all the studies that are set in one country."""
    if ruler.find_group(name):
        return True
    if ruler.prefix:
        return any(_member(name, study) for study in studies if study.prefix == ruler.prefix)
    return bool(find_nationality(name)) and all(find_nationality(group.name) for group in ruler.groups)


def _member(name: str, study: Study) -> Group | None:
    """Codes don't count: "cap" is not "Capitalists"."""
    group = study.find_group(name)
    names = (group.name, group.phrase, *group.other_names) if group else ()
    return group if fold(name) in map(fold, names) else None


def _new_group(name: str, ruler: Study, studies: Collection[Study]) -> Group:
    closest_first = sorted(studies, key=lambda study: study.prefix != ruler.prefix)
    known = next(filter(None, (_member(name, study) for study in closest_first)), None)
    return known or find_nationality(name) or Group(name, name, name)


def _with_enough_pairs(study: Study) -> Study:
    """A study too small to be a ruler borrows the pairs among some nationalities."""
    if len(study.pairs()) >= FEWEST_OTHERS + 2:
        return study
    nationality = shipped_studies()[_FOR_ANY_GROUPS]
    free = [
        group for group in nationality.groups if not any(map(study.find_group, (group.code, group.name, group.phrase)))
    ]
    borrowed = tuple(free[:_BORROWED])
    borrowed_pairs = nationality.pairs([group.code for group in borrowed])
    return replace(study, groups=study.groups + borrowed, listed_pairs=study.pairs() + borrowed_pairs)
