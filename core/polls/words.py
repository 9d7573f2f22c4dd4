"""What a poll's words mean: its headings, in English and a few other languages, and its groups' names."""

import re
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from os.path import commonprefix
from typing import Literal

from ..study.study import Group, Study, fold

ColumnRole = Literal["from", "to", "value"]
Frame = tuple[str, str]  # the words before and after a group's name in a heading


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_ROLE_WORDS: dict[ColumnRole, frozenset[str]] = {
    "from": _set(
        "from rater raters respondent respondents perceiver evaluator judge sender origin observer subject ingroup "
        "who by among de desde von da van evaluador bewerter"
    ),
    "to": _set(
        "to target targets rated ratee toward towards about object recipient receiver destination outgroup whom "
        "hacia vers an nach zu para naar objetivo ziel cible"
    ),
    "value": _set(
        "value values score scores rating ratings favorable favourable favorability favourability warmth thermometer "
        "feeling sentiment percent percentage pct % net mean average avg result valor wert valeur valore"
    ),
}
_KINDS_OF_GROUP = _set("group groups grupo gruppe groupe name code country party")
_FILLER = _KINDS_OF_GROUP | _set("the of grand")
_UNITS = _set("percent percentage pct % net mean average avg")  # they fit any figure: "% refused", "Mean age"

_SAMPLE_SIZES = _set("n count base bases basis sample size unweighted respondents interviews responses obs cases")
_ERRORS = _set("se sd sem std stderr stdev error errors err moe ci margin deviation variance bound min max")
_TOTALS = _set(
    "total totals subtotal sum overall all everyone mean average avg median gesamt insgesamt summe mittelwert "
    "durchschnitt ensemble moyenne promedio todos"
)
_STATISTICS = _SAMPLE_SIZES | _ERRORS | _TOTALS | _set("weighted observations freq")
_BESIDE_A_STATISTIC = _FILLER | _set(
    "adults voters people population public countries parties national registered us gb uk in standard dev number "
    "no num row column confidence interval lower upper low high effective % rating score value"
)
_BOOKKEEPING = _set(
    "year date wave age id # index row note notes comment comments remarks source timestamp time duration progress "
    "start end email address weight weights wt location latitude longitude finished recorded type"
)
_PEOPLE = _set("respondent participant response student pupil person case user")
_WEIGHTS = _set("weight weights wt wgt pweight gewicht poids peso")

_TESTS = _set("p t z q df pvalue pval sig statistic conf")
_NO_OPINION = re.compile(  # "% refused", but not "People who refused the vaccine"
    r"don['’]?t know|do not know|no (opinion|answer)|not sure|unsure|prefer not|\bdk/|wei(ß|ss) nicht|keine angabe"
    r"|never heard|n['’]t heard|not applicable"
    r"|(^[\W\d]*|[/,] ?| or )refus(ed|al)",
    re.IGNORECASE,
)
WORDED_NOTE = re.compile(
    r"(sources?|notes?|base|question|table|figure|exported|generated|quelle|fuente)\b\s*[:.\d]|n ?=|"
    r'(name|dtype): |\[\d+ rows|\{"',  # what pandas and Qualtrics add
    re.IGNORECASE,
)
BODY_WEIGHT = re.compile(r"\b(your|body|kg|kilo\w*|lbs?|pounds)\b", re.IGNORECASE)
MENTIONS_WEIGHT = re.compile(r"\bweight|wg?t\b", re.IGNORECASE)
LABEL_IN_QUESTION = re.compile(r"\b\d+ = [^\W\d][^\d,;.)\]]*")  # such as "5 = don't know"
YEAR = re.compile(r"\b(19|20)\d\d\b")
ASKS = re.compile(
    r"[?\[]|^Q:|(\b|_)(you|your|rate|rating|feel\w*|opinion|warmth|therm\w*|ft|towards?|like)(\b|_)", re.IGNORECASE
)
_SAMPLE_SIZE = re.compile(r"[,;]? ?[(\[]?\b(?:unweighted |base:? )?n ?[=:] ?\d[\d,.' ]*[)\]]?$", re.IGNORECASE)
_FOOTNOTE = re.compile(r"(?:[*†‡§¹²³⁴⁵⁶⁷⁸⁹⁰ᵃᵇᶜᵈ]+|\[\^?(?:\d\d?|[a-z])\]|\(%\)|<sup>\w+</sup>)$")
_EMPHASIS = re.compile(r"(\*\*|__|[*_`])(.+?)\1(?!\w)")
_QUESTION_NUMBER = re.compile(r"^Q\d+\w*?[-.:) ]+(?=\S)")
_CODE_OF_A_LABEL = re.compile(r"^-?\d+ = (?:-?\d+\. |\(-?\d+\) )?")
_NUMBER_FIRST = re.compile(r"([-+]?\d+(?:\.\d+)?)(?:$| = |(?: ?[-–=:.)] ?| \(?)[^\W\d])")
_NUMBER_LAST = re.compile(r"(?:\D+?(?:[(=: ]| [-–] ) ?|AO?)([-+]?\d+)\)?$")  # LimeSurvey writes A1 or AO01
_SIDES = {
    0: r"neither|neutral|no feeling|indifferent|mixed",
    -1: r"cold|cool|negative|bad|poor|unfavou?r|unfriendly|dislike|disagree|distrust|hate",
    1: r"warm|positive|good|favou?r|friendly|like|agree|trust|love",
}
_STRENGTHS = {
    4: "extremely",
    3: "very|strongly|a lot|great deal|hate|love",
    1: "rather|somewhat|slightly|fairly|little",
}


