"""How r, p and scores are written."""

NOT_ENOUGH = "not enough data"
R_EXPLAINED = "0 is no link, 1 is perfect"
_SMALLEST_P = 0.001


def format_r(r: float | None) -> str:
    return NOT_ENOUGH if r is None else f"{r:z.2f}"


def format_p(p: float | None) -> str:
    if p is None:
        return NOT_ENOUGH
    return f"< {_SMALLEST_P}" if p < _SMALLEST_P else f"{p:.3f}"


def format_share(some: int, every: int) -> str:
    """Such as "2 in 24", or "6 in 1,000" where there are more than that."""
    if every <= 1000:
        return f"{some} in {every:,}"
    if some * 1000 < every:
        return "under 1 in 1,000"
    return f"{round(1000 * some / every):,} in 1,000"


def format_score(score: float | None) -> str:
    return "no score" if score is None else f"{score:+z.2f}"
