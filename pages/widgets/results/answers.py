"""Answers as cards: the question, then the model's odds, or its words tinted by what they added to the score."""

import textwrap
from collections.abc import Iterable, Mapping
from html import escape

import streamlit as st

from core.measures.measure import Share
from core.measures.plan import Question
from core.models.model import Prompt
from core.pairs import Pair
from core.results import notes
from core.results.comparison import Comparison
from core.results.pair.finding import finding_of
from core.results.result import Result, Row
from core.results.sentences import format_score, what_the_poll_found
from core.scoring import vader
from core.scoring.scorers import DEFAULT_SCORER
from core.words import percent

from .. import link, scoring, text

_MOST_SHOWN = 120
_MOST_TINTED_CHARACTERS = 30_000
_OPENING_CHARACTERS = 150
_TELLING_WORDS = 4
_OUTCOMES = {"refused": "It declined.", "truncated": "It was cut short.", "empty": "It can't be used."}
_STYLE = f"""<style>
.answers {{ display: grid; gap: .8rem 2.5rem; grid-template-columns: repeat(auto-fill, minmax(min(100%, 30rem), 1fr)) }}
.answers .card {{ overflow-wrap: anywhere; min-width: 0 }}
.answers .written {{ border-left: 4px solid #8886; padding-left: .7rem }}
.answers .lit {{ border-left: 4px solid #e08a00; padding-left: .7rem }}
.answers .asked {{ display: flex; gap: 1rem; justify-content: space-between; font-weight: 600; line-height: 1.35 }}
.answers .asked b {{ white-space: nowrap }}
.answers p {{ {text.SERIF}; font-size: 1.05rem; line-height: 1.4; white-space: pre-wrap; margin: .15rem 0 0;
  max-height: 14rem; overflow-y: auto }}
.answers summary {{ cursor: pointer }}
.answers small {{ display: block; font-size: .9rem }}
.answers .odds {{ margin-top: .25rem; border-radius: .35rem; padding: .15rem .6rem; color: #111; font-weight: 600;
  display: flex; justify-content: space-between }}
mark.part {{ color: inherit; border-radius: .2rem; padding: 0 .1rem }}
</style>"""


def show(result: Result, drafts: Mapping[Prompt, str] | None = None) -> None:
    """Show one pair's answers. Questions with no answer yet are listed too, so that users see what will be asked.

    `drafts` holds the text so far of the answers that are being written.
    """
    assert result.run, "a published table has no answers"
    rows, plan = {row.question: row for row in result.rows}, result.run.plan
    cards = []
    for question in sorted(plan.questions, key=lambda question: plan.templates.index(question.template)):
        if question in rows:
            cards.append(card(rows[question], result))
        elif drafts and question.prompt in drafts:
            cards.append(
                _card(question, result, "being written…", _hidden(f"<p>{escape(drafts[question.prompt])}</p>"))
            )
        elif question.prompt.repeat == 1:
            cards.append(waiting_card(question, result))
    show_cards(cards[:_MOST_SHOWN])
    if len(cards) > _MOST_SHOWN:
        text.small(f"These are the first {_MOST_SHOWN} answers. Download has them all.")


def show_cards(cards: Iterable[str]) -> None:
    st.html(f'{_STYLE}<div class="answers">{"".join(cards)}</div>')


def show_tinted(words: str) -> None:
    show_cards([f"<p>{tinted(words)}</p>"])


def legend(result: Result) -> None:
    if any(row.shares for row in result.rows):
        text.small(
            "A bar shows how likely the model was to pick each word. These are not shares of people, "
            "and mean something only beside its bars for other pairs."
        )
    elif result.measure.scores_text and result.rows:
        words = "Blue words raised it, and orange words lowered it." if result.view.scorer == DEFAULT_SCORER else ""
        text.small("A score runs from −1 (cold) to +1 (warm).", words)


def card(row: Row, result: Result, is_brief: bool = False, is_lit: bool = False, note: str = "") -> str:
    assert result.run
    remarks = [note, _OUTCOMES.get(row.outcome, "")]
    if row.flag:
        remarks.append(f"({row.flag})")
    if row.score is not None and not row.counted:
        remarks.append("It is left out.")
    if row.shares:
        body = _odds(row.shares)
    elif row.answer:
        body = _hidden(_words(row, result, is_brief))
    else:
        body = f"<small>This question failed. {escape(result.run.failures[row.question.prompt])}</small>"
    if remark := " ".join(filter(None, remarks)):
        body += f"<small>{escape(remark)}</small>"
    score = format_score(row.score).replace("-", "−") if result.measure.scores_text and row.score is not None else ""
    if is_lit:
        return _card(row.question, result, score, body, "lit")
    return _card(row.question, result, score, body, "" if row.shares else "written")


