"""The questions that a poll's table leaves open, and the controls to read it another way."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import streamlit as st

from core.polls.choices import Decision, Findings
from core.polls.drafts import PollDraft

from ... import text
from .draft_fields import DraftFields


def show(fields: DraftFields[PollDraft], findings: Findings, has_fault: bool) -> None:
    doubtful = [decision for decision in findings.decisions if decision.is_doubtful]
    if doubtful or findings.doubtful_names:
        text.warning("This table can be read in more than one way. The likeliest is chosen: check it by the heatmap.")
    for decision in doubtful:
        _decision(fields, decision)
    if findings.doubtful_names:
        text.small(*findings.doubtful_names.values())
        _not_groups(fields, findings)
    swap = _bound(fields, "swap", fields.draft.choices.swap, lambda ticked: {"swap": ticked})
    st.toggle("Swap who rates whom", **swap)
    with st.expander("Read it another way", expanded=has_fault):
        for decision in findings.decisions:
            if not decision.is_doubtful and len(decision.options) > 1:
                _decision(fields, decision)
        if not findings.doubtful_names:
            _not_groups(fields, findings)


def _decision(fields: DraftFields[PollDraft], decision: Decision) -> None:
    labels = {option.name: option.label for option in decision.options}
    bound = _bound(fields, decision.setting, decision.chosen, lambda name: {decision.setting: name})
    st.selectbox(decision.question, labels, format_func=labels.__getitem__, **bound)


def _not_groups(fields: DraftFields[PollDraft], findings: Findings) -> None:
    def choices(skipped: list[str]) -> dict[str, Any]:
        restored = [name for name in (*findings.skipped, *findings.choices.keep) if name not in skipped]
        return {"skip": tuple(skipped), "keep": tuple(dict.fromkeys(restored))}

    bound = _bound(fields, "skip", findings.skipped, choices)
    st.multiselect("Which rows or columns are not groups?", findings.names, placeholder="All are groups", **bound)


def _bound(
    fields: DraftFields[PollDraft], name: str, value: object, as_choices: Callable[[Any], dict[str, Any]]
) -> dict[str, Any]:
    """The arguments that make a widget show `value`, and put any change in the draft."""
    key = f"poll_choice_{name}"
    st.session_state[key] = value

    def changed() -> None:
        fields.change(choices=replace(fields.file.read().choices, **as_choices(st.session_state[key])))

    return {"key": key, "on_change": changed}
