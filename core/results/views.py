"""The choices that change a result without asking the model again: its scoring and its poll."""

from dataclasses import dataclass

from ..measures.measure import Measure
from ..measures.measures import scorer_for
from ..scoring.scorers import DEFAULT_SCORER
from ..store.run import Run
from ..study.study import Study


@dataclass(frozen=True)
class View:
    scorer: str = DEFAULT_SCORER
    poll: str | None = None
    skip_refusals: bool = False

    def for_measure(self, measure: Measure) -> "View":
        """Take one of this measure's scorers, and drop the choices that mean nothing to it."""
        poll = None if measure.gives_figures else self.poll  # its figures are of the poll that it was asked about
        return View(scorer_for(measure, self.scorer), poll, self.skip_refusals and measure.scores_text)


@dataclass(frozen=True)
class Preferences:
    """A user chooses these for every measure and study. Each result takes the part that applies to it."""

    scorers: tuple[str, ...] = ()
    polls: tuple[str, ...] = ()  # ids; or STUDY/ID, since earlier releases gave one id to polls of several studies
    skip_refusals: bool | None = None

    def view(self, measure: Measure, study: Study | None = None, run: Run | None = None) -> View:
        """Where nothing is chosen, a run from a file is scored as it was when it was saved."""
        offered = measure.scorers()
        wanted = (*self.scorers, run.saved_scorer if run else "")
        scorer = next((name for name in wanted if name in offered), measure.default_scorer)
        poll = self.poll_of(study) if study else None
        skip_refusals = bool(run and run.saved_without_refusals) if self.skip_refusals is None else self.skip_refusals
        return View(scorer, poll, skip_refusals).for_measure(measure)

    def view_of(self, run: Run) -> View:
        return self.view(run.plan.measure, run.plan.study, run)

    def poll_of(self, study: Study) -> str | None:
        chosen = [poll.id for poll in study.polls if f"{study.id}/{poll.id}" in self.polls]
        chosen += [poll.id for poll in study.polls if poll.id in self.polls]
        return next(iter(chosen), None)
