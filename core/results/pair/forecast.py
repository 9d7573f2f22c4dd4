"""A forecast as plain values: the public shape of `intergroup forecast --json`."""

from typing import Literal, TypedDict

from ...engine.sources import Source
from ...engine.twins import Twins
from ...measures.measures import QUICKEST_MEASURE
from ...store import history
from ...study.rulers import find_setting
from ..views import View
from .runs import Asking, PairRuns
from .sentences import sentence

VIEW = View()


class Forecast(TypedDict):
    study: str
    poll: str | None
    unit: str | None
    forecast: float | None
    low: float | None
    high: float | None
    miss: float | None
    guess_miss: float | None
    verdict: Literal["helps", "can't tell"]
    sentence: str


def plan_forecast(source: Source, rater: str, target: str, study_name: str | None, repeats: int | None) -> PairRuns:
    """A recording that is named answers alone, so that it never starts a download."""
    chosen = source.study_named(study_name) if study_name else None
    setting = find_setting((rater, target), source.studies.values(), chosen, history.typed_names())
    templates = QUICKEST_MEASURE.question_set(setting.study, QUICKEST_MEASURE.default_set)
    return PairRuns.of(
        setting, Asking(Twins.of(source, [source]), QUICKEST_MEASURE, templates, repeats), both_ways=False
    )


def forecast_of(runs: PairRuns) -> Forecast:
    finding = runs.finding(VIEW)
    poll, found, accuracy = finding.poll, finding.forecast, finding.accuracy
    return Forecast(
        study=runs.setting.ruler.id,
        poll=poll.id if poll else None,
        unit=poll.unit if poll else None,
        forecast=found.value if found else None,
        low=found.low if found else None,
        high=found.high if found else None,
        miss=accuracy.model.miss if accuracy else None,
        guess_miss=accuracy.guess.miss if accuracy else None,
        verdict="helps" if found and finding.helps else "can't tell",
        sentence=sentence([finding]),
    )
