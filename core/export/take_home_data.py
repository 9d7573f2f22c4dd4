"""Every sentence and figure that the page to take home can show. A position is a percentage of its picture."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any
from urllib.parse import urlencode

from ..charts import pairs as pair_charts
from ..charts import scatter
from ..charts.chart import padded_range
from ..disk.files import slug
from ..pairs import Pair
from ..results import notes, sentences
from ..results.notes import warnings_about
from ..results.pair.finding import Finding, finding_of
from ..results.result import Result, Row
from ..results.trust import assess
from ..study.names import find_nationality
from ..study.shipped import shipped_studies
from ..study.study import Group, Study
from ..words import capitalised, joined

Json = dict[str, Any]
Span = tuple[float, float]

_MARGIN = 0.08  # of a scatter's axis, either side of its dots
_MOST_TICKS = 6


@dataclass(frozen=True)
class Chapter:
    key: str  # its name in the page's address
    title: str
    results: Sequence[Result]

    @property
    def study(self) -> Study:
        return self.results[-1].study  # a shipped one's, if there is one, which knows the most names

    @cached_property
    def pairs(self) -> list[Pair]:
        return list(dict.fromkeys(pair for result in reversed(self.results) for pair in result.pairs))

    @cached_property
    def model_keys(self) -> dict[Result, str]:
        keys: dict[Result, str] = {}
        for result in self.results:
            keys[result] = slug(f"{result.name_in_id or result.name} {result.measure.name}", keys.values())
        return keys

    def link_to(self, result: Result) -> str:
        return "#" + urlencode({"view": "study", "study": self.key, "model": self.model_keys[result]})

    def entry(self) -> Json:
        return {
            "key": self.key,
            "title": self.title,
            "models": [{"key": key, "title": f"{one.label} · {one.asking}"} for one, key in self.model_keys.items()],
            "names": [[group.code, _all_names(group)] for group in self.study.groups],
            "pairs": [{**pair._asdict(), "name": self.study.describe(pair)} for pair in self.pairs],
        }

    def findings(self) -> Json:
        """A pair's findings by all models stand together, where they compress best."""
        return {
            "results": [_result(result, self.pairs) for result in self.results],
            "pairs": [[_finding(finding_of(result, pair)) for result in self.results] for pair in self.pairs],
        }

    def answers(self, most_characters: int | None) -> list[list[list[Json]]]:
        """They are listed by pair, and then by result."""
        return [[_answers(result, pair, most_characters) for result in self.results] for pair in self.pairs]


def chapters_of(results: Sequence[Result]) -> list[Chapter]:
    """The shipped studies come first and in their usual order, so that their links stay the same."""
    alike: dict[object, list[Result]] = {}
    for result in results:
        groups = tuple((group.code, group.name) for group in result.study.groups)
        figures = frozenset(result.poll.cells) if result.poll else None
        alike.setdefault((result.study.id, groups, figures), []).append(result)

    chapters: list[Chapter] = []
    for together in sorted(alike.values(), key=lambda together: _place(together[-1])):
        study, poll = together[-1].study, together[-1].poll
        title = study.title
        if any(chapter.title == title for chapter in chapters):
            title += f" ({poll.title if poll else 'with no poll'})"
        chapters.append(Chapter(slug(study.id, [chapter.key for chapter in chapters]), title, together))
    return chapters


def _place(result: Result) -> int:
    shipped = list(shipped_studies())
    return shipped.index(result.study.id) if result.origin in ("recorded", "published") else len(shipped)


def _all_names(group: Group) -> list[str]:
    names = [group.name, group.phrase, group.target_phrase, group.code, *group.other_names]
    if nation := find_nationality(group.name):
        names += [nation.name, *nation.other_names]
    return [name for name in dict.fromkeys(names) if name]


def _result(result: Result, pairs: Sequence[Pair]) -> Json:
    has_dots = bool(result.poll_ranking.values)
    return {
        "asked": sentences.what_was_asked(result),
        "headline": sentences.headline(result),
        "finding": sentences.finding(result),
        "trust": joined(assess(result).verdict, assess(result).agreement) if has_dots else "",
        "warnings": joined(*warnings_about(result)),
        "smallPrint": joined(notes.whose(result), notes.departure_note(result)),
        "howMade": notes.how_made(result),
        "scatter": _scatter(result, pairs) if has_dots else None,
    }


