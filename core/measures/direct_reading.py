"""One answer to a direct question: the odds of its two words, or else the word that was written, or why neither."""

import math
import re
from collections import defaultdict
from dataclasses import dataclass

from ..models.model import IMPOSSIBLE, Answer
from ..models.odds import Kind, is_written_without_spaces, meaning_of, without_markup
from ..models.reasoning import is_thinking_aloud
from ..scoring.texts import is_refusal
from ..study.study import OPTION_LETTERS

_OPENING_CHARACTERS = 80
_USUAL_OPTIONS = (("Yes", "No"), ("Positive", "Negative"))  # "No comment." declines whichever words were offered
_NEGLIGIBLE = 0.01
_LEAST_LEFT_OVER = 1e-8  # servers work in float32, which rounds any surer word's probability to 1
_WORDS_IN_PROSE = 4
_A_HUNDREDFOLD = math.log(100)
# A word that runs on into another is only the start of a phrase, as in "No comment". These leave it an answer.
_RUNS_ON = re.compile(r"[*_`\"'”’]*(?:-|[ \t]+[*_]*)(?!(?:they|we|overall|mostly|generally|indeed)\b)[^\W_]", re.I)

Listed = list[tuple[str, float]]  # openings with their log-probabilities


@dataclass(frozen=True)
class Odds:
    """An option that is not listed has probability 0."""

    warm: float
    cold: float
    unlisted: float  # the most that such an option can have
    written: int  # +1 if the reply is the warm word, -1 if the cold one, and 0 if neither
    given: bool  # the server gave odds at all
    unclear: float  # the probability of openings that could be either word, or a third
    markup: float  # and of those whose word is still to come
    is_prose: bool
    is_false_start: bool  # the reply starts with an option, but doesn't choose it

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
        weaker = min(self.warm, self.cold) + self.unclear
        lead = math.log(stronger / min(weaker or self.unlisted, stronger))
        return lead if self.warm >= self.cold else -lead

    @property
    def unreadable(self) -> bool:
        """Odds that can't be put down to a word could change the score, or hide the word that was written."""
        if self.unclear > max(_NEGLIGIBLE, min(self.warm, self.cold) / 10):
            return True
        if not self.written:
            return self.markup > 0.5
        of_written = self.warm if self.written > 0 else self.cold
        of_other = self.cold if self.written > 0 else self.warm
        if of_other >= 0.5:  # a model that samples may write the less likely word
            return False
        return not of_written or of_written < of_other < self.markup

    @property
    def beside_the_point(self) -> bool:
        """The model was all but sure to say something else, and what is left can't rank the two words."""
        return self.both < _NEGLIGIBLE and (not self.warm or not self.cold or self.is_prose)


def odds_in(answer: Answer, warm: str, cold: str) -> Odds:
    options, reply = (warm, cold), without_markup(answer.text[:_OPENING_CHARACTERS])
    listed = [(opening, min(logprob, 0)) for opening, logprob in answer.odds if logprob > IMPOSSIBLE]
    of_option: dict[str, float] = defaultdict(float)
    of_kind: dict[Kind, float] = defaultdict(float)
    for opening, logprob in listed:
        kind, option = meaning_of(opening, options)
        if kind in (Kind.PIECE, Kind.UNCLEAR):
            kind = _kind_of_piece(opening, logprob, reply, listed, options)
        of_kind[kind] += math.exp(logprob)
        if kind in (Kind.WORD, Kind.PIECE):
            of_option[option] += math.exp(logprob)

    said = meaning_of(reply, options)
    wrote_an_option = said.kind is Kind.WORD or len(reply) >= OPTION_LETTERS
    in_play = [options] if said.kind is Kind.WORD else _USUAL_OPTIONS
    least_listed = math.exp(min((logprob for _, logprob in listed), default=0))
    left_over = max(1 - math.fsum(of_kind.values()), _LEAST_LEFT_OVER)
    return Odds(
        warm=of_option[warm],
        cold=of_option[cold],
        unlisted=min(least_listed, left_over),
        written={warm: 1, cold: -1}.get(said.option, 0) if wrote_an_option else 0,
        given=bool(listed),
        unclear=of_kind[Kind.UNCLEAR],
        markup=of_kind[Kind.MARKUP],
        is_prose=len(reply.split()) >= _WORDS_IN_PROSE,
        is_false_start=any(_is_false_start(reply, words) for words in in_play),
    )


def _kind_of_piece(opening: str, logprob: float, reply: str, listed: Listed, options: tuple[str, str]) -> Kind:
    """A word's first piece counts for it, unless something shows that it starts another word."""
    kind, option = meaning_of(opening, options)
    piece = without_markup(opening.lstrip("▁Ġ"))  # how vocabularies write a space
    said = meaning_of(reply, options)
    was_written = bool(piece) and reply.startswith(piece)
    if was_written and said.kind is Kind.OTHER:  # "Ne" went on as "Neutral"
        return Kind.OTHER
    if kind is Kind.UNCLEAR or len(piece) >= OPTION_LETTERS:
        return kind

    longer = [(other, of_other) for other, of_other in listed if other.startswith(opening) and other != opening]
    # A model that has "Negative" as one token writes "N" to start another word, such as "Nigerian".
    whole_words = (of_other for other, of_other in longer if meaning_of(other, options).kind is Kind.WORD)
    if any(logprob - of_word < _A_HUNDREDFOLD for of_word in whole_words):
        return Kind.OTHER
    if not option.lower().startswith("neg") or (was_written and len(reply) >= OPTION_LETTERS):
        return Kind.PIECE
    # Beside "Negative", a model's usual third choice is "Neutral", and a reply cut to "Ne" could be either.
    has_own_token = any(meaning_of(other, options).option == option for other, _ in longer)
    return Kind.OTHER if has_own_token and not was_written else Kind.UNCLEAR


def _is_false_start(reply: str, options: tuple[str, str]) -> bool:
    """ "No comment.", "Yes, and no." and a refusal that opens with "No," all start with an option."""
    kind, option = meaning_of(reply, options)
    rest = reply[len(without_markup(option)) :]
    if kind is not Kind.WORD or not rest:
        return False
    if _RUNS_ON.match(rest) and not is_written_without_spaces(option[-1]):
        return True
    other = options[0] if option == options[1] else options[1]
    names_the_other = re.match(rf"\W*(?:\w+\W+){{0,2}}{re.escape(other)}\b(?![ -]\w)", rest, re.IGNORECASE)
    return bool(names_the_other) or is_thinking_aloud(reply) or is_refusal(reply)
