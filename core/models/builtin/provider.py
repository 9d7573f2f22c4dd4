"""The provider behind `builtin:SIZE` and `builtin:PATH.gguf`."""

import json
import re
from collections.abc import Hashable, Iterable, Iterator
from contextlib import suppress
from functools import cached_property, partial
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ...errors import IntergroupError
from ...words import file_size
from ..model import LOCAL_MAX_TOKENS, Answer, Finish, Model, Prompt, TokenOdds, Usage, without_folder
from ..odds import Token, Tokens, opening_odds
from ..provider import Choice, Field, Form, Listener, Progress, Provider, Remedy, Removal, RequestError
from ..reasoning import MARKERS
from . import weights
from .engine import ENGINE, FIXED_DAY, Load, engine_problem

if TYPE_CHECKING:
    from httpx import Client

_SAMPLING = {"temperature": 0.8, "top_p": 0.9, "top_k": 40, "min_p": 0}  # Ollama's defaults
_SLOTS = 8
_SHORT_PROMPT_TOKENS, _LONG_PROMPT_TOKENS = 256, 8192
_USUAL_CACHE_BYTES_A_TOKEN = 160_000  # for a file of the user's: a little more than an 8B Llama's
_Q8_0 = "Q8_0"
# For each gigabyte of weights, on two laptop cores.
_USUAL_SECONDS_FOR_ODDS, _USUAL_SECONDS_A_TOKEN = 0.35, 0.04
_USUAL_ANSWER_TOKENS = 200
_ROOM_FOR_A_WORD = 32  # tokens: for markup, the word, and reasoning that is closed at once
_CANDIDATES = 200  # far more than are kept, so that a word at one in a million is found too
_END = b"<end>"  # a token with no text, such as the end of the reply
_PART_OF_A_CHARACTER = re.compile(r"(\\x..)+")
_DECIMALS = 4
_OWN_FILE = Choice("", "A GGUF file of your own", "Any chat model that llama.cpp can run")


