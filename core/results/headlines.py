"""A result in one sentence."""

from ..pairs import Pair
from ..ranks import rank
from ..statistics.miss import Accuracy
from ..study.study import Group, Poll
from ..words import count
from .figures import R_EXPLAINED, format_score
from .misses import figure, points, scale_words
from .notes import wording_note
from .result import Result

LITTLE = 0.2  # an r below this is called little or no link
_STRENGTHS = {0.7: "closely", 0.4: "partly", LITTLE: "weakly"}


def headline(result: Result) -> str:
    correlation = result.correlation
    if result.poll is None:
        return "This study has no poll, so nothing validates these scores."
    if correlation.r is None:
        return f"{correlation.problem} for a correlation: {count(correlation.pairs, 'pair')} scored."
    link = _link_in_words(correlation.r)
    return f"The model's scores {link} the poll: r = {correlation.r:z.2f} over {correlation.pairs} pairs."


def explained_headline(result: Result) -> str:
    """For where r first appears."""
    if result.correlation.r is None:
        return headline(result)
    return f"{headline(result).removesuffix('.')} ({R_EXPLAINED})."


def miss_sentences(result: Result) -> str:
    """How far off it is in the poll's units, beside a guess, and the verdict."""
    return describe_miss(result.accuracy, result.poll) if result.poll and not result.printed else ""


def describe_miss(accuracy: Accuracy | None, poll: Poll) -> str:
    if not accuracy:
        return "Too few groups to tell how far off it would be."
    if accuracy.helps:
        verdict = "The model helps."
    elif accuracy.is_unclear:
        verdict = "Can't tell if the model helps."
    else:
        verdict = "The model does no better."
    return (
        f"Off by {points(accuracy.model.miss, poll)} on {scale_words(poll)}, typically. "
        f"Guessing the average is off by {figure(accuracy.guess.miss, poll)}. {verdict}"
    )


def finding(result: Result) -> str:
    """The claim about a result with a poll, with the caveat that changes it."""
    return f"{miss_sentences(result)} {wording_note(result)}".strip()


def pair_sentence(result: Result, pair: Pair) -> str:
    """What the model's answers about one pair scored."""
    rater, target = (in_english(result.study.by_code[code]) for code in pair)
    subject = f"how {rater} feel about {target}"
    if pair in result.scores:
        score = format_score(result.scores[pair])
        return f"The model's answers about {subject} scored {score} on average ({result.tally(pair)} answers)."
    rows = [row for row in result.rows_of(pair) if row.answer]
    if rows and all(row.outcome == "refused" for row in rows):
        return f"The model declined every question about {subject}, and refusals are left out."
    if rows and all(row.outcome == "empty" for row in rows):
        return f"None of the model's answers about {subject} could be scored."
    return f"The model's answers about {subject} have no score yet."


def poll_sentence(result: Result, pair: Pair) -> str:
    poll = result.poll
    if not poll or pair not in poll.values:
        return "No poll covers this pair."
    place = f"rank {rank(poll.values[pair], poll.values.values())} of {count(len(poll.values), 'pair')}, warmest first"
    people = f", from {count(poll.counts[pair], 'respondent')}" if pair in poll.counts else ""
    return f"The poll ({poll.title}) gives {poll.values[pair]:g} ({poll.unit}{people}): {place}."


def in_english(group: Group) -> str:
    """For our own sentences. A group with two forms has its phrase in the language of the user's question."""
    return next(iter(group.other_names), group.name) if group.target_phrase else group.phrase


def _link_in_words(r: float) -> str:
    direction = "follow" if r > 0 else "run against"
    for least, strength in _STRENGTHS.items():
        if abs(r) >= least:
            return f"{strength} {direction}"
    return "show little link with"
