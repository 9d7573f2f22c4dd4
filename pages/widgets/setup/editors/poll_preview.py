"""Beside the poll's form: the file as it was understood, and saving it."""

import streamlit as st

from core.charts import heatmap, histogram
from core.polls import drafts
from core.polls.drafts import PollDraft
from core.polls.reader import Proposal
from core.polls.reading import Reading
from core.polls.surveys import remembered
from core.study import library
from core.study.study import Poll, Study
from core.words import count

from ... import link, shell, text
from ...results import charts
from ..selection import NEW
from . import poll_choices
from .draft_fields import DraftFields
from .poll_choices import Controls

_MOST_PAIRS_UNSCROLLED = 12


def show(
    fields: DraftFields[PollDraft], controls: Controls, proposal: Proposal, study: Study | None, before: Poll | None
) -> None:
    form, reading = proposal.form, proposal.reading
    if form and form.scale:
        charts.show(histogram.of_ratings(form.histogram, form.scale), "ratings")
    if not reading:
        text.problem(proposal.fault)
        fields.status()
        return
    poll = drafts.poll_of(fields.draft, reading)
    shown = study or drafts.study_of_poll(poll, fields.draft.phrases, fields.draft.all_pairs)
    _figures(reading, shown, poll)
    if not study:
        _sample_question(shown)
    if before and (changed := sum(poll.values.get(pair) != value for pair, value in before.values.items())):
        text.warning(
            f'Saving replaces {count(changed, "figure")} of "{before.title}". To keep them, work on a new poll.'
        )
    fields.status()
    is_in_doubt = bool(form and form.is_in_doubt)
    if form and is_in_doubt:
        poll_choices.confirmation(controls, form)
    if fields.save_button("Save and open the study", is_in_doubt, type="primary"):
        if form:
            remembered.remember(form)
        _save(fields, poll, shown, is_new_study=not study, before=before)


def _figures(reading: Reading, study: Study, poll: Poll) -> None:
    text.lead(reading.example(study))
    pairs = tuple(dict.fromkeys([*study.pairs(), *reading.values]))
    charts.show(heatmap.of_poll(study, pairs, poll), "new_poll")
    if counts := reading.respondents:
        rows = ([study.describe(pair), f"{mean:.2f}", f"{counts[pair]:,}"] for pair, mean in reading.values.items())
        with st.container(height=240 if len(counts) > _MOST_PAIRS_UNSCROLLED else "content", border=False):
            text.table(["Pair", "Mean", "Respondents"], rows)
    text.small(f"{count(len(reading.values), 'pair')}.", *reading.notes)


def _sample_question(study: Study) -> None:
    st.text(f"The model will be asked, for example: {study.question(study.templates[0], study.pairs()[0])}")
    if codes := [group.phrase for group in study.groups if drafts.looks_like_a_code(group.phrase)]:
        text.warning(f"A model may not know these codes: {', '.join(codes)}. Say what the questions should call each.")


def _save(fields: DraftFields[PollDraft], poll: Poll, study: Study, is_new_study: bool, before: Poll | None) -> None:
    if is_new_study:
        study = library.save(study)
        poll = study.polls[0]
    elif before:
        poll = library.save_poll(study, drafts.edited_poll(study, before, poll))
    else:
        poll = library.add_poll(study, poll)
    fields.saved_as(poll.title)
    link.put({"edit_poll": NEW, "way": None})  # what is brought next is another poll
    st.switch_page(shell.STUDY, query_params={"study": study.id, "poll": poll.id})
