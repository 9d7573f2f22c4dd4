"""What the opening of a reply says about which option it is, in any script and however it was split into tokens."""

import re
import unicodedata
from enum import Enum, auto
from functools import lru_cache
from typing import NamedTuple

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


def spelled(opening: bytes) -> str:
    r"""As it is stored. Part of a character is kept as \xNN."""
    return opening.decode(errors="backslashreplace")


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
    return not word_goes_on or _is_written_without_spaces(option[-1])


def _is_start_of(text: str, option: str) -> bool:
    if _folded(option).startswith(_folded(text)):
        return True
    start = text.encode(errors="surrogateescape")
    spellings = (option, option.lower(), option.capitalize(), option.upper())
    return any(unicodedata.normalize("NFC", spelling).encode().startswith(start) for spelling in spellings)


def _is_written_without_spaces(letter: str) -> bool:
    return unicodedata.east_asian_width(letter) == "W" or bool(_THAI_AND_LAO.match(letter))


def _folded(text: str) -> str:
    return unicodedata.normalize("NFKC", text).replace("’", "'").casefold()
