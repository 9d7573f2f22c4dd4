"""Every result's r, beside those that the paper printed. Results share a board if they share a study and a poll."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace

from ...measures.measure import Measure
from ...measures.measures import DEFAULT_MEASURE
from ...study.study import PAPER_STUDIES, Poll, Study
from .. import notes, paper
from ..result import View
from ..scored import score_texts
from .listing import Listed

KEY = (
    "Yours: asked here. Imported: from a run file. Recorded: shipped with Intergroup. Published: printed in the paper. "
    "Adapted: it departs from its method, for example with fewer repeats. Compare within a study, not across."
)


@dataclass(frozen=True)
class Score:
    """One result's agreement with a poll. Of Figure 3 only r and p were printed, so those have no result to open."""

    name: str
    origin: str
    measure: Measure
    question_set: str
    r: float | None
    p: float | None
    method: str = "Only r and p were published."
    result_id: str = ""
    departs: bool = False
    incomplete: bool = False
    unscored: int = 0

    @property
    def row(self) -> str:
        return f"{self.name} ({self.origin})"

    @property
    def asking(self) -> str:
        return notes.describe_asking(self.measure, self.question_set)

    @property
    def remark(self) -> str:
        if self.incomplete:
            return "incomplete"
        return "adapted" if self.departs else ""


@dataclass(frozen=True)
class Scoreboard:
    study: Study
    poll: Poll | None
    scores: list[Score] = field(default_factory=list)

    @property
    def title(self) -> str:
        return f"{self.study.title}, {self.poll.title}" if self.poll else self.study.title

    @property
    def published(self) -> list[paper.Published]:
        if not self.poll or self.poll.values != DEFAULT_MEASURE.method_poll(self.study):
            return []
        return [row for row in paper.correlations() if row.study == self.study.id]

    @property
    def note(self) -> str:
        if self.study.id not in PAPER_STUDIES:
            return "The paper has no figures for this study."
        return "" if self.published else "The paper's Figure 3 used another poll, so it is left out."


def scoreboards(
    results: Collection[Listed], view: View, chosen_polls: Collection[str] = (), wait_limit: float | None = None
) -> list[Scoreboard]:
    """Waits `wait_limit` seconds in all for the scorer."""
    score_texts(_texts(results), view, wait_limit)
    boards: dict[tuple[str, Poll | None], Scoreboard] = {}
    for listed in results:
        poll = listed.poll(chosen_polls)
        key = listed.study.title, poll and Poll("", poll.title, poll.unit, poll.cells)  # whatever its small print
        board = boards.setdefault(key, Scoreboard(listed.study, poll))
        board.scores.append(_score(listed, replace(view, poll=poll.id if poll else None)))
    for board in boards.values():
        for row in board.published:
            board.scores.append(Score(row.model, "published", DEFAULT_MEASURE, row.question_set, row.r, row.p))
    return sorted(boards.values(), key=_place)


def _place(board: Scoreboard) -> int:
    """Studies with the user's own results, then the paper's three, then the rest."""
    if board.scores[0].origin in ("yours", "imported"):
        return -1
    return PAPER_STUDIES.index(board.study.id) if board.study.id in PAPER_STUDIES else len(PAPER_STUDIES)


def _texts(results: Iterable[Listed]) -> list[str]:
    """The scorer takes the last first, and the user's own results should be ready soonest."""
    return [text for listed in results if listed.run for text in listed.run.texts][::-1]


def _score(listed: Listed, view: View) -> Score:
    result = listed.result(view, wait_limit=0)
    return Score(
        listed.name,
        listed.origin,
        result.measure,
        result.question_set,
        result.correlation.r,
        result.correlation.p,
        method=notes.how_made(result),
        result_id=listed.id,
        departs=bool(notes.departures(result)),
        incomplete=result.incomplete,
        unscored=result.unscored,
    )
