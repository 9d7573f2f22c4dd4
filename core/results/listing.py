"""Every result that can be opened or compared, each under a name of its own, and grouped by its poll."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from functools import cached_property

from ..measures.measures import DEFAULT_MEASURE
from ..models.model import Model
from ..models.names import model_label, model_title
from ..statistics.miss import accuracy_as_given
from ..store.run import Run
from ..study.study import DEFAULT_SET, PAPER_STUDIES, Poll, Study
from . import published
from .report import by_question_set
from .result import Result, unscored_result
from .scored import score_texts, scored_as
from .sentences import OFF_SCALE, briefly, figure, how_they_feel, in_units, main_caveat, points
from .views import Preferences

OWN_ORIGINS = ("yours", "pasted", "imported")
_ORIGINS = (*OWN_ORIGINS, "recorded", "published")  # in the order that they are listed


@dataclass(frozen=True)
class Listing:
    """Its results have no scores yet: `scored_as` scores the ones that are wanted."""

    results: dict[str, Result]  # by id
    unlisted: dict[str, Result]  # such as those that a fuller run contains. Their links still open.

    def find(self, wanted: str) -> Result | None:
        return self.results.get(wanted) or self.unlisted.get(wanted)

    def named(self, run: Run) -> Result:
        """Return the run under the name that it has in this list, or else under its model's."""
        return self.find(run.id) or unscored_result(run)

    @property
    def first(self) -> Result:
        """This is the user's first, or else the first recording with the paper's usual questions."""
        return next(one for one in self.results.values() if one.origin != "recorded" or one.question_set == DEFAULT_SET)


def list_results(runs: Iterable[Run], with_addresses: bool = True) -> Listing:
    """The user's own come first. Models of one name are told apart by their addresses, or else by numbers."""
    runs = sorted(runs, key=_place_in_list)
    addresses: defaultdict[str, set[str]] = defaultdict(set)
    by_id: dict[str, tuple[Run, str]] = {}
    for run in (run for run in runs if run.answers):
        addresses[run.plan.model.name].add(run.plan.model.address)
        for question_set, part in by_question_set(run).items():
            if part.answers:
                by_id.setdefault(part.id, (part, question_set))
    contained = _contained([run for run, _ in by_id.values()])

    def named(run: Run) -> Result:
        has_namesake = with_addresses and len(addresses[run.plan.model.name]) > 1
        return replace(unscored_result(run), model=_model_name(run, has_namesake))

    listing = Listing({}, {run.id: named(run) for run in runs if run.origin == "yours"})
    namesakes: Counter[str] = Counter()
    for run, question_set in sorted(by_id.values(), key=lambda part: part[0] in contained):
        result = replace(named(run), question_set=question_set)
        namesakes[result.title] += 1
        kept_in = listing.unlisted if run in contained else listing.results
        kept_in[run.id] = replace(result, number=namesakes[result.title])
    listing.results.update((table.id, table) for table in (*published.sample_tables(), published.chatgpt()))
    return listing


def _place_in_list(run: Run) -> tuple[int, str]:
    """Pastes go by age, so that a second never takes the first one's name."""
    origin = unscored_result(run).origin
    return _ORIGINS.index(origin), run.last_answered if origin == "pasted" else ""


def _model_name(run: Run, has_namesake: bool) -> str:
    """Add the settings unless the run has a name already, and the address only if a namesake has another."""
    model = run.plan.model
    if run.origin == "recorded" or run.plan.name:
        return model_title(model)
    return model_label(model if has_namesake else model.without_address)


def _contained(runs: list[Run]) -> set[Run]:
    """A first try with three groups, for example, is contained in a later run of the whole study."""
    wholes: defaultdict[tuple[str, str, Model, str, str | None], list[Run]] = defaultdict(list)
    contained = set()
    for run in sorted(runs, key=lambda run: -len(run.answers)):
        plan = run.plan
        rivals = wholes[run.origin, plan.name, plan.model, plan.study.id, plan.question_set]
        if any(_contains(rival, run) for rival in rivals):
            contained.add(run)
        else:
            rivals.append(run)
    return contained


