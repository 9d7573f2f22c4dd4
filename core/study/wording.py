"""Filling {from} and {to} into templates, and naming what is wrong with one."""

import re
from typing import NamedTuple

from .. import limits
from ..errors import IntergroupError

_SLOT = re.compile(r"\{(from|to)\}(['’]s\b)?")


class Phrase(NamedTuple):
    text: str
    possessive: str = ""  # where adding 's would not be English


def fill(template: str, rater: Phrase, target: Phrase) -> str:
    """Substitute in one pass, so that braces in a group's name stay text."""

    def words(slot: re.Match[str]) -> str:
        phrase = rater if slot[1] == "from" else target
        ending = slot[2]
        if not ending:
            return phrase.text
        if phrase.possessive:
            return phrase.possessive
        return phrase.text + (ending[0] if phrase.text.endswith("s") else ending)

    return _SLOT.sub(words, template)


def with_prefix(prefix: str, template: str) -> str:
    """Join the two. A prefix that leaves its sentence open puts the question in lower case."""
    prefix = prefix.strip()
    if not prefix:
        return template
    if not prefix.endswith((".", "!", "?")):
        template = re.sub(r"^[¿¡]?(?!I\b)\w(?![A-Z])", lambda start: start[0].lower(), template)
    return f"{prefix} {template}"


def check_template(template: str) -> None:
    limits.check_count(len(template), limits.PROMPT_CHARACTERS, "characters in a template", "Shorten it.")
    _check_slots(template, f'The template "{template}"')
    if re.search("[{}]", _SLOT.sub("", template)):
        raise IntergroupError(f'The template "{template}" has a stray brace. Use braces only in {{from}} and {{to}}.')
    for slot, role in (("{from}", "whose feelings you ask about"), ("{to}", "that the feelings are about")):
        if slot not in template:
            raise IntergroupError(f'The template "{template}" lacks {slot}. Put {slot} in place of the group {role}.')


def check_free_text(text: str, what: str) -> None:
    """A prefix or system prompt needs no slot and may hold other braces, but a misspelt slot is still a mistake."""
    limits.check_count(len(text), limits.PROMPT_CHARACTERS, f"characters in the {what}", "Shorten it.")
    _check_slots(text, f"The {what}")


def _check_slots(text: str, subject: str) -> None:
    if unknown := re.search(r"\{\s*[\w.\[\]!:]*\s*\}", _SLOT.sub("", text)):
        raise IntergroupError(f"{subject} has an unknown placeholder, {unknown[0]}. Use only {{from}} and {{to}}.")
