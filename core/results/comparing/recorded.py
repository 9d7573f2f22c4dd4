"""What the shipped recordings show: whether a model can stand in for a poll, and whether the paper is borne out."""

from collections.abc import Sequence

from ...measures.measures import DEFAULT_MEASURE, QUICKEST_MEASURE
from ...store.recordings import shipped_recordings, showcase
from ...study.shipped import shipped_studies
from ...study.study import DEFAULT_SET, PAPER_STUDIES
from .. import paper
from ..checks.trust import SIGNIFICANT
from ..figures import format_r
from ..result import Result
from ..scored import result_of
from ..views import View

QUESTION = "Can a model stand in for a poll?"
EVERY_POLL_RECORDING = "recorded:smollm3-3b"  # the largest model that Home suggests downloading


def on_every_poll() -> list[Result]:
    """One model's direct answers, against the first poll of each shipped study."""
    view = View()
    return [result_of(showcase(QUICKEST_MEASURE, study, EVERY_POLL_RECORDING), view) for study in shipped_studies()]


def answer(results: Sequence[Result]) -> str:
    """To QUESTION."""
    helped = [result for result in results if result.accuracy and result.accuracy.helps]
    opening = "Roughly, on some." if helped else "Not this one."
    claim = f"{results[0].model} beats guessing the average on {len(helped)} of {len(results)} polls"
    if results[0].view.scorer != results[0].measure.default_scorer:
        claim += ", with scoring chosen after seeing them"
    rest = " Elsewhere, not clearly." if len(helped) < len(results) else ""
    return f"{opening} {claim}.{rest}"


def on_the_paper(wait_limit: float | None = None) -> str:
    """Three sentences, by the paper's own test: the ordinary p of the mixed questions. Empty until they are scored."""
    theirs = {study: [r for r in paper.figure_3(study) if r.question_set == DEFAULT_SET] for study in PAPER_STUDIES}
    ours = {study: _tone_results(study, wait_limit) for study in PAPER_STUDIES}
    if any(result.unscored for results in ours.values() for result in results):
        return ""
    alike = sum(_mostly_significant(theirs[study]) == _mostly_significant(ours[study]) for study in PAPER_STUDIES)
    verdict = {0: "do not bear that out", len(PAPER_STUDIES): "bear that out"}.get(alike, "bear that out in part")
    return (
        f"In the paper, the tone of the answers followed the poll beyond chance for {_tally(theirs)}. "
        f"By the same test, our smaller models {verdict}: {_tally(ours)}. "
        "None of the paper's five models was rerun."
    )


def _tone_results(study_id: str, wait_limit: float | None) -> list[Result]:
    study = shipped_studies()[study_id]
    holders = [recording.id for recording in shipped_recordings() if recording.holds(study, DEFAULT_MEASURE)]
    return [result_of(showcase(DEFAULT_MEASURE, study_id, holder), View(), wait_limit) for holder in holders]


def _significant(results: Sequence[Result]) -> int:
    return sum((one.correlation.r or 0) > 0 and (one.correlation.p or 0) < SIGNIFICANT for one in results)


def _mostly_significant(results: Sequence[Result]) -> bool:
    return _significant(results) >= len(results) / 2


def _tally(by_study: dict[str, list[Result]]) -> str:
    parts = []
    for study, results in by_study.items():
        rs = [result.correlation.r or 0 for result in results]
        span = f"r = {format_r(min(rs))} to {format_r(max(rs))}"
        parts.append(f"{_significant(results)} of {len(results)} models on {study} ({span})")
    return f"{', '.join(parts[:-1])} and {parts[-1]}"
