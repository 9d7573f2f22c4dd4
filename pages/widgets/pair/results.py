"""One pair's results: the finding with its picture, the answers in a column for each model, and what can be shared."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from core.charts import ruler
from core.engine.runner import Runner
from core.export import pair_report
from core.export.naming import file_stem
from core.models.model import Prompt, storable
from core.models.reasoning import visible_text
from core.results import notes
from core.results.figures import format_score
from core.results.pair import checks, marks, sentences
from core.results.pair.checks import Objection
from core.results.pair.finding import Finding
from core.results.scored import result_of
from core.words import isolated

from .. import downloads, live, text
from ..downloads import File
from ..results import answers, charts, result_view, takeaways
from .selection import Selection


def finding(findings: Sequence[Finding], objections: Sequence[Objection]) -> None:
    answered = [found for found in findings if any(row.answer for row in found.rows)]
    if not answered:
        return
    drawing = checks.drawing(findings[0], objections) if objections else marks.drawing(answered)
    words, picture = st.columns([2, 3], gap="large") if drawing else (st.container(), None)
    with words:
        if objections:
            text.lead(checks.verdict(findings[0], objections))
            st.text(checks.reasons(findings[0], objections))
        else:
            text.lead(sentences.headline(answered))
            if qualifications := sentences.qualifications(answered):
                st.text(qualifications)
        is_recorded = any(found.ruler and found.ruler.result.origin == "recorded" for found in answered)
        text.small(f"{notes.NOT_A_SURVEY}.", "The ruler is recorded." if is_recorded else "")
    if drawing and picture:
        with picture:
            charts.show(ruler.on_a_page(drawing, sentences.headline(answered)), "ruler")


def answers_by_model(chosen: Selection) -> None:
    """One model's two directions stand side by side. With more models, each has a column."""
    runners = [runs.pair for runs in chosen.runs]
    results = [result_of(runner.run, chosen.view, live.LIVE_WAIT_LIMIT) for runner in runners]
    if any(result.rows for result in results):
        answers.legend(results[0])
    elif chosen.unnamed:
        return
    else:
        text.small("These are the exact questions.")
    columns = st.columns(max(2, len(runners)), gap="medium")
    for at, (runner, result) in enumerate(zip(runners, results, strict=True)):
        for side, pair in enumerate(result.pairs):
            with columns[at if len(runners) > 1 else side]:
                model = f"{isolated(result.model)}, " if len(runners) > 1 else ""
                score = f": {format_score(result.scores[pair])}" if pair in result.scores else ""
                text.lead(f"{model}{result.study.describe(pair)}{score}")
                answers.show(result.of_pair(pair), _being_written(runner))
        with columns[at]:
            text.small(notes.page_print(result) if result.rows else "", runner.source.describe(runner.run))


def about_the_ruler(findings: Sequence[Finding]) -> None:
    about = [*filter(None, map(sentences.about_the_ruler, findings)), *notes.about_poll(findings[0].poll)]
    result_view.footnote("About the ruler and its poll", about)


def download_menu(findings: Sequence[Finding], objections: Sequence[Objection]) -> None:
    answered = [found for found in findings if found.asked.rows]
    if not answered:
        return
    stem = file_stem(*(found.asked for found in answered))
    files = [File("Report (HTML)", partial(pair_report.pair_report, answered, objections), f"{stem}-report.html")]
    for number, found in enumerate(answered, start=1):
        whose = f", model {number}" if len(answered) > 1 else ""  # a button would read a model's name as Markdown
        files += takeaways.answer_files(found.asked, whose)
    pictures = partial(pair_report.pictures, answered, objections)
    downloads.menu(files, pictures, stem, to_copy=pair_report.sentence_to_copy(answered, objections))


def _being_written(runner: Runner) -> dict[Prompt, str]:
    job = runner.job
    return {prompt: visible_text(storable(raw)) for prompt, raw in job.drafts.copy().items()} if job else {}