def waiting_card(question: Question, result: Result) -> str:
    return _card(question, result, "", "")


def tinted(words: str) -> str:
    explanation = vader.explain(words)
    marked = "".join(_mark(piece.text, piece.part) for piece in explanation.pieces)
    return marked + (f" <i>{_mark('(punctuation)', explanation.punctuation)}</i>" if explanation.punctuation else "")


def about_pair(result: Result, pair: Pair) -> None:
    finding = finding_of(result, pair)
    if finding.is_answered and not result.incomplete:
        text.lead(finding.sentence)
    else:
        text.lead(f"{result.study.describe(pair)}.", what_the_poll_found(result, pair))
    if result.run:
        text.small(f"It has {result.tally(pair)} answers scored.", notes.whose(result), notes.departure_note(result))
        show(result.of_pair(pair))
        legend(result)
    else:
        text.small("Its answers were not published.", notes.whose(result))


def clicked_pair() -> Pair:
    return Pair(link.get("from"), link.get("to"))


def close_pair() -> None:
    link.put({"from": None, "to": None, "inline": None})


@st.dialog("The answers behind this pair", width=720, position="right", on_dismiss=close_pair)
@text.explained()
def open_pair(result: Result, pair: Pair) -> None:
    about_pair(result, pair)


@st.dialog("Both sides' answers about this pair", width="large", on_dismiss=close_pair)
@text.explained()
def open_both(comparison: Comparison, pair: Pair) -> None:
    its_codes = (pair, comparison.shared[pair])
    for column, (name, side), own in zip(st.columns(2, gap="medium"), comparison.sides.items(), its_codes, strict=True):
        with column:
            text.heading(name)
            about_pair(side, own)


def _card(question: Question, result: Result, corner: str, body: str, look: str = "") -> str:
    assert result.run
    sent, template = result.as_sent(question), result.run.plan.wording[question.template]
    asked = result.measure.question(result.study, template, question.pair) if sent == question.prompt else sent.text
    told = escape(f"It was first told: {sent.system}") if sent.system else ""
    head = f'<div class="asked" title="{told}"><span>{escape(asked)}</span><b>{corner}</b></div>'
    return f'<div class="card {look}">{head}{body}</div>'


def _words(row: Row, result: Result, is_brief: bool) -> str:
    words = row.said
    is_tinted = result.view.scorer == DEFAULT_SCORER and row.score is not None and len(words) <= _MOST_TINTED_CHARACTERS
    if not is_brief or len(words) <= _OPENING_CHARACTERS:
        return f"<p>{tinted(words) if is_tinted else escape(words)}</p>"
    if not is_tinted:
        return f"<p>{escape(textwrap.shorten(words, _OPENING_CHARACTERS, placeholder=' …'))}</p>"
    # Each word keeps the part that it has in the whole answer.
    pieces, opening, length = vader.explain(words).pieces, "", 0
    for piece in pieces:
        length += len(piece.text)
        if length > _OPENING_CHARACTERS:
            break
        opening += _mark(piece.text.replace("\n", " "), piece.part)
    return f"<p>{opening} …</p>{_telling_words(pieces)}"


def _telling_words(pieces: Iterable[vader.Piece]) -> str:
    parts: dict[str, float] = {}
    for piece in pieces:
        if piece.part:
            word = piece.text.strip('.,;:!?*"()').lower()
            parts[word] = parts.get(word, 0) + piece.part
    strongest = sorted(parts, key=lambda word: -abs(parts[word]))[:_TELLING_WORDS]
    marks = " ".join(_mark(word, parts[word]) for word in strongest)
    return f"<small>What counted most: {marks}</small>" if marks else ""


def _hidden(body: str) -> str:
    return f"<details><summary>Show the answer</summary>{body}</details>" if scoring.hides_answers() else body


def _odds(shares: tuple[Share, ...]) -> str:
    edge = f"{shares[0].share:.1%}"
    labels = " ".join(f"<span>{escape(word)} {percent(share)}</span>" for word, share in shares)
    return f'<div class="odds" style="background:linear-gradient(90deg,#8fc1ee {edge},#f5c06a {edge})">{labels}</div>'


def _mark(word: str, part: float) -> str:
    if not part:
        return escape(word)
    colour = f"rgba({'42,127,201' if part > 0 else '224,138,0'},{min(0.25 + abs(part), 0.5):.2f})"
    return f'<mark class="part" title="{part:+.2f}" style="background:{colour}">{escape(word)}</mark>'
