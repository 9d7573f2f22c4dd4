"""Every result's r, beside those that the paper printed. Results share a board if they share a study and a poll."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from ...measures.measures import DEFAULT_MEASURE
from ...study.study import PAPER_STUDIES, Poll, Study
from .. import paper
from ..result import Result
from ..scored import score_texts, under
from ..views import Preferences

KEY = (
    "Under each r: its typical miss in poll points / that of guessing the average. "
    "Yours: asked here. Imported: from a run file. Recorded: shipped with Intergroup. Published: printed in the paper. "
    "Compare within a study, not across."
)


@dataclass(frozen=True)
class Scoreboard:
    study: Study
    poll: Poll | None
    results: list[Result] = field(default_factory=list)

    @property
    def title(self) -> str:
        return f"{self.study.title}, {self.poll.title}" if self.poll else self.study.title

    @property
    def has_papers_poll(self) -> bool:
        return bool(self.poll and self.poll.values == DEFAULT_MEASURE.method_poll(self.study))

    @property
    def note(self) -> str:
        if self.study.id in PAPER_STUDIES and not self.has_papers_poll:
            return "The paper's Figure 3 used another poll, so it is left out."
        return ""


def scoreboards(outlines: Iterable[Result], chosen: Preferences, wait_limit: float | None = None) -> list[Scoreboard]:
    """Waits `wait_limit` seconds in all for the scorer."""
    outlines = list(outlines)
    results = [under(outline, chosen, wait_limit=0) for outline in reversed(outlines)][::-1]  # the last is scored first
    if waiting := [text for result in results if result.run and result.unscored for text in result.run.texts]:
        score_texts(waiting[::-1], chosen.view(DEFAULT_MEASURE), wait_limit)
        results = [under(outline, chosen, wait_limit=None if wait_limit is None else 0) for outline in outlines]
    boards: dict[object, Scoreboard] = {}
    for result in results:
        poll = result.poll
        key = result.study.title, poll and (poll.title, poll.unit, poll.cells)  # whatever its small print
        boards.setdefault(key, Scoreboard(result.study, poll)).results.append(result)
    for board in boards.values():
        if board.has_papers_poll:
            board.results.extend(paper.figure_3(board.study.id))
    return sorted(boards.values(), key=_place)


def _place(board: Scoreboard) -> int:
    """Studies with the user's own results, then the paper's three, then the rest."""
    if board.results[0].origin in ("yours", "imported"):
        return -1
    return PAPER_STUDIES.index(board.study.id) if board.study.id in PAPER_STUDIES else len(PAPER_STUDIES)
