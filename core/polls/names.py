"""A group's name as a file writes it, freed of what is not part of it."""

import re
from collections import Counter
from collections.abc import Collection
from itertools import takewhile

from ..study.study import Group, Study, fold

SAMPLE_SIZE = re.compile(r"[,;]? ?[(\[]?\b(?:unweighted |base:? )?n ?[=:] ?\d[\d,.' ]*[)\]]?$", re.IGNORECASE)
_FOOTNOTE = re.compile(r"(?:[*†‡§¹²³⁴⁵⁶⁷⁸⁹⁰ᵃᵇᶜᵈ]+|\[\^?(?:\d\d?|[a-z])\]|\(%\)|<sup>\w+</sup>)$")
_EMPHASIS = re.compile(r"(\*\*|__|[*_`])(.+?)\1(?!\w)")
_QUESTION_NUMBER = re.compile(r"^Q\d+\w*[-.:) ]+(?=\S)")
_QUESTION = re.compile(
    r"[?\[]|^Q:|(\b|_)(you|your|rate|rating|feel|feelings?|opinion|warmth|therm|thermometer|ft|towards?)(\b|_)", re.I
)
_PIECES = re.compile(r"[^\W_]+|.")


def tidy(text: str) -> str:
    """Without bold marks, footnote marks or "(n=500)"."""
    name = text
    if emphasis := _EMPHASIS.match(name):
        name = emphasis[2] + name[emphasis.end() :]
    for ending in (_FOOTNOTE, SAMPLE_SIZE, _FOOTNOTE):
        name = ending.sub("", name).strip()
    return name or text


def key(text: str) -> str:
    """The same for every way of writing one name. R and Stata put dots or underscores for a heading's spaces."""
    return fold(re.sub(r"(?<=\w)[._](?=\w)", " ", tidy(text)).removesuffix("."))


def find_group(study: Study | None, text: str) -> Group | None:
    if not study:
        return None
    return study.find_group(text) or study.find_group(tidy(text)) or study.find_group(key(text))


def asked_about(headings: Collection[str], raters: Collection[str]) -> dict[str, str]:
    """The group in each heading that is a survey's question: "How do you feel about cats?" gives "cats".

    The questions are the headings that open alike. `raters` are keys; they show where a name begins and ends.
    """
    pieces = {text: _PIECES.findall(_QUESTION_NUMBER.sub("Q: ", text)) for text in headings if key(text) not in raters}
    openings = Counter(parts[0] for parts in pieces.values() if parts)
    if max(openings.values(), default=0) < 2:
        return {}
    [(opening, _)] = openings.most_common(1)
    questions = {text: parts for text, parts in pieces.items() if parts[:1] == [opening]}
    shared_start = _shared_opening(list(questions.values()))
    shared_end = _shared_opening([parts[::-1] for parts in questions.values()])

    def names_between(start: int, end: int) -> dict[str, str]:
        middles = {text: "".join(parts[start : len(parts) - end]) for text, parts in questions.items()}
        return {text: re.split(r"[?\]]", middle)[0].strip(" _:[") for text, middle in middles.items()}

    def raters_named(cut: tuple[int, int]) -> int:
        return sum(key(name) in raters for name in names_between(*cut).values())

    cuts = [(start, end) for start in range(len(shared_start), 0, -1) for end in range(len(shared_end) + 1)]
    start, end = max(cuts, key=raters_named)
    names = names_between(start, end)
    # "Young men" and "Young women" open alike too, but are names.
    is_question = _QUESTION.search("".join(shared_start[:start])) or all("?" in text for text in questions)
    return names if is_question and all(names.values()) else {}


def _shared_opening(texts: list[list[str]]) -> list[str]:
    same = takewhile(lambda pieces: len(set(pieces)) == 1, zip(*texts, strict=False))
    return [pieces[0] for pieces in same]
