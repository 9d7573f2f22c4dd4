"""What the providers with a server share: finding a style of request that it takes, and making an answer of its reply.

Servers differ in what they let a request hold. We find out by asking, and remember it while the program runs.
"""

import re
from abc import abstractmethod
from dataclasses import dataclass, field, replace
from typing import ClassVar

from ... import limits
from .. import keys
from ..model import LIKELIEST_TOKENS, Answer, Finish, Model, Prompt, Usage, storable
from ..odds import odds_of_reply
from ..provider import Listener, Provider, Remedy, RequestError
from ..reasoning import has_marker, missing_opening
from . import faults, http
from .faults import RefusedError

WORD_TOKENS = 16  # room for one word and what follows it. Some servers refuse a smaller cap.
THINKING_TOKENS = 256  # for a model whose thinking can't be turned off, unless the user sets a cap
FEWER_LIKELIEST_TOKENS = 5  # as many as any server with probabilities gives
_ABOUT_THINKING = re.compile("reason|think|template", re.IGNORECASE)
_MAY_BE_ABOUT_ODDS = (faults.ODDS, faults.THINKING, faults.STREAMING, faults.FORBIDDEN, faults.BAD_REQUEST)

# The many names that servers give to the end of an answer. Only one known to be good makes the answer whole.
_WHOLE = ("stop", "eos", "eos_token", "end", "end_turn", "stop_sequence", "complete", "completed", "normal")
_FILTERED = (
    *("content_filter", "content_filtered", "safety", "recitation", "prohibited_content", "blocklist", "spii"),
    *("sensitive", "guardrail_intervened", "error_toxic", "refusal"),
)
_BROKEN = (
    *("error", "abort", "aborted", "cancelled", "timeout", "network_error", "insufficient_system_resource"),
    *("load", "unload"),
)
_END_OF_SENTENCE = re.compile(r"[.!?\u3002\uff01\uff1f]\W*$")


@dataclass(frozen=True)
class RequestStyle:
    other_cap_name: bool = False  # max_completion_tokens where we would send max_tokens, or the reverse
    streams: bool = True
    streams_usage: bool = True
    # The rest is for one-word questions alone.
    likeliest: int = LIKELIEST_TOKENS  # how many tokens' odds to ask for
    gave_odds: bool = False
    thinking_switch: int = 0  # which of the protocol's ways to turn thinking off is sent, counting from 1
    word_cap: int | None = WORD_TOKENS

    def cap(self, model: Model, prompt: Prompt) -> int | None:
        if prompt.odds and self.word_cap:
            return min(self.word_cap, model.max_tokens or self.word_cap)
        return model.max_tokens


@dataclass
class _Search:
    """One question has been put in these styles, ending with the one to try now."""

    styles: list[RequestStyle]
    model_thinks: bool = False


@dataclass
class Reply:
    """This holds what has arrived so far. A plain reply comes in one piece, and a stream in many."""

    text: str = ""
    refusal: str = ""
    reasoned_apart: bool = False
    ending: object = None
    served_by: str = ""
    revision: str = ""
    usage: Usage = field(default_factory=Usage)
    logprobs: list[object] = field(default_factory=list)


_styles: dict[tuple[Model, bool], RequestStyle] = {}  # those that got an answer, by model and by whether odds are asked
_hidden_openings: dict[Model, str] = {}  # where a chat template opens the model's reasoning, so that no reply shows it


