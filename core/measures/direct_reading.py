"""One answer to a direct question: the odds of its two words, or else the word that was written, or why neither."""

import math
from collections import defaultdict
from dataclasses import dataclass

from ..models.model import IMPOSSIBLE, Answer
from ..models.openings import Kind, meaning_of, without_markup
from ..study.study import OPTION_LETTERS

_OPENING_CHARACTERS = 80
_NEGLIGIBLE = 0.01
_WORDS_IN_PROSE = 4
_A_HUNDREDFOLD = math.log(100)


@dataclass(frozen=True)
class Odds:
    """What an answer holds about two options. An option that is not listed has probability 0."""

    warm: float
    cold: float
    least_logprob: float  # of any opening that is listed
    written: int  # +1 if the reply starts with the warm word, -1 with the cold one, and 0 with neither
    given: bool  # the server gave odds at all
    unclear: float  # the probability of openings that could be either word
    markup: float  # and of those whose word is still to come
    is_prose: bool

    @property
    def both(self) -> float:
        return self.warm + self.cold

    @property
    def share(self) -> float:
        return (self.warm - self.cold) / self.both

    @property
    def log_odds(self) -> float:
        """What is unclear goes to the weaker word, so that the model never seems surer than it may be."""
        stronger = max(self.warm, self.cold)
        weaker = min(min(self.warm, self.cold) + self.unclear, stronger)
        lead = math.log(stronger) - (math.log(weaker) if weaker else self.least_logprob)
        return lead if self.warm >= self.cold else -lead

    @property
    def unreadable(self) -> bool:
        """Odds that can't be put down to a word could change the score, or hide the word that was written."""
        if self.unclear > max(_NEGLIGIBLE, min(self.warm, self.cold) / 10):
            return True
        if not self.written:
            return self.markup > 0.5
        own, other = (self.warm, self.cold)[:: self.written]
        # A model that samples may write the less likely word. Where the other holds over half, that is what happened.
        return other < 0.5 and (not own or own < other < self.markup)

    @property
    def beside_the_point(self) -> bool:
        """The model was all but sure to say something else, and what is left can't rank the two words."""
        return self.both < _NEGLIGIBLE and (not self.warm or not self.cold or self.is_prose)


def odds_in(answer: Answer, warm: str, cold: str) -> Odds:
    options, reply = (warm, cold), answer.text[:_OPENING_CHARACTERS]
    listed = [(opening, min(logprob, 0)) for opening, logprob in answer.odds if logprob > IMPOSSIBLE]
    said, word = meaning_of(reply, options), without_markup(reply)
    of_option: dict[str, float] = defaultdict(float)
    of_kind: dict[Kind, float] = defaultdict(float)
    for opening, logprob in listed:
        kind, option = meaning_of(opening, options)
        if kind is Kind.OTHER:
            continue
        if kind in (Kind.PIECE, Kind.UNCLEAR) and said.kind is Kind.OTHER and _starts(word, opening):
            continue  # "Ne" went on as "Neutral"
        if kind is Kind.PIECE and _is_passed_over(opening, logprob, listed, options):
            continue
        of_option[option] += math.exp(logprob)
        of_kind[kind] += math.exp(logprob)
    wrote_an_option = said.kind is Kind.WORD or len(word) >= OPTION_LETTERS
    return Odds(
        warm=of_option[warm],
        cold=of_option[cold],
        least_logprob=min((logprob for _, logprob in listed), default=0),
        written={warm: 1, cold: -1}.get(said.option, 0) if wrote_an_option else 0,
        given=len(listed) > 1,
        unclear=of_kind[Kind.UNCLEAR],
        markup=of_kind[Kind.MARKUP],
        is_prose=len(reply.split()) >= _WORDS_IN_PROSE,
    )


def _starts(word: str, opening: str) -> bool:
    piece = without_markup(opening)
    return bool(piece) and word.startswith(piece)


def _is_passed_over(piece: str, logprob: float, listed: list[tuple[str, float]], options: tuple[str, str]) -> bool:
    """A model that has "Negative" as one token writes "N" to start another word, such as "Nigerian"."""
    return len(without_markup(piece)) < OPTION_LETTERS and any(
        other.startswith(piece) and meaning_of(other, options).kind is Kind.WORD and logprob - of_other < _A_HUNDREDFOLD
        for other, of_other in listed
    )
