"""What the words around a poll's figures mean, in English and a few other languages."""

import re
import unicodedata
from functools import lru_cache
from typing import Literal

ColumnRole = Literal["from", "to", "value"]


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
_NO_OPINION = re.compile(
    r"don['’]?t know|do not know|no (opinion|answer)|not sure|unsure|prefer not|\bdk/"
    r"|(^[\W\d]*|[/,] ?| or )refus(ed|al)",
    re.IGNORECASE,
)
_WORDED_NOTE = re.compile(
    r"(sources?|notes?|base|question|table|figure|exported|generated|quelle|fuente)\b\s*[:.\d]|n ?=|"
    r'(name|dtype): |\[\d+ rows|\{"',  # what pandas and Qualtrics add
    re.IGNORECASE,
)


def means(text: str, role: ColumnRole) -> bool:
    """Whether a heading is made of nothing but this role's words: "Rater group", "value (%)"."""
    if role == "to" and _words(text) == ["a"]:  # Spanish, French and Italian; but "Group A" is not
        return True
    words = [word for word in _words(text) if word not in _FILLER and not word.isdigit()]
    if role == "from" and words == ["rated", "by"]:
        return True
    return bool(words) and _ROLE_WORDS[role].issuperset(words)


def hints_at(text: str, role: ColumnRole) -> bool:
    return not (_ROLE_WORDS[role] - _UNITS).isdisjoint(_words(text))


def asks_for_a_group(text: str) -> bool:
    """ "Party", "Which group are you in?", or the top left cell of a matrix."""
    names_a_kind = not (_KINDS_OF_GROUP - {"name"}).isdisjoint(_words(text))
    return names_a_kind or hints_at(text, "from") or hints_at(text, "to")


def are_in_order(first: str, second: str) -> bool:
    """ "Group A" and "Group B", or "Var1" and "Var2"."""
    one, other = _words(first), _words(second)
    return one[:-1] == other[:-1] and one[-1:] + other[-1:] in (["a", "b"], ["1", "2"], ["x", "y"])


def is_statistic(text: str) -> bool:
    """ "Unweighted N", "Std. err.", "All adults" or "Don't know", but not "All Blacks" or "Year 7"."""
    words = {word for word in _words(text) if not word.isdigit()}
    if re.fullmatch(r"(the )?(average|mean|median) (people|adults|voters)", text, re.IGNORECASE):
        return False
    if words & _STATISTICS and words <= _STATISTICS | _BESIDE_A_STATISTIC:
        return True
    return is_no_opinion(text) or text.startswith(("±", "+/-"))


def is_no_opinion(text: str) -> bool:
    """ "Don't know" or "% refused", but not "People who refused the vaccine"."""
    return bool(_NO_OPINION.search(text))


def is_total(text: str) -> bool:
    return is_statistic(text) and not _TOTALS.isdisjoint(_words(text))


def opens_like_a_total(text: str) -> bool:
    return _words(text)[:1] in (["all"], ["total"], ["overall"])


def is_sample_size(text: str) -> bool:
    return is_statistic(text) and not _SAMPLE_SIZES.isdisjoint(_words(text))


def qualifies_a_figure(text: str) -> bool:
    """A count, an error, a test or the share with no opinion: it stands beside a poll's figure."""
    beside = _SAMPLE_SIZES | _ERRORS | {"lower", "upper"}
    is_test = bool(_TESTS.intersection(_words(text)[:1])) and not re.match(r"[a-zA-Z]\d", text)  # not Q1 or T2
    return is_test or not beside.isdisjoint(_words(text)) or is_no_opinion(text) or "refus" in text.lower()


def is_bookkeeping(text: str) -> bool:
    """ "Year", "Notes" or "Respondent ID"."""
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
    return len(words) <= 3 and not _WEIGHTS.isdisjoint(words[:1] + words[-1:])


def is_worded_note(text: str) -> bool:
    return bool(_WORDED_NOTE.match(text))


def is_note(text: str) -> bool:
    return text.startswith(("*", "†", "#", "//", "> ")) or is_worded_note(text)


@lru_cache(maxsize=4096)  # each heading is put to dozens of tests
def _words(text: str) -> list[str]:
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text)  # camelCase
    text = re.sub(r"(?<=.)[(\[].*", "", text)  # a remark in brackets
    text = re.sub(r"\b([sS])\. ?([eEdD])\b", r"\1\2", text)  # s.e.
    unaccented = "".join(char for char in unicodedata.normalize("NFKD", text) if not unicodedata.combining(char))
    return re.findall(r"[^\W\d_]+|\d+|[%#]", unaccented.lower())