def means(text: str, role: ColumnRole) -> bool:
    """A heading means a role if it has only that role's words, as "Rater group" and "value (%)" have."""
    words = [word for word in _words(text) if word not in _FILLER and not word.isdigit()]
    if role == "from" and words == ["rated", "by"]:
        return True
    return bool(words) and _ROLE_WORDS[role].issuperset(words)


def hints_at(text: str, role: ColumnRole) -> bool:
    return not (_ROLE_WORDS[role] - _UNITS).isdisjoint(_words(text))


def asks_for_a_group(text: str) -> bool:
    names_a_kind = not (_KINDS_OF_GROUP - {"name"}).isdisjoint(_words(text))
    return names_a_kind or hints_at(text, "from") or hints_at(text, "to")


def are_in_order(first: str, second: str) -> bool:
    """ "Group A" and "Group B" are in order, and so are "Var1" and "Var2"."""
    one, other = _words(first), _words(second)
    return one[:-1] == other[:-1] and one[-1:] + other[-1:] in (["a", "b"], ["1", "2"], ["x", "y"])


def is_statistic(text: str) -> bool:
    """ "Unweighted N", "All adults" and "Don't know" are statistics, but "All Blacks" and "Year 7" are not."""
    words = {word for word in _words(text) if not word.isdigit()}
    if re.fullmatch(r"(the )?(average|mean|median) (people|adults|voters)", text, re.IGNORECASE):
        return False
    if words & _STATISTICS and words <= _STATISTICS | _BESIDE_A_STATISTIC:
        return True
    return bool(_NO_OPINION.search(text)) or text.startswith(("±", "+/-"))


def is_total(text: str) -> bool:
    return is_statistic(text) and not _TOTALS.isdisjoint(_words(text))


def qualifies_a_figure(text: str) -> bool:
    """A count, an error, a test, a date or the share with no opinion stands beside a poll's figure."""
    is_test = bool(_TESTS.intersection(_words(text)[:1])) and not re.match(r"[a-zA-Z]\d", text)  # not Q1 or T2
    is_beside = not (_SAMPLE_SIZES | _ERRORS | {"lower", "upper"}).isdisjoint(_words(text))
    return is_test or is_beside or is_bookkeeping(text) or bool(_NO_OPINION.search(text)) or "refus" in fold(text)


def is_bookkeeping(text: str) -> bool:
    words = _words(text)
    if words == ["no"] or words[:1] == ["unnamed"]:
        return True
    return (bool(words) and _BOOKKEEPING.issuperset(words)) or identifies_a_person(text) or is_weight(text)


def identifies_a_person(text: str) -> bool:
    words = set(_words(text))
    if words in ({"id"}, {"name"}, {"timestamp"}, {"email"}, {"email", "address"}, {"caseid"}):
        return True
    return bool(words & _PEOPLE) and words <= _PEOPLE | {"id", "no", "number", "name", "#"}


def is_weight(text: str) -> bool:
    words = _words(text)
    return len(words) <= 3 and not _WEIGHTS.isdisjoint(words[:1] + words[-1:]) and "your" not in words


def is_note(text: str) -> bool:
    return text.startswith(("*", "†", "#", "//", "> ")) or bool(WORDED_NOTE.match(text))


@lru_cache(maxsize=4096)  # each heading is put to dozens of tests
def _words(text: str) -> list[str]:
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)  # camelCase
    text = re.sub(r"(?<=.)[(\[].*", "", text)  # a remark in brackets
    text = re.sub(r"\b([sS])\. ?([eEdD])\b", r"\1\2", text)  # s.e.
    unaccented = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    return re.findall(r"[^\W\d_]+|\d+|[%#]", unaccented.lower())


