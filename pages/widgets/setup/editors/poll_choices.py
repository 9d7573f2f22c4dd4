"""The controls that say how a poll file is read."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from core.polls.choices import Choices, Decision, Findings
from core.polls.names import listed
from core.polls.reader import Proposal
from core.polls.surveys.form import Form

from ... import text
from ...wiring import distinct, wired

Change = Callable[[Any], dict[str, Any]]  # from a control's value to the choices that it makes

_MOST_UNSCROLLED = 8
_NO_COLUMN = ("",)  # with nothing at all, the proposed ratings would come back
_BESIDE_ITS_TITLE: dict[str, Any] = {"label_visibility": "collapsed", "width": 170}


@dataclass(frozen=True)
class Controls:
    choices: Choices
    keep: Callable[[Callable[[Choices], Choices]], None]

    def wired(self, name: str, value: object, options: object, change: Change | None = None) -> dict[str, Any]:
        def act(picked: Any) -> None:
            self.keep(lambda now: replace(now, **(change(picked) if change else {name: picked})))

        return wired(f"poll_{name}", value, act, options)

    def wired_item(self, setting: str, item: str, value: object) -> dict[str, Any]:
        """For one entry of `name` or `answer`."""

        def changed(now: Choices, picked: object) -> Choices:
            entries: dict[str, Any] = {setting: tuple((dict(getattr(now, setting)) | {item: picked}).items())}
            return replace(now, **entries)

        return wired(f"poll_{setting}_{item}", value, lambda picked: self.keep(lambda now: changed(now, picked)))


def show(controls: Controls, proposal: Proposal) -> None:
    findings = proposal.findings
    if proposal.form:
        in_view = _survey(controls, proposal.form)
    else:
        in_view = [decision for decision in findings.decisions.values() if decision.is_doubtful]
        if in_view:
            text.warning("This table can be read in more than one way. The likeliest is chosen: check the heatmap.")
        for decision in in_view:
            _decision(controls, decision)
        _scale(controls, controls.choices.scale, "Optional. Forecasts stay within the scale.")
    if findings.doubtful_names:
        _doubtful_names(findings)
        _not_groups(controls, findings)
    swap = controls.choices.swap
    st.toggle("Swap who rates whom", swap, **controls.wired("swap", swap, None))
    with st.expander("Read it another way", expanded=bool(proposal.fault)):
        for decision in findings.decisions.values():
            if decision not in in_view and len(decision.options) > 1:
                _decision(controls, decision)
        if not findings.doubtful_names:
            _not_groups(controls, findings)


def confirmation(controls: Controls, form: Form) -> None:
    text.warning("The file alone doesn't settle the choices marked in orange. Correct them, or confirm them.")
    st.button("These choices are right", type="primary", on_click=controls.keep, args=(lambda _: form.confirmed(),))


def _survey(controls: Controls, form: Form) -> list[Decision]:
    """Returns the decisions that it drew."""
    decisions = form.findings.decisions
    first = [one for one in decisions.values() if one.setting in ("rater", "target", "value") or one.is_doubtful]
    first = [decision for decision in first if decision.setting != "weight"]
    for decision in first:
        _decision(controls, decision, is_marked=decision.is_open)
    if "value" not in decisions:
        _doubt(form, "ratings")
        _ratings(controls, form)
    _doubt(form, "name")
    if form.groups:
        with st.expander(
            "Name the groups", expanded=bool(form.unnamed or controls.choices.name or form.findings.doubtful_names)
        ):
            _names(controls, form)
    _doubt(form, "answer")
    if form.answers:
        with st.expander("Put the worded answers in order", "answer" in form.doubts or bool(controls.choices.answer)):
            _answers(controls, form)
    _doubt(form, "scale")
    _scale(controls, form.scale or controls.choices.scale, "Anything outside the scale is no answer.")
    if weight := decisions.get("weight"):
        _doubt(form, "weight")
        _decision(controls, weight, is_marked=weight.is_open)
    return [*first, *filter(None, [weight])]


def _doubt(form: Form, setting: str) -> None:
    if doubt := form.doubts.get(setting):
        text.warning(doubt)


def _decision(controls: Controls, decision: Decision, is_marked: bool = False) -> None:
    if is_marked:
        text.warning("The file doesn't settle this. Is the likeliest right?")
    labels = {option.name: option.label for option in decision.options}
    wiring = controls.wired(decision.setting, decision.chosen, labels)
    st.selectbox(decision.question, labels, list(labels).index(decision.chosen), distinct(labels), **wiring)


def _ratings(controls: Controls, form: Form) -> None:
    """A grid's headings differ only at their ends, which a narrow screen cuts off."""
    labels = {question.name: _end_first(question.option.label) for question in form.survey.questions}
    chosen = [question.name for question in form.ratings]
    wiring = controls.wired("ratings", chosen, labels, lambda picked: {"ratings": tuple(picked) or _NO_COLUMN})
    st.multiselect("Which columns are the ratings?", labels, chosen, distinct(labels), wrap=True, **wiring)


