"""A study as its editor holds it, which may be half typed, and the study that it stands for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace

from ..pairs import Pair
from .shipped import direct_questions, paper_templates
from .study import DirectQuestion, Group, Kind, Study, Template, fold

BOTH, RATER_ONLY, TARGET_ONLY = ROLES = ("Rates and is rated", "Only rates", "Only asked about")

# Words that open a wh question in English, Spanish, French, German, Italian and Portuguese.
_WH = re.compile(
    r"\W*(what|how|why|which|who|describe|qu[eé]|c[oó]mo|cu[aá]l(es)?"
    r"|comment|quel(le)?s?|was|wie|welche|cosa|come|o que)\b",
    re.IGNORECASE,
)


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
    """Without polls or listed pairs: `revisions.revised` carries those over."""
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
    """The paper's templates for a poll's groups. It asks the polled pairs, or else every group about every other."""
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


def make_templates(rows: Iterable[TemplateRow]) -> tuple[Template, ...]:
    """Numbered within each kind, as the paper's are. Answers are found by wording, so renumbering loses none."""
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
