"""The measures by name, and which of them a scorer serves."""

from collections.abc import Collection

from ..errors import IntergroupError
from ..scoring.scorers import scorer_named
from ..words import in_words
from .direct import Direct
from .estimate import Estimate
from .measure import Measure
from .tone import Tone

MEASURES: dict[str, Measure] = {measure.name: measure for measure in (Tone(), Direct(), Estimate())}
DEFAULT_MEASURE = MEASURES[Tone.name]
QUICKEST_MEASURE = MEASURES[Direct.name]
CHATBOT_MEASURE = MEASURES[Estimate.name]  # it needs neither odds nor a scorer


def measure_named(name: str) -> Measure:
    if name not in MEASURES:
        raise IntergroupError(f'There is no measure "{name}". Choose {in_words(list(MEASURES), "or")}.')
    return MEASURES[name]


def owner_of(scorer: str) -> Measure | None:
    """A scorer of text has no owner, since it serves any measure that reads words. Nor has an unknown name."""
    return next((one for one in MEASURES.values() if not one.scores_text and scorer in one.scorers()), None)


def scorer_for(measure: Measure, wanted: str) -> str:
    """Return the wanted scorer if it serves this measure, or else the measure's default."""
    owner = owner_of(wanted)
    serves = owner is measure if owner else measure.scores_text
    return wanted if serves else measure.default_scorer


def prepare_scorer(scorer: str, measures: Collection[Measure]) -> None:
    """Load it, so that any fault is named before an answer is paid for."""
    if owner := owner_of(scorer):
        if owner not in measures:
            raise IntergroupError(
                f'The scorer "{scorer}" is for the measure "{owner.name}". Choose that measure, or another scorer.'
            )
    elif any(measure.scores_text for measure in measures):
        scorer_named(scorer).prepare()
    elif scorer:
        scorer_named(scorer)  # names a misspelling
