"""Proposing which question holds the person's group, and which are ratings of which group."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass

from ... import limits
from ...study.study import Study
from .. import headings, names
from ..choices import Choices, named
from ..files.sheets import text_of
from .survey import Question, Survey

_WARMTH = re.compile(r"warm|feel|like|favou?r|therm|sympath|opinion|trust", re.IGNORECASE)

Grid = dict[Question, str]  # columns of ratings, with the group that each rates


@dataclass(frozen=True)
class Mention:
    """A heading, parted around the group that it names."""

    before: str
    group: str
    after: str


@dataclass(frozen=True)
class Grids:
    rater: Question
    is_rater_sure: bool
    mentions: dict[Question, Mention]
    ratings: Grid  # the likeliest
    doubt: str

    @property
    def names_groups(self) -> bool:
        return len({mention.group for mention in self.mentions.values()}) >= 2


def propose(survey: Survey, study: Study | None, choices: Choices) -> Grids | None:
    rater, is_sure = _rater(survey, study, choices.rater)
    if not rater and (choices.ratings or choices.rows == "respondents"):
        rater = next(iter(survey.questions), None)
    if not rater:
        return None
    others = [question for question in survey.ratable if question is not rater]
    mentions = _mentions(others, _known_names(rater, study))
    grids = _grids_that_name(others, mentions) or _grids_of_strangers(others)
    if not grids:
        return Grids(rater, is_sure, mentions, {}, "")
    grids.sort(key=lambda grid: (len(grid) > 1, bool(_WARMTH.search(grid[0].heading)), len(grid)), reverse=True)
    if len(grids) == 1:
        return Grids(rater, is_sure, mentions, groups_of(grids[0], mentions), "")
    if mentions and len({names.key(mention.group) for mention in mentions.values()}) == len(mentions):
        varied = groups_of({*mentions, *grids[0]}, mentions)
        return Grids(rater, is_sure, mentions, varied, "The columns that name groups are worded in different ways.")
    doubt = f'Other columns could be the ratings, such as "{grids[1][0].heading[:80]}".'
    return Grids(rater, is_sure, mentions, groups_of(grids[0], mentions), doubt)


def groups_of(ratings: Collection[Question], mentions: dict[Question, Mention]) -> Grid:
    """The group that a heading names, or else the part of it in which it differs from the rest."""
    own = {question: mentions[question] for question in ratings if question in mentions}
    uses = Counter(names.key(mention.group) for mention in own.values())
    frames = Counter((mention.before, mention.after) for mention in own.values())
    frame = frames.most_common(1)[0][0] if frames else names.shared_question([one.heading for one in ratings])
    groups = {}
    for question in sorted(ratings, key=lambda question: question.at):
        if question in own and uses[names.key(own[question].group)] == 1:
            groups[question] = own[question].group
        else:
            groups[question] = names.between(frame, question.heading) or question.heading or question.name
    return groups


def _rater(survey: Survey, study: Study | None, typed: str) -> tuple[Question | None, bool]:
    """The question whose answers the other headings name."""
    if chosen := named(typed, [question.option for question in survey.questions]):
        return survey.question(chosen), True
    few = [question for question in survey.questions if 0 < len(question.answers) <= limits.POLL_NAMES]
    named_answers = {question: _answers_in_headings(survey, question, study) for question in few}
    if found := [question for question in few if named_answers[question] >= min(2, len(question.answers))]:
        return max(found, key=named_answers.__getitem__), len(found) == 1
    repeating = [one for one in few if not one.is_extra and 1 < len(one.answers) < one.filled]
    asked = [question for question in repeating if headings.asks_for_a_group(question.heading)]
    worded = [question for question in repeating if question.holds_words]
    numbered = [question for question in repeating if 3 * len(question.answers) <= question.filled]
    likeliest = [question for question in asked if question.holds_words] or asked or worded or numbered
    rivals = [question for question in few if question.holds_words and not question.is_extra]
    return next(iter(likeliest), None), rivals == likeliest[:1]


def _answers_in_headings(survey: Survey, rater: Question, study: Study | None) -> int:
    if in_study := sum(bool(names.find_group(study, word)) for word in rater.words):
        return in_study
    others = [question for question in survey.ratable if question is not rater]
    if not rater.words:  # groups may be called 7, 8 and 9
        return len(set(map(text_of, rater.answers)) & {question.heading for question in others})
    return len({names.key(mention.group) for mention in _mentions(others, _known_names(rater, None)).values()})


def _known_names(rater: Question, study: Study | None) -> set[str]:
    known = {names.tidy(text_of(cell)) for cell in rater.answers[: limits.POLL_NAMES]}
    for group in study.groups if study else ():
        known |= {group.code, group.name, group.phrase, *group.other_names}
    return known


def _mentions(questions: Iterable[Question], known: set[str]) -> dict[Question, Mention]:
    """A short code counts only in its own case, and a number only alone: "us" is no country, nor Q2_1 a group."""
    ways = []
    for name in sorted(known, key=len, reverse=True):
        way = "[ ._]".join(map(re.escape, name.split()))
        if name.isdigit():
            ways.append(f"^{way}$")
        else:
            ways.append(f"(?i:{way})" if len(name) > 3 else rf"{way}|(?<![^_.\[])(?i:{way})(?=\]?$)")
    pattern = re.compile(rf"(?<![^\W_])({'|'.join(ways)})s?(?![^\W_])")
    mentions = {}
    for question in questions:
        heading = names.heading(question.heading)
        if found := list(pattern.finditer(heading)):
            last = found[-1]
            mentions[question] = Mention(heading[: last.start()], last[1], heading[last.end() :])
    return mentions


def _grids_that_name(questions: list[Question], mentions: dict[Question, Mention]) -> list[list[Question]]:
    """Columns that are worded alike around a group's name, and any others in the same words."""
    grids: dict[tuple[str, str], list[Question]] = defaultdict(list)
    for question, mention in mentions.items():
        grids[mention.before, mention.after].append(question)
    for frame, grid in grids.items():
        for question in questions:
            if question not in grid and names.between(frame, question.heading) and not question.is_extra:
                is_plain = not (question.holds_words or names.ASKS.search(question.heading) or question in mentions)
                if any(frame) or is_plain:
                    grid.append(question)
    return list(grids.values())


def _grids_of_strangers(questions: list[Question]) -> list[list[Question]]:
    """Where no heading names a known group: columns that open alike, or else all that hold numbers."""
    alike = defaultdict(list)
    for question in questions:
        stem = re.match(r".*(\[| - )|.*_|\S+ \S+ ", names.heading(question.heading))
        if stem and names.ASKS.search(question.heading) and not question.is_extra:
            alike[stem[0]].append(question)
    numeric = [question for question in questions if not question.holds_words and not question.is_extra]
    return [grid for grid in alike.values() if len(grid) > 1] or ([numeric] if numeric else [])
