"""A guest's view of a round."""

from contextlib import suppress

import streamlit as st

from core.classroom import Classroom
from core.classroom.rounds.poll_standings import standings_of
from core.classroom.rounds.round import FEWEST_RATERS, NO_GROUP, PollRound, Round, Stage
from core.classroom.rounds.rounds import Rounds
from core.classroom.visitor import Visitor
from core.errors import IntergroupError

from .. import text
from ..lesson import notebook, suggesting
from ..wiring import watched
from . import round_results

_RECEIPT = "receipt"
_ANONYMOUS = (
    "Your answers are only added to your group's totals. Nothing that is kept ties them to your nickname, and a group "
    f"of fewer than {FEWEST_RATERS} is not shown."
)


def show(visitor: Visitor, room: Classroom, playing: Round | None) -> None:
    rounds = room.records.rounds
    with st.container(width=700):
        if isinstance(playing, PollRound) and playing.stage == Stage.RATING:
            _rating(rounds, playing, visitor.token)
            return
        if playing and playing.stage == Stage.GUESSING:
            _guessing(rounds, playing, visitor.id)
            return
        if playing:
            _revealed(rounds, playing, visitor.id)
        else:
            text.good_news("When your host starts a round, it appears here.")
            for played in rounds.polls:
                round_results.study_link(played, f"Open the class's poll from round {played.number}")
        suggesting.approved(room)
        suggesting.form(room, visitor.id)
        notebook.hand_in_button(visitor)


@st.fragment
@text.explained()
def _rating(rounds: Rounds, playing: PollRound, token: str) -> None:
    """The ratings stay on the phone until they are sent, and leave its screen at once."""
    if rounds.has_rated(playing, token):
        text.good_news("Your answers are in. The next step appears here.")
        text.small(_ANONYMOUS)
        return
    st.header("Which are you?", anchor=False)
    names = {group.code: group.name for group in playing.groups} | {NO_GROUP: "None of these"}
    rater = st.selectbox(
        "Your group",
        names,
        None,
        names.__getitem__,
        f"group_{playing.number}",
        placeholder="Choose your group",
        label_visibility="collapsed",
        filter_mode=None,  # or a phone's keyboard would open
    )
    if rater is not None:
        _rating_form(rounds, playing, token, rater)
    text.small(_ANONYMOUS)


def _rating_form(rounds: Rounds, playing: PollRound, token: str, rater: str) -> None:
    keys = {group.code: f"rating_{playing.number}_{playing.groups.index(group)}" for group in playing.rated_by(rater)}

    def send() -> None:
        try:
            rounds.rate(playing, token, rater, {code: st.session_state[key] for code, key in keys.items()})
        except IntergroupError as error:  # kept, since the page is about to move on
            st.session_state[f"refused_{playing.number}"] = str(error)

    with st.form(f"ratings_{playing.number}", border=False):
        st.text("How do you feel about each? 0 is very cold, and 100 is very warm.")
        for number, group in enumerate(playing.rated_by(rater), 1):
            with st.container(gap="xsmall"):
                st.text(group.name)  # a label would read it as Markdown
                st.slider(f"Rating {number}", 0, 100, 50, key=keys[group.code], label_visibility="collapsed")
        st.form_submit_button("Send my ratings", on_click=send, type="primary", width="stretch")
        text.small("Once sent, they can't be changed.")


def _guessing(rounds: Rounds, playing: Round, member: str) -> None:
    st.header(playing.question, anchor=False)
    if refusal := st.session_state.get(f"refused_{playing.number}"):
        text.warning(refusal)
    st.text(playing.instruction)
    for position, label in enumerate(playing.to_guess):
        with st.container(gap="xsmall"):
            st.text(label)  # a label would read the groups' names as Markdown
            _slider(rounds, playing, member, position)
    _receipt_and_send(rounds, playing, member)


# Each control is a fragment of its own, which halves the server's work for every touch.
@st.fragment
def _slider(rounds: Rounds, playing: Round, member: str, position: int) -> None:
    def save(guess: float) -> None:
        with suppress(IntergroupError):  # guessing has closed, as the next refresh will show
            rounds.guess(playing, member, {position: guess})
            st.rerun(_RECEIPT)

    scale, label = playing.scale, f"Guess {position + 1}"
    shown = rounds.guesses_so_far(playing, member).get(position, scale.middle)
    wiring = watched(_slider_key(playing, position), shown, save)
    st.slider(label, scale.low, scale.high, shown, scale.step, "%g", label_visibility="collapsed", **wiring)


@st.fragment(key=_RECEIPT)
@text.explained()
def _receipt_and_send(rounds: Rounds, playing: Round, member: str) -> None:
    positions = range(len(playing.to_guess))
    receipt = st.container()  # above the button, which on a phone is at the foot of the screen
    if st.button("Send my guesses" if positions[1:] else "Send my guess", type="primary", width="stretch"):
        rounds.guess(playing, member, {at: st.session_state[_slider_key(playing, at)] for at in positions})
    with receipt:
        if rounds.guesses_of(playing, member):
            text.good_news("You are counted. You can change your mind until your host moves on.")
        elif len(positions) == 1:
            text.warning("Not counted yet. Move the slider, or press Send.")
        else:
            moved = len(rounds.guesses_so_far(playing, member))
            text.warning(f"Not counted yet: {moved} of {len(positions)} moved. Send takes the rest as they stand.")


def _slider_key(playing: Round, position: int) -> str:
    return f"round_{playing.number}_{position}"


def _revealed(rounds: Rounds, playing: Round, member: str) -> None:
    standings = standings_of(rounds, playing, member)
    st.header(standings.heading, anchor=False)
    round_results.findings(standings)
    round_results.study_link(playing)
    round_results.table(standings)
    if standings.own is None and standings.guesses:
        text.small("Guessing closed before you were counted. You can play the next round.")
