"""The scorers by name."""

import os
from functools import cache
from pathlib import Path

from ..errors import IntergroupError
from .classifier import TWEETNLP, Classifier
from .scorer import Scorer
from .sentences import VaderBySentence
from .vader import Vader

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
        "folder. The direct question has share and log-odds."
    )


def classifier_named(name: str) -> Classifier:
    if not (source := name.removeprefix("hf:").strip()):
        raise IntergroupError("The classifier has no name. Give its Hugging Face name, or its folder.")
    folder = Path(source).expanduser()
    return _classifier(str(folder.resolve()) if os.path.isdir(folder) else source)  # noqa: PTH112 (never raises)
