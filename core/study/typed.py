"""From any two typed names to a pair: its words in a question, and the study whose poll scales it."""

import itertools
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ..errors import IntergroupError
from ..pairs import Pair
from ..ranks import FEWEST_OTHERS
from .names import find_member, find_nationality
from .shipped import shipped_studies
from .study import PAPER_STUDIES, Group, Study, fold

TYPED = "typed"  # the id of a study that has gained a typed group

# Whether the two groups are of the kind that the poll asked about. The user may say so where we can't know.
Likeness = Literal["alike", "assumed", "unlike"]

_FOR_ANY_GROUPS = "nationality"  # it is short, and its questions have no prefix
_FOR_ANY_NATIONS = "world"
_BORROWED = 4  # nationalities, which make 12 pairs


@dataclass(frozen=True)
class FoundPair:
    reference: Study  # the model's score for the pair means something only beside its scores for this study
    study: Study  # the reference, with whichever of the two groups it lacks
    pair: Pair
    likeness: Likeness

    @property
    def groups(self) -> list[Group]:
        return [self.study.by_code[code] for code in self.pair]

    @property
    def is_polled(self) -> bool:
        return self.likeness != "unlike" and any(self.pair in poll.values for poll in self.study.polls)


def find_pair(
    names: Sequence[str],
    studies: Collection[Study],
    chosen: Study | None = None,
    was_read: Callable[[Study], bool] = lambda _: False,
) -> FoundPair:
    """Find it in the `chosen` study, or else in the one that suits it best.

    `was_read` says whether the model seems to have read a study's poll, which would make a forecast's range too narrow.
    """
    names = [" ".join(name.split()) for name in names]
    if chosen:
        return _in_study(names, chosen, studies, "alike" if _suits(names, chosen, studies) else "assumed")
    alike = [_in_study(names, study, studies, "alike") for study in studies if _suits(names, study, studies)]
    if not alike:
        return _in_study(names, _for_want_of_a_poll(names, studies), studies, "unlike")

    # The paper's studies and the user's own decide the words for their groups. Others only add a poll.
    if deciding := next(filter(_decides_wording, alike), None):
        alike = [found for found in alike if _wording(found) == _wording(deciding)]
    if polled := next((found for found in alike if found.is_polled), None):
        return polled
    best_first = sorted(alike, key=_fitness_to_forecast, reverse=True)
    unread = (found for found in best_first if found.reference.polls and not was_read(found.reference))
    return next(unread, best_first[0])


def as_asked_before(
    found: FoundPair, names: Sequence[str], spellings: Sequence[str], was_asked: Callable[[Study], bool]
) -> FoundPair:
    """Use the words that have stored answers, if others than today's have, so that nothing is asked twice.

    A name may have been sent just as it was typed, in any letter case or in one of `spellings`, and with no prefix.
    """
    rater, target = found.groups
    both = (replace(rater, target_only=False), replace(target, rater_only=False))
    if was_asked(found.study):
        return found
    ways = [_ways_to_write(name, group, spellings) for name, group in zip(names, both, strict=True)]
    for prefix, *groups in itertools.product(dict.fromkeys([found.study.prefix, ""]), *ways):
        if fold(groups[0].phrase) == fold(groups[1].phrase):
            continue
        earlier = replace(found.study, id=TYPED, groups=tuple(groups), prefix=prefix, polls=(), listed_pairs=())
        if not was_asked(earlier):
            continue
        if prefix != found.study.prefix:
            return _with_groups(shipped_studies()[_FOR_ANY_GROUPS], groups, "unlike")
        reworded = found.study.by_code | {group.code: group for group in groups}
        return replace(found, study=replace(found.study, id=TYPED, groups=tuple(reworded.values())))
    return found


def with_more_groups(study: Study, names: Iterable[str], studies: Collection[Study]) -> Study:
    """Each of these groups then rates and is rated, whether or not the study had it."""
    if isinstance(names, str):
        raise IntergroupError(f'The groups to add must be a list. Write ["{names}"].')
    for name in filter(None, (" ".join(name.split()) for name in names)):
        group = find_member(name, study)
        if not group:
            group = _group_for(name, study, studies)
            group = study.find_group(group.phrase) or replace(group, code=group.name)
        groups = study.by_code | {group.code: replace(group, rater_only=False, target_only=False)}
        study = replace(study, groups=tuple(groups.values()))
    return study


