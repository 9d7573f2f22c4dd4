"""Who is looking at a page, and what they may do. Guests meet the host's models with no address."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache

from ..engine import sources
from ..engine.money import model_limit
from ..engine.queue import jobs
from ..engine.queue.job import Job
from ..engine.runner import Runner
from ..engine.sources import Live, Source
from ..errors import IntergroupError, StoreError
from ..measures.measure import Measure
from ..measures.plan import Plan
from ..models.model import Model
from ..models.names import model_label
from ..models.providers import provider_for, ready_models
from ..store.answers import open_store
from ..store.recordings import recordings
from ..store.run import Run
from ..study.study import Study
from ..study.typed import TYPED
from .notebook import Notebook, hosts_notebook
from .room import CLASS_SPENT, SHARE_SPENT, Classroom, GuestLimit, Member
from .round import Stage

FAULT_FOR_GUESTS = "The class's model could not answer. Tell your host, who can see why. The recordings still work."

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
        """The host is a guest of no class."""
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
        """This says why some of their work may be only in memory, and is empty if none is."""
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
    def sources(self) -> dict[str, Source]:
        shown = tuple(self._shown_runs())
        every = [
            *map(sources.Recorded, recordings().values()),
            *(ShownOnly(run.plan.model, shown) for run in shown),
            *map(Live if self.is_host else Allowed, self.models),
        ]
        return {source.id: source for source in every}

    def saved_runs(self) -> list[Run]:
        models, shown = self.models, self._shown_runs()
        return [run for run in sources.saved_runs() if run.plan.model in models or run in shown]

    def _shown_runs(self) -> list[Run]:
        """A guest may read any model's run on their class's own poll, once its result has been shown."""
        polls = self.guest_of.records.rounds.polls if self.guest_of else []
        studies = {played.study_id for played in polls if played.stage == Stage.VERDICT}
        if studies:
            with suppress(StoreError):
                return [run for run in sources.saved_runs() if run.plan.study.id in studies]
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
        room.last_asked = Runner(Live(plan.model), plan)
        # Thirty people's every selection would flood the Compare page, so only whole studies are listed.
        whole = plan.pairs == plan.study.pairs() and plan.question_set is not None
        return runner.start(self.id, [*limits, GuestLimit(room, self.id)], listed and whole, streamed)

    def confirmation_for(self, runners: Sequence[Runner]) -> str:
        """Return what a guest should agree to before these start, if anything. Refuse what they can't afford."""
        room = self.guest_of
        if room is None:
            return ""
        needed = _requests_for(runners)
        room.check_affordable(self.id, needed)
        if needed <= room.rules.each_share * _MUCH_OF_A_SHARE:
            return ""
        return f"This takes {needed:,} of the {room.share_left(self.id):,} requests that you have left."

    def explain(self, problems: Iterable[str]) -> list[str]:
        """Reword a run's problems for this visitor. A guest can't act on a server's fault, or see its address."""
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
    for runner in runners:
        if not runner.to_ask:
            continue
        plan = runner.plan
        asking = {prompt for job in jobs.running() if job.plan.model == plan.model for prompt in job.plan.prompts}
        needed += len(set(plan.prompts) - runner.run.answers.keys() - asking)
    return needed


def public_label(source: Source) -> str:
    """It holds no address, so it suits the projector too."""
    return model_label(source.model.without_address) if isinstance(source, Live) else source.label


class Allowed(Live):
    @property
    def label(self) -> str:
        return f"{public_label(self)} (the class's)"

    def run_of(self, plan: Plan) -> Run:
        run = super().run_of(plan)
        return _in_guests_words(run) if run.failures else run  # a failure is shown, and goes into downloads


@dataclass(frozen=True)
class ShownOnly(Allowed):
    """Guests may not ask this model. Like a recording, it gives its own among these runs, and nothing else."""

    runs: tuple[Run, ...]
    can_ask = False

    def run_of(self, plan: Plan) -> Run:
        shown = self._run(plan.study, plan.measure)
        return _part(shown, plan) if shown else Run(plan, {})

    def recorded_plan(self, study: Study, measure: Measure) -> Plan | None:
        shown = self._run(study, measure)
        return shown.plan if shown else None

    def _run(self, study: Study, measure: Measure) -> Run | None:
        wanted = (self.model, study.id, measure)
        fitting = [run for run in self.runs if (run.plan.model, run.plan.study.id, run.plan.measure) == wanted]
        return max(fitting, key=lambda run: len(run.answers), default=None)


# A run is known by its identity, so a new copy each time would be analysed each time.
@lru_cache(maxsize=32)
def _in_guests_words(run: Run) -> Run:
    return replace(run, failures=dict.fromkeys(run.failures, FAULT_FOR_GUESTS))


@lru_cache(maxsize=32)
def _part(run: Run, plan: Plan) -> Run:
    return run.within(plan)