class Builtin(Provider):
    title = "the built-in engine"
    label = "Built in"
    ready_names = tuple(weights.SIZES)
    example_names = (*ready_names, "PATH.gguf")
    caveat = "So small a model is for trying the method. It often gets facts wrong, and says little about larger ones."
    concurrency = _SLOTS
    one_model_at_a_time = True
    interruptible = True

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        self.builtin = weights.SIZES.get(model.name)
        if not self.builtin and not model.name.lower().endswith(".gguf"):
            raise IntergroupError(
                f'There is no built-in model "{model.name}". Choose {", ".join(weights.SIZES)}, or a .gguf file.'
            )

    @classmethod
    def resolve_address(cls, typed: str) -> str:
        if typed:
            raise IntergroupError("A built-in model runs inside Intergroup and has no address. Leave the address out.")
        return ""

    @classmethod
    def resolve_name(cls, typed: str) -> str:
        """A file is known by its whole path, so that it finds its answers from any folder."""
        return str(Path(typed).expanduser().resolve()) if typed.lower().endswith(".gguf") else typed

    @classmethod
    def title_of(cls, name: str) -> str:
        return weights.SIZES[name].title if name in weights.SIZES else Path(without_folder(name)).stem

    @classmethod
    def obstacle(cls) -> str:
        return engine_problem()

    @classmethod
    def setup_form(cls, address: str) -> Form:
        return Form(
            note=f"It runs on this computer, and needs no key. {cls.caveat}",
            choices=(*map(_choice, weights.SIZES.values()), _OWN_FILE),
            name_field=Field("The file's path", "~/Downloads/model.gguf"),
            opens_on=weights.largest_that_fits().name,
        )

    def current_revision(self) -> str:
        return self._revision if not self.builtin and self._weight_bytes else ""

    def describe(self, answers: Iterable[Answer]) -> str:
        engine = "llama.cpp"
        with suppress(PackageNotFoundError):
            engine += f" (xllamacpp {version('xllamacpp')})"
        if not self.builtin:
            made = f"{without_folder(self.model.name)}, run by {engine}"
        else:
            engines = set()
            for answer in answers:
                engines.add(f"{engine} in Q8_0" if _Q8_0 in answer.revision else "CTranslate2 in float32")
            made = f"{self.builtin.repository} (Apache-2.0), run by {' and '.join(sorted(engines)) or engine}"
        sampling = self._sampling
        return (
            f"{made}; temperature {sampling['temperature']:g}, top-p {sampling['top_p']}, top-k {sampling['top_k']}, "
            f"at most {self._max_tokens:,} tokens"
        )

    def download_size(self) -> int:
        return self.builtin.download_bytes if self.builtin and not self.builtin.file else 0

    def download(self, progress: Progress) -> None:
        if obstacle := self.obstacle():
            raise IntergroupError(obstacle)
        if self.builtin:
            weights.check_fits(self.builtin.title, self._memory_needed)  # before the download, not after it
            weights.fetch(self.builtin, progress)

    def loaded_for(self, prompt: Prompt) -> Hashable:
        return self.model.name, prompt.odds, self._max_tokens

    def most_at_once(self, prompt: Prompt) -> int:
        """One-word answers go one at a time, so that each reuses the opening of the last."""
        return 1 if prompt.odds or _is_long(prompt) else self._slots_that_fit

    def usual_seconds(self, prompt: Prompt) -> float:
        gigabytes = self._weight_bytes / 1e9
        if prompt.odds:
            return gigabytes * _USUAL_SECONDS_FOR_ODDS
        return gigabytes * _USUAL_SECONDS_A_TOKEN * min(self._max_tokens, _USUAL_ANSWER_TOKENS)

    def ask(self, prompt: Prompt, listener: Listener) -> Answer | None:
        import httpx

        with ENGINE.running(self._load_for(prompt)) as child:
            if not listener.wanted():
                return None
            try:
                if prompt.odds:
                    return _first_word(child.client, self._chat(prompt), listener.options, self._revision)
                with child.client.stream("POST", "/v1/chat/completions", json=self._request(prompt)) as response:
                    if response.is_error:
                        raise _refusal(json.loads(response.read()))
                    return self._read(_events(response.iter_lines()), listener)
            except httpx.HTTPStatusError as error:
                raise _refusal(error.response.json()) from None
            except httpx.HTTPError:
                raise RequestError(child.cause_of_death(), Remedy.STOP) from None

    def _request(self, prompt: Prompt) -> dict[str, Any]:
        streamed = {"stream": True, "stream_options": {"include_usage": True}}
        return self._chat(prompt) | streamed | self._sampling | {"max_tokens": self._max_tokens}

    def _chat(self, prompt: Prompt) -> dict[str, Any]:
        messages = prompt.messages(self.model.system_role)
        for message in messages:  # a typed "<|im_end|>" stays text
            message["content"] = message["content"].replace("<|", "<\u200b|")
        thinks = not prompt.odds and self.model.thinking not in (None, "off")
        return {
            "messages": messages,
            "chat_template_kwargs": {"enable_thinking": thinks, "date_string": f"{FIXED_DAY:%d %b %Y}"},
        }

    def _read(self, events: Iterable[dict[str, Any]], listener: Listener) -> Answer | None:
        text, usage = "", Usage()
        finish: Finish | None = None
        for event in events:
            if "error" in event:
                raise _refusal(event)
            if counts := event.get("usage"):
                usage = Usage(counts["prompt_tokens"], counts["completion_tokens"])
            for choice in event["choices"]:
                text += choice["delta"].get("content") or ""
                if choice["finish_reason"]:
                    finish = "stop" if choice["finish_reason"] == "stop" else "length"
            if listener.on_text:
                listener.on_text(text)
            if not (finish or listener.wanted()):
                return None
        if not finish:
            raise RequestError("The built-in engine broke off its answer. Ask again.", Remedy.RETRY)
        return Answer(text, finish, usage, self._revision)

    def _load_for(self, prompt: Prompt) -> Load:
        prompt_tokens = _LONG_PROMPT_TOKENS if _is_long(prompt) else _SHORT_PROMPT_TOKENS
        return Load(
            title=self.title_of(self.model.name),
            file=self._file,
            slots=self.most_at_once(prompt),
            context=prompt_tokens + (_ROOM_FOR_A_WORD if prompt.odds else self._max_tokens),
            memory_needed=self._memory_needed,
            own_template=not self.builtin,
        )

    @cached_property
    def _slots_that_fit(self) -> int:
        """This goes by the whole memory, so that all jobs agree. Their caches may take an eighth of it."""
        bytes_a_slot = (_SHORT_PROMPT_TOKENS + self._max_tokens) * self._cache_bytes_a_token
        return max(1, min(_SLOTS, weights.total_memory() // 8 // bytes_a_slot))

    @property
    def _file(self) -> Path:
        file = self.builtin.file if self.builtin else Path(self.model.name)
        if file and file.is_file():
            return file
        if self.builtin:
            missing = f"{self.builtin.title} is not downloaded yet. Download it in Setup."
            raise RequestError(self.obstacle() or missing, Remedy.STOP)
        raise RequestError(f"There is no file {self.model.name}. Check its name and folder.", Remedy.STOP)

    @property
    def _revision(self) -> str:
        return f"{self._file.stem} {_Q8_0}" if self.builtin else f"{self._weight_bytes:,} bytes"

    @property
    def _weight_bytes(self) -> int:
        if self.builtin:
            return self.builtin.converted_bytes
        file = Path(self.model.name)
        return file.stat().st_size if file.is_file() else 0

    @property
    def _cache_bytes_a_token(self) -> int:
        return self.builtin.cache_bytes_a_token if self.builtin else _USUAL_CACHE_BYTES_A_TOKEN

    @property
    def _memory_needed(self) -> int:
        return weights.memory_needed(self._weight_bytes, self._cache_bytes_a_token)

    @property
    def _max_tokens(self) -> int:
        return self.model.max_tokens or LOCAL_MAX_TOKENS

    @property
    def _sampling(self) -> dict[str, float]:
        return _SAMPLING if self.model.temperature is None else _SAMPLING | {"temperature": self.model.temperature}


def _is_long(prompt: Prompt) -> bool:
    """A long prompt may not fit the usual context. In any language, a token is rarely under two bytes."""
    return len((prompt.system + prompt.text).encode()) / 2 + 32 > _SHORT_PROMPT_TOKENS


def _events(lines: Iterable[str]) -> Iterator[dict[str, Any]]:
    for line in lines:
        if line.startswith("data: {"):
            yield json.loads(line.removeprefix("data: "))


def _refusal(body: dict[str, Any]) -> RequestError:
    said = body["error"]["message"]
    return RequestError(f"The built-in engine could not answer. Shorten the question. It said: {said}", Remedy.SKIP)


def _first_word(client: "Client", chat: dict[str, Any], options: tuple[str, ...], revision: str) -> Answer:
    """The engine is ours, so it can be asked what follows any opening. The answer's text is the likeliest one."""
    prompt = with_reasoning_closed(client.post("/apply-template", json=chat).raise_for_status().json()["prompt"])
    odds, usage = _odds(client, prompt, options)
    if odds[0].token.strip() in MARKERS:
        odds, usage = _odds(client, with_reasoning_closed(prompt + odds[0].token), options)
    rounded = tuple(TokenOdds(token, round(logprob, _DECIMALS)) for token, logprob in odds)
    text = _PART_OF_A_CHARACTER.sub("\ufffd", odds[0].token.removesuffix(_END.decode()))
    return Answer(text, "stop", usage, revision, odds=rounded)


def with_reasoning_closed(prompt: str) -> str:
    """Some chat templates open the model's reasoning, whatever they are told."""
    for opening, closing in MARKERS.items():
        if prompt.rstrip().endswith(opening):
            return f"{prompt.rstrip()}\n\n{closing}\n\n"
    return prompt


def _odds(client: "Client", prompt: str, options: tuple[str, ...]) -> tuple[tuple[TokenOdds, ...], Usage]:
    prompt_lengths = []

    def next_tokens(so_far: Tokens) -> list[Token]:
        request = {
            "prompt": [prompt, *(token.id for token in so_far)],
            "n_predict": 1,
            "n_probs": _CANDIDATES,
            # llama.cpp gives no odds with a token that is part of a character. The odds are from before this bias.
            "logit_bias": [["a", 1000]],
            "response_fields": ["completion_probabilities", "tokens_evaluated"],
        }
        reply = client.post("/completion", json=request).raise_for_status().json()
        prompt_lengths.append(reply["tokens_evaluated"])
        likeliest = reply["completion_probabilities"][0]["top_logprobs"]
        return [Token(bytes(entry["bytes"]) or _END, entry["logprob"], entry["id"]) for entry in likeliest]

    odds = opening_odds(next_tokens, options)
    return odds, Usage(prompt_lengths[0], len(prompt_lengths))


def _choice(builtin: weights.BuiltinModel) -> Choice:
    needed = file_size(weights.memory_needed(builtin.converted_bytes, builtin.cache_bytes_a_token))
    state = "Downloaded" if builtin.file else f"A download of {file_size(builtin.download_bytes)}"
    warning = "" if weights.fits(builtin) else "This model may not fit this computer's free memory or disk."
    removal = None
    if on_disk := builtin.bytes_on_disk:
        consequence = f"{builtin.title}, which frees {file_size(on_disk)}. Its answers stay."
        removal = Removal(consequence, partial(_remove, builtin))
    return Choice(builtin.name, builtin.title, f"{state}; needs {needed} of memory", warning, removal)


def _remove(builtin: weights.BuiltinModel) -> None:
    if not ENGINE.unload():
        raise IntergroupError("A built-in model is answering right now. Stop that run first.")
    builtin.remove()
