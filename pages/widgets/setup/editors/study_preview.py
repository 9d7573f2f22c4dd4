"""Beside the study editor: what the edits mean for its polls, what will be asked, and saving."""

from collections.abc import Callable
from functools import partial

import streamlit as st

from core.disk.files import slug
from core.errors import IntergroupError
from core.measures.measure import Measure
from core.measures.measures import MEASURES
from core.pairs import Pair
from core.study import drafts, library, revisions
from core.study.drafts import StudyDraft
from core.study.revisions import Rewording, Rulings
from core.study.study import Study
from core.words import count

from ... import confirm, link, shell, text
from .draft_fields import DraftFields

_SAME, _OTHER = "The same group", "Another group"
_CONSEQUENCES = ("Polls of it still apply.", "Its poll figures are dropped.")


def show(fields: DraftFields[StudyDraft], before: Study | None) -> None:
    st.subheader("Preview", anchor=False)
    fields.status()
    if not before and len(fields.draft.groups) < 2:
        st.text("Give the study a title and at least two groups, and its questions will appear here.")
        return
    with text.explained():
        edited = drafts.study_of(fields.draft, before)
        rulings, is_settled = _ask_about(revisions.rewordings(before, edited) if before else [], before)
        study = _finished(fields.draft, before, rulings)
        loss = _loss(before, edited, rulings) if before else ""
        if loss:
            text.warning(loss)
        _buttons(fields, before, rulings, loss, is_settled)
        _questions(study)


def open_saved(study: Study) -> None:
    st.session_state["saved_study"] = study
    link.put({"edit": study.id})
    st.rerun()


def say_if_saved() -> None:
    if saved := st.session_state.pop("saved_study", None):
        advice = "" if saved.polls else " Add a poll under Your polls to test it."
        text.good_news(f'Saved "{saved.title}".{advice}')


def _finished(draft: StudyDraft, before: Study | None, rulings: Rulings) -> Study:
    study = drafts.study_of(draft, before)
    return revisions.revised(before, study, rulings, draft.only_listed_pairs) if before else study


def _ask_about(rewordings: list[Rewording], before: Study | None) -> tuple[Rulings, bool]:
    """The user's rulings, and whether there is one for each group."""
    verdicts, phrases = {}, {}
    for rewording in rewordings:
        old, new = rewording.old, rewording.new
        key = f"{before and before.id}_{old.code}_{new.name}_{new.phrase}"
        was, now = (old.phrase, new.phrase) if old.name == new.name else (old.name, new.name)
        with st.container(border=True):
            st.text(f'"{was}" is now "{now}". Is it still the same group?')
            verdicts[old.code] = st.radio(
                "Which group it is",
                (_SAME, _OTHER),
                None,
                captions=_CONSEQUENCES,
                key=f"same_{key}",
                label_visibility="collapsed",
            )
            if len(rewording.phrases) > 1:
                phrases[old.code] = st.selectbox("Its questions say", rewording.phrases, key=f"phrase_{key}")
            for form in rewording.forms_left_behind:
                text.small(f'It still has the form "{form}". Change that under More forms of each name.')
    now_others = [code for code, verdict in verdicts.items() if verdict == _OTHER]
    return Rulings(now_others, phrases), all(verdicts.values())


def _loss(before: Study, edited: Study, rulings: Rulings) -> str:
    dropped = revisions.dropped_groups(before, edited, rulings)
    if not dropped:
        return ""
    figures = count(revisions.figures_of(before, {group.code for group in dropped}), "poll figure")
    names = ", ".join(group.name for group in dropped)
    if library.is_shipped(before):
        return f"The copy leaves out the {figures} of {names}."
    return f"Saving deletes the {figures} of {names}."


def _buttons(
    fields: DraftFields[StudyDraft], before: Study | None, rulings: Rulings, loss: str, is_settled: bool
) -> None:
    draft = fields.draft

    def save(then: Callable[[Study], None]) -> None:
        if not draft.title.strip():
            raise IntergroupError("The study has no title. Type one, then save.")
        if fields.file.read() != draft:  # while a confirmation was open
            raise IntergroupError("The study was just changed in another tab. Check it, then save again.")
        saved = library.save(_finished(draft, before, rulings), replacing=before)
        fields.discard()
        then(saved)

    def export() -> bytes:
        return library.export_study(_finished(fields.file.read(), before, rulings))

    with st.container(horizontal=True):
        saves = fields.save_button("Save the study", not is_settled, type="primary")
        runs = fields.save_button("Save and run it", not is_settled, icon=":material/scatter_plot:")
        file_name = f"{slug(draft.title)}-study.json"
        st.download_button("Export", export, file_name, "application/json", on_click="ignore", disabled=not is_settled)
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
