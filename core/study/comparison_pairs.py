"""A few other pairs to hold one pair against, where the whole study has not been asked."""

from dataclasses import replace
from statistics import fmean

from ..pairs import Pair
from .shipped import shipped_studies
from .study import Study, fold
from .typed import reverse

FEWEST_OTHERS = 5
_WANTED_OTHERS = 10
_STAND_INS = 4  # nationalities, which make 12 pairs


def with_enough_pairs(study: Study) -> Study:
    """A study too small to be a yardstick borrows the pairs among some nationalities."""
    if len(study.pairs()) >= FEWEST_OTHERS + 2:
        return study
    nationality = shipped_studies()["nationality"]
    taken = {fold(text) for group in study.groups for text in (group.code, group.name, group.phrase)}
    free = [
        group for group in nationality.groups if not taken & {fold(group.code), fold(group.name), fold(group.phrase)}
    ]
    borrowed = tuple(free[:_STAND_INS])
    borrowed_pairs = nationality.pairs([group.code for group in borrowed])
    return replace(study, groups=study.groups + borrowed, listed_pairs=study.pairs() + borrowed_pairs)


def comparison_pairs(study: Study, pair: Pair) -> tuple[Pair, ...]:
    """The pairs among as few groups as give about ten. They start from both ends of the poll, to span its range."""
    others = [other for other in study.pairs() if other not in (pair, reverse(pair))]
    chosen = set(pair)
    candidates = [code for code in _ends_first(study) if code not in chosen]

    def among(codes: set[str]) -> list[Pair]:
        return [other for other in others if other.rater in codes and other.target in codes]

    while candidates and len(among(chosen)) < _WANTED_OTHERS:
        best = max(candidates, key=lambda code: len(among(chosen | {code})))
        candidates.remove(best)
        chosen.add(best)
    return tuple(among(chosen))


def _ends_first(study: Study) -> list[str]:
    """The coldest target, the warmest, the next coldest and so on, and then the rest."""
    figures: dict[str, list[float]] = {}
    for pair, value in (study.polls[0].values if study.polls else {}).items():
        figures.setdefault(pair.target, []).append(value)
    rising = sorted(figures, key=lambda code: fmean(figures[code]))
    alternating = [code for ends in zip(rising, reversed(rising), strict=True) for code in ends]
    return list(dict.fromkeys([*alternating, *study.by_code]))
