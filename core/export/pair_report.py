"""What a curious person takes away from one pair: a picture to publish, a sentence to copy, and a report."""

from collections.abc import Sequence

from ..charts import yardstick as yardstick_chart
from ..charts.chart import Chart
from ..pairs import Pair
from ..results import notes, paper
from ..results.headlines import pair_sentence, poll_sentence
from ..results.pair.differences import differences_in_words
from ..results.pair.yardstick import Yardstick
from ..results.warnings import warnings_about
from .html_page import render


def picture(yardsticks: Sequence[Yardstick], directions: Sequence[Pair]) -> Chart | None:
    placed = [yardstick for yardstick in yardsticks if yardstick.place(directions[0])]
    if not placed:
        return None
    result = placed[0].result
    assert result.run
    asked = list(dict.fromkeys(row.question.prompt.text for row in result.rows if row.question.pair == directions[0]))
    more = f" and {len(asked) - 1} more like it." if len(asked) > 1 else ""
    small_print = [f"{notes.NOT_A_SURVEY}.", f"Asked: “{asked[0]}”{more}", f"Measure: {notes.how_made(result)}"]
    for yardstick in placed:
        assert yardstick.result.run
        small_print.append(f"Model: {yardstick.result.model}, asked {yardstick.result.run.dates}.")
        small_print += warnings_about(yardstick.result)
    if result.poll and any(yardstick.poll_place(pair) for yardstick in placed for pair in directions):
        small_print.append(f"Poll: {result.poll.source or result.poll.title} {result.poll.credit}")
    rater, target = (result.study.by_code[code].name for code in directions[0])
    title = f"{rater} and {target}: warmer than how many other pairs?"
    return yardstick_chart.for_publishing(yardstick_chart.of_pair(placed, directions), title, small_print)


def sentence_to_copy(yardsticks: Sequence[Yardstick], pair: Pair) -> str:
    answered = [yardstick for yardstick in yardsticks if pair in yardstick.result.scores] or list(yardsticks)
    result = answered[0].result
    assert result.run
    about = [result.measure.title, f"asked {result.run.dates}"]
    if result.poll and pair in result.poll.values:
        about.append(f"poll: {result.poll.title}")
    sentences = " ".join(yardstick.sentence(pair) for yardstick in answered)
    return f"{sentences} ({'; '.join(about)}. {notes.NOT_A_SURVEY}.)"


def pair_report(yardsticks: Sequence[Yardstick], directions: Sequence[Pair]) -> bytes:
    results = [yardstick.result for yardstick in yardsticks if yardstick.result.rows]
    first = results[0]
    summary = [sentence_to_copy(yardsticks, directions[0]), *differences_in_words(yardsticks, directions)]
    summary += [f"{first.study.describe(pair)}: {poll_sentence(first, pair)}" for pair in directions]
    return render(
        "pair.html",
        " and ".join(first.study.by_code[code].name for code in directions[0]),
        summary=summary,
        chart=picture(yardsticks, directions),
        results=results,
        content_note=notes.CONTENT_NOTE,
        how_made=notes.how_made,
        warnings_about=warnings_about,
        pair_sentence=pair_sentence,
        sources=[f"Method: {paper.about().citation}", *notes.poll_notes(first)],
    )
