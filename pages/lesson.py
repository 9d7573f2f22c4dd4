"""A guided lesson on recorded answers, one idea a step. In a class, it is also where rounds are played."""

import streamlit as st

from core.classroom.round import Stage
from core.measures.measures import DEFAULT_MEASURE
from core.results.recorded import recorded_result
from pages.widgets import entry, link, script, shell, text
from pages.widgets.lesson import method_steps, trust_steps
from pages.widgets.lesson.selection import ROUND, Lesson, Selection
from pages.widgets.rounds import phone, projector

SLIM_FOOT = "<style>[data-testid=stBottomBlockContainer] { padding-block: .5rem }</style>"

# By their names in links. A step keeps its name wherever it moves to, so that links to it go on working.
STEPS = {
    "1": ("Does a model know how people feel?", method_steps.before_you_start),
    "2": ("Guess the poll", method_steps.guess_the_poll),
    "3": ("Ask the model", method_steps.pair_into_questions),
    "4": ("Read an answer", method_steps.read_an_answer),
    "5": ("Fool the scorer", method_steps.fool_the_scorer),
    "6": ("A pair's answers become one dot", method_steps.answers_become_a_dot),
    "7": ("Do the dots follow the poll?", trust_steps.dots_follow_the_poll),
    "8": ("Could it be luck?", trust_steps.what_chance_gives),
    "direct": ("A friendly tone can hide a cold opinion", method_steps.ask_for_one_word),
    "ranks": ("Wording moves every answer", method_steps.wording_moves_answers),
    "fails": ("Where it fails", trust_steps.where_it_fails),
    "9": ("What this does and does not show", trust_steps.what_it_shows),
}

visitor = shell.open_page("Lesson")
selection, room = Selection.from_link(visitor), visitor.classroom
playing, in_round = selection.playing, selection.step == ROUND

if room:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        if in_round:
            link.button("Lesson steps", {"step": st.session_state.get("last_step", "1")})
        elif playing:
            link.button("To the round", {"step": ROUND}, type="primary")
        else:
            link.button("Class round", {"step": ROUND})
        # A neighbour's glance must not find a nickname and a rating on one screen.
        if visitor.nickname and not (in_round and playing and playing.stage == Stage.RATING):
            text.small(f"You are {visitor.nickname}.")
else:
    entry.offer_to_go_on()

if room and in_round:
    script.scroll_to_top(f"round {playing.stage if playing else ''}")
    (projector if visitor.is_host else phone).show(visitor, room, playing)
else:
    script.scroll_to_top(f"step {selection.step}")
    names = list(STEPS)
    step = selection.step if selection.step in STEPS else names[0]
    position, (title, draw) = names.index(step), STEPS[step]
    st.session_state["last_step"] = step

    # Pinned to the foot of the window, so that they are in reach however long the step is.
    st.html(SLIM_FOOT)
    with st.bottom, st.container(horizontal=True, wrap=False, vertical_alignment="center"):
        before, after = names[max(position - 1, 0)], names[min(position + 1, len(names) - 1)]
        link.button("Back", {"step": before}, disabled=before == step)
        st.progress((position + 1) / len(STEPS))
        link.button("Next", {"step": after}, type="primary", disabled=after == step)

    text.headline(f"Step {position + 1} of {len(STEPS)}: {title}")
    with st.container(key=f"step_{step}"):
        draw(Lesson(visitor, selection, recorded_result(DEFAULT_MEASURE, "nationality")))
