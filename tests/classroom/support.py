from core.classroom.round import GuessRound, RoundPair, Scale

PAIRS = tuple(
    RoundPair(f"A → {name}", f"A about {name}", poll, 0.5) for name, poll in (("B", 17), ("C", 43), ("D", 91))
)
ROUND = GuessRound(
    pairs=PAIRS, scale=Scale(0, 100), poll_title="A poll", unit="%", poll_notes=(), model="A model.", whole_study=""
)


def reply_to(asked, figures):
    """A made-up reply, in the order of the message. `figures` is by pair."""
    lines = asked.message.splitlines()[2:]
    return "\n".join(f"{line} = {figures[pair]:g}" for line, pair in zip(lines, asked.pairs, strict=True))
