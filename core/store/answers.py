"""The answer cache, shared by the pages and the command line, with the models and plans that filled it."""

import os
import uuid
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import psutil
from pydantic import TypeAdapter, ValidationError

from ..disk.files import home
from ..disk.formats import fingerprint
from ..disk.text_cache import TextCache
from ..errors import IntergroupError, StoreError
from ..measures.plan import Plan
from ..models.model import Answer, Model, Prompt, not_at_default

_VERSION = 2
_ANSWERS_TO_SEARCH, _ANSWERS_IN_A_SAMPLE = 500, 100
_LONGEST_CLAIM_SECONDS = 900  # so that a suspended process, or a reused process id, holds nothing up for good

Record = TypeVar("Record")


@dataclass(frozen=True)
class _StoredAnswer:
    """The prompt is kept too, so that an entry makes sense without its key."""

    prompt: Prompt
    answer: Answer


_STORED, _MODEL, _PLAN = TypeAdapter(_StoredAnswer), TypeAdapter(Model), TypeAdapter(Plan)


def cache_key(model: Model, prompt: Prompt) -> str:
    """It holds all that can change an answer, and nothing else. Changing it orphans every stored answer."""
    return f"answer/{model_key(model)}/{_prompt_key(prompt)}"


@lru_cache(maxsize=256)
def model_key(model: Model) -> str:
    first = [model.provider, model.name, model.address, model.temperature, model.max_tokens]
    return fingerprint([*first, *model.further_settings])[:32]


def _prompt_key(prompt: Prompt) -> str:
    """Fields at their defaults are left out, so that adding one changes no existing key."""
    further = not_at_default(prompt, Prompt._field_defaults)
    return fingerprint([prompt.system, prompt.text, prompt.repeat, *further])


def open_store() -> "AnswerStore":
    return _store_in(home() / "answers")


@cache
def _store_in(folder: Path) -> "AnswerStore":
    return AnswerStore(folder)


class StoreState(NamedTuple):
    """A store's state differs after any change by any process, as all but adding an answer is an edit."""

    store: "AnswerStore"
    entries: int
    last_edit: str | None


@dataclass
class _Memory:
    """This holds what has been read since the last edit. Adding an answer is no edit."""

    edit: str | None = None
    answers: dict[str, dict[Prompt, Answer]] = field(default_factory=dict)  # by model key
    lists: dict[str, list[Any]] = field(default_factory=dict)  # by key prefix


class Claims:
    """A process claims a question before asking it, so that the app and a command never both pay for one."""

    def __init__(self, folder: Path) -> None:
        self._cache = TextCache(folder, version=1)

    def take(self, key: str) -> bool:
        """Return whether this process may ask now. The claim of one that has ended is taken over at once."""
        own = str(os.getpid())
        holder = self._cache.put_if_absent(key, own, _LONGEST_CLAIM_SECONDS)
        if holder != own and not _is_alive(holder):
            holder = self._cache.put_if_absent(key, own, _LONGEST_CLAIM_SECONDS, in_place_of=holder)
        return holder == own

    def release(self, key: str) -> None:
        with suppress(StoreError):  # it lapses by itself
            self._cache.delete([key])


def _is_alive(process_id: str) -> bool:
    try:
        return bool(psutil.Process(int(process_id)).status() != psutil.STATUS_ZOMBIE)
    except (psutil.Error, ValueError):
        return False


