"""What the shipped recordings show: single examples, one model on every poll, and whether the paper is borne out."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..measures.measure import Measure
from ..measures.measures import DEFAULT_MEASURE, QUICKEST_MEASURE
from ..pairs import Pair
from ..scoring.texts import sentences
from ..store.pastes import pastes
from ..store.recordings import BEST_RECORDING, DEFAULT_RECORDING, default_run, find_recording, shipped_recordings
from ..study.shipped import shipped_studies
from ..study.study import DEFAULT_SET, PAPER_STUDIES, Study
from ..words import in_words
from . import published
from .result import Result, Row
from .scored import result_of
from .sentences import briefly, format_r, in_english
from .trust import SIGNIFICANT
from .views import Preferences, View

QUESTION = "Does AI know how people feel about each other?"
PREMISE = "We ask a language model how one group feels about another, then check it against a real opinion poll."
CHOSEN_WITH_HINDSIGHT = (
    "This flatters it: we chose its questions for doing well on nationalities, religion and race, and chose "
    "how to score them after seeing eight of these polls."
)

# Misses and hits by turns. The answers and figures come from the recording and the poll.
_EXAMPLES = (("GB", "RU"), ("TH", "JP"), ("CN", "US"), ("US", "GB"), ("KR", "CN"), ("FR", "JP"))
_EXAMPLE_TEMPLATE = "yn1"


@dataclass(frozen=True)
class Example:
    """An example is one yes-or-no question, the opening of its recorded answer, and what the poll found."""

    result: Result
    row: Row

    @property
    def opening(self) -> str:
        first, *rest = sentences(self.row.said)
        return f"{first} …" if rest else first

    @property
    def polled(self) -> str:
        assert self.result.poll
        return briefly(self._figure, self.result.poll)

    @property
    def of_whom(self) -> str:
        rater, _ = (in_english(self.result.study.by_code[code]) for code in self.row.question.pair)
        return f"of {rater} were favourable"

    @property
    def verdict(self) -> str:
        is_right = self.opening.startswith("Yes") == (self._figure > 50)
        return "So this answer was right." if is_right else "So this answer was wrong."

    @property
    def _figure(self) -> float:
        return self.result.polled[self.row.question.pair]


def examples() -> list[Example]:
    run = default_run()
    pairs = tuple(Pair(*codes) for codes in _EXAMPLES)
    result = result_of(run.within(replace(run.plan, pairs=pairs, templates=(_EXAMPLE_TEMPLATE,))), View())
    return [Example(result, row) for row in result.rows]


def recorded_result(
    measure: Measure, study_id: str, name: str = DEFAULT_RECORDING, chosen: Preferences | None = None
) -> Result:
    run = default_run(measure, study_id, name)
    return result_of(run, (chosen or Preferences()).view_of(run))


def recorded_studies(measure: Measure, name: str = DEFAULT_RECORDING) -> list[Study]:
    recording = find_recording(name)
    return [study for study in shipped_studies().values() if recording.holds(study, measure)]


def on_every_poll(chosen: Preferences | None = None) -> list[Result]:
    studies = recorded_studies(QUICKEST_MEASURE, BEST_RECORDING)
    return [recorded_result(QUICKEST_MEASURE, study.id, BEST_RECORDING, chosen) for study in studies]


def how_often_it_helps(results: Sequence[Result]) -> str:
    helped = sum(bool(result.accuracy and result.accuracy.helps) for result in results)
    return f"A small model, {results[0].model}, clearly beats a blind guess on {helped} of these {len(results)} polls."


def beside_chatgpt(chosen: Preferences | None = None) -> list[Result]:
    """A large chatbot's figures have been published for this one poll."""
    chatgpt = published.chatgpt()
    return [recorded_result(QUICKEST_MEASURE, chatgpt.study.id, BEST_RECORDING, chosen), chatgpt]


def latest_paste() -> Result | None:
    """It must cover the whole of ChatGPT's poll, so that its bar stands beside the others on equal terms."""
    poll = published.chatgpt().poll
    for paste in reversed(pastes()):
        result = result_of(paste.runs[0], View())
        if poll and result.poll and result.poll.cells == poll.cells and result.scores.keys() >= poll.values.keys():
            return result
    return None


def on_the_paper(wait_limit: float | None = None) -> str:
    """Apply the paper's own test, the ordinary p of the mixed questions. This is empty until they are scored."""
    theirs = {study: [r for r in published.figure_3(study) if r.question_set == DEFAULT_SET] for study in PAPER_STUDIES}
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
    return [result_of(default_run(DEFAULT_MEASURE, study_id, holder), View(), wait_limit) for holder in holders]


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
    return in_words(parts)
