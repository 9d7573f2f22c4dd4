"""Which recorded result the home page's scatter shows, read from the address."""

from dataclasses import dataclass

from core.measures.measure import Measure
from core.measures.measures import DEFAULT_MEASURE
from core.results.views import View
from core.store.recordings import DEFAULT_RECORDING, find_recording
from core.study.shipped import shipped_studies

from .. import link, scoring
from ..asking import choices


@dataclass(frozen=True)
class Selection:
    measure: Measure
    view: View
    studies: dict[str, str]  # titles, by id
    study_id: str


def from_link() -> Selection:
    recording = find_recording(DEFAULT_RECORDING)
    measure = choices.chosen_measure() if choices.chosen_measure() in recording.measures else DEFAULT_MEASURE
    studies = {name: study.title for name, study in shipped_studies().items() if recording.holds(study, measure)}
    return Selection(measure, scoring.from_link().view(measure), studies, link.one_of("study", studies, "nationality"))
