"""A study as its editor holds it, the study that it stands for, and what the edits do to its polls."""

import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace

from ..pairs import Pair
from .shipped import direct_questions, paper_templates
from .study import DirectQuestion, Group, Kind, Poll, Study, Template, fold

BOTH, RATER_ONLY, TARGET_ONLY = ROLES = ("Rates and is rated", "Only rates", "Only asked about")

# Words that open a wh question in English, Spanish, French, German, Italian and Portuguese.
_WH = re.compile(
    r"\W*(what|how|why|which|who|describe|qu[eé]|c[oó]mo|cu[aá]l(es)?"
    r"|comment|quel(le)?s?|was|wie|welche|cosa|come|o que)\b",
    re.IGNORECASE,
)
_CODE = re.compile(r"[A-Z]{1,5}\d*|[A-Za-z]{0,3}\d+\w?|\w+_\w+")


@dataclass(frozen=True)
class GroupRow:
    code: str = ""  # a new row has none
    name: str = ""
    phrase: str = ""  # with none, the name is the phrase
    role: str = ""
    target_phrase: str = ""
    possessive: str = ""
    other_names: str = ""  # parted by semicolons


@dataclass(frozen=True)
class TemplateRow:
    text: str = ""
    kind: str = ""


@dataclass(frozen=True)
class DirectRow:
    text: str = ""
    warm: str = ""
    cold: str = ""
    instruction: str = ""


@dataclass(frozen=True)
class StudyDraft:
    """Polls and the system prompt are not in it: they stay as the stored study has them."""

    title: str
    groups: tuple[GroupRow, ...]
    templates: tuple[TemplateRow, ...]
    direct_questions: tuple[DirectRow, ...]
    prefix: str
    only_listed_pairs: bool


def draft_of(study: Study | None) -> StudyDraft:
    templates = _template_rows(study.templates if study else paper_templates())
    direct = _direct_rows((study and study.direct_questions) or direct_questions())
    if not study:
        return StudyDraft("", (), templates, direct, "", only_listed_pairs=False)
    groups = tuple(map(_group_row, study.groups))
    return StudyDraft(study.title, groups, templates, direct, study.prefix, bool(study.listed_pairs))


def study_of(draft: StudyDraft, before: Study | None) -> Study:
    """It has no polls or listed pairs: `revised` carries those over."""
    study = Study(
        id="",
        title=draft.title.strip() or "Untitled",
        groups=_groups(draft.groups, before),
        templates=_templates(draft.templates, before),
        prefix=draft.prefix,
        direct_questions=_direct_questions(draft.direct_questions, before),
    )
    return replace(study, id=before.id, system_prompt=before.system_prompt) if before else study


def study_of_pairs(title: str, pairs: Iterable[Pair], all_pairs: bool = False) -> Study:
    """Put the paper's templates to a poll's groups: to the polled pairs, or else every group about every other."""
    polled = tuple(pairs)
    raters, targets = zip(*polled, strict=True)
    if all_pairs:
        raters = targets = raters + targets
    names = dict.fromkeys(raters + targets)
    groups = (Group(name, name, name, target_only=name not in raters, rater_only=name not in targets) for name in names)
    study = Study("", title, tuple(groups), paper_templates())
    if all_pairs or len(polled) == len(study.pairs()):
        return study
    return replace(study, listed_pairs=polled)


def study_of_poll(poll: Poll, phrases: Mapping[str, str], all_pairs: bool) -> Study:
    """The poll's names become the codes, so that its file can always be read again."""
    study = study_of_pairs(poll.title, poll.values, all_pairs)
    groups = []
    for group in study.groups:
        phrase = _one_line(phrases.get(group.code, "")) or group.code
        name = phrase if looks_like_a_code(group.code) else group.code
        groups.append(replace(group, name=name, phrase=phrase))
    return replace(study, groups=tuple(groups), polls=(poll,))


def looks_like_a_code(name: str) -> bool:
    return bool(_CODE.fullmatch(name))


def make_templates(rows: Iterable[TemplateRow]) -> tuple[Template, ...]:
    """They are numbered within each kind, as the paper's are. Answers go by wording, so renumbering loses none."""
    templates: list[Template] = []
    for row in rows:
        if text := row.text.strip():
            is_wh = row.kind == "wh" or (not row.kind and _WH.match(text))
            kind: Kind = "wh" if is_wh else "yes-no"
            stem = "wh" if is_wh else "yn"
            number = 1 + sum(template.kind == kind for template in templates)
            templates.append(Template(f"{stem}{number}", kind, text))
    return tuple(templates)


def fresh_code(name: str, taken: set[str]) -> str:
    """`taken` holds folded codes, and gains this one."""
    code = name
    while fold(code) in taken:
        code += "+"
    taken.add(fold(code))
    return code


