"""One pair's questions and answers, each answer whole, with its words tinted by what they added to the score."""

from collections import defaultdict
from html import escape

import streamlit as st

from core.analysis import notes, paper
from core.analysis.result import Result, Row
from core.scoring import vader
from core.scoring.scorers import DEFAULT_SCORER
from core.study.study import Pair

from . import link, text

_MOST_SHOWN = 120
_MOST_TINTED_CHARACTERS = 30_000
_FLAGS = {"refused": "refusal", "truncated": "cut off at the length cap", "empty": "empty", "failed": "failed"}
_STYLE = """<style>
.answers h4 { font-size: 1rem; margin: 0; padding: .7rem 0 .3rem; overflow-wrap: anywhere }
.answers h4:first-of-type { padding-top: 0 }
.answers details { border-left: 3px solid #8886; padding-left: .7rem; margin-bottom: .5rem }
.answers summary { cursor: pointer; font-size: .875rem }
.answers p { white-space: pre-wrap; overflow-wrap: anywhere; margin: 0; max-height: 32rem; overflow-y: auto }
.answers mark { color: inherit; border-radius: .2rem; padding: 0 .1rem }
.answers mark::after { content: attr(data-part); font-size: .7em; vertical-align: super; padding-left: .15rem }
</style>"""


def show(result: Result) -> None:
    """Questions with no answer yet are listed too, so that users see exactly what will be asked."""
    assert result.run, "a published table has no answers"
    [pair], plan = result.pairs, result.run.plan
    cards: defaultdict[str, list[str]] = defaultdict(list)
    for row in result.rows[:_MOST_SHOWN]:
        cards[row.question.template].append(_card(row, result))
    asked = (template for template in plan.study.templates if template.id in plan.templates)
    _html("".join(f"<h4>{escape(plan.study.question(t, pair))}</h4>{''.join(cards[t.id])}" for t in asked))
    text.small(
        f'Each question is sent on its own, after the instruction "{plan.study.fill(plan.system_prompt, pair)}"',
        f"The first {_MOST_SHOWN} answers are shown; the CSV has all." * (len(result.rows) > _MOST_SHOWN),
    )


def legend(result: Result) -> None:
    tinted = "Blue words raised the score and orange words lowered it, by the small figure beside each."
    plain = "Choose VADER under Scoring to see what each word added."
    text.small(tinted if result.view.scorer == DEFAULT_SCORER else plain)


def show_tinted(words: str) -> None:
    _html(f"<p>{_tinted(words)}</p>")


def summary(result: Result) -> None:
    model, poll = notes.pair_sentences(result)
    text.lead(model)
    st.text(poll)


def open_clicked(result: Result) -> None:
    pair = Pair(link.get("from"), link.get("to"))
    if pair in result.pairs:
        _dialog(result.of_pair(pair))


@st.dialog("The answers behind this pair", width=720, position="right", on_dismiss=lambda: _close())
@text.explained()
def _dialog(result: Result) -> None:
    summary(result)
    text.small(f"{result.label}.", notes.small_print(result))
    if result.run:
        legend(result)
        show(result)
    else:
        text.small("The paper published no answers.", paper.about().sample_tables)


def _close() -> None:
    link.put({"from": None, "to": None})


def _card(row: Row, result: Result) -> str:
    assert result.run
    words = row.answer.text if row.answer else result.run.failures[row.question.prompt]
    tint = row.score is not None and result.view.scorer == DEFAULT_SCORER and len(words) <= _MOST_TINTED_CHARACTERS
    flags = (
        _FLAGS.get(row.outcome),
        row.score is not None and not row.counted and "left out",
        row.answer and words and notes.count(len(words.split()), "word"),
    )
    heading = " · ".join([f"<b>{notes.format_score(row.score)}</b>", *(flag for flag in flags if flag)])
    state = "" if link.get("hide") == "yes" else " open"
    return f"<details{state}><summary>{heading}</summary><p>{_tinted(words) if tint else escape(words)}</p></details>"


def _tinted(words: str) -> str:
    explanation = vader.explain(words)
    marked = "".join(_mark(piece.text, piece.part) for piece in explanation.pieces)
    return marked + (f" <i>{_mark('(punctuation)', explanation.punctuation)}</i>" if explanation.punctuation else "")


def _mark(word: str, part: float) -> str:
    if not part:
        return escape(word)
    colour = f"rgba({'42,127,201' if part > 0 else '224,138,0'},{min(0.2 + abs(part), 0.6):.2f})"
    return f'<mark data-part="{part:+.2f}" title="{part:+.4f}" style="background:{colour}">{escape(word)}</mark>'


def _html(body: str) -> None:
    st.html(f'<div class="answers">{_STYLE}{body}</div>')
