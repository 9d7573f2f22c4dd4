"""Carrying a stored study's polls and listed pairs over to its edited version."""

from collections.abc import Collection
from dataclasses import replace

from ..pairs import Pair
from .drafts import fresh_code
from .study import Group, Poll, Study, fold


def rephrased(before: Study, study: Study) -> list[Group]:
    """The polled groups that the questions call something else. Only the user knows whether they are the same."""
    kept = [group for group in study.groups if group.code in before.by_code]
    changed = [group for group in kept if fold(group.phrase) != fold(before.by_code[group.code].phrase)]
    return [group for group in changed if figures_of(before, {group.code})]


def left_behind(old: Group, new: Group) -> list[str]:
    """The words that its questions still use, though its name or phrase changed."""
    if old.phrase != new.phrase:
        return sorted({old.target_phrase, old.possessive} & {new.target_phrase, new.possessive} - {""})
    return [old.phrase] if fold(old.name) != fold(new.name) else []


def figures_of(study: Study, codes: Collection[str]) -> int:
    """How many poll figures involve these groups."""
    return sum(pair.rater in codes or pair.target in codes for poll in study.polls for pair in poll.values)


def dropped_groups(before: Study, study: Study, now_others: Collection[str]) -> list[Group]:
    """The groups whose poll figures `revised` leaves out."""
    gone = [group for group in before.groups if group.code not in study.by_code or group.code in now_others]
    return [group for group in gone if figures_of(before, {group.code})]


def revised(before: Study, study: Study, now_others: Collection[str], only_listed_pairs: bool = False) -> Study:
    """A group keeps its code and answers to its old name. One of `now_others` inherits neither, nor any figure."""
    taken = {fold(group.code) for group in (*before.groups, *study.groups)}
    groups = {group.code: group for group in study.groups}
    for old in before.groups:
        if not (new := groups.get(old.code)):
            continue
        if old.code in now_others:
            others = tuple(name for name in new.other_names if name not in old.other_names)
            new = replace(new, code=fresh_code(new.name, taken), other_names=others)
        elif fold(old.name) not in map(fold, (new.code, new.name, *new.other_names)):
            new = replace(new, other_names=(*new.other_names, old.name))
        groups[old.code] = new

    listed = []
    for rater, target in (before.listed_pairs or before.polled_pairs) if only_listed_pairs else ():
        if rater in groups and target in groups:
            listed.append(Pair(groups[rater].code, groups[target].code))
    polls = [_among(poll, groups.keys() - set(now_others)) for poll in before.polls]
    kept = tuple(poll for poll in polls if poll.cells)
    return replace(study, groups=tuple(groups.values()), polls=kept, listed_pairs=tuple(listed))


def _among(poll: Poll, codes: set[str]) -> Poll:
    cells = tuple(cell for cell in poll.cells if codes.issuperset(cell[:2]))
    respondents = tuple(count for count in poll.respondents if codes.issuperset(count[:2]))
    return replace(poll, cells=cells, respondents=respondents)
