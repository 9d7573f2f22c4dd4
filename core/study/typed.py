"""Finding the study of any two names."""

from collections.abc import Iterable

from ..errors import IntergroupError
from .shipped import paper_templates
from .study import Group, Pair, Study, fold

TYPED = "typed"


def locate_pair(rater: str, target: str, studies: Iterable[Study]) -> tuple[Study, Pair]:
    """The first study that has both groups, or else a study of just these two names, asked as typed."""
    rater, target = " ".join(rater.split()), " ".join(target.split())
    same = IntergroupError("Those are the same group. Choose two different groups.")
    if fold(rater) == fold(target):
        raise same
    studies = list(studies)
    for study in studies:
        if (first := study.find_group(rater)) and (second := study.find_group(target)):
            if first == second:
                raise same
            return study, Pair(first.code, second.code)
    # A study's "Chinese" is asked as "Chinese people" beside a typed name too. Codes don't count: "US" may be meant.
    phrases = {fold(group.name): group.phrase for study in reversed(studies) for group in study.groups}
    groups = tuple(Group(name, name, phrases.get(fold(name), name)) for name in (rater, target))
    return Study(TYPED, "Your own pair", groups, paper_templates()), Pair(rater, target)
