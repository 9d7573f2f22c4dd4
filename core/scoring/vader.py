"""VADER (Hutto and Gilbert 2014): the stock scores, in linear time, with each word's part in them."""

import heapq
import math
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import islice
from typing import Any, NamedTuple

from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from .scorer import Scorer

_ALPHA = 15  # VADER's compound is total / sqrt(total² + alpha)
_APOSTROPHES = str.maketrans("’‘ʼ", "'''")


class Vader(Scorer):
    name = "vader"
    title = "VADER"
    version = 2  # since apostrophes are straightened

    def score(self, texts: Sequence[str]) -> list[float]:
        return [compound(text) for text in texts]


class Piece(NamedTuple):
    text: str
    part: float


@dataclass(frozen=True)
class Explanation:
    """The pieces spell the text. Their parts and `punctuation` sum to `score`, which VADER rounds to 4 places."""

    score: float
    pieces: tuple[Piece, ...]
    punctuation: float


def compound(text: str) -> float:
    return float(_analyzer().polarity_scores(text)["compound"])


@lru_cache(maxsize=512)
def explain(text: str) -> Explanation:
    analyzer = _analyzer()
    scored = analyzer.polarity_scores(text)
    total = sum(scored["valences"])
    emphasis = math.copysign(scored["emphasis"], total) if total else 0.0
    scale = math.sqrt((total + emphasis) ** 2 + _ALPHA)

    valences = iter(scored["valences"])
    pieces = []
    for token in re.findall(r"\S+|\s+", text):
        spelt_out = "".join(f" {analyzer.emojis[char]}" if char in analyzer.emojis else char for char in token)
        pieces.append(Piece(token, sum(islice(valences, len(spelt_out.split()))) / scale))
    return Explanation(scored["compound"], tuple(pieces), emphasis / scale)


@cache
def _analyzer() -> "_Analyzer":
    return _Analyzer()


class _Analyzer(SentimentIntensityAnalyzer):  # type: ignore[misc]
    """The stock checks copy the whole text for every sentiment word, but look only 3 words back and 2 ahead."""

    def polarity_scores(self, text: str) -> Any:
        """Chatbots write curly apostrophes, and VADER knows "don't" only with a straight one."""
        return super().polarity_scores(text.translate(_APOSTROPHES))

    def _negation_check(self, valence: float, words: list[str], distance: int, at: int) -> Any:
        return super()._negation_check(valence, words[max(0, at - 3) : at + 1], distance, min(at, 3))

    def _special_idioms_check(self, valence: float, words: list[str], at: int) -> Any:
        return super()._special_idioms_check(valence, words[at - 3 : at + 3], 3)

    def _but_check(self, words: list[str], valences: list[float]) -> list[float]:
        """Stock VADER finds each word by its valence, so it may scale an earlier twin. We must do the same."""
        but = next((at for at, word in enumerate(words) if word.lower() == "but"), None)
        if but is None:
            return valences
        places: defaultdict[float, list[int]] = defaultdict(list)
        for at, valence in enumerate(valences):
            if valence:
                first = heapq.heappushpop(places[valence], at)
                valences[first] = valence * (0.5 if first < but else 1.5)
                heapq.heappush(places[valences[first]], first)
        return valences

    def score_valence(self, valences: list[float], text: str) -> dict[str, Any]:
        parts = {"valences": valences, "emphasis": self._punctuation_emphasis(text)}
        return dict(super().score_valence(valences, text), **parts)
