"""What the words around a poll's figures mean, in English and a few other languages."""

import re
import unicodedata
from typing import Literal

Role = Literal["from", "to", "value", "extra"]

_WORDS: dict[Role, str] = {
    "from": "from rater raters respondent respondents perceiver evaluator judge sender origin observer subject "
    "ingroup who by de desde von da van evaluador bewerter",
    "to": "to target targets rated ratee toward towards about object recipient receiver destination outgroup whom "
    "a hacia vers an nach zu para naar objetivo ziel cible",
    "value": "value values score scores rating ratings favorable favourable favorability favourability warmth "
    "thermometer feeling sentiment percent percentage pct % net mean average avg result valor wert valeur valore",
    "extra": "n sample size count total totals subtotal sum overall all mean average avg median base se sd error moe "
    "year date id no # index row note notes comment comments remarks source unnamed gesamt summe",
}
_FILLER = {"group", "groups", "grupo", "gruppe", "groupe", "name", "code", "country", "party", "the", "of", "grand"}
_NOTE = re.compile(
    r"[*†#]|//|(sources?|notes?|base|question|table|figure|exported|generated|quelle|fuente)\b\s*[:.\d]|n ?=",
    re.IGNORECASE,
)


def means(text: str, role: Role) -> bool:
    """Whether a heading is made of nothing but this role's words: "Rater group", "value (%)"."""
    words = [word for word in _words(text) if word not in _FILLER]
    return bool(words) and all(word in _WORDS[role].split() for word in words)


def hints_at_value(text: str) -> bool:
    return any(word in _WORDS["value"].split() for word in _words(text))


def is_note(text: str) -> bool:
    return bool(_NOTE.match(text))


def _words(text: str) -> list[str]:
    text = re.sub(r"(?<=.)[(\[].*", "", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text))
    plain = unicodedata.normalize("NFKD", text).encode("ascii", "ignore").decode().lower()
    return re.findall(r"[a-z]+|[%#]", plain)
