"""The spread of a class's guesses, and the poll once it has been revealed."""

from ...charts.chart import Chart
from ...charts.strips import Strip, strips
from ...words import count
from .rounds import Stage
from .standings import Standings


def spread(standings: Standings) -> Chart:
    played, rows = standings.round, []
    for position, pair in enumerate(played.pairs):
        marks = {"Class median": standings.medians[position]}
        if played.stage >= Stage.POLL:
            marks["Poll"] = pair.poll
        rows.append(Strip(pair.label, [guesses[position] for guesses in standings.guesses], marks))
    title = f"What {count(len(standings.guesses), 'student')} guessed"
    return strips(rows, "A guess", played.unit, (played.scale.low, played.scale.high), title, played.poll_title)
