"""Who is looking at a page, and what they may do."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from ..engine import sources
from ..engine.money import model_limit
from ..engine.queue import jobs
from ..engine.queue.job import Job
from ..engine.runner import Runner
from ..errors import IntergroupError, StoreError
from ..models.model import Model
from ..models.providers import provider_for, ready_models
from ..store.answers import open_store
from ..store.recordings import recordings
from ..store.run import Run
from ..study.typed import TYPED
from .guest_sources import FAULT_FOR_GUESTS, Allowed, ShownOnly
from .notebook import Notebook, hosts_notebook
from .room import CLASS_SPENT, SHARE_SPENT, Classroom, GuestLimit, Member
from .round import Stage

_GUEST_REPEATS = 5
_MUCH_OF_A_SHARE = 0.25


@dataclass(frozen=True)
class Visitor:
    id: str  # their member id, in a class
    classroom: Classroom | None = None
    token: str = field(default="", repr=False)  # their browser's secret, which is never stored

    @property
    def member(self) -> Member | None:
        return self.classroom.records.members.get(self.id) if self.classroom else None

    @property
    def is_host(self) -> bool:
        if self.classroom is None:
            return True
        return self.member is not None and self.member.role == "host"

    @property
    def guest_of(self) -> Classroom | None:
        """Their class, unless they are the host."""
        return None if self.is_host else self.classroom

    @property
    def nickname(self) -> str:
        return self.member.nickname if self.member else ""

    @property
    def notebook(self) -> Notebook:
        room = self.guest_of
        return room.records.notebook_of(self.id) if room else hosts_notebook()

    @property
    def stored_work(self) -> object:
        """It changes whenever any of a guest's tabs sends something."""
        room = self.guest_of
        return room and (self.notebook.notes, room.records.rounds.sent_by(self.id, self.token))

    @property
    def unsaved(self) -> str:
        """Why some of their work may be only in memory, if it may."""
        return self.guest_of.records.unsaved if self.guest_of else self.notebook.store.unsaved

    @property
    def may_type_groups(self) -> bool:
        room = self.guest_of
        return room is None or room.rules.guest_groups

    @property
    def models(self) -> list[Model]:
        found = list(self.classroom.rules.models) if self.classroom else []
        if self.is_host:
            with suppress(StoreError):  # recordings must still open; asking a model names the fault
                found += open_store().models()
            found += jobs.models()  # if the store has failed, a job may hold the only copy of its answers
            found += ready_models()
        return list(dict.fromkeys(found))

    @property
    def downloaded_models(self) -> list[Model]:
        return [model for model in self.models if not provider_for(model).download_size()]

    @property
    def sources(self) -> dict[str, sources.Source]:
        shown = tuple(self._shown_runs())
        every = [
            *map(sources.Recorded, recordings().values()),
            *(ShownOnly(run.plan.model, shown) for run in shown),
            *map(sources.Live if self.is_host else Allowed, self.models),
        ]
        return {source.id: source for source in every}

    def saved_runs(self) -> list[Run]:
        models, shown = self.models, self._shown_runs()
        return [run for run in sources.saved_runs() if run.plan.model in models or run in shown]

    def _shown_runs(self) -> list[Run]:
        """A guest may read any model's run on their class's own poll, once its result has been shown."""
        polls = self.guest_of.records.rounds.polls if self.guest_of else []
        studies = {played.study_id for played in polls if played.stage == Stage.VERDICT}
        with suppress(StoreError):
            return [run for run in sources.saved_runs() if run.plan.study.id in studies] if studies else []
        return []

    def start(self, runner: Runner, listed: bool = True, streamed: bool = False) -> Job:
        plan, room = runner.plan, self.guest_of
        limits = [model_limit(plan)] if runner.paid else []
        if room is None:
            return runner.start("", limits, listed, streamed)  # all the host's tabs are one owner
        if plan.model not in self.models or (plan.study.id == TYPED and not self.may_type_groups):
            raise IntergroupError("Your host has not allowed that. Choose a model and groups from the lists.")
        if plan.repeats > _GUEST_REPEATS:
            raise IntergroupError(f"Guests can ask for up to {_GUEST_REPEATS} repeats. Choose fewer.")
        room.check_affordable(self.id, _requests_for([runner]))
        room.last_asked = Runner(sources.Live(plan.model), plan)
        # Thirty people's every selection would flood the Compare page, so only whole studies are listed.
        whole = plan.pairs == plan.study.pairs() and plan.question_set is not None
        return runner.start(self.id, [*limits, GuestLimit(room, self.id)], listed and whole, streamed)

    def confirmation_for(self, runners: Sequence[Runner]) -> str:
        """What a guest should agree to before these start, if anything. Refuses what they can't afford."""
        room = self.guest_of
        if room is None:
            return ""
        needed = _requests_for(runners)
        room.check_affordable(self.id, needed)
        if needed <= room.rules.each_share * _MUCH_OF_A_SHARE:
            return ""
        return f"This takes {needed:,} of the {room.share_left(self.id):,} requests that you have left."

    def explain(self, problems: Iterable[str]) -> list[str]:
        """A run's problems, as they stand for this visitor now. A guest can't act on a server's, or see its address."""
        room, explained = self.guest_of, []
        for problem in problems:
            if problem in (CLASS_SPENT, SHARE_SPENT):  # perhaps another's share, or raised since
                explained.append(room.shortage(self.id) if room else "")
            else:
                explained.append(FAULT_FOR_GUESTS if room else problem)
        return [problem for problem in dict.fromkeys(explained) if problem]

    def may_stop(self, job: Job) -> bool:
        return self.is_host or job.owner == self.id


def _requests_for(runners: Iterable[Runner]) -> int:
    """A question that someone is already asking costs nothing more."""
    needed = 0
    for runner in (runner for runner in runners if runner.to_ask):
        plan = runner.plan
        asking = {prompt for job in jobs.running() if job.plan.model == plan.model for prompt in job.plan.prompts}
        needed += len(set(plan.prompts) - runner.run.answers.keys() - asking)
    return needed
