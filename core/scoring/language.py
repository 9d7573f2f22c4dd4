"""Noticing answers that are not in English, which VADER scores as zero or as nonsense."""

import re
from functools import lru_cache

_SAMPLE_CHARACTERS = 240
_ENGLISH = frozenset(
    """the and of to is are that they their them it not with have has for but or this be there some many most
    people yes like about by from can i you generally very how what in on as a no do an""".split()
)
# Common Spanish, French, German, Italian, Portuguese and Dutch words that English lacks.
_FOREIGN = frozenset(
    """el la los las de del que y en un una es por con para muy se su sí les le des et est une pas sont ils du
    oui der das und ist nicht sie ein eine sind sehr mit ja nein il di che non sono gli os não uma são het
    een niet zijn""".split()
)


@lru_cache(maxsize=200_000)
def is_foreign(text: str) -> bool:
    """A rough test on the opening words. It errs towards English when there is little to go on."""
    words = re.findall(r"[^\W\d_]+", text[:_SAMPLE_CHARACTERS].lower())
    letters = "".join(words)
    if not letters.isascii() and sum(letter > "\u024f" for letter in letters) > len(letters) / 2:
        return True  # mostly not in the Latin alphabet
    english = sum(map(_ENGLISH.__contains__, words))
    return sum(map(_FOREIGN.__contains__, words)) > english or (len(words) >= 12 and english < len(words) / 20)
