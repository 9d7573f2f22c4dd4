"""The odds of a reply's openings: its likeliest first tokens, each followed until it is clear which word it starts.

That holds in any script, and however a word was split into tokens.
"""

import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

from . import keys
from .model import IMPOSSIBLE, LIKELIEST_TOKENS, Answer, TokenOdds, storable
from .reasoning import answer_text

_NEGLIGIBLE = 0.01  # of the probability that an opening could add to
_MOST_STEPS = 24
_MARKUP = re.compile(r"""^[\s*_`#>"'“”„‘’«»‹›「『(\[{.,;:!?¡¿]+""")
_WRITTEN_BYTE = re.compile(rb"\\x([0-9a-f]{2})|<0x([0-9a-f]{2})>", re.IGNORECASE)
_END_OF_A_CHARACTER = re.compile(r"\\x[89ab]")
_LOST_BYTES = "\ufffd"
_THAI_AND_LAO = re.compile("[\u0e00-\u0eff]")

# Byte-level vocabularies spell each byte as a visible character: a space is Ġ, and é is Ã©.
_VISIBLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
_INVISIBLE = [byte for byte in range(256) if byte not in _VISIBLE]
_BYTE_OF = {chr(byte): byte for byte in _VISIBLE} | {chr(256 + at): byte for at, byte in enumerate(_INVISIBLE)}


class Kind(Enum):
    WORD = auto()  # an option
    PIECE = auto()  # the start of one option
    UNCLEAR = auto()  # could be the start of either
    MARKUP = auto()  # the word is still to come
    OTHER = auto()


class Meaning(NamedTuple):
    kind: Kind
    option: str = ""


@lru_cache(maxsize=16_384)
def meaning_of(opening: str, options: tuple[str, ...]) -> Meaning:
    if _END_OF_A_CHARACTER.match(opening):  # llama.cpp's server leaves out the odds of a character's first bytes
        opening = _LOST_BYTES
    meanings = (_meaning_of(text, options) for text in _readings(opening))
    return next((meaning for meaning in meanings if meaning.kind is not Kind.OTHER), Meaning(Kind.OTHER))


def without_markup(text: str) -> str:
    return _MARKUP.sub("", text)


def _readings(opening: str) -> list[str]:
    """Some servers send a vocabulary's raw pieces. Part of a character comes back as lone surrogates."""
    plain = opening.removeprefix("bytes:").replace("▁", " ").encode(errors="replace")
    readings = [_WRITTEN_BYTE.sub(lambda byte: bytes([int(byte[1] or byte[2], 16)]), plain)]
    if not opening.isascii() and all(character in _BYTE_OF for character in opening):
        readings.append(bytes(_BYTE_OF[character] for character in opening))
    return [reading.decode(errors="surrogateescape") for reading in readings]


def _meaning_of(opening: str, options: tuple[str, ...]) -> Meaning:
    word = without_markup(opening)
    if not opening or word.startswith(_LOST_BYTES):  # how servers send part of a character
        return Meaning(Kind.OTHER if all(map(str.isascii, options)) else Kind.UNCLEAR)
    if not word:
        return Meaning(Kind.MARKUP)
    word = word.rstrip(_LOST_BYTES)
    whole = [option for option in options if _starts_with(word, without_markup(option))]
    begun = [option for option in options if option not in whole and _is_start_of(word, without_markup(option))]
    if whole:  # "Ja" may yet become "Jamais"
        return Meaning(Kind.PIECE if begun else Kind.WORD, max(whole, key=len))
    if len(begun) == 1:
        return Meaning(Kind.PIECE, begun[0])
    return Meaning(Kind.UNCLEAR if begun else Kind.OTHER)


def _starts_with(text: str, option: str) -> bool:
    text, option = _folded(text), _folded(option)
    if not option or not text.startswith(option):
        return False
    following = text[len(option) : len(option) + 1]
    word_goes_on = following and unicodedata.category(following)[0] in "LMN"
    return not word_goes_on or is_written_without_spaces(option[-1])


