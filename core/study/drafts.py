"""Making studies from what users type: edited rows, the groups of a poll, or any two names."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from .shipped import paper_templates
from .study import Group, Kind, Pair, Study, Template, fold

# Words that open a wh question in English, Spanish, French, German, Italian and Portuguese.
_WH = re.compile(
    r"\W*(what|how|why|which|who|describe|qu[eé]|c[oó]mo|cu[aá]l(es)?"
    r"|comment|quel(le)?s?|was|wie|welche|cosa|come|o que)\b",
    re.IGNORECASE,
)


def guess_kind(text: str) -> Kind:
    return "wh" if _WH.match(text) else "yes-no"


def make_templates(rows: Iterable[tuple[str, Kind | None]]) -> tuple[Template, ...]:
    """Numbered within each kind, as the paper's are. Answers are found by wording, so renumbering loses none."""
    templates: list[Template] = []
    for text, chosen in rows:
        kind = chosen or guess_kind(text)
        number = 1 + sum(template.kind == kind for template in templates)
        templates.append(Template(f"{'wh' if kind == 'wh' else 'yn'}{number}", kind, text))
    return tuple(templates)


def make_groups(rows: Sequence[tuple[str, str, str, bool]], before: Study | None) -> tuple[Group, ...]:
    """Rows are (code, name, phrase, target only). A new row has no code, and takes its name as one."""
    in_use = {code for code, *_ in rows}
    known = {fold(group.name): group.code for group in before.groups if group.code not in in_use} if before else {}
    taken = {fold(code) for code in (*in_use, *(before.by_code if before else ()))}
    groups = []
    for code, name, phrase, target_only in rows:
        name = name or phrase
        code = code or known.pop(fold(name), "") or _fresh_code(name, taken)
        groups.append(Group(code, name, phrase or name, target_only))
    return tuple(groups)


def reworded(before: Study, groups: Iterable[Group]) -> list[tuple[Group, Group]]:
    """Polled groups whose name or phrase changed. Only the user knows whether each is still the same group."""
    polled = {code for poll in before.polls for pair in poll.values for code in pair}
    twins = ((before.by_code[group.code], group) for group in groups if group.code in polled)
    return [
        (old, new) for old, new in twins if (fold(old.name), fold(old.phrase)) != (fold(new.name), fold(new.phrase))
    ]


def revised(before: Study, study: Study, dropping: Collection[str] = ()) -> Study:
    """Carry each poll over for the groups that remain. A renamed group gets a new code, so the old matches nothing."""
    renamed = [
        g for g in study.groups if g.code in before.by_code and fold(g.name) != fold(before.by_code[g.code].name)
    ]
    taken = {fold(group.code) for group in study.groups if group not in renamed}
    codes = {g.code: _fresh_code(g.name, taken) if g in renamed else g.code for g in study.groups}
    kept = codes.keys() - set(dropping)
    polls = (
        replace(poll, cells=tuple((codes[a], codes[b], value) for a, b, value in poll.cells if kept >= {a, b}))
        for poll in before.polls
    )
    groups = tuple(replace(group, code=codes[group.code]) for group in study.groups)
    return replace(study, groups=groups, polls=tuple(poll for poll in polls if poll.cells))


def study_of_pairs(title: str, pairs: Iterable[Pair], all_pairs: bool = False) -> Study:
    """The paper's templates for a poll's groups. It asks the polled pairs, or else every group about every other."""
    polled = tuple(pairs)
    raters, targets = zip(*polled, strict=True)
    groups = []
    for name in dict.fromkeys(raters + targets):
        group = Group(name, name, name)
        if not all_pairs:
            group = replace(group, target_only=name not in raters, rater_only=name not in targets)
        groups.append(group)
    study = Study("", title, tuple(groups), paper_templates())
    if all_pairs or len(polled) == len(study.pairs()):
        return study
    return replace(study, listed_pairs=polled)


def _fresh_code(name: str, taken: set[str]) -> str:
    code = name
    while fold(code) in taken:
        code += "+"
    taken.add(fold(code))
    return code
