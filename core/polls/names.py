"""A group's name as a file writes it, and which names are groups."""

import difflib
import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache
from itertools import takewhile
from typing import NamedTuple

from .. import limits
from ..study.study import Group, Study, fold
from .choices import Findings

SAMPLE_SIZE = re.compile(r"[,;]? ?[(\[]?\b(?:unweighted |base:? )?n ?[=:] ?\d[\d,.' ]*[)\]]?$", re.IGNORECASE)
_FOOTNOTE = re.compile(r"(?:[*†‡§¹²³⁴⁵⁶⁷⁸⁹⁰ᵃᵇᶜᵈ]+|\[\^?(?:\d\d?|[a-z])\]|\(%\)|<sup>\w+</sup>)$")
_EMPHASIS = re.compile(r"(\*\*|__|[*_`])(.+?)\1(?!\w)")
_QUESTION_NUMBER = re.compile(r"^Q\d+\w*?[-.:) ]+(?=\S)")
ASKS = re.compile(
    r"[?\[]|^Q:|(\b|_)(you|your|rate|rating|feel\w*|opinion|warmth|therm\w*|ft|towards?|like)(\b|_)", re.IGNORECASE
)
_CODE_OF_A_LABEL = re.compile(r"^-?\d+ = (?:-?\d+\. )?")
_MOST_LISTED = 10


class Verdict(NamedTuple):
    is_group: bool
    doubt: str = ""


@lru_cache(maxsize=4096)  # a few names fill every row
def tidy(text: str) -> str:
    """Without bold marks, footnote marks or "(n=500)"."""
    name = _CODE_OF_A_LABEL.sub("", text)
    if emphasis := _EMPHASIS.match(name):
        name = emphasis[2] + name[emphasis.end() :]
    for ending in (_FOOTNOTE, SAMPLE_SIZE, _FOOTNOTE):
        name = ending.sub("", name).strip()
    return name or text


@lru_cache(maxsize=4096)
def key(text: str) -> str:
    """The same for every way of writing one name. R and Stata put dots or underscores for a heading's spaces."""
    return fold(re.sub(r"(?<=\w)[._](?=\w)", " ", tidy(text)).removesuffix("."))


def find_group(study: Study | None, text: str) -> Group | None:
    if not study:
        return None
    return study.find_group(text) or study.find_group(tidy(text)) or study.find_group(key(text))


def group_named(study: Study, text: str) -> Group:
    return find_group(study, text) or study.group_named(tidy(text))


def heading(text: str) -> str:
    return tidy(_QUESTION_NUMBER.sub("Q: ", text))


def shared_question(headings: list[str]) -> tuple[str, str]:
    """The words before and after the name in all of them. "Young men" and "Young women" ask nothing."""
    pieces = [re.findall(r"[^\W_]+|.", heading(text)) for text in headings]
    before = "".join(_shared_opening(pieces))
    after = "".join(reversed(_shared_opening([parts[::-1] for parts in pieces])))
    if len(headings) < 2 or not (ASKS.search(before) or "?" in after):
        return "", ""
    return before, re.sub(r"^[\w ]+", "", after)  # "cat people?" and "dog people?" keep their "people"


def _shared_opening(texts: list[list[str]]) -> list[str]:
    return [pieces[0] for pieces in takewhile(lambda pieces: len(set(pieces)) == 1, zip(*texts, strict=False))]


def between(frame: tuple[str, str], text: str) -> str:
    found = re.fullmatch("(.+)".join(map(re.escape, frame)), heading(text))
    return found[1].strip() if found else ""


def is_variable(text: str) -> bool:
    """ "Q2_1" or "V201151"."""
    return bool(re.fullmatch(r"[QqVv]\d[\w.]*|column \d+", text))


def near_miss(study: Study, name: str) -> Group | None:
    known = {key(text): group for group in study.groups for text in (group.name, group.phrase, *group.other_names)}
    close = difflib.get_close_matches(key(name), known, n=1, cutoff=0.8)
    return known[close[0]] if close else None


def lacked_by(study: Study, name: str) -> str:
    close = near_miss(study, name)
    hint = f'Did you mean "{close.name}"?' if close else f"Its groups are {listed(one.name for one in study.groups)}."
    return f'The study "{study.title}" has no group "{name[:60]}". {hint}'


def spellings(texts: Iterable[str]) -> dict[str, str]:
    """One name for all the ways in which a group is written: the first, unless that has dots for spaces."""
    distinct = list(dict.fromkeys(filter(None, texts)))
    limits.check_count(len(distinct), limits.TABLE_ROWS, "names", "Check which column has the groups.")
    by_key: dict[str, str] = {}
    for text in sorted(distinct, key=lambda text: " " not in tidy(text)):
        by_key.setdefault(key(text), tidy(text))
    limits.check_count(len(by_key), limits.POLL_NAMES, "names", "Check which column has the groups.")
    return {text: by_key[key(text)] for text in distinct}


def choose_groups(spelt: dict[str, str], judge: Callable[[str], Verdict], findings: Findings) -> dict[str, str]:
    """Those of `spelt` that are groups. The user's word beats the judge's."""
    skip, keep = ({key(name) for name in given} for given in (findings.choices.skip, findings.choices.keep))
    findings.names = list(dict.fromkeys(spelt.values()))
    for name in findings.names:
        verdict = judge(name)
        if verdict.doubt:
            findings.doubtful_names[name] = verdict.doubt
            findings.open_names += [] if key(name) in skip | keep else [name]
        if key(name) in skip or not (verdict.is_group or key(name) in keep):
            findings.skipped.append(name)
    if skipped := [f'"{name[:60]}"' for name in findings.skipped]:
        findings.notes.append(f"Set aside as not groups: {listed(skipped)}.")
    kept = {text: name for text, name in spelt.items() if name not in findings.skipped}
    limits.check_count(len(set(kept.values())), limits.GROUPS, "groups or more", "Split the poll in two.")
    for name in kept.values():
        limits.check_count(len(name), limits.NAME_CHARACTERS, f'characters in the name "{name[:30]}…"', "Shorten it.")
    return kept


def lookalikes(uses: Counter[str]) -> Iterator[str]:
    """With no study to check against, a misspelt name would pass for one more group."""
    groups = [name for name in uses if not re.search(r"\d", name)]
    for name in groups:
        commoner = [other for other in groups if uses[other] > uses[name]]
        if close := difflib.get_close_matches(name, commoner, n=1, cutoff=0.85):
            yield f'"{name}" and "{close[0]}" were read as two groups. If they are one, spell them alike.'


def listed(things: Iterable[str]) -> str:
    items = list(things)
    shown = ", ".join(items[:_MOST_LISTED])
    return shown if len(items) <= _MOST_LISTED else f"{shown} and {len(items) - _MOST_LISTED} more"
