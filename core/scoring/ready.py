"""The scorers that the pages offer: the two VADERs, and the classifiers that the user has added."""

from contextlib import suppress
from functools import cache
from pathlib import Path

from ..disk.files import home
from ..disk.settings import Settings
from ..errors import StoreError
from .classifier import Classifier
from .scorer import Scorer
from .scorers import SCORERS, scorer_named
from .scores import score_cache

_ADDED = Settings("classifier", bool)


def add_classifier(scorer: Scorer) -> None:
    """Download and try it, then offer it on the pages. Only this step lets a page load a classifier."""
    scorer.prepare()
    _ADDED.put(scorer.name, True)


def ready_scorers() -> list[Scorer]:
    names = [name for name, scorer in SCORERS.items() if not isinstance(scorer, Classifier)]
    with suppress(StoreError):
        _move_out_of_score_cache(home())
    with suppress(StoreError):
        names += _ADDED.all()
    return [scorer_named(name) for name in names]


@cache
def _move_out_of_score_cache(folder: Path) -> None:
    """Version 1 listed them among the scores, which are safe to delete."""
    keys = score_cache(folder).keys("scorer/")
    for key in keys:
        _ADDED.put(key.removeprefix("scorer/"), True)
    score_cache(folder).delete(keys)
