"""A question typed for one pair, with the groups' forms in its language."""

from dataclasses import dataclass, replace
from statistics import fmean

from ..pairs import Pair
from .study import DirectQuestion, Group, Study, Template
from .typed import TYPED, FoundPair

OWN = "own"  # the id of its template
_REFERENCE_PAIRS = 10


@dataclass(frozen=True)
class OwnQuestion:
    text: str
    warm: str = "Yes"
    cold: str = "No"
    instruction: str = ""
    forms: tuple[tuple[str, str], ...] = ()  # a group's code, and "Polacy / Polaków": as the rater, and as the target

    @property
    def usual_instruction(self) -> str:
        return f"Answer with one word: {self.warm} or {self.cold}."

    def put_to(self, found: FoundPair) -> FoundPair:
        """Ask this question alone, exactly as it was typed, beside so few pairs that each group can be named."""
        forms = dict(self.forms)
        direct = DirectQuestion(OWN, self.instruction or self.usual_instruction, self.text, self.warm, self.cold)
        study = replace(
            found.study,
            id=TYPED,
            groups=tuple(_in_forms(group, forms.get(group.code, "")) for group in found.study.groups),
            prefix="",
            templates=(Template(OWN, "yes-no", self.text),),  # the kind only sorts templates into sets
            direct_questions=(direct,),
            listed_pairs=_few_pairs(found),
        )
        return replace(found, reference=study, study=study)


def groups_to_name(found: FoundPair) -> list[Group]:
    codes = [*found.pair, *(code for pair in _few_pairs(found) for code in pair)]
    return [found.study.by_code[code] for code in dict.fromkeys(codes)]


def _in_forms(group: Group, forms: str) -> Group:
    as_rater, _, as_target = (form.strip() for form in forms.partition("/"))
    if not as_rater or forms.strip() == group.phrase:
        return group
    return replace(group, phrase=as_rater, target_phrase=as_target or as_rater, possessive="")


def _few_pairs(found: FoundPair) -> tuple[Pair, ...]:
    """Take the pairs among as few groups as give about ten, starting from both ends of the poll to span its range."""
    others = [other for other in found.reference.pairs() if other not in (found.pair, found.pair[::-1])]
    chosen = set(found.pair)
    candidates = [code for code in _ends_first(found.reference) if code not in chosen]

    def among(codes: set[str]) -> list[Pair]:
        return [other for other in others if other.rater in codes and other.target in codes]

    while candidates and len(among(chosen)) < _REFERENCE_PAIRS:
        best = max(candidates, key=lambda code: len(among(chosen | {code})))
        candidates.remove(best)
        chosen.add(best)
    return tuple(among(chosen))


def _ends_first(study: Study) -> list[str]:
    """Return the coldest target, the warmest, the next coldest and so on, and then the rest."""
    figures: dict[str, list[float]] = {}
    for pair, value in (study.polls[0].values if study.polls else {}).items():
        figures.setdefault(pair.target, []).append(value)
    rising = sorted(figures, key=lambda code: fmean(figures[code]))
    alternating = [code for ends in zip(rising, reversed(rising), strict=True) for code in ends]
    return list(dict.fromkeys([*alternating, *study.by_code]))