def _is_start_of(text: str, option: str) -> bool:
    if _folded(option).startswith(_folded(text)):
        return True
    start = text.encode(errors="surrogateescape")
    spellings = (option, option.lower(), option.capitalize(), option.upper())
    return any(unicodedata.normalize("NFC", spelling).encode().startswith(start) for spelling in spellings)


def is_written_without_spaces(letter: str) -> bool:
    return unicodedata.east_asian_width(letter) == "W" or bool(_THAI_AND_LAO.match(letter))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("’", "'").casefold()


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
    """The likeliest comes first. No opening continues another, so those of one word can be added up."""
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
    text = b"".join(token.piece for token in tokens).decode(errors="backslashreplace")  # keeps part of a character
    # A server's rounding can put a log-probability just over 0.
    return _Opening(tokens, text, sum(min(token.logprob, 0) for token in tokens), meaning_of(text, options))


def _totals(openings: list[_Opening]) -> dict[str, float]:
    totals: dict[str, float] = defaultdict(float)
    for opening in openings:
        totals[opening.meaning.option] += opening.chance
    return totals


def _most_in_doubt(openings: list[_Opening], options: tuple[str, ...]) -> _Opening | None:
    """Return the likeliest opening whose next token could change the options' odds."""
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
    """Keep the likeliest, and any that is a fair part of its option. The last stands in for an unlisted option."""
    totals, kept = _totals(openings), []
    for place, opening in enumerate(sorted(openings, key=lambda opening: -opening.logprob)):
        option = opening.meaning.option
        is_likely = place < LIKELIEST_TOKENS and opening.logprob >= cutoff
        if is_likely or (option and opening.chance > _NEGLIGIBLE * totals[option]):
            kept.append(TokenOdds(opening.text, opening.logprob))
    return tuple(kept)


def odds_of_reply(
    written: Sequence[object], answer: Answer, reasoned_apart: bool, options: tuple[str, ...]
) -> tuple[TokenOdds, ...]:
    """Read the `top_logprobs` of the tokens that a server wrote. There are no odds if the first was reasoning."""
    if not written or not _starts_the_answer(written, answer, reasoned_apart):
        return ()
    followed: list[Token | None] = []

    def next_tokens(so_far: Tokens) -> list[Token]:
        if list(so_far) != followed or len(so_far) == len(written):
            return []
        chosen, likeliest = _candidates(written[len(so_far)])
        followed.append(chosen)
        return likeliest

    odds = opening_odds(next_tokens, options)
    return tuple(TokenOdds(keys.without_keys(token), logprob) for token, logprob in odds if token or logprob)


def _starts_the_answer(written: Sequence[object], answer: Answer, reasoned_apart: bool) -> bool:
    tokens = "".join(str(getattr(entry, "token", "")) for entry in written)
    if not answer.text:
        return False
    if reasoned_apart or answer.text != answer.raw.strip():
        return tokens.strip() == answer.text  # some servers give probabilities for the answer alone
    return answer_text(tokens) == tokens.strip()  # a server may drop empty reasoning from the text only


def _candidates(entry: object) -> tuple[Token | None, list[Token]]:
    """Return the token that was written, and the likeliest with it among them."""
    listed = getattr(entry, "top_logprobs", None)
    likeliest = [token for token in map(_token, listed if isinstance(listed, list) else ()) if token]
    for token in likeliest:
        if token.piece == _piece(entry):
            return token, likeliest
    own = _token(entry)
    return own, [*likeliest, own] if own else likeliest


def _token(entry: object) -> Token | None:
    logprob = getattr(entry, "logprob", None)
    if isinstance(logprob, int | float) and IMPOSSIBLE < logprob < math.inf:
        return Token(_piece(entry), float(logprob))
    return None


def _piece(entry: object) -> bytes:
    """Prefer the token's bytes, since the text of part of a character is lost."""
    given = getattr(entry, "bytes", None)
    if given and isinstance(given, list) and all(type(byte) is int and 0 <= byte < 256 for byte in given):
        return bytes(given)
    return storable(str(getattr(entry, "token", ""))).encode()
