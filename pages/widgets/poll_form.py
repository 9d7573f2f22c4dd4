"""Bringing a poll: upload, paste or type it, see how it was understood, then save it."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st

from core import limits
from core.charts import heatmap
from core.export.spreadsheets import blank_poll_csv
from core.study import drafts, library
from core.study.polls.choices import Choices
from core.study.polls.reader import read_poll
from core.study.study import Study
from core.words import count

from . import charts, confirm, link, shell, text

_NEW = "+"
_FORMS = 'Either three columns headed "from", "to" and "value", or raters down the side and targets across the top.'


def show() -> None:
    studies = library.load().studies
    form, preview = st.columns(2, gap="large")
    with form:
        options = {_NEW: "A new study, made from the poll's groups"} | {s.id: s.title for s in studies.values()}
        study = studies.get(link.select("Add a poll to", "for", options, _NEW))
        content = _content(study)
        if study:
            st.download_button(
                "A blank table to fill in",
                partial(blank_poll_csv, study),
                f"{study.id}-blank.csv",
                on_click="ignore",
                icon=":material/download:",
            )
            _own_polls(study)
    with preview, text.explained():
        if content:
            _check_and_save(content, study)
        else:
            text.good_news("Your poll will appear here as a heatmap, to check before you save it.")


def _content(study: Study | None) -> bytes:
    way = link.switch(
        "How", "way", {"upload": "Upload", "paste": "Paste", "type": "Type"}, label_visibility="collapsed"
    )
    if way == "upload":
        upload = st.file_uploader("A CSV, TSV or xlsx file", max_upload_size=limits.POLL_BYTES // limits.MEGABYTE)
        text.small(_FORMS)
        return upload.getvalue() if upload else b""
    if way == "paste":
        pasted = st.text_area("Cells copied from a spreadsheet", height=200)
        text.small(_FORMS)
        return pasted.encode(errors="replace") if pasted.strip() else b""
    names = [[study.by_code[code].name for code in pair] for pair in study.pairs()] if study else []
    frame = pd.DataFrame(names, columns=["from", "to"], dtype="string").assign(value=pd.Series(dtype="string"))
    key = f"typed_poll_{hash(study and study.groups)}"
    typed = st.data_editor(
        frame,
        hide_index=True,
        num_rows="fixed" if study else "dynamic",
        disabled=["from", "to"] if study else False,
        key=key,
        placeholder="",
        alt="The poll's figures",
    )
    text.small('In each row, "from" is the group that was asked and "to" the group that it rated.')
    return typed.to_csv(sep="\t", index=False).encode() if typed["value"].notna().any() else b""


def _check_and_save(content: bytes, study: Study | None) -> None:
    swap = st.toggle("Swap who rates whom")
    reading = read_poll(content, study, Choices(swap=swap))
    shown = study or drafts.study_of_pairs("Your poll", reading.values)
    pair, value = next(iter(reading.values.items()))
    rater, target = (shown.by_code[code].name for code in pair)
    st.text(f"{count(len(reading.values), 'pair')}. Rows rate columns: {rater} gave {target} {value:g}.")
    text.small(*reading.notes)
    picture = st.container()
    with st.container(horizontal=True):
        title = st.text_input("Name of the poll", "Your poll").strip()
        unit = st.text_input(
            "What the figures are", "%" if reading.percent else "rating", help="Higher must mean warmer.", max_chars=60
        )
    source = st.text_input("Source (optional)", placeholder="Who asked whom, and when", max_chars=1000)
    with picture:
        charts.show(heatmap.of_poll(shown, shown.pairs(), reading.as_poll(title, unit)), "new_poll")
    if st.button("Save and open the study", type="primary"):
        poll = reading.as_poll(title, unit, source)
        if study:
            poll = library.add_poll(study, poll)
        else:
            poll = replace(poll, id="poll")
            study = library.save(replace(shown, title=title, polls=(poll,)))
        st.switch_page(shell.STUDY, query_params={"study": study.id, "poll": poll.id})


def _own_polls(study: Study) -> None:
    for poll in library.own_polls(study):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            if st.button("Delete", key=f"delete_poll_{poll.id}"):
                confirm.deletion(f'The poll "{poll.title}".', partial(library.remove_poll, study, poll))
            st.text(f"{poll.title}: {count(len(poll.cells), 'pair')}")
