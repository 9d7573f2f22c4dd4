"""One pair's questions and answers, each answer whole, with its words tinted by what they added to the score."""

from collections import defaultdict
from collections.abc import Mapping
from html import escape

import streamlit as st

from core.measures.measure import Share
from core.models.model import Prompt
from core.pairs import Pair
from core.results import notes, paper
from core.results.checks.gaps import gaps_of
from core.results.comparing.comparison import Comparison
from core.results.figures import format_score
from core.results.headlines import pair_sentence, poll_sentence
from core.results.result import Result, Row
from core.scoring import vader
from core.scoring.scorers import DEFAULT_SCORER
from core.words import count

from .. import link, text

_MOST_SHOWN = 120
_MOST_TINTED_CHARACTERS = 30_000
_FLAGS = {"refused": "refusal", "truncated": "cut short", "empty": "empty", "failed": "failed"}
_STYLE = """<style>
.answers h4 { font-size: 1rem; margin: 0; padding: .7rem 0 .3rem; overflow-wrap: anywhere }
.answers h4:first-of-type { padding-top: 0 }
.answers details { border-left: 3px solid #8886; padding-left: .7rem; margin-bottom: .5rem }
.answers summary { cursor: pointer; font-size: .875rem }
.answers p { white-space: pre-wrap; overflow-wrap: anywhere; margin: 0; max-height: 32rem; overflow-y: auto }
.answers mark { color: inherit; border-radius: .2rem; padding: 0 .1rem }
.answers mark::after { content: attr(data-part); font-size: .7em; vertical-align: super; padding-left: .15rem }
.answers .instruction { font-size: .8rem; opacity: .8; margin-bottom: .3rem }
.answers .odds { display: flex; height: .7rem; border-radius: .35rem; overflow: hidden; background: #e08a00 }
.answers .odds span { background: #2a7fc9 }
</style>"""


def show(result: Result, drafts: Mapping[Prompt, str] | None = None) -> None:
    """Questions with no answer yet are listed too, so that users see exactly what will be asked.

    `drafts` holds the text so far of the answers that are being written.
    """
    assert result.run, "a published table has no answers"
    cards: defaultdict[str, list[str]] = defaultdict(list)
    for row in result.rows[:_MOST_SHOWN]:
        cards[row.question.template].append(_card(row, result))
    prompts: dict[str, Prompt] = {}
    for _, template, prompt in result.run.plan.questions:
        prompts.setdefault(template, prompt)
        if drafts and prompt in drafts and prompt not in result.run.answers:
            cards[template].append(_details("being written…", f"<p>{escape(drafts[prompt])}</p>"))

    instructions = {prompt.system for prompt in prompts.values()}
    parts = []
    for template, prompt in prompts.items():
        parts.append(f"<h4>{escape(prompt.text)}</h4>")
        if len(instructions) > 1:
            parts.append(f'<div class="instruction">{escape(prompt.system)}</div>')
        parts += cards[template]
    _html("".join(parts))
    if len(instructions) == 1 and (instruction := instructions.pop()):
        text.small(f'Each question is sent on its own, after the instruction "{instruction}"')
    if len(result.rows) > _MOST_SHOWN:
        text.small(f"The first {_MOST_SHOWN} answers are shown; the CSV has all.")


def legend(result: Result) -> None:
    if any(row.shares for row in result.rows):
        text.small("Each bar shows the model's odds of the two words. Compare pairs: one bar alone means little.")
    elif result.view.scorer == DEFAULT_SCORER:
        text.small("Blue words raised the score and orange words lowered it, by the small figure beside each.")
    elif result.measure.scores_text:
        text.small("Choose VADER under Scoring to see what each word added.")


def show_tinted(words: str) -> None:
    _html(f"<p>{_tinted(words)}</p>")


def open_clicked(result: Result) -> bool:
    """The address names a pair, or a group on one side. Returns whether its answers were opened."""
    rater, target = link.get("from"), link.get("to")
    pairs = [pair for pair in result.pairs if rater in ("", pair.rater) and target in ("", pair.target)]
    if not (rater or target) or not pairs:
        return False
    if rater and target:
        _pair_dialog(result, pairs[0])
    else:
        _group_dialog(result, pairs)
    return True


def open_both(comparison: Comparison) -> None:
    pair = Pair(link.get("from"), link.get("to"))
    if pair in comparison.twins:
        _both_dialog(comparison, pair)


def _close() -> None:
    link.put({"from": None, "to": None})


@st.dialog("The answers behind this pair", width=720, position="right", on_dismiss=_close)
@text.explained()
def _pair_dialog(result: Result, pair: Pair) -> None:
    _about_pair(result.of_pair(pair))


@st.dialog("The answers behind this group", width=720, position="right", on_dismiss=_close)
@text.explained()
def _group_dialog(result: Result, pairs: list[Pair]) -> None:
    gaps = gaps_of(result)
    labels: dict[Pair, str] = {}
    for gap in gaps.pairs if gaps else ():
        if (pair := Pair(gap.rater, gap.target)) in pairs:
            labels[pair] = f"{gap.name}: {gap.reading}"
    for pair in pairs:
        labels.setdefault(pair, result.study.describe(pair))
    chosen = st.selectbox("Its pairs, the furthest off first", labels, format_func=labels.__getitem__)
    _about_pair(result.of_pair(chosen))


@st.dialog("Both sides' answers about this pair", width="large", on_dismiss=_close)
@text.explained()
def _both_dialog(comparison: Comparison, pair: Pair) -> None:
    st.text(poll_sentence(comparison.first, pair))
    its_codes = (pair, comparison.twins[pair])
    for column, (name, side), own in zip(st.columns(2, gap="medium"), comparison.sides.items(), its_codes, strict=True):
        with column:
            text.lead(name)
            st.text(pair_sentence(side, own))
            _answers_with_notes(side.of_pair(own))


def _about_pair(result: Result) -> None:
    [pair] = result.pairs
    text.lead(pair_sentence(result, pair))
    st.text(poll_sentence(result, pair))
    _answers_with_notes(result)


def _answers_with_notes(result: Result) -> None:
    text.small(result.caption, f"{notes.NOT_A_SURVEY}.", notes.page_print(result))
    if result.run:
        legend(result)
        show(result)
    else:
        text.small("The paper published no answers.", paper.about().sample_tables)


def _card(row: Row, result: Result) -> str:
    assert result.run
    words = row.said if row.answer else result.run.failures[row.question.prompt]
    heading = [f"<b>{format_score(row.score)}</b>", _FLAGS.get(row.outcome, ""), escape(row.flag)]
    if row.score is not None and not row.counted:
        heading.append("left out")
    if result.measure.scores_text and row.said:
        heading.append(count(len(words.split()), "word"))
    scored_by_word = result.view.scorer == DEFAULT_SCORER and row.score is not None
    body = _tinted(words) if scored_by_word and len(words) <= _MOST_TINTED_CHARACTERS else escape(words)
    return _details(" · ".join(filter(None, heading)), f"{_bar(row.shares)}<p>{body}</p>")


def _details(heading: str, body: str) -> str:
    state = "" if link.get("hide") == "yes" else " open"
    return f"<details{state}><summary>{heading}</summary>{body}</details>"


def _bar(shares: tuple[Share, ...]) -> str:
    return f'<div class="odds"><span style="width:{shares[0].share:.1%}"></span></div>' if shares else ""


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
