"""How r, p and scores are written."""

NOT_ENOUGH = "not enough data"
_SMALLEST_P = 0.001


def format_r(r: float | None) -> str:
    return NOT_ENOUGH if r is None else f"{r:z.2f}"


def format_p(p: float | None) -> str:
    if p is None:
        return NOT_ENOUGH
    return f"< {_SMALLEST_P}" if p < _SMALLEST_P else f"{p:.3f}"


def p_equals(p: float) -> str:
    return f"p {format_p(p)}" if p < _SMALLEST_P else f"p = {format_p(p)}"


def format_score(score: float | None) -> str:
    return "no score" if score is None else f"{score:+z.2f}"