def _end_first(heading: str) -> str:
    question, _, item = heading.replace(" [", " - ").removesuffix("]").rpartition(" - ")
    return f"{item}: {question}" if question else heading


def _names(controls: Controls, form: Form) -> None:
    columns = {question.name: _end_first(question.option.label) for question in form.ratings}
    rows = {item: columns.get(item, f'Those who answered "{item}"') for item in form.groups}
    for item, label in _rows(rows):
        name = form.groups[item]
        st.text_input(f"Group of {label}", name, **_BESIDE_ITS_TITLE, **controls.wired_item("name", item, name))


def _answers(controls: Controls, form: Form) -> None:
    text.small("Give each its number, the warmest the highest. One with none is no answer.")
    for item, label in _rows({answer: answer for answer in form.answers}):
        wiring = controls.wired_item("answer", item, form.answers[item])
        _number(f"Number of {label}", form.answers[item], placeholder="No answer", **_BESIDE_ITS_TITLE, **wiring)


def _rows(titles: Mapping[str, str]) -> Iterator[tuple[str, str]]:
    """A line for each item, with its control's label. Labels are Markdown, so a file's words stand beside them."""
    with st.container(height=360 if len(titles) > _MOST_UNSCROLLED else "content", border=False):
        for number, (item, title) in enumerate(titles.items(), start=1):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.text(title[:80], width="stretch")
                yield item, f"line {number}"


def _scale(controls: Controls, scale: tuple[float | None, float | None], hint: str) -> None:
    low, high = scale
    with st.container(horizontal=True, wrap=False):
        wiring = controls.wired("low", low, None, lambda typed: {"scale": (typed, high)})
        _number("Lowest on the scale", low, help=hint, **wiring)
        wiring = controls.wired("high", high, None, lambda typed: {"scale": (low, typed)})
        _number("Highest on the scale", high, help=hint, **wiring)


def _number(label: str, value: float | None, **look: Any) -> None:
    st.session_state.setdefault(look["key"], None if value is None else float(value))  # so that it can be emptied
    st.number_input(label, value=None, step=1.0, format="%g", **look)


def _doubtful_names(findings: Findings) -> None:
    sentences = list(findings.doubtful_names.values())
    if left_out := [f'"{name[:60]}"' for name in findings.open_names if name in findings.skipped]:
        sentences.append(f"The figures of {listed(left_out)} are left out.")
    say = text.warning if findings.open_names else text.small
    say(" ".join(sentences))


def _not_groups(controls: Controls, findings: Findings) -> None:
    def choices(skipped: list[str]) -> dict[str, Any]:
        restored = [name for name in (*findings.skipped, *findings.choices.keep) if name not in skipped]
        return {"skip": tuple(skipped), "keep": tuple(dict.fromkeys(restored))}

    wiring = controls.wired("skip", findings.skipped, findings.names, choices)
    label = "Which rows or columns are not groups?"
    st.multiselect(label, findings.names, findings.skipped, placeholder="All are groups", **wiring)
