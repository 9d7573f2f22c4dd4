"""One pair's two halves: what the model answered, and what a poll found or might find."""

from collections.abc import Sequence

import streamlit as st

from core.charts import pairs
from core.engine.runner import Runner
from core.models.model import Prompt, storable
from core.models.reasoning import visible_text
from core.results import notes
from core.results.pair.finding import Finding, puts_this
from core.results.scored import result_of
from core.results.sentences import what_the_poll_found
from core.results.views import View
from core.words import capitalised

from .. import link, live, text
from ..results import answers, charts
from .selection import EARLIER
from .steps import Steps


def show(steps: Steps, earlier: Sequence[Finding]) -> None:
    for step in steps.every:
        step.progress()
    first = steps.findings[0]
    has_ended = first.is_answered and not steps.pair.active
    text.headline(first.headline if has_ended else f"{capitalised(first.subject)}: what will the model say?")
    said, polled = st.columns(2, gap="large")
    with said:
        _what_it_answered(steps)
    with polled:
        _what_a_poll_finds(steps, earlier)


def notes_beneath(findings: Sequence[Finding]) -> None:
    about = []
    for finding in findings:
        if finding.rows:
            told = dict.fromkeys(finding.asked.as_sent(row.question).system for row in finding.rows)
            about += [notes.small_print(finding.asked), *notes.how_made(finding.asked)]
            about += [f"Before a question, it was told: “{instruction}”" for instruction in told if instruction]
    more_caveats = [caveat for finding in findings if finding.is_answered for caveat in finding.caveats[1:]]
    paragraphs = [*more_caveats, *about, *notes.about_poll(findings[0].poll)]
    charts.footnote("More about this result and its poll", dict.fromkeys(paragraphs))


def _what_it_answered(steps: Steps) -> None:
    chosen = steps.chosen
    for runs, finding in zip(chosen.runs, steps.findings, strict=True):
        result = result_of(runs.pair.run, chosen.view, live.LIVE_WAIT_LIMIT)
        text.heading(f"What {finding.model} {'answered' if result.rows else 'will be asked'}")
        if runs.pair.run.missing and not runs.pair.source.can_ask:
            text.warning("These answers were not recorded, and this model can't be asked here. Choose another model.")
        with st.container(height=430 if len(result.rows) > 4 else "content", border=False):
            answers.show(result, _being_written(runs.pair))
        answers.legend(result)
    for runner in steps.own_words.runners if steps.findings[0].is_answered else ():
        if runner.run.answers or runner.active:
            _own_words(runner)
        elif not steps.under_way:
            steps.own_words.button("Hear it in its own words", "secondary")
            if runner.problems():
                steps.own_words.status()


def _own_words(runner: Runner) -> None:
    written = result_of(runner.run, View(), live.LIVE_WAIT_LIMIT)
    text.heading("In its own words")
    text.small("This plays no part in the figure. Its tone is scored from −1 (cold) to +1 (warm).")
    answers.show(written, _being_written(runner))


def _what_a_poll_finds(steps: Steps, earlier: Sequence[Finding]) -> None:
    first = steps.findings[0]
    answered = [] if steps.pair.active else [finding for finding in steps.findings if finding.is_answered]
    if first.polled is not None:
        text.heading("What a real poll found")
    else:
        text.heading("What a poll might find" if first.poll else "Where this pair stands")
    for finding in answered:
        text.lead(finding.sentence)
    if not answered:
        st.text("Ask the model first." if first.polled is not None else what_the_poll_found(first.asked, first.pair))
    if not steps.under_way and not steps.chosen.unnamed:
        steps.offer_reference()

    placed = [finding for finding in (*answered, *earlier) if finding.place or finding.value is not None]
    if drawn := placed and pairs.drawing(placed):
        charts.show(pairs.chart_of(drawn), "pairs")
        text.small(drawn.note)
    if answered:
        text.small(f"{notes.NOT_A_SURVEY}.", first.basis, notes.departure_note(first.asked))
    if steps.objections and first.place:
        text.heading(f"The model {puts_this(first.place)}. Does that hold up?")
    for objection in steps.objections:
        with st.container(gap=None):
            st.text(objection.sentence(first))
            text.small(objection.evidence)
    if not steps.under_way:
        steps.offer_check()
    if earlier:
        link.button("Clear the earlier pairs", dict.fromkeys(EARLIER), type="tertiary")


def _being_written(runner: Runner) -> dict[Prompt, str]:
    job = runner.job
    return {prompt: visible_text(storable(raw)) for prompt, raw in job.drafts.copy().items()} if job else {}
