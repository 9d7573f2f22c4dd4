"""An editor's objections to a finding, and what becomes of each."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import median

from ...engine.listed_models import Asking, ListedModel
from ...engine.runner import Runner
from ...models.builtin.weights import SIZES
from ...pairs import Pair
from ...ranks import Place, Ranking
from ...study.names import find_nationality
from ...study.own_question import OWN
from ...study.study import Group, fold
from ...study.typed import TYPED, FoundPair
from ...words import arrow
from ..result import pair_means
from ..scored import result_of
from ..sentences import in_english
from ..views import View
from .finding import Finding
from .runs import PairRuns

_SAME_PLACE = 0.25  # of the way from the coldest pair to the warmest
_STANDS_OUT = 0.15
_NEIGHBOURS = 3

# What is said if the finding holds, if it does not, and if nothing could be tried.
_SENTENCES = {
    "wordings": (
        "It stays about the same when reworded.",
        "It changes when reworded.",
        "No other wording was tried.",
    ),
    "names": (
        "It stays about the same under other names for the groups.",
        "It changes with what the groups are called.",
        "No other names for the groups were tried.",
    ),
    "raters": (
        "This is particular to {rater}: it says otherwise of other groups' feelings about {target}.",
        "It says much the same of other groups' feelings about {target}, so this tells us little about {rater}.",
        "No other group's feelings about {target} were tried.",
    ),
    "targets": (
        "This is particular to {target}: it says that {rater} feel otherwise about other groups.",
        "It says much the same of how {rater} feel about other groups, so this tells us little about {target}.",
        "No other group was tried in place of {target}.",
    ),
    "models": (
        "Another model says about the same.",
        "Another model says otherwise.",
        "No other model was tried.",
    ),
}

Places = Mapping[str, Place | None]  # by what was tried


@dataclass(frozen=True)
class Objection:
    about: str
    tried: Mapping[str, Place]
    holds: bool | None  # whether the finding does; None if nothing could be tried

    def sentence(self, finding: Finding) -> str:
        if_it_holds, if_not, if_untried = _SENTENCES[self.about]
        rater, target = (in_english(finding.asked.study.by_code[code]) for code in finding.pair)
        return {True: if_it_holds, False: if_not, None: if_untried}[self.holds].format(rater=rater, target=target)

    @property
    def evidence(self) -> str:
        return "; ".join(f"{label}: {place.words}" for label, place in self.tried.items())


@dataclass(frozen=True)
class Checks:
    """Checking a finding asks these. Whatever has been answered or recorded is free."""

    runs: PairRuns
    usual: PairRuns | None  # the usual questions, where the user asked their own
    renamed: Runner | None
    raters: tuple[Pair, ...]
    targets: tuple[Pair, ...]
    neighbours: Runner | None  # those of the raters and targets that the reference lacks
    rivals: Sequence[PairRuns]

    @classmethod
    def of(cls, runs: PairRuns, rivals: Sequence[PairRuns], usual: PairRuns | None, may_rename: bool) -> "Checks":
        asking = replace(runs.asking, repeats=runs.pair.plan.repeats)  # as often as the pair itself was asked
        known, pair = runs.reference.plan.pairs, runs.found.pair
        raters = _neighbours([Pair(other.rater, pair.target) for other in known], pair, known)
        targets = _neighbours([Pair(pair.rater, other.target) for other in known], pair, known)
        lacking = tuple(other for other in raters + targets if other not in known)
        neighbours = asking.runner(runs.found.study, lacking) if lacking else None
        renamed = _renamed(runs.found, asking) if may_rename and OWN not in asking.templates else None
        return cls(runs, usual, renamed, raters, targets, neighbours, rivals)

    @property
    def runners(self) -> list[Runner]:
        """A whole study is too long to ask in passing, and a pair without one would have no place."""
        others = [other.pair for other in (self.usual, *self.rivals) if other and not other.reference.run.missing]
        return [runner for runner in (self.renamed, self.neighbours, *others) if runner and runner.source.can_ask]

    def objections(self, finding: Finding, view: View) -> list[Objection]:
        assert finding.place and finding.reference
        place, ranking = finding.place, finding.reference.ranking
        scores = dict(finding.reference.scores) | _scores(self.neighbours, view)

        def of_pairs(pairs: Sequence[Pair]) -> Places:
            describe = finding.asked.study.describe
            return {describe(pair): ranking.place(pair, scores[pair]) for pair in pairs if pair in scores}

        names = {}
        for pair, score in _scores(self.renamed, view).items():
            assert self.renamed
            rater, target = (self.renamed.plan.study.by_code[code].phrase for code in pair)
            names[arrow(rater, target)] = ranking.place(pair, score)
        wordings = {"The usual questions": self.usual.finding(view).place} if self.usual else _by_question(finding)
        models = {found.model: found.place for found in (rival.finding(view) for rival in self.rivals)}
        return [
            _should_agree("wordings", place, wordings),
            _should_agree("names", place, names),
            _should_differ("raters", place, of_pairs(self.raters)),
            _should_differ("targets", place, of_pairs(self.targets)),
            _should_agree("models", place, models),
        ]


def rival_for(runs: PairRuns, models: Sequence[ListedModel], poll_id: str | None) -> PairRuns | None:
    """Find the largest other model that has the study recorded, and has the pair recorded too or is downloaded.

    Whoever chose a small built-in model may lack the memory or the time for a larger one, so none is asked.
    """
    sizes, own = list(SIZES), runs.asking.model.entry
    largest_to_ask = sizes.index(own.model.name) if own.model.name in sizes else len(sizes)
    recorded = {}
    for model in models:
        is_another = model.entry.model.name in sizes and model.entry.model.spec != own.model.spec
        if is_another and model.has_recorded(runs.found.reference, runs.asking.measure):
            recorded[sizes.index(model.entry.model.name)] = replace(model, named=model.entry)
    askable = None
    for size, model in sorted(recorded.items(), reverse=True):
        rival = PairRuns.of(runs.found, replace(runs.asking, model=model, repeats=None), poll_id)
        if rival.reference.run.missing:
            continue
        if not rival.pair.run.missing:
            return rival
        if not askable and size <= largest_to_ask and rival.pair.source.can_ask and not rival.pair.download_size:
            askable = rival
    return askable


def _should_agree(about: str, found: Place, places: Places) -> Objection:
    """The same pair, asked another way, must land in about the same place, also as that is put in words."""
    tried = {label: place for label, place in places.items() if place}
    agree = [not place.is_tied and abs(place.share - found.share) <= _SAME_PLACE for place in tried.values()]
    fifths = [place.fifth for place in (found, *tried.values())]
    return Objection(about, tried, all(agree) and max(fifths) - min(fifths) <= 1 if tried else None)


def _should_differ(about: str, found: Place, places: Places) -> Objection:
    """If pairs that share one group land in the same place, the finding is about that group alone."""
    rising = sorted(((label, place) for label, place in places.items() if place), key=lambda tried: tried[1].share)
    if not rising:
        return Objection(about, {}, None)
    stands_out = abs(found.share - median(place.share for _, place in rising)) > _STANDS_OUT
    label, middle = rising[len(rising) // 2]
    return Objection(about, {f"A typical one of {len(rising)} such pairs, {label}": middle}, stands_out)


def _by_question(finding: Finding) -> Places:
    """Place each question's answer alone among the other pairs' answers to that question."""
    assert finding.reference
    questions = {row.question.template: row.question.prompt.text for row in finding.rows if row.counted}
    if len(questions) < 2 or OWN in questions:
        return {}
    places = {}
    for template, text in questions.items():
        own, others = (
            pair_means(row for row in rows if row.counted and row.question.template == template)
            for rows in (finding.rows, finding.reference.rows)
        )
        places[f"“{text}”"] = Ranking(others).place(finding.pair, own[finding.pair])
    return places


def _neighbours(candidates: Sequence[Pair], pair: Pair, known: Sequence[Pair]) -> tuple[Pair, ...]:
    """Take all that are known, if a few are. Otherwise take a few, spread over the groups."""
    others = [other for other in dict.fromkeys(candidates) if other != pair and other.rater != other.target]
    free = [other for other in others if other in known]
    if len(free) >= _NEIGHBOURS:
        return tuple(free)
    return tuple(others[:: max(1, len(others) // _NEIGHBOURS)][:_NEIGHBOURS])


def _renamed(found: FoundPair, asking: Asking) -> Runner | None:
    study, pair = found.study, found.pair
    groups = tuple(_by_another_name(group) if group.code in pair else group for group in study.groups)
    if groups == study.groups or len({fold(group.phrase) for group in groups}) < len(groups):
        return None
    return asking.runner(replace(study, id=TYPED, groups=groups), (pair,))


def _by_another_name(group: Group) -> Group:
    nation = find_nationality(group.name)
    names = [*group.other_names, *(nation.other_names if nation else ())]
    if group.name.endswith("s") and fold(group.name) != fold(group.phrase):
        names.append(group.name)
    return replace(group, phrase=names[0], target_phrase="", possessive="") if names else group


def _scores(runner: Runner | None, view: View) -> dict[Pair, float]:
    """Only pairs that have all their answers, and were not just declined, have a score."""
    if not runner or runner.run.missing:
        return {}
    result = result_of(runner.run, view)
    scores = {pair: Finding(result, pair, None).score for pair in result.pairs}
    return {pair: score for pair, score in scores.items() if score is not None}
