"""Finding the study of any two names, and the words in which to ask about them."""

import itertools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from ..errors import IntergroupError
from ..pairs import Pair
from .shipped import paper_templates, shipped_studies
from .study import PAPER_STUDIES, Group, Study, fold

TYPED = "typed"
_PLURAL_ENDINGS = ("s", "people", "men", "children", "folk", "police")


class Located(NamedTuple):
    study: Study
    pair: Pair


def locate_pair(
    rater: str,
    target: str,
    studies: Iterable[Study],
    was_asked: Callable[[Located], bool] = lambda _: False,
    known_spellings: Sequence[str] = (),
) -> Located:
    """The study that has both groups, or else a study of just these two names.

    Wording that `was_asked` before wins over new wording, in whatever letter case, so that no answer is asked twice.
    """
    rater, target = " ".join(rater.split()), " ".join(target.split())
    studies = list(studies)
    matches = [match for study in studies if (match := _in_study(rater, target, study))]
    if fold(rater) == fold(target) or any(match.pair.rater == match.pair.target for match in matches):
        raise IntergroupError("Those are the same group. Choose two different groups.")
    polled = [match for match in matches if _is_polled(match, match.pair)]
    polled += [match for match in matches if _is_polled(match, reverse(match.pair))]

    # The paper's studies and the user's own decide the wording of their groups. Others only add a poll.
    deciding = [study for study in studies if study.id in PAPER_STUDIES or study.id not in shipped_studies()]
    if first := next((match for match in matches if match.study in deciding), None):
        return next((match for match in polled if _wording(match) == _wording(first)), first)
    usual = polled[0] if polled else _typed(rater, target, studies)
    if was_asked(usual):
        return usual
    for names in itertools.product(_spellings(rater, known_spellings), _spellings(target, known_spellings)):
        if was_asked(earlier := _typed(names[0], names[1], deciding)):
            return earlier if usual.study.prefix or not polled else _worded_as(usual, earlier)
    return usual


def reverse(pair: Pair) -> Pair:
    return Pair(pair.target, pair.rater)


def natural_phrase(group: Group) -> str | None:
    """For a typed word that seems to lack its noun: "Welsh people" for "Welsh"."""
    bare = group.phrase.isascii() and " " not in group.phrase and not fold(group.phrase).endswith(_PLURAL_ENDINGS)
    return f"{group.phrase} people" if bare and group.phrase == group.code else None


def _in_study(rater: str, target: str, study: Study) -> Located | None:
    first, second = study.find_group(rater), study.find_group(target)
    return Located(study, Pair(first.code, second.code)) if first and second else None


def _is_polled(match: Located, pair: Pair) -> bool:
    return any(pair in poll.values for poll in match.study.polls)


def _wording(match: Located) -> object:
    study = match.study
    questions = [study.question(template, match.pair) for template in study.templates]
    return questions, study.system_prompt, study.direct_questions


def _typed(rater: str, target: str, studies: Sequence[Study]) -> Located:
    """A study's "Chinese" is "Chinese people" beside a typed name too. Codes don't count: "US" may be meant."""
    phrases: dict[str, str] = {}
    for study in studies:
        for group in study.groups:
            if study.id not in shipped_studies() or fold(group.phrase).startswith(fold(group.name)):
                phrases.setdefault(fold(group.name), group.phrase)
    groups = tuple(Group(name, name, phrases.get(fold(name), name)) for name in (rater, target))
    return Located(Study(TYPED, "Your own pair", groups, paper_templates()), Pair(rater, target))


def _worded_as(located: Located, earlier: Located) -> Located:
    phrases = {code: earlier.study.by_code[was].phrase for code, was in zip(located.pair, earlier.pair, strict=True)}
    groups = tuple(
        replace(group, phrase=phrases[group.code], possessive="") if group.code in phrases else group
        for group in located.study.groups
    )
    return Located(replace(located.study, groups=groups), located.pair)


def _spellings(name: str, known: Sequence[str]) -> Iterator[str]:
    same = [spelling for spelling in known if fold(spelling) == fold(name)]
    yield from dict.fromkeys([name, *same, name.lower(), name.capitalize(), name.title(), name.upper()])