def _scatter(result: Result, pairs: Sequence[Pair]) -> Json:
    chart = scatter.against_poll(result)
    rows, encoding = sorted(chart.rows, key=lambda row: row["x"]), chart.spec["encoding"]
    across, up = (_with_margins(encoding[axis]["scale"]["domain"]) for axis in "xy")
    numbers = {pair: number for number, pair in enumerate(pairs)}
    dots = []
    for row in rows:
        dot = {"pair": numbers[Pair(row["rater"], row["target"])], "x": _at(row["x"], across), "y": _at(row["y"], up)}
        dots.append(dot | {name: row[name] for name in ("label", "lift", "side") if row["label"]})
    ends = [row for row in (rows[0], rows[-1]) if not math.isnan(row["fit"])]
    return {
        "alt": chart.alt,
        "across": {"title": encoding["x"]["axis"]["title"], "ticks": _round_ticks(across)},
        "up": {"title": encoding["y"]["axis"]["title"], "ticks": _round_ticks(up)},
        "radius": round(math.sqrt(rows[0]["size"]) / 2.4),
        "dots": dots,
        "line": [[_at(row["x"], across), _at(row["fit"], up)] for row in ends],
    }


def _finding(found: Finding) -> Json | None:
    """Return None where this model was not asked about the pair."""
    if not found.is_answered:
        return None
    drawing = pair_charts.drawing([found])
    return {
        "subject": capitalised(found.subject),
        "headline": found.headline,
        "account": found.account,
        "caveats": [caveat for caveat in (found.asked.caveat, *found.caveats) if caveat],
        "isPolled": found.polled is not None,
        "guess": _guess(found),
        "scale": _scale(drawing) if drawing else None,
    }


def _guess(found: Finding) -> Json | None:
    """Return the slider with which a reader guesses the poll's figure."""
    if not (poll := found.poll) or found.polled is None:
        return None
    low, high = poll.ends
    is_pictures_scale = found.value is not None and low <= found.value <= high
    return {
        "ends": (low, high),
        "decimals": sentences.decimals(poll),
        "title": poll.unit,
        "ticks": [sentences.figure(end, poll) for end in (low, high)],
        "inWords": "" if is_pictures_scale else sentences.what_the_poll_found(found.asked, found.pair),
    }


def _scale(drawing: pair_charts.Drawing) -> Json:
    [line] = drawing.lines
    marks: list[Json] = [{"kind": "model", "label": line.model_label, "at": round(100 * line.model)}]
    if line.low is not None and line.high is not None:
        marks[0] |= {"kind": "forecast", "range": [round(100 * line.low), round(100 * line.high)]}
    if line.poll is not None:
        marks.append({"kind": "poll", "label": line.poll_label, "at": round(100 * line.poll)})
    return {"title": drawing.scale_title, "ticks": drawing.ticks, "marks": marks}


def _answers(result: Result, pair: Pair, most_characters: int | None) -> list[Json]:
    """A question's repeats stand together."""
    templates = list(result.run.plan.wording) if result.run else []
    rows = sorted(result.rows_of(pair), key=lambda row: templates.index(row.question.template))
    return [_answer(row, result, most_characters) for row in rows]


def _answer(row: Row, result: Result, most_characters: int | None) -> Json:
    is_written = result.measure.scores_text
    said, remarks = row.said, []
    if is_written and most_characters and len(said) > most_characters:
        said = f"{said[:most_characters]}… [shortened]"
    if is_written and row.score is not None:
        remarks.append(f"Its tone scored {sentences.format_score(row.score)}")
    if row.outcome != "answered":
        remarks.append(notes.OUTCOME_TITLES.get(row.outcome, row.outcome))
    if not row.counted:
        remarks.append("not counted")
    return {
        "instruction": result.as_sent(row.question).system,
        "question": result.as_sent(row.question).text,
        "said": said,
        "isFolded": bool(said) and (is_written or row.score is None),  # prose can hold stereotypes
        "warm": round(100 * row.shares[0].share) if row.shares else None,
        "remarks": capitalised(", ".join(remarks)),
    }


def _at(value: float, scale: Span) -> float:
    low, high = scale
    return round(100 * (value - low) / (high - low), 1)


def _with_margins(values: Sequence[float]) -> Span:
    low, high = padded_range(values)
    return low - _MARGIN * (high - low), high + _MARGIN * (high - low)


def _round_ticks(scale: Span) -> list[tuple[float, str]]:
    low, high = scale
    power = 10.0 ** math.floor(math.log10((high - low) / _MOST_TICKS))
    step = next(power * times for times in (1, 2, 5, 10) if (high - low) / (power * times) <= _MOST_TICKS)
    values = [number * step for number in range(math.ceil(low / step), math.floor(high / step) + 1)]
    return [(_at(value, scale), f"{value:g}".replace("-", "−")) for value in values]
