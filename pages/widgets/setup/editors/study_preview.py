"""Beside the study editor: what the edits mean for its polls, what will be asked, and saving."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.disk.files import slug
from core.disk.formats import fingerprint
from core.errors import IntergroupError
from core.measures.measure import Measure
from core.measures.measures import MEASURES
from core.pairs import Pair
from core.store import draft_files
from core.study import drafts, library, revisions
from core.study.drafts import StudyDraft
from core.study.study import Study
from core.words import count

from ... import confirm, downloads, link, shell, text
from .draft_fields import DraftFields


def show(fields: DraftFields[StudyDraft], before: Study | None) -> None:
    st.subheader("Preview", anchor=False)
    fields.status()
    saving = fields.saved_elsewhere
    if saving and saving.study_id in library.load().studies and saving.study_id != (before and before.id):
        st.button("Go on editing that study", on_click=_follow, args=(fields, saving.study_id))
    if not before and len(fields.draft.groups) < 2:
        st.text("Give the study a title and at least two groups, and its questions will appear here.")
        return
    with text.explained():
        study, loss, is_settled = drafts.study_of(fields.draft, before), "", True
        if before:
            now_others, is_settled = _ask_about(before, study)
            loss = _loss(before, study, now_others)
            study = revisions.revised(before, study, now_others, fields.draft.only_listed_pairs)
        if loss:
            text.warning(loss)
        _buttons(fields, study, before, loss, is_settled)
        _questions(study)


def open_saved(study: Study) -> None:
    st.session_state["saved_study"] = study
    link.put({"tab": "studies", "edit": study.id})
    st.rerun()


def say_if_saved() -> None:
    if saved := st.session_state.pop("saved_study", None):
        advice = "" if saved.polls else " Add a poll under Your polls to test it."
        text.good_news(f'Saved "{saved.title}".{advice}')


def _follow(fields: DraftFields[StudyDraft], study_id: str) -> None:
    fields.file.move_to(draft_files.of_study(study_id))
    fields.discard()
    link.put({"edit": study_id})


def _ask_about(before: Study, edited: Study) -> tuple[list[str], bool]:
    """The codes of the groups that are now other groups, and whether the user has said."""
    for group in edited.groups:
        old = before.by_code.get(group.code, group)
        text.small(
            *(f'Questions about {group.name} still say "{words}".' for words in revisions.left_behind(old, group))
        )
    rephrased = revisions.rephrased(before, edited)
    if not rephrased:
        return [], True
    changes = {group.code: f'"{before.by_code[group.code].phrase}" is now "{group.phrase}"' for group in rephrased}
    key = f"{before.id}_{fingerprint(changes)}"
    answers = ("The same group", "Another group") if len(changes) == 1 else ("All the same groups", "Not all")
    consequences = ("The polls still apply.", "Other people's poll figures are dropped.")
    with st.container(border=True):
        st.text("\n".join(f"{change}." for change in changes.values()))
        answer = st.radio("Are the same people meant?", answers, None, captions=consequences, key=key)
        if answer != answers[1]:
            return [], answer is not None
        if len(changes) == 1:
            return list(changes), True
        others = st.multiselect("Which are other groups?", changes, format_func=changes.__getitem__, key=f"which_{key}")
        return others, bool(others)


def _loss(before: Study, edited: Study, now_others: list[str]) -> str:
    dropped = revisions.dropped_groups(before, edited, now_others)
    if not dropped:
        return ""
    figures = count(revisions.figures_of(before, {group.code for group in dropped}), "poll figure")
    names = ", ".join(group.name for group in dropped)
    if library.is_shipped(before):
        return f"The copy leaves out the {figures} of {names}."
    return f"Saving deletes the {figures} of {names}."


def _buttons(fields: DraftFields[StudyDraft], study: Study, before: Study | None, loss: str, is_settled: bool) -> None:
    draft = fields.draft

    def save(then: Callable[[Study], None]) -> None:
        if not draft.title.strip():
            raise IntergroupError("The study has no title. Type one, then save.")
        if fields.file.read() != draft:  # while a confirmation was open
            raise IntergroupError("The study was just changed in another tab. Check it, then save again.")
        saved = library.save(study, replacing=before)
        if before and (before.id, before.title) == (saved.id, saved.title):
            fields.discard()
        else:
            fields.saved_as(saved.title, saved.id)
        then(saved)

    export = downloads.File("Export", partial(library.export_study, study), f"{slug(draft.title)}-study.json")
    with st.container(horizontal=True):
        saves = fields.save_button("Save the study", not is_settled, type="primary")
        runs = fields.save_button("Save and run it", not is_settled, icon=":material/scatter_plot:")
        downloads.button(export, disabled=not is_settled)
    if saves or runs:
        action = partial(save, _run if runs else open_saved)
        if loss and before and not library.is_shipped(before):
            confirm.deletion(loss, action)
        else:
            with text.explained():
                action()


def _run(study: Study) -> None:
    link.put({"edit": study.id})
    st.switch_page(shell.STUDY, query_params={"study": study.id})


def _questions(study: Study) -> None:
    pairs = study.pairs()
    in_a_pair = {code for pair in pairs for code in pair}
    if unasked := ", ".join(group.name for group in study.groups if group.code not in in_a_pair):
        text.warning(f"No listed pair has {unasked}, so nothing is asked about them. Ask all pairs to include them.")
    st.text(f"{count(len(pairs), 'pair')}. The first, {study.describe(pairs[0])}, is asked:")
    for measure in MEASURES.values():
        _questions_of(measure, study, pairs[0])
    text.small(
        "Answers are stored under their exact wording, so an edit loses none. Reworded questions are asked afresh."
    )


def _questions_of(measure: Measure, study: Study, pair: Pair) -> None:
    usual = measure.question_set(study, measure.default_set)
    prompts = {template.id: measure.prompt(study, template, pair, None) for template in measure.templates(study)}
    asked = [prompts[template] for template in usual]
    systems = {prompt.system for prompt in asked}
    if len(systems) == 1:
        text.table([measure.title], ([prompt.text] for prompt in asked))
        text.small(*(f'Each follows the instruction "{system}"' for system in systems if system))
    else:
        text.table([measure.title, "After the instruction"], ([prompt.text, prompt.system] for prompt in asked))
    if others := [prompt.text for template, prompt in prompts.items() if template not in usual]:
        with st.expander(f"{count(len(others), 'more question')}, asked only if you choose so on the Study page"):
            text.table([], ([question] for question in others))
