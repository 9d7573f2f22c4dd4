"""The odds of a reply's openings, from the probabilities that a server gives beside each token that it wrote."""

import math
from collections.abc import Sequence
from typing import Any

from .. import keys
from ..model import IMPOSSIBLE, TokenOdds, storable
from ..odds import Token, Tokens, opening_odds
from ..reasoning import answer_text

Entry = dict[str, Any]  # a token that was written, with the likeliest in its place, as both protocols give them


def entries_of(logprobs: dict[str, Any]) -> list[Entry]:
    """From a choice's `logprobs`, in the chat shape or the older one."""
    match logprobs:
        case {"content": list(entries)}:
            return [entry if isinstance(entry, dict) else {} for entry in entries]
        case {"tokens": list(tokens), "token_logprobs": list(own), "top_logprobs": list(others)}:
            return [_as_entry(*parts) for parts in zip(tokens, own, others, strict=False)]
        case {"tokens": list(tokens), "top_logprobs": list(others)}:
            return [_as_entry(token, None, rivals) for token, rivals in zip(tokens, others, strict=False)]
    return []


def odds_of(
    entries: Sequence[Entry], raw: str, reasoned_apart: bool, options: tuple[str, ...]
) -> tuple[TokenOdds, ...]:
    """None if the first token was reasoning, or if the server named no rival to what it wrote."""
    if not entries or not _starts_the_answer([str(entry.get("token", "")) for entry in entries], raw, reasoned_apart):
        return ()
    written: list[Token | None] = []

    def next_tokens(so_far: Tokens) -> list[Token]:
        if list(so_far) != written or len(so_far) == len(entries):
            return []
        chosen, likeliest = _candidates(entries[len(so_far)])
        written.append(chosen)
        return likeliest

    odds = opening_odds(next_tokens, options)
    if len(odds) < 2:
        return ()
    return tuple(TokenOdds(keys.without_keys(token), logprob) for token, logprob in odds)


def _as_entry(token: object, logprob: object, rivals: object) -> Entry:
    if isinstance(rivals, dict):
        rivals = [{"token": rival, "logprob": value} for rival, value in rivals.items()]
    return {"token": token, "logprob": logprob, "top_logprobs": rivals}


def _candidates(entry: Entry) -> tuple[Token | None, list[Token]]:
    """The token that was written, and the likeliest with it among them."""
    listed = entry.get("top_logprobs")
    likeliest = [token for token in map(_token, listed if isinstance(listed, list) else ()) if token]
    own = _token(entry)
    for token in likeliest:
        if token.piece == (own.piece if own else _piece(entry)):
            return token, likeliest
    return own, [*likeliest, own] if own else likeliest


def _token(entry: object) -> Token | None:
    match entry:
        case {"token": str(), "logprob": int(logprob) | float(logprob)} if IMPOSSIBLE < logprob < math.inf:
            assert isinstance(entry, dict)
            return Token(_piece(entry), float(logprob))
    return None


def _piece(entry: Entry) -> bytes:
    """Its bytes, where they are given, since the text of part of a character is lost."""
    given = entry.get("bytes")
    if given and isinstance(given, list) and all(type(byte) is int and 0 <= byte < 256 for byte in given):
        return bytes(given)
    return storable(str(entry.get("token", ""))).encode()


def _starts_the_answer(tokens: list[str], raw: str, reasoned_apart: bool) -> bool:
    text, written = answer_text(raw), "".join(tokens)
    if not text:
        return False
    if reasoned_apart or text != raw.strip():
        return written.strip() == text  # some servers give probabilities for the answer alone
    return answer_text(written) == written.strip()  # a server may drop empty reasoning from the text only
