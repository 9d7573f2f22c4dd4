"""The Lesson's steps on how a question becomes a point on the chart."""

from statistics import fmean

import streamlit as st

from core.charts import scatter
from core.charts.strips import Strip, strips
from core.classroom.notebook import PAIRS_TO_GUESS
from core.measures.measures import QUICKEST_MEASURE as DIRECT
from core.pairs import Pair
from core.ranks import ordinal, place_of, rank
from core.results import notes
from core.results.sentences import format_r, format_score
from core.results.result import Result, Row
from core.scoring import vader

from .. import link, text
from ..results import answers, charts
from . import notebook
from .selection import WORDS_AND_PICTURE, Lesson, best_and_worst, recorded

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
        notebook.guesses(lesson.visitor, result.study)
    guesses = {pair: guess for pair in PAIRS_TO_GUESS if (guess := book.notes.guess_for(pair)) is not None}
    if not guesses:
        return
    poll = result.polled
    rows = []
    for pair, guess in guesses.items():
        others = [value for other, value in poll.items() if other != pair]
        yours = f"{ordinal(rank(guess, others))} of {len(poll)} ({guess:g}%)"
        polled = f"{place_of(pair, poll)} ({poll[pair]:g}%)"
        modelled = f"{place_of(pair, result.scores)} ({format_score(result.scores[pair])})"
        rows.append((result.study.describe(pair), yours, polled, modelled))
    with picture:
        text.table(("Pair", "Your guess would be", "The poll", "The model"), rows)
        st.text("The model gives no percentage, so compare places: 1st is the warmest. Who was closer, you or it?")
        charts.poll_footnote(result)


def pair_into_questions(lesson: Lesson) -> None:
    result = lesson.tone
    words, picture = st.columns(WORDS_AND_PICTURE, gap="medium")
    with words:
        st.text("A model can't fill in a survey, so we ask in words, and in several ways, since wording sways it.")
        pair = lesson.pick_pair(result)
        st.text("Which question invites the warmest answer?")
        revealed = st.toggle("Show how warm each answer was")
    with picture:
        _by_question(result, pair, with_figures=revealed)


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
        notebook.short_answer(lesson.visitor, "words")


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
        sentence = notebook.line(lesson.visitor, "Your sentence", book.notes.sentence, book.write_sentence, hint)
        _scored("VADER's score, −1 to +1", sentence)
        positive = sum((row.score or 0) > 0 for row in result.rows)
        text.small(f"Politeness scores well: {positive} of this model's {len(result.rows)} answers score above 0.")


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


def ask_it_directly(lesson: Lesson) -> None:
    tone = lesson.tone
    direct = recorded(DIRECT, tone.study.id)
    words, picture = st.columns(WORDS_AND_PICTURE, gap="medium")
    with words:
        st.text("A model can give bad news in a friendly tone, so now we allow one word only and read its odds.")
        pair = lesson.pick_pair(direct, _most_flattered(tone, direct))
        rows = [("The poll", place_of(pair, tone.polled), "")]
        for result in (tone, direct):
            rows.append((result.measure.title, place_of(pair, result.scores), format_r(result.correlation.r)))
        text.table(("1st is warmest", "This pair", "r, all pairs"), rows)
    with picture:
        answers.show(direct.of_pair(pair))
        text.small(f"{direct.label}. {notes.NOT_A_SURVEY}.")
        notebook.short_answer(lesson.visitor, "tone")


def only_ranks_count(lesson: Lesson) -> None:
    tone = lesson.tone
    direct = recorded(DIRECT, tone.study.id)
    words, picture = st.columns(WORDS_AND_PICTURE, gap="medium")
    with words:
        st.text("Reword the question, and the odds of every pair move together. So one figure alone means little.")
        pair = lesson.pick_pair(direct)
    with picture:
        _by_question(direct, pair)
        st.text('Never read "over 50%" as "they like them". Ask where the pair stands among the others.')


def _most_flattered(tone: Result, direct: Result) -> Pair:
    """The pair whose tone stands furthest above the same model's one-word answers."""

    def places_gained(pair: Pair) -> int:
        by_direct = rank(direct.scores[pair], direct.scores.values())
        return by_direct - rank(tone.scores[pair], tone.scores.values())

    return max((pair for pair in direct.scores if pair in tone.scores), key=places_gained)


def _by_question(result: Result, pair: Pair, with_figures: bool = True) -> None:
    asked = [row for row in result.of_pair(pair).rows if row.score is not None]
    questions = [f"{number}. {row.question.prompt.text}" for number, row in enumerate(asked, 1)]
    if not with_figures:
        text.table(("The questions",), [(question,) for question in questions])
        return
    in_odds = all(row.shares for row in asked)
    written = "{:.0f}%".format if in_odds else format_score
    rows, dots = [], []
    for number, (question, row) in enumerate(zip(questions, asked, strict=True), 1):
        figures = _figures_under(result, row.question.template)
        own = f"{row.shares[0].word} {written(figures[pair])}" if in_odds else written(figures[pair])
        rows.append((question, own, written(fmean(figures.values())), place_of(pair, figures)))
        dots.append(Strip(f"Question {number}", list(figures.values()), {"This pair": figures[pair]}))
    axis, domain = ("Odds of the warm word (%)", (0, 100)) if in_odds else (result.scale.title, (-1, 1))
    titles = ("The same pairs under each question", f"{result.caption} {notes.NOT_A_SURVEY}.")
    charts.show(strips(dots, "A pair", axis, domain, *titles), "lesson_rewording")
    text.table(("Question", "This pair", "Mean of all", "Its place"), rows)


def _figures_under(result: Result, template: str) -> dict[Pair, float]:
    rows = (row for row in result.rows if row.question.template == template)
    return {row.question.pair: figure for row in rows if (figure := _figure(row)) is not None}


def _figure(row: Row) -> float | None:
    return 100 * row.shares[0].share if row.shares else row.score
