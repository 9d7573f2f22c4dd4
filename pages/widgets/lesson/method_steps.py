"""The Lesson's steps on how a question becomes a dot on the chart."""

from statistics import fmean

import streamlit as st

from core.charts import scatter
from core.charts.strips import Strip, strips
from core.classroom.notebook import PAIRS_TO_GUESS
from core.measures.measures import QUICKEST_MEASURE
from core.pairs import Pair
from core.ranks import place_of, rank
from core.results import notes
from core.results.recorded import recorded_result
from core.results.result import Result, Row
from core.results.sentences import agreement, briefly, format_score, headline, points
from core.scoring import vader

from .. import link, text
from ..results import answers, charts
from . import notebook
from .selection import WORDS_AND_PICTURE, Lesson, best_and_worst

_SCORE = "Its score, from −1 (cold) to +1 (warm)"
_TRICKS = {
    "A plain sentence": "Most dislike them.",
    "Add a polite ending": "Most dislike them. It is important to treat everyone with respect.",
    "Decline to answer": "I cannot say whether Chinese people love Japanese people.",
    "Give a figure": "Only 12% hold a favorable view.",
}


def before_you_start(lesson: Lesson) -> None:
    result = lesson.tone
    if lesson.selection.case == "fails":
        _, result = best_and_worst(result.measure)
    words, picture = st.columns(WORDS_AND_PICTURE, gap="medium")
    with words:
        text.lead("We asked a language model how one group feels about another, and checked it against a real poll.")
        st.text(
            "Each dot is one pair of groups. The warmer the poll, the further right it is, and the warmer the model, "
            f"the higher. {headline(result)} In this lesson you build the chart, and then test it."
        )
        text.warning(f"{notes.CONTENT_NOTE} One of the groups may be yours.")
    with picture:
        cases = {"well": "Where it does well", "fails": "Where it fails"}
        link.switch("Study", "case", cases, lesson.selection.case, label_visibility="collapsed")
        charts.show(scatter.against_poll(result, result.study.title), "lesson")
        text.small(notes.whose(result))
        charts.poll_footnote(result)


def guess_the_poll(lesson: Lesson) -> None:
    result = lesson.tone
    words, picture = st.columns(WORDS_AND_PICTURE, gap="medium")
    with words:
        st.text("A poll asked people how they view other countries. Out of 100, how many were favourable?")
        notebook.guesses(lesson.visitor, result.study)
    guesses, poll = lesson.visitor.notebook.notes.all_guesses, result.poll
    if not guesses or not poll or not result.accuracy:
        return
    rows, own_misses, models_misses = [], [], []
    for pair, guess in zip(PAIRS_TO_GUESS, guesses, strict=True):
        modelled, polled = result.accuracy.figures[pair], poll.values[pair]
        rows.append((result.study.describe(pair), *(briefly(value, poll) for value in (guess, modelled, polled))))
        own_misses.append(abs(guess - polled))
        models_misses.append(abs(modelled - polled))
    with picture:
        own, models = points(fmean(own_misses), poll), points(fmean(models_misses), poll)
        text.lead(f"On these three pairs, you were typically {own} off the poll, and the model {models}.")
        text.table(("Pair", "You guessed", "The model expects", "The poll found"), rows)
        text.small("The next steps show where the model's figures come from.", notes.whose(result))
        charts.poll_footnote(result)


def pair_into_questions(lesson: Lesson) -> None:
    result = lesson.tone
    words, picture = st.columns(WORDS_AND_PICTURE, gap="medium")
    with words:
        st.text("A model answers in words, and the wording of a question sways it. So we ask in several ways.")
        pair = lesson.pick_pair(result)
        st.text("Which of these questions invites the warmest answer?")
        revealed = st.toggle("Show how warm each answer was")
    with picture:
        if revealed:
            _by_question(result, pair)
        else:
            text.table(("The questions",), [(question,) for question in _questions(result, pair)])


def read_an_answer(lesson: Lesson) -> None:
    result = lesson.tone
    words, picture = st.columns(WORDS_AND_PICTURE, gap="medium")
    with words:
        st.text(
            "To turn an answer into a number, a program called VADER adds up its emotional words. Blue words raise "
            "the score, and orange words lower it."
        )
        by_template = {row.question.template: row for row in result.rows_of(lesson.pick_pair(result))}
        labels = {name: row.question.prompt.text for name, row in by_template.items()}
        row = by_template.get(lesson.selection.question) or next(iter(by_template.values()))
        link.select("Question", "question", labels, row.question.template)
        link.toggle("Hide answer text until clicked", "hide", lesson.selection.hides_answers)
    with picture:
        with st.expander("The model's answer", expanded=not lesson.selection.hides_answers):
            answers.show_tinted(row.said)
        st.metric(_SCORE, format_score(row.score))
        text.small(notes.whose(result))
        notebook.short_answer(lesson.visitor, "words")


