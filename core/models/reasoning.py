"""Telling a model's answer from the reasoning that some write around it."""

import re

from . import keys

# What opens reasoning -> what closes it. Either may come alone: a chat template can hold the first, and a cap can
# cut off the second.
MARKERS = {
    "<think>": "</think>",  # DeepSeek, Qwen, GLM, SmolLM3 and many more
    "<thinking>": "</thinking>",
    "<ant_thinking>": "</ant_thinking>",
    "<scratchpad>": "</scratchpad>",
    "<thought>": "</thought>",  # Gemini's API, EXAONE Deep
    "<reasoning>": "</reasoning>",  # gpt-oss on Bedrock
    "<seed:think>": "</seed:think>",
    "<mm:think>": "</mm:think>",  # MiniMax
    "<longcat_think>": "</longcat_think>",
    "[THINK]": "[/THINK]",  # Mistral
    "◁think▷": "◁/think▷",  # Kimi
    "<|channel>thought": "<channel|>",  # Gemma 4
    "<unused94>": "<unused95>",  # MedGemma
    "<|channel|>analysis": "<|channel|>final<|message|>",  # gpt-oss
    "<|begin_of_thought|>": "<|end_of_thought|>",  # OpenThinker
    "<|START_THINKING|>": "<|END_THINKING|>",  # Cohere
    "<|inner_prefix|>": "<|inner_suffix|>",  # Apertus
    "<|think|>": "<|content|>",  # Solar
    "Here are my reasoning steps:": "[BEGIN FINAL RESPONSE]",  # Apriel
}
# What such models put around the answer itself.
_WRAPPERS = (
    *("<answer>", "</answer>", "<response>", "</response>", "<|begin_of_solution|>", "<|end_of_solution|>"),
    *("<|START_RESPONSE|>", "<|END_RESPONSE|>", "[END FINAL RESPONSE]", "<|return|>", "<|end|>"),
)
# These are ordinary words, so they mark reasoning only where the reply starts with the first.
_IN_WORDS = (
    (re.compile(r"\s*Here is my thought process:"), "Here is my response:"),  # Granite 3.2
    (re.compile(r"\s*analysis(?=[A-Z])"), "assistantfinal"),  # gpt-oss, with its special tokens dropped
)
# How reasoning goes where nothing marks it, because the chat template holds the opening.
_THINKING_ALOUD = re.compile(
    r"^\s*(okay|ok|alright|hmm+),? (so|let|I|we)\b|\bthe user(?: is|'s| has)? (ask|want|question)|\blet me think"
    r"|\b(I|we) need to (answer|respond|figure)|^\s*(we are asked|thinking process)",
    re.IGNORECASE,
)

_ANY_MARKER = [marker.lower() for marker in (*MARKERS, *MARKERS.values(), *_WRAPPERS)]
_OPENING = re.compile("|".join(map(re.escape, MARKERS)), re.IGNORECASE)
_CLOSING = re.compile("|".join(map(re.escape, MARKERS.values())), re.IGNORECASE)
_WRAPPER = re.compile("|".join(map(re.escape, _WRAPPERS)))


def answer_text(raw: str) -> str:
    """Return what follows the last reasoning. Reasoning that never closes leaves no answer."""
    for opening, closing in _IN_WORDS:
        if opening.match(raw):
            raw = raw.partition(closing)[2]
    if not has_marker(raw):  # as most are, and far quicker to tell
        return raw.strip()
    after_reasoning = _CLOSING.split(raw)[-1]
    answer = _OPENING.split(after_reasoning)[0]
    return _WRAPPER.sub("", answer).strip()


def has_marker(raw: str) -> bool:
    lowered = raw.lower()
    return any(marker in lowered for marker in _ANY_MARKER)


def missing_opening(raw: str) -> str:
    """Return the marker that opened its reasoning, if the reply holds only the one that closes it."""
    closed = (opening for opening, closing in MARKERS.items() if closing in raw and opening not in raw)
    return next(closed, "")


def is_thinking_aloud(text: str) -> bool:
    return bool(_THINKING_ALOUD.search(text[:200]))


def visible_text(raw: str) -> str:
    """A reply that is still being written could end in half a marker, or half a key, so that much is held back."""
    text = answer_text(keys.without_keys(raw))
    hidden = [*MARKERS, *MARKERS.values(), *_WRAPPERS, *keys.known()]
    held_back = max(_unfinished_length(text, whole) for whole in hidden)
    return text[: len(text) - held_back].rstrip()


def _unfinished_length(text: str, whole: str) -> int:
    """Count the characters at the end of the text that could be the start of `whole`."""
    for length in range(len(whole) - 1, 0, -1):
        if text[-length:].lower() == whole[:length].lower():
            return length
    return 0
