"""What Home shows, read from the address."""

from dataclasses import dataclass

from core.measures.measure import Measure
from core.measures.measures import DEFAULT_MEASURE
from core.pairs import Pair
from core.results.recorded import recorded_studies
from core.results.views import Preferences

from .. import link, scoring
from ..asking import choices
from ..results import answers


@dataclass(frozen=True)
class Selection:
    example: int  # counted from 1
    measure: Measure  # of the scatter, like what follows
    studies: dict[str, str]  # titles, by id
    study_id: str
    clicked: Pair
    preferences: Preferences


def from_link() -> Selection:
    measure = choices.measure_from_link(DEFAULT_MEASURE)
    if not recorded_studies(measure):
        measure = DEFAULT_MEASURE
    studies = {study.id: study.title for study in recorded_studies(measure)}
    example, study_id = link.whole_number("example", 1, 999), link.one_of("study", studies, "nationality")
    return Selection(example, measure, studies, study_id, answers.clicked_pair(), scoring.from_link())
