"""Carrying a stored study's polls and listed pairs over to its edited version."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace

from ..pairs import Pair
from .drafts import fresh_code
from .study import Group, Poll, Study, fold


@dataclass(frozen=True)
class Rewording:
    """A group whose name or phrase changed. Only the user knows whether it is still the same group."""

    old: Group
    new: Group

    @property
    def phrases(self) -> list[str]:
        """What its questions might say, the likeliest first: a new name may have left the old phrase behind."""
        old, new = self.old, self.new
        if new.phrase != old.phrase or fold(new.name) in fold(new.phrase):
            return [new.phrase]
        old_name = re.compile(rf"(?<!\w){re.escape(old.name)}(?=s?(?!\w))", re.IGNORECASE)
        renamed, found = old_name.subn(lambda _: new.name, old.phrase)
        return [renamed if found else new.name, old.phrase]

    @property
    def forms_left_behind(self) -> list[str]:
        kept = {self.old.target_phrase, self.old.possessive} & {self.new.target_phrase, self.new.possessive}
        return sorted(filter(None, kept))


@dataclass(frozen=True)
class Rulings:
    """What the user said of the reworded groups, by code."""

    now_others: Collection[str] = ()
    phrases: Mapping[str, str] = field(default_factory=dict)


def rewordings(before: Study, study: Study) -> list[Rewording]:
    found = []
    for new in study.groups:
        if old := before.by_code.get(new.code):
            is_rephrased = fold(old.phrase) != fold(new.phrase) and figures_of(before, {new.code}) > 0
            if fold(old.name) != fold(new.name) or is_rephrased:
                found.append(Rewording(old, new))
    return found


def figures_of(study: Study, codes: Collection[str]) -> int:
    """How many poll figures involve these groups."""
    return sum(pair.rater in codes or pair.target in codes for poll in study.polls for pair in poll.values)


def dropped_groups(before: Study, study: Study, rulings: Rulings) -> list[Group]:
    """The groups whose poll figures `revised` leaves out."""
    gone = [group for group in before.groups if group.code not in study.by_code or group.code in rulings.now_others]
    return [group for group in gone if figures_of(before, {group.code})]


def revised(before: Study, study: Study, rulings: Rulings, only_listed_pairs: bool = False) -> Study:
    """The same group keeps its code and answers to its old name. Another group inherits neither, nor any figure."""
    taken = {fold(group.code) for group in (*before.groups, *study.groups)}
    groups = {group.code: group for group in study.groups}
    for rewording in rewordings(before, study):
        old, new = rewording.old, rewording.new
        new = replace(new, phrase=rulings.phrases.get(old.code, rewording.phrases[0]))
        if old.code in rulings.now_others:
            others = tuple(name for name in new.other_names if name not in old.other_names)
            new = replace(new, code=fresh_code(new.name, taken), other_names=others)
        elif fold(old.name) not in map(fold, (new.code, new.name, *new.other_names)):
            new = replace(new, other_names=(*new.other_names, old.name))
        groups[old.code] = new

    listed = []
    for rater, target in (before.listed_pairs or before.polled_pairs) if only_listed_pairs else ():
        if rater in groups and target in groups:
            listed.append(Pair(groups[rater].code, groups[target].code))
    polls = [_among(poll, groups.keys() - set(rulings.now_others)) for poll in before.polls]
    kept = tuple(poll for poll in polls if poll.cells)
    return replace(study, groups=tuple(groups.values()), polls=kept, listed_pairs=tuple(listed))


def _among(poll: Poll, codes: set[str]) -> Poll:
    cells = tuple(cell for cell in poll.cells if codes.issuperset(cell[:2]))
    respondents = tuple(count for count in poll.respondents if codes.issuperset(count[:2]))
    return replace(poll, cells=cells, respondents=respondents)
