"""The many names that servers give to the end of an answer. Only one known to be good makes the answer whole."""

import re

from ..model import Finish
from . import http

WHOLE = ("stop", "eos", "eos_token", "end", "end_turn", "stop_sequence", "complete", "completed", "normal")
FILTERED = (
    *("content_filter", "content_filtered", "safety", "recitation", "prohibited_content", "blocklist", "spii"),
    *("sensitive", "guardrail_intervened", "error_toxic", "refusal"),
)
BROKEN = (
    *("error", "abort", "aborted", "cancelled", "timeout", "network_error", "insufficient_system_resource"),
    *("load", "unload"),
)
_END_OF_SENTENCE = re.compile(r"[.!?\u3002\uff01\uff1f]\W*$")


def finish_of(reason: object, text: str, address: str) -> Finish:
    """Raises if the server gave up, since asking again may then get the whole answer."""
    name = str(reason or "").partition(":")[0].strip().lower()  # Gemini sends "content_filter: PROHIBITED_CONTENT"
    if name in BROKEN:
        raise http.dropped(address)
    if name in FILTERED:
        return "filter"
    if name in WHOLE:
        return "stop"
    if not name and _END_OF_SENTENCE.search(text[-20:]):  # some servers never say, which leaves only the text to go by
        return "stop"
    return "length"