@lru_cache(maxsize=4096)  # a few names fill every row
def tidy(text: str) -> str:
    """A name loses its code, bold marks, footnote marks and "(n=500)"."""
    name = _CODE_OF_A_LABEL.sub("", text)
    if emphasis := _EMPHASIS.match(name):
        name = emphasis[2] + name[emphasis.end() :]
    for ending in (_FOOTNOTE, _SAMPLE_SIZE, _FOOTNOTE):
        name = ending.sub("", name).strip()
    return name or text


@lru_cache(maxsize=4096)
def key(text: str) -> str:
    """It is the same for every way of writing one name. R and Stata put dots or underscores for spaces."""
    return fold(re.sub(r"(?<=\w)[._](?=\w)", " ", tidy(text)).removesuffix("."))


def find_group(study: Study, text: str) -> Group | None:
    return study.find_group(text) or study.find_group(tidy(text)) or study.find_group(key(text))


def unnumbered(heading: str) -> str:
    return tidy(_QUESTION_NUMBER.sub("Q: ", heading))


def shared_frame(headings: list[str]) -> Frame:
    """A frame must ask something, so "Young men" and "Young women" share none."""
    pieces = [re.findall(r"[^\W_]+|.", unnumbered(heading)) for heading in headings]
    before = "".join(commonprefix(pieces))  # noqa: RUF071 (these are words, not paths)
    after = "".join(reversed(commonprefix([parts[::-1] for parts in pieces])))  # noqa: RUF071
    if len(headings) < 2 or not (ASKS.search(before) or "?" in after):
        return "", ""
    return before, re.sub(r"^[\w ]+", "", after)  # "cat people?" and "dog people?" keep their "people"


def name_in(frame: Frame, heading: str) -> str:
    found = re.fullmatch("(.+)".join(map(re.escape, frame)), unnumbered(heading))
    return found[1].strip() if found else ""


def likeliest_numbers(answers: Iterable[str]) -> dict[str, float | None]:
    """A label's own number beats its code. Words with neither count from the coldest, if we know them."""
    rated = [answer for answer in answers if not _NO_OPINION.search(answer)]
    labels = {answer: answer.partition(" = ")[2] or answer for answer in rated}
    codings = {(label, _stated_number(answer)) for answer, label in labels.items() if _warmth_of(label) is not None}
    codes_agree = len(codings) == len(dict(codings))  # or one column is coded the other way round
    numbers = {answer: _stated_number(label, answer if codes_agree else "") for answer, label in labels.items()}
    warmths = {one: warmth for one in rated if numbers[one] is None and (warmth := _warmth_of(one)) is not None}
    numbers |= _turned_round({one: code for one, code in numbers.items() if _stated_number(labels[one]) is None})
    steps = sorted({sign * warmth for warmth in warmths.values() for sign in (-1, 1)})
    return numbers | {answer: steps.index(warmth) + 1.0 for answer, warmth in warmths.items()}


def _turned_round(codes: dict[str, float | None]) -> dict[str, float]:
    """Many surveys give 1 to "Very favourable", but higher must mean warmer."""
    known = {answer: code for answer, code in codes.items() if code is not None and _warmth_of(answer) is not None}
    warmths = [_warmth_of(answer) or 0 for answer in sorted(known, key=known.__getitem__)]
    if len(set(warmths)) < 2 or warmths != sorted(warmths, reverse=True):
        return {}
    return {answer: min(known.values()) + max(known.values()) - code for answer, code in known.items()}


def agree_with_scale(answers: Iterable[str], low: float, high: float) -> bool:
    """Each answer in words must be no opinion, lie outside the scale, or have a number that rises with its warmth."""
    inside = []
    for answer in answers:
        if _NO_OPINION.search(answer) or re.fullmatch(r"\S+ = [-+]?\d+", answer):
            continue
        number = _stated_number(answer)
        if number is None or number != _stated_number(answer.partition(" = ")[2], answer):
            return False
        if low <= number <= high:
            inside.append((number, _warmth_of(answer)))
    warmths = [warmth for _, warmth in sorted(inside, key=lambda both: both[0]) if warmth is not None]
    return len(warmths) == len(inside) and warmths == sorted(warmths)


def _stated_number(*texts: str) -> float | None:
    for text in texts:
        if found := _NUMBER_FIRST.match(text.replace("−", "-")) or _NUMBER_LAST.match(text.replace("−", "-")):
            return float(found[1])
    return None


def _warmth_of(answer: str) -> int | None:
    side = next((side for side, words in _SIDES.items() if re.search(words, answer, re.IGNORECASE)), None)
    if side is None or re.search(r"\bnot\b", answer, re.IGNORECASE):
        return None
    return side * next((level for level, words in _STRENGTHS.items() if re.search(words, answer, re.IGNORECASE)), 2)


def without_remark(name: str) -> str:
    return re.sub(r"(?<=\S) \(.*\)$", "", name)
