"""The probabilities that a server gives for the first token of an answer."""

import math
from collections.abc import Sequence
from typing import Any

from . import keys
from .model import TokenOdds, storable
from .reasoning import answer_text


def first_token_odds(logprobs: Sequence[dict[str, Any]], raw: str, reasoned_apart: bool) -> tuple[TokenOdds, ...]:
    """From one entry for each token written, as both protocols give them. None if the first token was reasoning."""
    tokens = [str(entry.get("token", "")) for entry in logprobs]
    if not tokens or not _starts_the_answer(tokens, raw, reasoned_apart):
        return ()
    likeliest = logprobs[0].get("top_logprobs")
    if not isinstance(likeliest, list):
        return ()
    odds = []
    for entry in likeliest:
        match entry:
            case {"token": str(token), "logprob": int(logprob) | float(logprob)} if math.isfinite(logprob):
                odds.append(TokenOdds(keys.without_keys(storable(token)), float(logprob)))
    return tuple(odds)


def _starts_the_answer(tokens: list[str], raw: str, reasoned_apart: bool) -> bool:
    text, written = answer_text(raw), "".join(tokens)
    if not text:
        return False
    if reasoned_apart or text != raw.strip():
        return written.strip() == text  # some servers give probabilities for the answer alone
    return answer_text(written) == written.strip()  # a server may drop empty reasoning from the text only
