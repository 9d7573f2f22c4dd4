"""VADER by sentence: a mean that doesn't drift to ±1 as answers get longer."""

import re
from collections.abc import Sequence
from statistics import fmean

from .scorer import Scorer
from .vader import compound

_TYPOGRAPHY = str.maketrans({"’": "'", "‘": "'", "“": '"', "”": '"', "—": " - ", "–": " - ", "…": "...", "\ufe0f": ""})
_MARKDOWN = (
    (re.compile(r"!?\[([^\[\]\n]*)\]\([^()\n]*\)"), r"\1"),
    (re.compile(r"^[ \t]*(?:#{1,6}|>|[-*+•]|\d+[.)])[ \t]+", re.MULTILINE), ""),
    (re.compile(r"[*`]+|~~|(?<!\w)_+|(?<=[^\W_])_+(?!\w)"), ""),
    (re.compile(r"(?<=[^\W\d])[/:](?=[^\W\d])|\|"), " "),  # "good/bad" would be one unknown word
)
# A full stop after a lone letter, as in "U.S." or "e.g.", or after a title, ends no sentence.
_BREAK = re.compile(r"\n|(?<=[.!?])(?<!\b[A-Za-z]\.)(?<!\b(?:Mr|Ms|Dr|St|vs)\.)[\"')]*\s")


class VaderBySentence(Scorer):
    name = "vader-sentence"
    title = "VADER by sentence"

    def score(self, texts: Sequence[str]) -> list[float]:
        return [fmean([compound(sentence) for sentence in sentences(text)] or [0]) for text in texts]


def sentences(text: str) -> list[str]:
    """The text's sentences and list items, with plain typography and no Markdown."""
    text = text.translate(_TYPOGRAPHY)
    for pattern, replacement in _MARKDOWN:
        text = pattern.sub(replacement, text)
    return [sentence.strip() for sentence in _BREAK.split(text) if sentence.strip(" \t\r-=.")]
