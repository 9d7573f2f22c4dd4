"""An editor's objections to a finding, and which of them it survives."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import median

from ...engine.runner import Runner
from ...engine.twins import Twins
from ...models.builtin.weights import SIZES
from ...pairs import Pair
from ...study.nationalities import find_nationality
from ...study.own_question import OWN
from ...study.rulers import Setting
from ...study.study import Group, fold
from ...study.typed import TYPED
from ...words import arrow, isolated
from ..result import pair_means
from ..scored import result_of
from ..views import View
from .finding import Finding
from .marks import Drawing, Mark, landmark, of_place, on_places
from .ruler import Place, Ranking
from .runs import Asking, PairRuns
from .sentences import in_words, puts_this, subject

_SAME_PLACE = 0.25  # of the ruler's length
_STANDS_OUT = 0.15
_NEIGHBOURS = 3

_IF_FAILED = {
    "other wordings": "Its place depends on how the question is put.",
    "other names": "Its place depends on what the groups are called.",
    "other raters": "The model's average rater of {target} lands here too, so this says little about {rater}.",
    "other targets": "Their average target lands here too, so this says little about {target}.",
    "another model": "Another model places it elsewhere.",
}

Places = Mapping[str, Place | None]  # by what was tried


@dataclass(frozen=True)
class Objection:
    title: str
    tried: Mapping[str, Place]
    survived: bool | None  # None: nothing could be tried


@dataclass(frozen=True)
class Checks:
    """What checking a finding asks. Whatever the ruler or a recording holds is free."""

    runs: PairRuns
    usual: PairRuns | None  # the usual questions, where the user asked their own
    renamed: Runner | None
    raters: tuple[Pair, ...]
    targets: tuple[Pair, ...]
    neighbours: Runner | None  # those of the raters and targets that the ruler lacks
    rivals: Sequence[PairRuns]

    @classmethod
    def of(cls, runs: PairRuns, rivals: Sequence[PairRuns], usual: PairRuns | None, may_rename: bool) -> "Checks":
        asking = replace(runs.asking, repeats=runs.pair.plan.repeats)  # as often as the pair itself was asked
        on_ruler, pair = runs.ruler.plan.pairs, runs.setting.pair
        raters = _neighbours([Pair(other.rater, pair.target) for other in on_ruler], pair, on_ruler)
        targets = _neighbours([Pair(pair.rater, other.target) for other in on_ruler], pair, on_ruler)
        lacking = tuple(other for other in raters + targets if other not in on_ruler)
        neighbours = asking.runner(runs.setting.study, lacking) if lacking else None
        renamed = _renamed(runs.setting, asking) if may_rename and OWN not in asking.templates else None
        return cls(runs, usual, renamed, raters, targets, neighbours, rivals)

    @property
    def runners(self) -> list[Runner]:
        """A ruler is too long to ask in passing, and a pair without one would have no place."""
        others = [other.pair for other in (self.usual, *self.rivals) if other and not other.ruler.run.missing]
        return [runner for runner in (self.renamed, self.neighbours, *others) if runner and runner.source.can_ask]

    def objections(self, finding: Finding, view: View) -> list[Objection]:
        assert finding.place and finding.ruler
        place, ranking = finding.place, finding.ruler.model
        scores = dict(finding.ruler.result.scores) | _scores(self.neighbours, view)

        def of_pairs(pairs: Sequence[Pair]) -> Places:
            describe = finding.asked.study.describe
            return {describe(pair): ranking.place(pair, scores[pair]) for pair in pairs if pair in scores}

        names = {}
        for pair, score in _scores(self.renamed, view).items():
            assert self.renamed
            rater, target = (self.renamed.plan.study.by_code[code].phrase for code in pair)
            names[arrow(rater, target)] = ranking.place(pair, score)
        wordings = {"The usual questions": self.usual.finding(view).place} if self.usual else _by_question(finding)
        models = {isolated(found.model): found.place for found in (rival.finding(view) for rival in self.rivals)}
        return [
            _should_agree("other wordings", place, wordings),
            _should_agree("other names", place, names),
            _should_differ("other raters", place, of_pairs(self.raters)),
            _should_differ("other targets", place, of_pairs(self.targets)),
            _should_agree("another model", place, models),
        ]


def rival_for(runs: PairRuns, models: Sequence[Twins], poll_id: str | None) -> PairRuns | None:
    """The largest other model whose ruler is recorded, and which has the pair recorded too or is downloaded.

    Whoever chose a small built-in model may lack the memory or the time for a larger one, so none is asked.
    """
    sizes, own = list(SIZES), runs.asking.model.entry
    largest_to_ask = sizes.index(own.model.name) if own.model.name in sizes else len(sizes)
    recorded = {}
    for model in models:
        holds_ruler = model.recorded and model.recorded.covers(runs.setting.ruler, runs.asking.measure)
        if holds_ruler and model.entry.model.name in sizes and model.entry.model.spec != own.model.spec:
            recorded[sizes.index(model.entry.model.name)] = replace(model, named=model.entry)
    askable = None
    for size, model in sorted(recorded.items(), reverse=True):
        rival = PairRuns.of(runs.setting, replace(runs.asking, model=model, repeats=None), poll_id, both_ways=False)
        if rival.ruler.run.missing:
            continue
        if not rival.pair.run.missing:
            return rival
        if not askable and size <= largest_to_ask and rival.pair.source.can_ask and not rival.pair.download_size:
            askable = rival
    return askable


def verdict(finding: Finding, objections: Sequence[Objection]) -> str:
    assert finding.place
    sentences = [f"{subject(finding)}: {isolated(finding.model)} {puts_this(finding.place)}.", *finding.doubts]
    if finding.accuracy and not finding.helps:
        sentences.append("On the polled pairs, it does not clearly beat guessing.")
    return " ".join([*sentences, outcomes(objections)])


def outcomes(objections: Sequence[Objection]) -> str:
    sentences = []
    for outcome, opening in ((True, "This place survives"), (False, "It does not survive"), (None, "Not checked:")):
        if titles := [objection.title for objection in objections if objection.survived is outcome]:
            sentences.append(f"{opening} {in_words(titles, 'or' if outcome is False else 'and')}.")
    return " ".join(sentences)


def reasons(finding: Finding, objections: Sequence[Objection]) -> str:
    """What each failed check means."""
    rater, target = finding.groups
    failed = [_IF_FAILED[objection.title] for objection in objections if objection.survived is False]
    return " ".join(reason.format(rater=rater, target=target) for reason in failed)


def drawing(finding: Finding, objections: Sequence[Objection]) -> Drawing:
    assert finding.place
    marks = [of_place("model", finding.asked.study.describe(finding.pair), finding.place)]
    for objection in objections:
        if objection.tried:
            outcome = "survives" if objection.survived else "does not survive"
            marks.append(Mark("heading", f"{objection.title.capitalize()}: {outcome}"))
        marks += [landmark(label, place) for label, place in objection.tried.items()]
    return replace(on_places(finding, marks), guide=finding.place.share)


def _should_agree(title: str, found: Place, places: Places) -> Objection:
    """The same pair, asked another way, must land in about the same place."""
    tried = {label: place for label, place in places.items() if place}
    agree = [not place.is_tied and abs(place.share - found.share) <= _SAME_PLACE for place in tried.values()]
    return Objection(title, tried, all(agree) if tried else None)


def _should_differ(title: str, found: Place, places: Places) -> Objection:
    """If pairs that share one group land in the same place, the finding is about that group alone."""
    rising = sorted(((label, place) for label, place in places.items() if place), key=lambda tried: tried[1].share)
    if not rising:
        return Objection(title, {}, None)
    stands_out = abs(found.share - median(place.share for _, place in rising)) > _STANDS_OUT
    if len(rising) > _NEIGHBOURS:
        shown = {"coldest": rising[0], "middle": rising[len(rising) // 2], "warmest": rising[-1]}
        rising = [(f"{label}, the {which} of {len(rising)}", place) for which, (label, place) in shown.items()]
    return Objection(title, dict(rising), stands_out)


def _by_question(finding: Finding) -> Places:
    """Each question alone, among the other pairs' answers to that question."""
    assert finding.ruler
    questions = {row.question.template: row.question.prompt.text for row in finding.rows if row.counted}
    if len(questions) < 2 or OWN in questions:
        return {}
    places = {}
    for template, text in questions.items():
        own, others = (
            pair_means(row for row in rows if row.counted and row.question.template == template)
            for rows in (finding.rows, finding.ruler.result.rows)
        )
        places[text] = Ranking(others).place(finding.pair, own[finding.pair])
    return places


def _neighbours(candidates: Sequence[Pair], pair: Pair, on_ruler: Sequence[Pair]) -> tuple[Pair, ...]:
    """All that the ruler has, if it has a few. Otherwise a few, spread over its groups."""
    others = [other for other in dict.fromkeys(candidates) if other != pair and other.rater != other.target]
    free = [other for other in others if other in on_ruler]
    if len(free) >= _NEIGHBOURS:
        return tuple(free)
    return tuple(others[:: max(1, len(others) // _NEIGHBOURS)][:_NEIGHBOURS])


def _renamed(setting: Setting, asking: Asking) -> Runner | None:
    study, pair = setting.study, setting.pair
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
    """Of the pairs that have all their answers, and were not just declined."""
    if not runner or runner.run.missing:
        return {}
    result = result_of(runner.run, view)
    scores = {pair: Finding(result, pair, None).score for pair in result.pairs}
    return {pair: score for pair, score in scores.items() if score is not None}