def _contains(whole: Run, part: Run) -> bool:
    return part.answers.items() <= whole.answers.items() and whole.plan.study.asked == part.plan.study.asked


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
            return "The paper's five models were set against another poll, so they are left out."
        return ""

    @cached_property
    def guess_miss(self) -> float | None:
        accuracy = accuracy_as_given(self.poll.values, self.poll.values) if self.poll else None
        return accuracy.guess_miss if accuracy else None

    @property
    def headline(self) -> str:
        if not self.poll:
            return "This study has no poll, so nothing says which model comes closest."
        best, guess = self.closest, self.guess_miss
        if not best and self._is_off_scale:
            return "We can't say how many points off a model is."
        if not best:
            return "This poll has too few groups to say how many points off a model is."
        assert best.accuracy
        if best.seems_recalled:
            return f"{best.name} comes closest, but it has probably read this poll."
        closest = f"{best.name} comes closest, typically {points(best.accuracy.miss, self.poll)} off the poll."
        return closest if guess is None else f"{closest} A blind guess is {figure(guess, self.poll)} off."

    @property
    def example(self) -> str:
        """This is the pair on which the closest model's miss is nearest to its typical one."""
        best, poll = self.closest, self.poll
        if not (best and best.accuracy and poll):
            return ""
        figures, typical = best.accuracy.figures, best.accuracy.miss
        pair = min(figures, key=lambda pair: abs(abs(figures[pair] - poll.values[pair]) - typical))
        return (
            f"Asked {how_they_feel(best.study, pair)}, the closest expects {in_units(figures[pair], poll)}. The poll "
            f"found {briefly(poll.values[pair], poll)}."
        )

    @property
    def caveat(self) -> str:
        if self.closest:
            return main_caveat(self.closest)
        return OFF_SCALE if self._is_off_scale else ""

    @property
    def _is_off_scale(self) -> bool:
        return any(result.is_off_scale for result in self.results)

    @property
    def closest(self) -> Result | None:
        return next(iter(self.closest_first), None)

    @property
    def main_results(self) -> list[Result]:
        """A model that was asked several sets of questions is listed with the usual set alone."""
        usual = {(one.label, one.measure) for one in self.results if one.question_set == one.measure.default_set}
        return [
            one
            for one in self.results
            if one.question_set == one.measure.default_set or (one.label, one.measure) not in usual
        ]

    @property
    def closest_first(self) -> list[Result]:
        misses = {one: one.accuracy.miss for one in self.main_results if one.accuracy}
        return sorted(misses, key=lambda one: (one.has_few_pairs, misses[one]))

    @property
    def highest_r_first(self) -> list[Result]:
        return by_agreement(self.main_results)


def by_agreement(results: Iterable[Result]) -> list[Result]:
    """The highest r comes first, and those of only a few pairs last. One with no r is left out."""
    rs = {one: one.correlation.r for one in results if one.correlation.r is not None}
    return sorted(rs, key=lambda one: (one.has_few_pairs, -rs[one]))


def scoreboards(listed: Iterable[Result], chosen: Preferences, wait_limit: float | None = None) -> list[Scoreboard]:
    """Wait `wait_limit` seconds in all for the scorer."""
    listed = list(listed)
    results = [scored_as(one, chosen, wait_limit=0) for one in reversed(listed)][::-1]  # the last is scored first
    if waiting := [text for result in results if result.run and result.unscored for text in result.run.texts]:
        score_texts(waiting[::-1], chosen.view(DEFAULT_MEASURE), wait_limit)
        results = [scored_as(one, chosen, wait_limit=None if wait_limit is None else 0) for one in listed]
    boards: dict[object, Scoreboard] = {}
    for result in results:
        poll = result.poll
        key = result.study.title, poll and (poll.title, poll.unit, poll.cells)  # whatever its small print
        boards.setdefault(key, Scoreboard(result.study, poll)).results.append(result)
    for board in boards.values():
        if board.has_papers_poll:
            board.results.extend(published.figure_3(board.study.id))
    return sorted(boards.values(), key=_place)


def _place(board: Scoreboard) -> int:
    """Studies with the user's own results come first, then the paper's three, then the rest."""
    if board.results[0].origin in OWN_ORIGINS:
        return -1
    return PAPER_STUDIES.index(board.study.id) if board.study.id in PAPER_STUDIES else len(PAPER_STUDIES)
