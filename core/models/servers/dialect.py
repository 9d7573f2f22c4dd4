"""Servers differ in what they let a request hold. We find out by asking, and remember it while the program runs."""

from collections.abc import Callable
from dataclasses import dataclass, replace

from ..model import Answer, Model, Prompt, Usage
from . import faults
from .faults import Fault, RefusedError

WORD_TOKENS = 16  # room for one word. Some servers refuse a smaller cap.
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
    asks_odds: bool = True
    gave_odds: bool = False
    thinking_off: bool = False
    word_cap: int | None = WORD_TOKENS

    def cap(self, model: Model, prompt: Prompt) -> int | None:
        if prompt.odds and self.word_cap:
            return min(self.word_cap, model.max_tokens or self.word_cap)
        return model.max_tokens


_learned: dict[tuple[str, str, str, str | None], Dialect] = {}


def ask(
    model: Model, prompt: Prompt, send: Callable[[Dialect], Answer | None], smallest_cap: int = WORD_TOKENS
) -> Answer | None:
    """Send a prompt in one dialect after another. Only a dialect that got an answer is remembered."""
    key = (model.provider, model.address, model.name, model.thinking)
    first = dialect = _learned.get(key) or _first_guess(model)
    tried, spent = {dialect}, Usage()
    while True:
        try:
            answer = send(dialect)
        except RefusedError as error:
            if error.fault is faults.FILTERED:  # that question's outcome, not a fault
                return Answer("", "filter", spent)
            dialect = _after_refusal(dialect, error.fault, model, prompt, tried)
            if dialect in tried:
                raise
            tried.add(dialect)
            continue
        if answer is None:
            return None
        spent += answer.usage
        if not _cut_before_its_word(answer) or dialect.cap(model, prompt) == model.max_tokens:
            break
        dialect = replace(dialect, word_cap=None if dialect.word_cap == WORD_TOKENS else WORD_TOKENS)

    dialect = _after_answer(dialect, answer, smallest_cap)
    if dialect != first:
        _learned[key] = dialect
    if prompt.odds and answer.finish == "length" and not _cut_before_its_word(answer):
        answer = replace(answer, finish="stop")  # only the first word was wanted
    return replace(answer, usage=spent)


def _after_answer(dialect: Dialect, answer: Answer, smallest_cap: int) -> Dialect:
    if not answer.odds:
        return dialect
    if dialect.word_cap and answer.text[:1].isalpha():  # the first token is all that is needed of this model
        return replace(dialect, gave_odds=True, word_cap=smallest_cap)
    return replace(dialect, gave_odds=True)


def _first_guess(model: Model) -> Dialect:
    return Dialect() if model.thinking in (None, "off") else Dialect(word_cap=None)


def _after_refusal(dialect: Dialect, fault: Fault, model: Model, prompt: Prompt, tried: set[Dialect]) -> Dialect:
    """The next dialect to try, or the same one if no other would help."""
    renamed = replace(dialect, other_cap_name=not dialect.other_cap_name)
    if fault is faults.CAP_NAME and renamed not in tried:
        return renamed
    if fault is faults.STREAMING and not prompt.odds:
        return replace(dialect, streams=dialect.streams_usage, streams_usage=False)
    if not prompt.odds or dialect.gave_odds or fault not in _MAY_BE_ABOUT_ODDS or not dialect.asks_odds:
        return dialect
    if not dialect.thinking_off and model.thinking is None:  # some models give probabilities only then
        return replace(dialect, thinking_off=True)
    return replace(dialect, asks_odds=False, thinking_off=False, word_cap=None)


def _cut_before_its_word(answer: Answer) -> bool:
    return answer.finish == "length" and not any(character.isalnum() for character in answer.text)
