"""The odds of a one-word answer. The engine is ours, so it can be asked what follows any opening."""

import re
from typing import TYPE_CHECKING, Any

from ..model import Answer, TokenOdds, Usage
from ..odds import Token, Tokens, opening_odds
from ..reasoning import MARKERS

if TYPE_CHECKING:
    from httpx import Client

ROOM_IN_TOKENS = 32  # for markup, the word, and reasoning that is closed at once
_CANDIDATES = 200  # far more than are kept, so that a word at one in a million is found too
_END = b"<end>"  # a token with no text, such as the end of the reply
_PART_OF_A_CHARACTER = re.compile(r"(\\x..)+")
_DECIMALS = 4


def ask(client: "Client", chat: dict[str, Any], options: tuple[str, ...], revision: str) -> Answer:
    """The answer's text is its likeliest opening. Raises httpx's errors."""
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
