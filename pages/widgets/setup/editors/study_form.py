"""Making, editing and deleting the user's own studies, beside a preview of what will be asked."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.column_config import SelectboxColumn, TextColumn

from core.disk.files import slug
from core.disk.formats import fingerprint
from core.errors import IntergroupError
from core.measures.measure import Measure
from core.measures.measures import MEASURES
from core.store.draft_files import STUDIES, Draft
from core.study import drafts, library
from core.study.drafts import DirectRow, GroupRow, StudyDraft, TemplateRow
from core.study.study import Study
from core.words import count

from ... import confirm, downloads, link, shell, text
from .. import imports
from ..selection import NEW, Selection
from .editor import Editor, list_drafts, open_editor

_GROUP_COLUMNS = {
    "name": TextColumn("Name", help="Charts show this."),
    "phrase": TextColumn("What the questions call them", help="If you leave it empty, the name is used."),
    "role": SelectboxColumn("Role", options=drafts.ROLES, default=drafts.BOTH),
}
_FORM_COLUMNS = {
    "target_phrase": TextColumn("When asked about", help='Some languages have another form: "Polacy", but "Polaków".'),
    "possessive": TextColumn("Possessive", help="Fill it in where adding 's would be wrong."),
    "other_names": TextColumn("Other names", help="A poll may call the group these. Part them with semicolons."),
}
_KIND = SelectboxColumn("Kind", options=["yes-no", "wh"], help='A "wh" question asks what or how.')
_ONE_WORD_COLUMNS = {"instruction": "Instruction", "text": "Question", "warm": "Warm word", "cold": "Cold word"}


def show(selection: Selection) -> None:
    known = library.load()
    with st.container():  # so that a message that comes or goes doesn't redraw the table, and close its open cell
        for problem in known.problems:
            text.problem(problem)
        linked = known.studies.get(selection.study)
        blank = Draft(_form_of(linked), _form_of(linked), linked.id if linked else "")
        editor = open_editor(STUDIES, "study_draft", selection.study_draft, blank)
        before = known.studies.get(editor.draft.study)
        if not before and (editor.draft.study or selection.study != NEW):
            text.warning("That study has been deleted, or was made on another computer. Saving makes a new one.")
        if saved := st.session_state.pop("saved_study", None):
            text.good_news(f'Saved "{saved.title}".' + ("" if saved.polls else " To test it, add a poll to it."))
        list_drafts(editor, lambda draft: (draft.edited.title or "Untitled", {"edit": draft.study or None}))
    _choose_study(editor, before)
    form, preview = st.container(key="editor").columns([3, 2], gap="large")
    with form, text.explained():
        _form(editor, before, selection.shows_forms)
    with preview:
        st.subheader("Preview", anchor=False)
        with text.explained():
            _preview(editor, before)


def _form_of(study: Study | None) -> StudyDraft:
    form = drafts.draft_of(study)
    if study and library.is_shipped(study):
        return replace(form, title=library.with_ending(study.title, " (copy)"))
    return form


def _choose_study(editor: Editor[StudyDraft], before: Study | None) -> None:
    def delete(study: Study) -> None:
        library.delete(study)
        editor.close({"edit": None})

    options = {NEW: "A new study"}
    for study in library.load().studies.values():
        options[study.id] = f"A copy of {study.title}" if library.is_shipped(study) else f"Edit {study.title}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        change = link.setting("edit", resets=["study_draft"])
        link.select("Work on", "edit", options, before.id if before else NEW, change, width=360)
        if before and not library.is_shipped(before) and st.button("Delete"):
            consequence = f'The study "{before.title}" and its polls. Its answers stay, on the Compare page.'
            confirm.deletion(consequence, partial(delete, before))
        with st.popover("Import a study file"):
            imports.show("Study file", "study")


def _form(editor: Editor[StudyDraft], before: Study | None, shows_forms: bool) -> None:
    editor.text("title", "Title", placeholder="Generations")
    editor.table("groups", GroupRow, _GROUP_COLUMNS | (_FORM_COLUMNS if shows_forms else {}), "The groups")
    text.small("Type in the empty row to add a group, or paste from a spreadsheet. To remove one, empty its row.")
    link.toggle("More forms of each name", "forms", shows_forms, help="Other languages and polls may need them.")
    if before and before.listed_pairs:
        editor.toggle("only_listed_pairs", f"Ask only the {count(len(before.listed_pairs), 'listed pair')}")
    elif before and 0 < len(before.polled_pairs) < len(before.pairs()):
        editor.toggle("only_listed_pairs", f"Ask only the {count(len(before.polled_pairs), 'polled pair')}")
    editor.text("prefix", "Words that open every question (optional)", placeholder="In Spain, ")
    with st.expander("Questions that get a written answer"):
        editor.table("templates", TemplateRow, {"text": "Question", "kind": _KIND}, "Questions for written answers")
        text.small("Write {from} for the group that has the feeling, and {to} for the group that it is about.")
    with st.expander("Questions that get one word"):
        editor.table("direct_questions", DirectRow, _ONE_WORD_COLUMNS, "Questions for one word")
        text.small(
            "They can be in another language. Write each with {from}, {to} and the two words to choose from. The "
            "instruction is sent first, and should name both words. If you write none, the usual three are asked."
        )


def _preview(editor: Editor[StudyDraft], before: Study | None) -> None:
    editor.show_status()
    if not before and len(editor.form.groups) < 2:
        st.text("Give the study a title and at least two groups, and its questions will appear here.")
        return
    study, loss, is_settled = drafts.study_of(editor.form, before), "", True
    if before:
        now_others, is_settled = _ask_about(before, study)
        if dropped := drafts.dropped_groups(before, study, now_others):
            figures = count(drafts.figures_of(before, {group.code for group in dropped}), "poll figure")
            effect = "The copy leaves out" if library.is_shipped(before) else "Saving deletes"
            loss = f"{effect} the {figures} of {', '.join(group.name for group in dropped)}."
            text.warning(loss)
        study = drafts.revised(before, study, now_others, editor.form.only_listed_pairs)
    _save_buttons(editor, study, before, loss, is_settled)
    pairs = study.pairs()
    in_a_pair = {code for pair in pairs for code in pair}
    if unasked := ", ".join(group.name for group in study.groups if group.code not in in_a_pair):
        text.warning(f"No listed pair has {unasked}, so nothing is asked about them. Ask all pairs to include them.")
    st.text(f"The study has {count(len(pairs), 'pair')}. For {study.describe(pairs[0])}, the model is asked:")
    for measure in MEASURES.values():
        _questions(measure, study)
    text.small("An edit loses no answers. A question that you reword is asked afresh.")


def _ask_about(before: Study, edited: Study) -> tuple[list[str], bool]:
    """Return the codes of the groups that now mean other people, and whether the user has answered."""
    for group in edited.groups:
        unchanged = drafts.left_behind(before.by_code.get(group.code, group), group)
        text.small(*(f'Questions about {group.name} still say "{words}".' for words in unchanged))
    rephrased = drafts.rephrased(before, edited)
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


def _save_buttons(editor: Editor[StudyDraft], study: Study, before: Study | None, loss: str, is_settled: bool) -> None:
    def save(edited: Study, then: Callable[[Study], None]) -> None:
        if not editor.form.title.strip():
            raise IntergroupError("The study has no title. Type one, then save.")
        saved = library.save(edited, replacing=before)
        editor.close({"edit": saved.id})
        then(saved)

    def run(saved: Study) -> None:
        st.switch_page(shell.STUDY, query_params={"study": saved.id})

    is_own = before is not None and not library.is_shipped(before)
    is_overtaken = is_own and _form_of(before) != editor.draft.base
    if is_overtaken:
        text.warning("This study was changed after you began, perhaps in another tab. Which do you want to keep?")
    button = partial(editor.save_button, saved=_form_of(before), disabled=not is_settled)
    export = downloads.File("Export", partial(library.export_study, study), f"{slug(study.title)}-study.json")
    with st.container(horizontal=True):
        copies = is_overtaken and button("Keep both: save mine as a copy", type="primary")
        saves = button("Replace it with mine") if is_overtaken else button("Save the study", type="primary")
        runs = not is_overtaken and button("Save and run it", icon=":material/scatter_plot:")
        downloads.button(export, disabled=not is_settled)
    action = partial(save, study, run if runs else imports.open_saved)
    with text.explained():
        if copies:
            title = library.unused_title(study.title, library.load().studies.values())
            save(replace(study, id="", title=title), imports.open_saved)
        elif (saves or runs) and loss and is_own:
            confirm.deletion(loss, action)
        elif saves or runs:
            action()


def _questions(measure: Measure, study: Study) -> None:
    usual, pair = measure.question_set(study, measure.default_set), study.pairs()[0]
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
