"""The scorers by name, and those that the pages offer: the two VADERs, and the classifiers that the user has added."""

import os
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from pathlib import Path
from statistics import fmean

from ..disk.files import home
from ..disk.settings import Settings
from ..errors import IntergroupError, StoreError
from .classifier import TWEETNLP, Classifier
from .scorer import Scorer, score_cache
from .texts import sentences
from .vader import Vader, compound


class VaderBySentence(Scorer):
    """A mean of sentences doesn't drift to ±1 as answers get longer."""

    name = "vader-sentence"
    title = "VADER by sentence"

    def score(self, texts: Sequence[str]) -> list[float]:
        return [fmean([compound(sentence) for sentence in sentences(text)] or [0]) for text in texts]


_classifier = cache(Classifier)  # one of each, since it holds the weights
SCORERS: dict[str, Scorer] = {scorer.name: scorer for scorer in (Vader(), VaderBySentence(), _classifier(TWEETNLP))}
DEFAULT_SCORER = Vader.name


def scorer_named(name: str) -> Scorer:
    if name in SCORERS:
        return SCORERS[name]
    if name.startswith("hf:") or "/" in name or (name and Path(name).is_dir()):
        return classifier_named(name)
    raise IntergroupError(
        f'There is no scorer "{name}". Choose {", ".join(SCORERS)}, or hf:NAME for a Hugging Face classifier or '
        "folder. One-word answers have log-odds and share."
    )


def classifier_named(name: str) -> Classifier:
    if not (source := name.removeprefix("hf:").strip()):
        raise IntergroupError("The classifier has no name. Give its Hugging Face name, or its folder.")
    folder = Path(source).expanduser()
    return _classifier(str(folder.resolve()) if os.path.isdir(folder) else source)  # noqa: PTH112 (never raises)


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
