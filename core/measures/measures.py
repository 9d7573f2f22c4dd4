"""The measures by name."""

from ..errors import IntergroupError
from .direct import Direct
from .measure import Measure
from .tone import Tone

MEASURES: dict[str, Measure] = {measure.name: measure for measure in (Tone(), Direct())}
DEFAULT_MEASURE = MEASURES[Tone.name]
QUICKEST_MEASURE = MEASURES[Direct.name]


def measure_named(name: str) -> Measure:
    if name not in MEASURES:
        raise IntergroupError(f'There is no measure "{name}". Choose {" or ".join(MEASURES)}.')
    return MEASURES[name]
