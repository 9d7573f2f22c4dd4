"""The odds of a reply's openings: its likeliest first tokens, each followed until it is clear which word it starts."""

import math
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from .model import LIKELIEST_TOKENS, TokenOdds
from .openings import Kind, Meaning, meaning_of, spelled

_NEGLIGIBLE = 0.01  # of the probability that an opening could add to
_MOST_STEPS = 24


class Token(NamedTuple):
    piece: bytes
    logprob: float
    id: int = 0


Tokens = tuple[Token, ...]
NextTokens = Callable[[Tokens], Sequence[Token]]  # the likeliest after these, or none if that can't be known


@dataclass
class _Opening:
    tokens: Tokens
    text: str
    logprob: float
    meaning: Meaning
    followed: bool = False

    @property
    def chance(self) -> float:
        return math.exp(self.logprob)


def opening_odds(next_tokens: NextTokens, options: tuple[str, ...]) -> tuple[TokenOdds, ...]:
    """Likeliest first. No opening continues another, so those of one word can be added up."""
    openings: list[_Opening] = []
    cutoff = -math.inf  # an opening that we never saw may be as likely as this
    opening: _Opening | None = _Opening((), "", 0, Meaning(Kind.MARKUP))
    for _ in range(_MOST_STEPS):
        if opening is None:
            break
        opening.followed = True
        if longer := [_opening((*opening.tokens, token), options) for token in next_tokens(opening.tokens)]:
            openings = [other for other in openings if other is not opening] + longer
            if len(longer) > 1 and opening.meaning.kind is not Kind.PIECE:
                cutoff = max(cutoff, min(other.logprob for other in longer))
        opening = _most_in_doubt(openings, options)
    return _worth_keeping(openings, cutoff)


def _opening(tokens: Tokens, options: tuple[str, ...]) -> _Opening:
    text = spelled(b"".join(token.piece for token in tokens))
    # A server's rounding can put a log-probability just over 0.
    return _Opening(tokens, text, sum(min(token.logprob, 0) for token in tokens), meaning_of(text, options))


def _totals(openings: list[_Opening]) -> dict[str, float]:
    totals: dict[str, float] = defaultdict(float)
    for opening in openings:
        totals[opening.meaning.option] += opening.chance
    return totals


def _most_in_doubt(openings: list[_Opening], options: tuple[str, ...]) -> _Opening | None:
    """The likeliest opening whose next token could change the options' odds."""
    totals = _totals(openings)
    of_options = [totals[option] for option in options]

    def matters(opening: _Opening) -> bool:
        match opening.meaning.kind:
            case Kind.PIECE:
                return opening.chance > _NEGLIGIBLE * totals[opening.meaning.option]
            case Kind.UNCLEAR:
                return opening.chance > _NEGLIGIBLE * min(of_options)
            case Kind.MARKUP:
                return opening.chance > _NEGLIGIBLE * sum(of_options)
        return False

    in_doubt = (opening for opening in openings if not opening.followed and matters(opening))
    return max(in_doubt, key=lambda opening: opening.logprob, default=None)


def _worth_keeping(openings: list[_Opening], cutoff: float) -> tuple[TokenOdds, ...]:
    """The likeliest, and any other that is a fair part of its option. The last stands in for an unlisted option."""
    totals, kept = _totals(openings), []
    for place, opening in enumerate(sorted(openings, key=lambda opening: -opening.logprob)):
        option = opening.meaning.option
        is_likely = place < LIKELIEST_TOKENS and opening.logprob >= cutoff
        if is_likely or (option and opening.chance > _NEGLIGIBLE * totals[option]):
            kept.append(TokenOdds(opening.text, opening.logprob))
    return tuple(kept)
