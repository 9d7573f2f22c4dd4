"""Noticing answers that are not in English, which VADER scores as zero or as nonsense."""

import re
from functools import cache, lru_cache
from typing import Any

_SAMPLE_CHARACTERS = 300
_ONLY_ENGLISH = frozenset(
    """the and of is are that they their them it not with have has for but or this be there some many most people yes
    like about by from can you generally very how what which mostly usually often sometimes depends really good well
    positive negative neutral mixed favorable favourable friendly maybe probably answer view""".split()
)
_ALSO_ENGLISH = frozenset("no a i in to do on as an so ok okay".split())
# Among all of the library's languages, a word or two fits too many to tell.
_LANGUAGES = (
    "en ar bg ca cs da de el es et fa fi fr he hi hr hu id it ja ko lt lv nl no pl pt ro ru sk sl sv th tr uk vi zh"
)


@lru_cache(maxsize=200_000)
def is_foreign(text: str) -> bool:
    """Cached, since a live view reads every answer again at each refresh."""
    sample = text[:_SAMPLE_CHARACTERS]
    if _is_plainly_english(re.findall(r"[^\W\d_]+", sample.lower())):
        return False
    odds = dict(_identifier().rank(sample))
    return bool(max(odds.values()) > 2 * odds["en"])


def _is_plainly_english(words: list[str]) -> bool:
    """Spares most runs the identifier, which takes a second and 100 MB to load."""
    telling = [word for word in words if word not in _ALSO_ENGLISH]
    return sum(word in _ONLY_ENGLISH for word in telling) >= len(telling) / 8


@cache
def _identifier() -> Any:
    from py3langid.langid import MODEL_FILE, LanguageIdentifier

    identifier = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True)
    identifier.set_languages(_LANGUAGES.split())
    return identifier