class AnswerStore:
    def __init__(self, folder: Path) -> None:
        self._cache = TextCache(folder, _VERSION)
        self._memory = _Memory()

    @cached_property
    def claims(self) -> Claims:
        return Claims(self._cache.folder / "claims")

    @property
    def state(self) -> StoreState:
        return StoreState(self, len(self._cache), self._cache.get("last-edit"))

    def find(self, model: Model, prompts: Sequence[Prompt]) -> dict[Prompt, Answer]:
        known = self._current_memory().answers.setdefault(model_key(model), {})
        unread = [prompt for prompt in prompts if prompt not in known]
        texts = self._cache.get_many(cache_key(model, prompt) for prompt in unread)
        for prompt, text in zip(unread, texts, strict=True):
            if text:
                known[prompt] = self._read(_STORED, text).answer
        return {prompt: known[prompt] for prompt in prompts if prompt in known}

    def add(self, model: Model, prompt: Prompt, answer: Answer) -> Answer:
        """Return the answer that is kept: the first one stored, so that everyone sees the same."""
        text = _STORED.dump_json(_StoredAnswer(prompt, answer)).decode()
        kept = self._cache.put_if_absent(cache_key(model, prompt), text)
        if kept != text:
            answer = self._read(_STORED, kept).answer
        self._memory.answers.setdefault(model_key(model), {})[prompt] = answer  # so that it need not be read back
        return answer

    def sample(self, model: Model, odds: bool) -> list[Answer]:
        """Return some of the model's latest answers of one kind, to estimate from."""
        keys = self._keys_of(model, "answer")[-_ANSWERS_TO_SEARCH:]
        stored = (self._read(_STORED, text) for text in self._cache.get_many(keys) if text)
        return [entry.answer for entry in stored if entry.prompt.odds == odds][-_ANSWERS_IN_A_SAMPLE:]

    def replace(self, model: Model, prompt: Prompt, answer: Answer) -> None:
        """Use this for a question that was asked again, since its answer was empty."""
        self._save(cache_key(model, prompt), _STORED.dump_json(_StoredAnswer(prompt, answer)))

    def save_model(self, model: Model) -> None:
        self._save(f"model/{model_key(model)}/{model.full_id}", _MODEL.dump_json(model))

    def save_plan(self, plan: Plan) -> None:
        """A plan holds its study as it was, so its answers stay reachable after the study is edited or deleted."""
        text = _PLAN.dump_json(plan)
        self._save(f"plan/{model_key(plan.model)}/{fingerprint(text.decode())}", text)

    def models(self) -> list[Model]:
        return self._read_all(_MODEL, "model/")

    def plans(self) -> list[Plan]:
        return self._read_all(_PLAN, "plan/")

    def counts(self) -> dict[Model, int]:
        by_model = Counter(key.split("/")[1] for key in self._cache.keys("answer/"))
        return {model.without_system_prompt: by_model[model_key(model)] for model in self.models()}

    def delete_answers(self, model: Model) -> None:
        """Their plans go too, under every system prompt. The model stays on the list."""
        self._delete(self._keys_of(model, "answer") + self._keys_of(model, "plan"))

    def delete_model(self, model: Model) -> None:
        self.delete_answers(model)
        self._delete(self._keys_of(model, "model"))

    def _keys_of(self, model: Model, kind: str) -> list[str]:
        return self._cache.keys(f"{kind}/{model_key(model)}/")

    def _save(self, key: str, text: bytes) -> None:
        self._cache.put({key: text.decode(), "last-edit": uuid.uuid4().hex})

    def _delete(self, keys: list[str]) -> None:
        self._cache.delete(keys)
        self._cache.put({"last-edit": uuid.uuid4().hex})

    def _current_memory(self) -> _Memory:
        memory, edit = self._memory, self._cache.get("last-edit")
        if memory.edit != edit:
            memory = self._memory = _Memory(edit)
        return memory

    def _read_all(self, adapter: TypeAdapter[Record], prefix: str) -> list[Record]:
        """Finding them passes over every key, and every page asks."""
        lists = self._current_memory().lists
        if prefix not in lists:
            texts = self._cache.get_many(self._cache.keys(prefix))
            lists[prefix] = [self._read(adapter, text) for text in texts if text]
        return list(lists[prefix])

    def _read(self, adapter: TypeAdapter[Record], text: str) -> Record:
        try:
            return adapter.validate_json(text)
        except (ValidationError, IntergroupError):
            raise self._cache.damaged("an entry can't be read") from None