def reference_pairs(study: Study, poll_id: str | None) -> tuple[Pair, ...]:
    """Return the polled pairs, if there are enough. They never depend on what else has been asked."""
    every, poll = study.pairs(), study.poll(poll_id)
    polled = tuple(pair for pair in every if poll and pair in poll.values)
    return polled if len(polled) > FEWEST_OTHERS else every


def _suits(names: Sequence[str], study: Study, studies: Collection[Study]) -> bool:
    return all(map(study.find_group, names)) or all(_is_of_its_kind(name, study, studies) for name in names)


def _is_of_its_kind(name: str, study: Study, studies: Collection[Study]) -> bool:
    """Nations are one kind. So are the groups of all the studies that are set in one country."""
    if study.prefix:
        return any(find_member(name, other) for other in (study, *studies) if other.prefix == study.prefix)
    if find_member(name, study):
        return True
    return bool(find_nationality(name)) and all(find_nationality(group.name) for group in study.groups)


def _for_want_of_a_poll(names: Sequence[str], studies: Collection[Study]) -> Study:
    """Return a study to place the pair among, though its poll says nothing of such groups."""
    for study in studies:
        if any(find_member(name, study) and not find_nationality(name) for name in names):
            return study
    return next(study for study in studies if study.id == _FOR_ANY_GROUPS)


def _decides_wording(found: FoundPair) -> bool:
    has_both = found.study.id != TYPED
    return has_both and (found.study.id in PAPER_STUDIES or found.study.id not in shipped_studies())


def _wording(found: FoundPair) -> object:
    study = found.study
    questions = [study.question(template, found.pair) for template in study.templates]
    return questions, study.system_prompt, study.direct_questions


def _fitness_to_forecast(found: FoundPair) -> tuple[int, ...]:
    study = found.reference
    polled = study.polled_pairs
    chose_the_wording = study.id in PAPER_STUDIES
    members = sum(code in study.by_code for code in found.pair)
    return len(polled) > FEWEST_OTHERS + 1, not chose_the_wording, members, study.id == _FOR_ANY_NATIONS, len(polled)


def _in_study(names: Sequence[str], study: Study, studies: Collection[Study], likeness: Likeness) -> FoundPair:
    groups = [_group_for(name, study, studies) for name in names]
    if likeness != "unlike":  # there, codes count too
        groups = [study.find_group(name) or group for name, group in zip(names, groups, strict=True)]
    return _with_groups(study, groups, likeness)


def _group_for(name: str, study: Study, studies: Collection[Study]) -> Group:
    for other in (study, *(other for other in studies if other.prefix == study.prefix)):
        if member := find_member(name, other):
            return member
    return find_nationality(name) or Group(name, name, name)


def _with_groups(reference: Study, groups: Sequence[Group], likeness: Likeness) -> FoundPair:
    reference = study = _with_enough_pairs(reference)
    codes = []
    for group in groups:
        own = next((other for other in study.groups if fold(other.phrase) == fold(group.phrase)), None)
        if not own:
            name = group.phrase if study.find_group(group.name) else group.name
            own = replace(group, name=name, code=f"{name}+" if study.find_group(name) else name)
            study = replace(study, id=TYPED, groups=(*study.groups, own), listed_pairs=reference.pairs())
        codes.append(own.code)
    if len(set(codes)) == 1:
        raise IntergroupError("Those are the same group. Choose two different groups.")
    return FoundPair(reference, study, Pair(*codes), likeness)


def _with_enough_pairs(study: Study) -> Study:
    """A study too small to place a pair in borrows the pairs among some nationalities."""
    if len(study.pairs()) >= FEWEST_OTHERS + 2:
        return study
    nationality = shipped_studies()[_FOR_ANY_GROUPS]
    free = [
        group for group in nationality.groups if not any(map(study.find_group, (group.code, group.name, group.phrase)))
    ]
    borrowed = tuple(free[:_BORROWED])
    borrowed_pairs = nationality.pairs([group.code for group in borrowed])
    return replace(study, groups=study.groups + borrowed, listed_pairs=study.pairs() + borrowed_pairs)


def _ways_to_write(typed: str, group: Group, spellings: Sequence[str]) -> list[Group]:
    name = " ".join(typed.split())
    known = [spelling for spelling in spellings if fold(spelling) == fold(name)]
    phrases = dict.fromkeys([name, *known, name.lower(), name.capitalize(), name.title(), name.upper()])
    as_typed = [replace(group, phrase=phrase, target_phrase="", possessive="") for phrase in phrases]
    return [group, *as_typed]
