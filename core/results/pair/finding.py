"""What one model says of one pair: its place, what a poll would probably find, and whatever undermines that."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cached_property

from ...pairs import Pair
from ...statistics.miss import Accuracy, Forecast
from ...study.rulers import Likeness
from ...study.study import Poll
from ...study.typed import reverse
from ...words import count, isolated
from ..headlines import in_english
from ..result import Result, Row
from ..warnings import warnings_about_run
from .ruler import Place, Ruler, ruler_of


@dataclass(frozen=True, eq=False)
class Finding:
    asked: Result  # holds the pair's answers, and perhaps the other direction's
    pair: Pair
    ruler: Ruler | None  # None until it has been answered
    likeness: Likeness = "alike"
    model_label: str = ""  # where its title is not enough

    @property
    def model(self) -> str:
        return self.model_label or self.asked.model

    @property
    def groups(self) -> list[str]:
        """The rater and the target, as our own sentences call them."""
        return [isolated(in_english(self.asked.study.by_code[code])) for code in self.pair]

    @property
    def poll(self) -> Poll | None:
        """The poll to go by."""
        return None if self.likeness == "unlike" else self.asked.poll

    @property
    def polled(self) -> float | None:
        return self.poll.values.get(self.pair) if self.poll else None

    @property
    def rows(self) -> tuple[Row, ...]:
        return self.asked.rows_of(self.pair)

    @cached_property
    def reversed(self) -> "Finding":
        return replace(self, pair=reverse(self.pair))

    @property
    def declined(self) -> bool:
        """The tone of a refusal says nothing of the pair."""
        outcomes = {row.outcome for row in self.rows} - {"empty", "failed"}
        return outcomes == {"refused"}

    @property
    def score(self) -> float | None:
        return None if self.declined else self.asked.scores.get(self.pair)

    @cached_property
    def place(self) -> Place | None:
        return self.ruler.model.place(self.pair, self.score) if self.ruler and self.score is not None else None

    @cached_property
    def poll_place(self) -> Place | None:
        return self.ruler.poll.place(self.pair, self.polled) if self.ruler and self.polled is not None else None

    @cached_property
    def accuracy(self) -> Accuracy | None:
        if not (self.ruler and self.poll):
            return None
        result = self.ruler.result
        if self.polled is not None and self.score is not None and self.score != result.scores.get(self.pair):
            result = replace(result, scores={**result.scores, self.pair: self.score})  # asked afresh
        return result.accuracy

    @property
    def helps(self) -> bool:
        return bool(self.accuracy and self.accuracy.helps)

    @cached_property
    def forecast(self) -> Forecast | None:
        return self.accuracy.forecast(self.score, self.pair) if self.accuracy and self.score is not None else None

    @cached_property
    def other_raters(self) -> list[float]:
        """What the poll found other groups to feel about the same target."""
        polled = self.poll.values if self.poll else {}
        return [value for pair, value in polled.items() if pair.target == self.pair.target and pair != self.pair]

    @property
    def has_directions_right(self) -> bool | None:
        """None unless both the poll and the model clearly tell the two directions apart."""
        back = self.reversed
        if not self.ruler or self.score is None or back.score is None or self.polled is None or back.polled is None:
            return None
        model_gap, poll_gap = self.score - back.score, self.polled - back.polled
        if not (self.ruler.model.is_clear(model_gap) and self.ruler.poll.is_clear(poll_gap)):
            return None
        return (model_gap > 0) == (poll_gap > 0)

    @cached_property
    def doubts(self) -> list[str]:
        """A sentence for each thing about the answers that undermines the finding."""
        if not (run := self.asked.run):
            return []
        found = []
        asked = len(run.plan.templates) * run.plan.repeats
        outcomes = Counter(row.outcome for row in self.rows)
        answered = len(self.rows) - outcomes["failed"]
        if 0 < answered < asked:
            found.append(f"It answered only {answered} of {asked} questions.")
        if outcomes["refused"] and not self.declined:
            treated = "left out" if self.asked.view.skip_refusals else "scored all the same"
            found.append(f"It declined {outcomes['refused']} of {count(answered, 'question')}, which are {treated}.")
        flags = Counter(row.flag for row in self.rows if row.flag)
        warnings = [self.asked.measure.explain_flag(flag, count(number, "answer")) for flag, number in flags.items()]
        for warning in (*warnings, *warnings_about_run(run)):
            found.append(f"{warning.partition('. ')[0].removesuffix('.')}.")  # what follows is advice
        if self.ruler and (run := self.ruler.result.run) and run.missing:
            found.append(f"The other pairs lack {run.missing:,} of their {len(run.plan.prompts):,} answers.")
        return found


def finding_of(result: Result, pair: Pair) -> Finding:
    """For a pair of a whole study's result, which is then its own ruler."""
    return Finding(result, pair, ruler_of(result))