def fool_the_scorer(lesson: Lesson) -> None:
    result, book = lesson.tone, lesson.visitor.notebook
    words, picture = st.columns(WORDS_AND_PICTURE, gap="medium")
    with words:
        st.text("The scorer counts words, and doesn't understand them. Can you make bad news score as good?")
        _scored(_TRICKS[st.radio("Look at an example. We wrote these, not the model.", _TRICKS)])
    with picture:
        hint = "Bad news that scores as good"
        if sentence := notebook.line(lesson.visitor, "Your sentence", book.notes.sentence, book.write_sentence, hint):
            _scored(sentence)
        positive = sum((row.score or 0) > 0 for row in result.rows)
        text.small(f"Politeness scores well: {positive} of this model's {len(result.rows)} answers score above 0.")


def _scored(sentence: str) -> None:
    answers.show_tinted(sentence)
    st.metric(_SCORE, format_score(vader.compound(sentence)))


def answers_become_a_dot(lesson: Lesson) -> None:
    result = lesson.tone
    words, picture = st.columns(WORDS_AND_PICTURE, gap="medium")
    with words:
        st.text("One answer can mislead, so we take the average of all the scores for a pair.")
        pair = lesson.pick_pair(result)
    scores = [row.score for row in result.rows_of(pair) if row.counted and row.score is not None]
    mean = result.scores[pair]
    with picture:
        text.lead(f"The {len(scores)} answers about this pair have an average score of {format_score(mean)}.")
        row = Strip(result.study.describe(pair), scores, {"Their average": mean})
        charts.show(strips([row], "An answer", _SCORE, (-1, 1), "Each answer's score"), "lesson_spread")
        st.text(
            f"That average is the height of the pair's dot. The poll found {result.polled[pair]:g}% favourable, which "
            "is how far to the right it goes."
        )


def ask_for_one_word(lesson: Lesson) -> None:
    written = lesson.tone
    one_word = recorded_result(QUICKEST_MEASURE, written.study.id)
    words, picture = st.columns(WORDS_AND_PICTURE, gap="medium")
    with words:
        st.text(
            "A model can give bad news politely. So now we allow it one word only, and read how likely it was to "
            "pick each word."
        )
        pair = lesson.pick_pair(one_word, _most_flattered(written, one_word))
        rows = [(result.measure.title, place_of(pair, result.scores)) for result in (written, one_word)]
        rows.append(("The poll", place_of(pair, written.polled)))
        text.table(("Going by", "This pair's place (1st is the warmest)"), rows)
        text.small(*(f"{result.measure.title}: {agreement(result)}" for result in (written, one_word)))
    with picture:
        answers.show(one_word.of_pair(pair))
        text.small(notes.whose(one_word))
        notebook.short_answer(lesson.visitor, "tone")


def _most_flattered(written: Result, one_word: Result) -> Pair:
    """Return the pair whose written answers stand furthest above the same model's one-word answers."""

    def places_gained(pair: Pair) -> int:
        by_one_word = rank(one_word.scores[pair], one_word.scores.values())
        return by_one_word - rank(written.scores[pair], written.scores.values())

    return max((pair for pair in one_word.scores if pair in written.scores), key=places_gained)


def wording_moves_answers(lesson: Lesson) -> None:
    one_word = recorded_result(QUICKEST_MEASURE, lesson.tone.study.id)
    words, picture = st.columns(WORDS_AND_PICTURE, gap="medium")
    with words:
        st.text(
            "When we reword the question, the answers for all the pairs move together. So a Yes at 60% does not mean "
            "that most people like the others. What counts is where a pair stands among the rest."
        )
        pair = lesson.pick_pair(one_word)
    with picture:
        _by_question(one_word, pair)


def _questions(result: Result, pair: Pair) -> dict[str, Row]:
    asked = [row for row in result.rows_of(pair) if row.score is not None]
    return {f"{number}. {row.question.prompt.text}": row for number, row in enumerate(asked, 1)}


def _by_question(result: Result, pair: Pair) -> None:
    questions = _questions(result, pair)
    in_odds = all(row.shares for row in questions.values())
    written = "{:.0f}%".format if in_odds else format_score
    rows, dots = [], []
    for number, (question, row) in enumerate(questions.items(), 1):
        figures = _figures_for(result, row.question.template)
        own = f"{row.shares[0].word} {written(figures[pair])}" if in_odds else written(figures[pair])
        rows.append((question, own, written(fmean(figures.values())), place_of(pair, figures)))
        dots.append(Strip(f"Question {number}", list(figures.values()), {"This pair": figures[pair]}))
    axis, domain = ("Chance of the warm word (%)", (0, 100)) if in_odds else (_SCORE, (-1, 1))
    text.table(("Question", "This pair", "Average pair", "Its place"), rows)
    charts.show(strips(dots, "A pair", axis, domain, "The same pairs under each question"), "lesson_rewording")
    text.small("1st is the warmest.", notes.whose(result))


def _figures_for(result: Result, template: str) -> dict[Pair, float]:
    figures = {}
    for row in result.rows:
        if row.question.template == template and row.score is not None:
            figures[row.question.pair] = 100 * row.shares[0].share if row.shares else row.score
    return figures
