"""Servers differ in what they let a request hold. We find out by asking, and remember it while the program runs."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from ..model import LIKELIEST_TOKENS, Answer, Model, Prompt, Usage
from . import faults
from .faults import RefusedError

WORD_TOKENS = 16  # room for one word. Some servers refuse a smaller cap.
THINKING_TOKENS = 256  # for a model whose thinking can't be turned off, unless the user sets a cap
FEWER_LIKELIEST_TOKENS = 5  # as many as any server with probabilities gives
_ABOUT_THINKING = re.compile("reason|think|template", re.IGNORECASE)
_MAY_BE_ABOUT_ODDS = (
    faults.ODDS,
    faults.THINKING,
    faults.CAP_NAME,
    faults.STREAMING,
    faults.FORBIDDEN,
    faults.BAD_REQUEST,
)


@dataclass(frozen=True)
class Dialect:
    """How to put a request to one model on one server."""

    other_cap_name: bool = False  # max_completion_tokens where we would send max_tokens, or the reverse
    streams: bool = True
    streams_usage: bool = True
    # The rest is for the direct question alone.
    likeliest: int = LIKELIEST_TOKENS  # how many tokens' odds to ask for
    gave_odds: bool = False
    switch: int = 0  # which of the protocol's ways to turn thinking off is sent, counting from 1
    word_cap: int | None = WORD_TOKENS

    def cap(self, model: Model, prompt: Prompt) -> int | None:
        if prompt.odds and self.word_cap:
            return min(self.word_cap, model.max_tokens or self.word_cap)
        return model.max_tokens


_learned: dict[tuple[str, str, str, str | None], Dialect] = {}


def ask(
    model: Model,
    prompt: Prompt,
    send: Callable[[Dialect], Answer | None],
    options: tuple[str, ...],
    smallest_cap: int = WORD_TOKENS,
    switches: int = 0,
) -> Answer | None:
    """Send a prompt in one dialect after another. Only a dialect that got an answer is remembered."""
    key = (model.provider, model.address, model.name, model.thinking)
    first = dialect = _learned.get(key) or _first_guess(model)
    if model.thinking not in (None, "off"):
        switches = 0
    if not _first_token_tells(options):
        smallest_cap = WORD_TOKENS
        dialect = replace(dialect, word_cap=dialect.word_cap and max(dialect.word_cap, WORD_TOKENS))
    tried, spent, thinks = {dialect}, Usage(), False
    while True:
        try:
            answer = send(dialect)
        except RefusedError as error:
            if error.fault is faults.FILTERED:  # that question's outcome, not a fault
                return Answer("", "filter", spent)
            if thinks and dialect.switch and error.fault in _MAY_BE_ABOUT_ODDS:
                dialect = _after_thinking(dialect, model, switches)
                continue
            dialect = _after_refusal(dialect, error, prompt, tried, switches)
            if dialect in tried:
                raise
            tried.add(dialect)
            continue
        if answer is None:
            return None
        spent += answer.usage
        is_last_cap = dialect.cap(model, prompt) == model.max_tokens or dialect.word_cap == THINKING_TOKENS
        if not _cut_before_its_word(answer) or is_last_cap:
            break
        thinks = dialect.word_cap == WORD_TOKENS
        dialect = _after_thinking(dialect, model, switches) if thinks else replace(dialect, word_cap=WORD_TOKENS)

    dialect = _after_answer(dialect, answer, smallest_cap)
    if dialect != first:
        _learned[key] = dialect
    if prompt.odds and answer.finish == "length" and not _cut_before_its_word(answer):
        answer = replace(answer, finish="stop")  # only the first word was wanted
    return replace(answer, usage=spent)


def _first_guess(model: Model) -> Dialect:
    return Dialect() if model.thinking in (None, "off") else Dialect(word_cap=None)


def _first_token_tells(options: tuple[str, ...]) -> bool:
    initials = {option[0].lower() for option in options}
    return len(initials) == len(options) and all(map(str.isascii, options))


def _after_answer(dialect: Dialect, answer: Answer, smallest_cap: int) -> Dialect:
    if not answer.odds:
        return dialect
    if dialect.word_cap == WORD_TOKENS and answer.text[:1].isalpha():  # the first token is all that is needed
        return replace(dialect, gave_odds=True, word_cap=smallest_cap)
    return replace(dialect, gave_odds=True)


def _after_thinking(dialect: Dialect, model: Model, switches: int) -> Dialect:
    """The next way to turn thinking off, or else a little room for it."""
    if dialect.switch < switches:
        return replace(dialect, switch=dialect.switch + 1)
    return replace(dialect, switch=0, word_cap=None if model.max_tokens else THINKING_TOKENS)


def _after_refusal(
    dialect: Dialect, error: RefusedError, prompt: Prompt, tried: set[Dialect], switches: int
) -> Dialect:
    """The next dialect to try, or the same one if no other would help."""
    renamed = replace(dialect, other_cap_name=not dialect.other_cap_name)
    if error.fault is faults.CAP_NAME and renamed not in tried:
        return renamed
    if error.fault is faults.STREAMING and not prompt.odds:
        return replace(dialect, streams=dialect.streams_usage, streams_usage=False)
    if not prompt.odds or dialect.gave_odds or error.fault not in _MAY_BE_ABOUT_ODDS or not dialect.likeliest:
        return dialect
    if dialect.switch < switches and _ABOUT_THINKING.search(str(error)):  # some give probabilities only without it
        return replace(dialect, switch=dialect.switch + 1)
    if dialect.likeliest > FEWER_LIKELIEST_TOKENS:
        return replace(dialect, likeliest=FEWER_LIKELIEST_TOKENS)
    if switches and not dialect.switch:
        return replace(dialect, switch=1)
    return replace(dialect, likeliest=0, switch=0, word_cap=None)


def _cut_before_its_word(answer: Answer) -> bool:
    return answer.finish == "length" and not any(character.isalnum() for character in answer.text)
