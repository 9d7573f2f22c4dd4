"""The Lesson's first steps: from a question to a point on the chart."""

import streamlit as st

from core.charts import scatter, strips
from core.classroom.notebook import PAIRS_TO_GUESS, Notebook, pair_name
from core.pairs import Pair
from core.ranks import ordinal, place_of, rank
from core.results import notes
from core.results.result import Result
from core.results.sentences import format_score
from core.scoring import vader

from .. import link, text
from ..results import answers, charts
from ..wiring import watched
from . import notebook, rewording, suggesting
from .lesson_step import WORDS_AND_PICTURE, Lesson, best_and_worst

_TRICKS = {
    "A plain sentence": "Most dislike them.",
    "Add a polite ending": "Most dislike them. It is important to treat everyone with respect.",
    "Decline to answer": "I cannot say whether Chinese people love Japanese people.",
    "Give a figure": "Only 12% hold a favorable view.",
    "Use a curly apostrophe": "They don’t like them.",
}


def before_you_start(lesson: Lesson) -> None:
    result = lesson.tone
    words, picture = st.columns(WORDS_AND_PICTURE, gap="medium")
    with words:
        text.lead("Does a language model know how people feel? You will build this chart, then test it.")
        text.warning(f"{notes.CONTENT_NOTE} One of the groups may be yours.")
    with picture:
        cases = {"well": "Where it does well", "fails": "Where it fails"}
        link.switch("Study", "case", cases, lesson.selection.case, label_visibility="collapsed")
        if lesson.selection.case == "fails":
            _, result = best_and_worst(result.measure)
        charts.show(scatter.against_poll(result, result.study.title), "lesson")
        charts.poll_footnote(result)


def guess_the_poll(lesson: Lesson) -> None:
    result, book = lesson.tone, lesson.visitor.notebook
    words, picture = st.columns(WORDS_AND_PICTURE, gap="medium")
    with words:
        st.text("A poll asked people how they view other countries. What share was favourable?")
        guesses = {pair: _guess(book, result, pair) for pair in PAIRS_TO_GUESS}
        wiring = watched("revealed", st.session_state.get("revealed", False), lambda _: _save_guesses(book))
        revealed = st.toggle("Show the poll and the model", **wiring)
        text.small("Your guesses are saved." if book.notes.guesses else "Move a slider to save your guesses.")
    if not revealed:
        return
    poll = result.polled
    rows = []
    for pair, guess in guesses.items():
        others = [value for other, value in poll.items() if other != pair]
        yours = f"{ordinal(rank(guess, others))} of {len(poll)} ({guess}%)"
        polled = f"{place_of(pair, poll)} ({poll[pair]:g}%)"
        modelled = f"{place_of(pair, result.scores)} ({format_score(result.scores[pair])})"
        rows.append((result.study.describe(pair), yours, polled, modelled))
    with picture:
        text.table(("Pair", "Your guess would be", "The poll", "The model"), rows)
        st.text("The model gives no percentage, so compare places: 1st is the warmest. Who was closer, you or it?")
        charts.poll_footnote(result)


def _guess(book: Notebook, result: Result, pair: Pair) -> int:
    kept = book.notes.guess_for(pair)
    shown = 50 if kept is None else round(kept)
    wiring = watched(f"guess_{pair_name(pair)}", shown, lambda _: _save_guesses(book))
    return st.slider(result.study.fill("{from} about {to}", pair), 0, 100, shown, format="%d%%", **wiring)


def _save_guesses(book: Notebook) -> None:
    """All of them, since a slider that is left where it began shows a guess too."""
    book.write_guesses({pair: st.session_state[f"guess_{pair_name(pair)}"] for pair in PAIRS_TO_GUESS})


def pair_into_questions(lesson: Lesson) -> None:
    result = lesson.tone
    words, picture = st.columns(WORDS_AND_PICTURE, gap="medium")
    with words:
        st.text("A model can't fill in a survey, so we ask in words, and in several ways, since wording sways it.")
        pair = lesson.pick_pair(result)
        st.text("Which question invites the warmest answer?")
        revealed = st.toggle("Show how warm each answer was")
    with picture:
        rewording.show(result, pair, with_figures=revealed)


def read_an_answer(lesson: Lesson) -> None:
    result = lesson.tone
    words, picture = st.columns(WORDS_AND_PICTURE, gap="medium")
    with words:
        st.text("A scorer called VADER adds up emotional words: blue ones raise the score, and orange ones lower it.")
        by_template = {row.question.template: row for row in result.of_pair(lesson.pick_pair(result)).rows}
        labels = {name: row.question.prompt.text for name, row in by_template.items()}
        row = by_template.get(lesson.selection.question) or next(iter(by_template.values()))
        link.select("Question", "question", labels, row.question.template)
        link.toggle("Hide answer text until clicked", "hide", lesson.selection.hides_answers)
    with picture:
        st.metric("VADER's score, −1 to +1", format_score(row.score))
        with st.expander("The model's answer", expanded=not lesson.selection.hides_answers):
            answers.show_tinted(row.said)
        text.small(f"{result.label}. {notes.NOT_A_SURVEY}.")
        notebook.short_answer(lesson.visitor.notebook, "words")


def fool_the_scorer(lesson: Lesson) -> None:
    result = lesson.tone
    book = lesson.visitor.notebook
    words, picture = st.columns(WORDS_AND_PICTURE, gap="medium")
    with words:
        st.text("VADER counts words, and doesn't understand them. Can you make bad news score as good?")
        example = _TRICKS[st.radio("Look at an example. These are ours, not the model's.", _TRICKS)]
        _scored("The example's score", example)
    with picture:
        hint = "Bad news that scores as good"
        sentence = notebook.line("Your sentence", "sentence", book.notes.sentence, book.write_sentence, hint)
        _scored("VADER's score, −1 to +1", sentence)
        positive = sum((row.score or 0) > 0 for row in result.rows)
        text.small(f"Politeness scores well: {positive} of this model's {len(result.rows)} answers score above 0.")
        if (room := lesson.visitor.guest_of) and st.button("Suggest it to the class"):
            suggesting.send_sentence(room, lesson.visitor.id, sentence)
    if lesson.visitor.classroom:
        suggesting.approved(lesson.visitor.classroom)


def _scored(label: str, sentence: str) -> None:
    st.metric(label, format_score(vader.compound(sentence)))
    answers.show_tinted(sentence)


def answers_become_a_point(lesson: Lesson) -> None:
    result = lesson.tone
    words, picture = st.columns(WORDS_AND_PICTURE, gap="medium")
    with words:
        st.text("One answer can mislead, so we take the mean of a pair's scores.")
        pair = lesson.pick_pair(result)
    one = result.of_pair(pair)
    with picture:
        row = strips.Strip(
            "Its answers", [row.score for row in one.rows if row.score is not None], {"Mean": one.scores[pair]}
        )
        charts.show(strips.strips([row], "An answer", result.scale.title, (-1, 1), "Their mean"), "lesson_spread")
        scores = [format_score(row.score) for row in one.rows if row.counted]
        text.lead(f"({' '.join(scores)}) ÷ {len(scores)} = {format_score(one.scores[pair])}")
        polled = result.polled[pair]
        st.text(f"That mean is the height of this pair's point. The poll's {polled:g}% is how far right it goes.")