class Server(Provider):
    thinking_switches: ClassVar[int] = 0

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self._searches: dict[Prompt, _Search] = {}

    @abstractmethod
    def send(self, prompt: Prompt, style: RequestStyle, listener: Listener, reply: Reply) -> bool:
        """Send one request, and fill in the reply. Return False if it hung up."""

    def is_learning(self, prompt: Prompt) -> bool:
        may_be_refused = prompt.odds or self.model.max_tokens != self.default_max_tokens
        return may_be_refused and self._kind(prompt) not in _styles

    def ask(self, prompt: Prompt, listener: Listener) -> Answer | None:
        first_guess = RequestStyle() if self.model.thinking in (None, "off") else RequestStyle(word_cap=None)
        search = self._searches.setdefault(prompt, _Search([_styles.get(self._kind(prompt), first_guess)]))
        style, reply = search.styles[-1], Reply()
        try:
            if not self.send(prompt, style, listener, reply):
                return None
            answer = self._answer_of(reply, listener.options)
        except RequestError as error:
            if reply.text or reply.usage.total:
                error.usage = reply.usage
            answer = self._answer_in_error(error, prompt, search)

        is_cut_before_its_word = answer.finish == "length" and not any(map(str.isalnum, answer.text))
        if is_cut_before_its_word and style.word_cap == WORD_TOKENS and prompt.odds:
            search.model_thinks = True
            self._try_next(search, self._without_thinking(style), answer.usage)
        if answer.odds:
            style = replace(style, gave_odds=True)
        is_news = style != search.styles[0] or self._kind(prompt) not in _styles  # a slow answer must not undo learning
        if is_news and answer.finish != "filter":
            _styles[self._kind(prompt)] = style
        del self._searches[prompt]
        if prompt.odds and answer.finish == "length" and not is_cut_before_its_word:
            return replace(answer, finish="stop")  # only the first word was wanted
        return answer

    def add_text(self, reply: Reply, text: str, listener: Listener) -> None:
        reply.text += storable(text)
        if len(reply.text) > limits.REPLY_BYTES:
            raise http.endless(self.model.address)
        if text and listener.on_text:
            listener.on_text(reply.text)

    def _kind(self, prompt: Prompt) -> tuple[Model, bool]:
        return self.model.without_system_prompt, prompt.odds

    def _answer_of(self, reply: Reply, options: tuple[str, ...]) -> Answer:
        raw, finish = keys.without_keys(reply.text), self._finish_of(reply)
        if not raw.strip() and reply.refusal:
            raw, finish = keys.without_keys(storable(reply.refusal)), "refusal"
        if opening := missing_opening(raw):
            _hidden_openings[self.model.without_system_prompt] = opening
        if finish == "length" and not has_marker(raw):
            raw = _hidden_openings.get(self.model.without_system_prompt, "") + raw
        name = keys.without_keys(storable(reply.served_by))[: limits.NAME_CHARACTERS]
        answer = Answer(raw, finish, reply.usage, reply.revision, served_by=name)
        return replace(answer, odds=odds_of_reply(reply.logprobs, answer, reply.reasoned_apart, options))

    def _finish_of(self, reply: Reply) -> Finish:
        name = str(reply.ending or "").partition(":")[0].strip().lower()  # as in "content_filter: PROHIBITED_CONTENT"
        if name in _BROKEN:
            raise http.dropped(self.model.address)
        if name in _FILTERED:
            return "filter"
        if name in _WHOLE:
            return "stop"
        if not name and _END_OF_SENTENCE.search(reply.text[-20:]):  # some servers never say
            return "stop"
        return "length"

    def _answer_in_error(self, error: RequestError, prompt: Prompt, search: _Search) -> Answer:
        """Two kinds of refusal are that question's outcome. For any other this raises, with the next style ready."""
        if not isinstance(error, RefusedError):
            raise error
        if error.fault is faults.FILTERED:
            return Answer("", "filter")
        if error.fault is faults.CAP_REACHED:
            return Answer("", "length")
        self._try_next(search, self._after_refusal(error, prompt, search), error.usage)
        raise error

    def _try_next(self, search: _Search, style: RequestStyle, usage: Usage | None) -> None:
        """Have the engine send the question again, unless that style has been tried."""
        if style not in search.styles:
            search.styles.append(style)
            raise RequestError(f"{self.model.address} needs another style of request.", Remedy.RESEND, usage=usage)

    def _after_refusal(self, error: RefusedError, prompt: Prompt, search: _Search) -> RequestStyle:
        """Return the next style to try, or the same one if no other would help."""
        style, switch = search.styles[-1], search.styles[-1].thinking_switch
        if error.fault is faults.CAP_NAME:
            renamed = replace(style, other_cap_name=not style.other_cap_name)
            return replace(style, word_cap=None) if prompt.odds and renamed in search.styles else renamed
        if error.fault is faults.STREAMING and not prompt.odds:
            return replace(style, streams_usage=False) if style.streams_usage else replace(style, streams=False)
        if not prompt.odds or error.fault not in _MAY_BE_ABOUT_ODDS:
            return style
        if search.model_thinks and switch:
            return self._without_thinking(style)
        if style.gave_odds or not style.likeliest:
            return style
        if switch < self._switches and _ABOUT_THINKING.search(str(error)):  # some give probabilities only without it
            return replace(style, thinking_switch=switch + 1)
        if style.likeliest > FEWER_LIKELIEST_TOKENS:
            return replace(style, likeliest=FEWER_LIKELIEST_TOKENS)
        if self._switches and not switch:
            return replace(style, thinking_switch=1)
        return replace(style, likeliest=0, thinking_switch=0)

    def _without_thinking(self, style: RequestStyle) -> RequestStyle:
        """Return the next way to turn thinking off, or else a little room for it."""
        if style.thinking_switch < self._switches:
            return replace(style, thinking_switch=style.thinking_switch + 1)
        return replace(style, thinking_switch=0, word_cap=self.model.max_tokens or THINKING_TOKENS)

    @property
    def _switches(self) -> int:
        """None are tried on a model that the user wants to think."""
        return self.thinking_switches if self.model.thinking in (None, "off") else 0
