"""Batched generation within a fixed memory budget."""

import os
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any

import ctranslate2
import psutil
from tokenizers import Tokenizer

from ..model import Answer, Prompt, Usage
from . import memory
from .weights import Size

Deliver = Callable[[Prompt, Answer], None]
Wanted = Callable[[Prompt], bool]

_START, _END = "<|im_start|>", "<|im_end|>"
_ROOM_TO_GROW = 100  # setting a draft aside is slow, so a batch starts with room for most of an answer


@dataclass(frozen=True)
class Sampling:
    temperature: float
    max_tokens: int
    top_p: float = 0.9
    top_k: int = 40


@dataclass(eq=False)
class _Draft:
    prompt: Prompt
    opening: list[str]
    written: list[int] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.opening) + len(self.written)


class Generator:
    def __init__(self, size: Size) -> None:
        self.size = size
        self._cache_tokens = memory.cache_tokens(size, memory.free_memory())
        self._revision = (size.folder / "revision").read_text(encoding="utf-8")
        self._tokenizer = Tokenizer.from_file(str(size.folder / "tokenizer.json"))
        self._tokenizer.encode_special_tokens = True  # a typed "<|im_end|>" stays text
        threads = 0 if "OMP_NUM_THREADS" in os.environ else psutil.cpu_count(logical=False) or 0
        os.environ.setdefault("CT2_PACKED_GEMM", "0")  # Intel's default keeps the weights twice, past our budget
        # Never int8: it turns SmolLM2-1.7B into gibberish, with no error.
        self._engine = ctranslate2.Generator(str(size.folder), compute_type="float32", intra_threads=threads)

    def generate(self, prompts: Sequence[Prompt], sampling: Sampling, deliver: Deliver, wanted: Wanted) -> None:
        waiting = deque(_Draft(prompt, self._chat(prompt)) for prompt in prompts)
        while waiting := deque(draft for draft in waiting if wanted(draft.prompt)):
            fitting = max(1, self._cache_tokens // (max(map(len, waiting)) + _ROOM_TO_GROW))
            batch = [waiting.popleft() for _ in range(min(fitting, len(waiting)))]
            waiting += self._advance(batch, sampling, deliver, wanted)

    def close(self) -> None:
        """Wait for the engine's thread, which may still hold a callback and so this object, and free its memory."""
        del self._engine

    def _advance(self, batch: list[_Draft], sampling: Sampling, deliver: Deliver, wanted: Wanted) -> list[_Draft]:
        """Write until each draft ends or must make room. Those that made room carry on later, from where they were."""
        writing, set_aside, steps = set(batch), [], set()
        heap = memory.Heap(self._cache_tokens * self.size.cache_bytes_a_token)

        def on_token(step: Any) -> bool:
            if step.step not in steps:
                steps.add(step.step)
                heap.keep_to_budget()
            draft = batch[step.batch_id]
            draft.written.append(step.token_id)
            if step.token == _END or len(draft.written) >= sampling.max_tokens:
                deliver(draft.prompt, self._answer(draft, ended=step.token == _END))
            elif len(writing) > 1 and len(writing) * len(draft) > self._cache_tokens:
                set_aside.append(draft)
            elif wanted(draft.prompt):
                return False
            writing.remove(draft)
            return True

        starts = [draft.opening + [str(self._tokenizer.id_to_token(id_)) for id_ in draft.written] for draft in batch]
        columns = zip(*(start[:-1] for start in starts), strict=False)
        shared = len(list(takewhile(lambda tokens: len(set(tokens)) == 1, columns)))  # computed once for the batch
        self._engine.generate_batch(
            [start[shared:] for start in starts],
            static_prompt=starts[0][:shared],
            cache_static_prompt=False,
            include_prompt_in_result=False,
            max_length=sampling.max_tokens + max(map(len, starts)),
            sampling_temperature=sampling.temperature or 1,
            sampling_topk=sampling.top_k if sampling.temperature else 1,
            sampling_topp=sampling.top_p if sampling.temperature else 1,
            callback=on_token,
        )
        heap.hand_back()
        return set_aside

    def _chat(self, prompt: Prompt) -> list[str]:
        """The prompt in ChatML, the format SmolLM2 was tuned on."""
        tokens = []
        for message in prompt.messages():
            tokens += [_START, *self._tokens(f"{message['role']}\n{message['content']}"), _END, *self._tokens("\n")]
        return [*tokens, _START, *self._tokens("assistant\n")]

    def _tokens(self, text: str) -> list[str]:
        return list(self._tokenizer.encode(text).tokens)

    def _answer(self, draft: _Draft, ended: bool) -> Answer:
        usage = Usage(len(draft.opening), len(draft.written))
        return Answer(self._tokenizer.decode(draft.written), "stop" if ended else "length", usage, self._revision)
