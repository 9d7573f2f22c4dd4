"""A guest's view of a round."""

from contextlib import suppress
from functools import partial

import streamlit as st

from core.classroom import Classroom
from core.classroom.round import FEWEST_RATERS, NO_GROUP, ZERO_TO_100, PollRound, Round, Stage
from core.classroom.rounds import Rounds, chat_list, read_paste
from core.classroom.visitor import Visitor
from core.errors import IntergroupError
from core.measures.chat_list import ChatList
from core.store.pastes import CHATBOTS
from core.words import count

from .. import entry, script, text
from ..lesson import notebook
from . import revealed

_ALREADY_RATED = (
    "This browser has already sent its ratings. The first that arrived count, and any that you set after them were "
    "left out."
)
_ANONYMOUS = (
    "Your answers are only added to your group's totals. Nothing that is kept ties them to your nickname, and a group "
    f"of fewer than {FEWEST_RATERS} is not shown."
)


def show(visitor: Visitor, room: Classroom, playing: Round | None) -> None:
    rounds = room.records.rounds
    with st.container(width=700):
        if isinstance(playing, PollRound) and playing.stage == Stage.RATING:
            _rating(visitor, rounds, playing)
            return
        if playing:
            _what_was_left_out(visitor, rounds, playing)
        if playing and playing.stage == Stage.GUESSING:
            text.headline(playing.question)
            st.text(playing.instruction)
            _guessing(visitor, rounds, playing)
            if asked := chat_list(playing):
                is_needed = isinstance(playing, PollRound) and not playing.model
                with st.expander("Ask your own chatbot too", expanded=is_needed):
                    _pasting(visitor, rounds, playing, asked)
            return
        if playing:
            standings = rounds.standings(playing, visitor.id)
            text.headline(standings.heading)
            revealed.findings(standings)
            revealed.study_link(playing)
            revealed.table(standings)
        else:
            text.headline("You are in the class")
            text.good_news("When your host starts a round, it appears here.")
            for played in rounds.polls:
                revealed.study_link(played, f"Open the class's poll from round {played.number}")
        notebook.hand_in_button(visitor)


@st.fragment
@text.explained()
def _rating(visitor: Visitor, rounds: Rounds, playing: PollRound) -> None:
    """Only totals are stored, so the store can say that this browser has rated, but not how."""
    name = f"rating_{playing.number}"
    # It may have been counted in another tab, or just before the connection dropped, and been changed here since.
    if rounds.has_rated(playing, visitor.token):
        text.headline("Thank you")
        entry.mark_work_shown(visitor)
        if sent := st.session_state.get(f"{name}_sent"):
            notebook.saved_note(visitor, "Your ratings are in. The next step appears here.")
            st.expander("What you sent").text(sent)  # closed, against a neighbour's glance
        else:
            notebook.saved_note(visitor, _ALREADY_RATED)
        text.small(_ANONYMOUS)
        return
    text.headline("Which are you?")
    names = {group.code: group.name for group in playing.groups} | {NO_GROUP: "None of these"}
    rater = st.selectbox(
        "Your group",
        names,
        None,
        names.__getitem__,
        f"{name}_group",
        placeholder="Choose your group",
        label_visibility="collapsed",
        filter_mode=None,  # or a phone's keyboard would open
    )
    if rater is not None:
        st.text("How do you feel about each? 0 is very cold, and 100 is very warm.")
        others = [group.code for group in playing.rated_by(rater)]
        form = f"{name}_{list(names).index(rater)}"  # or a slider would pass its place on to another group
        on_screen = notebook.sliders(form, "Rating", [names[code] for code in others], ZERO_TO_100)
        notebook.not_sent(visitor, form)
        if st.button("Send my ratings", f"{form}_send", type="primary", width="stretch"):
            rounds.rate(playing, visitor.token, rater, dict(zip(others, on_screen, strict=True)))
            st.session_state[f"{name}_sent"] = f"{names[rater]}. Saved: {notebook.listed(on_screen)}"
            st.rerun()
        text.small("Once sent, they can't be changed.")
    text.small(_ANONYMOUS)


@st.fragment
def _guessing(visitor: Visitor, rounds: Rounds, playing: Round) -> None:
    name = f"round_{playing.number}"
    read, write = partial(rounds.guesses_of, playing, visitor.id), partial(rounds.guess, playing, visitor.id)
    on_screen = notebook.guess_form(visitor, name, playing.to_guess, playing.scale, read, write)
    st.session_state[f"{name}_last_seen"] = on_screen


@st.fragment
def _pasting(visitor: Visitor, rounds: Rounds, playing: Round, asked: ChatList) -> None:
    name = f"paste_{playing.number}"
    st.text("Copy this into a new chat, then paste the reply below. Only its numbers are kept and shown.")
    script.text_to_copy(asked.message, "Copy the message", height=130)
    chatbot = st.pills("Which chatbot was it?", CHATBOTS, key=f"{name}_chatbot", required=True, wrap=True)
    reply = st.text_area("Its reply", key=f"{name}_reply", placeholder="Paste the whole reply here")
    receipt = st.container()
    is_pressed = st.button("Send its reply", f"{name}_send", type="primary", width="stretch")
    with receipt:
        on_screen = None
        with text.explained() if is_pressed else suppress(IntergroupError):
            on_screen = read_paste(asked, reply, chatbot or "")
            if is_pressed:
                rounds.paste(playing, visitor.id, on_screen)
        entry.mark_work_shown(visitor)
        saved = rounds.paste_of(playing, visitor.id)
        is_unsent = st.session_state[f"{name}_unsent"] = bool(reply) and (not saved or on_screen != saved)
        summary = f"{count(len(saved.figures), 'number')} from {saved.chatbot}" if saved else ""
        if is_unsent:
            notebook.not_sent(visitor, name, summary)
        elif saved:
            notebook.saved_note(visitor, f"Saved: {summary}")
            pairs = map(asked.study.describe, asked.study.polls[0].values)
            text.table(("Pair", "It said"), zip(pairs, (f"{value:g}" for value in saved.figures), strict=True))


def _what_was_left_out(visitor: Visitor, rounds: Rounds, playing: Round) -> None:
    if isinstance(playing, PollRound) and playing.receipts and not rounds.has_rated(playing, visitor.token):
        text.warning("The poll closed before any ratings of yours arrived, so you were left out of it.")
    if playing.stage == Stage.GUESSING or (isinstance(playing, PollRound) and not playing.polled):
        return
    if st.session_state.get(f"paste_{playing.number}_unsent"):
        text.warning("The reply that you last pasted was not sent before the reveal, so it was left out.")
    saved = rounds.guesses_of(playing, visitor.id)
    if saved is None:
        text.warning("No guess of yours arrived before the reveal. You can play the next round.")
    elif st.session_state.get(f"round_{playing.number}_last_seen", saved) != saved:
        text.warning(f"Your last change did not arrive before the reveal. Saved: {notebook.listed(saved)}")