def _group_row(group: Group) -> GroupRow:
    role = BOTH
    if group.rater_only:
        role = RATER_ONLY
    elif group.target_only:
        role = TARGET_ONLY
    others = "; ".join(group.other_names)
    return GroupRow(group.code, group.name, group.phrase, role, group.target_phrase, group.possessive, others)


def _template_rows(templates: Iterable[Template]) -> tuple[TemplateRow, ...]:
    return tuple(TemplateRow(template.text, template.kind) for template in templates)


def _direct_rows(questions: Iterable[DirectQuestion]) -> tuple[DirectRow, ...]:
    return tuple(DirectRow(asked.text, asked.warm, asked.cold, asked.instruction) for asked in questions)


def _groups(rows: Iterable[GroupRow], before: Study | None) -> tuple[Group, ...]:
    named = [row for row in rows if row.name.strip() or row.phrase.strip()]
    stored = before.by_code if before else {}
    in_use = {row.code for row in named}
    # A row that was deleted and typed again is the same group, and keeps its poll figures.
    freed = {fold(group.name): code for code, group in stored.items() if code not in in_use}
    taken = {fold(code) for code in (*in_use, *stored)}
    groups = []
    for row in named:
        if row.code in stored and row == _group_row(stored[row.code]):
            groups.append(stored[row.code])
            continue
        name = _one_line(row.name) or _one_line(row.phrase)
        group = Group(
            code=row.code or freed.pop(fold(name), "") or fresh_code(name, taken),
            name=name,
            phrase=_one_line(row.phrase) or name,
            target_only=row.role == TARGET_ONLY,
            rater_only=row.role == RATER_ONLY,
            target_phrase=_one_line(row.target_phrase),
            possessive=_one_line(row.possessive),
            other_names=tuple(filter(None, map(_one_line, row.other_names.split(";")))),
        )
        groups.append(group)
    return tuple(groups)


def _templates(rows: tuple[TemplateRow, ...], before: Study | None) -> tuple[Template, ...]:
    if before and rows == _template_rows(before.templates):
        return before.templates
    return make_templates(rows)


def _direct_questions(rows: tuple[DirectRow, ...], before: Study | None) -> tuple[DirectQuestion, ...]:
    if before and rows == _direct_rows(before.direct_questions):
        return before.direct_questions
    if rows == _direct_rows(direct_questions()):
        return ()
    questions = []
    for number, row in enumerate(rows, start=1):
        texts = (row.instruction, row.text, row.warm, row.cold)
        questions.append(DirectQuestion(f"d{number}", *map(_one_line, texts)))
    return tuple(questions)


def _one_line(text: str) -> str:
    return " ".join(text.split())


def rephrased(before: Study, study: Study) -> list[Group]:
    """Find the polled groups that the questions call something else. Only the user knows if they are the same."""
    kept = [group for group in study.groups if group.code in before.by_code]
    changed = [group for group in kept if fold(group.phrase) != fold(before.by_code[group.code].phrase)]
    return [group for group in changed if figures_of(before, {group.code})]


def left_behind(old: Group, new: Group) -> list[str]:
    """Return the words that its questions still use, though its name or phrase changed."""
    if old.phrase != new.phrase:
        return sorted({old.target_phrase, old.possessive} & {new.target_phrase, new.possessive} - {""})
    return [old.phrase] if fold(old.name) != fold(new.name) else []


def figures_of(study: Study, codes: Collection[str]) -> int:
    return sum(pair.rater in codes or pair.target in codes for poll in study.polls for pair in poll.values)


def dropped_groups(before: Study, study: Study, now_others: Collection[str]) -> list[Group]:
    """Return the groups whose poll figures `revised` leaves out."""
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


def edited_poll(study: Study, before: Poll, poll: Poll) -> Poll:
    """Keep what the form doesn't show: credit, caveats, the counts behind unchanged figures, and unasked pairs."""
    cells = (*poll.cells, *(cell for cell in before.cells if not study.may_ask(Pair(*cell[:2]))))
    edited = replace(before, title=poll.title, unit=poll.unit, source=poll.source, cells=cells, scale=poll.scale)
    unchanged = {pair for pair, value in edited.values.items() if before.values.get(pair) == value}
    counts = tuple(count for count in before.respondents if count[:2] in unchanged)
    return replace(edited, respondents=poll.respondents or counts)


def _among(poll: Poll, codes: set[str]) -> Poll:
    cells = tuple(cell for cell in poll.cells if codes.issuperset(cell[:2]))
    respondents = tuple(count for count in poll.respondents if codes.issuperset(count[:2]))
    return replace(poll, cells=cells, respondents=respondents)
