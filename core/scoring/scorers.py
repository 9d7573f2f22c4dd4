"""The scorers by name."""

from functools import cache
from pathlib import Path

from ..errors import IntergroupError
from .classifier import TWEETNLP, Classifier
from .scorer import Scorer
from .sentences import VaderBySentence
from .vader import Vader

SCORERS: dict[str, Scorer] = {scorer.name: scorer for scorer in (Vader(), VaderBySentence(), Classifier(TWEETNLP))}
DEFAULT_SCORER = Vader.name


def scorer_named(name: str) -> Scorer:
    if name in SCORERS:
        return SCORERS[name]
    source = name.removeprefix("hf:").strip()
    if source and (folder := Path(source).expanduser()).is_dir():
        return _classifier(str(folder.resolve()))
    if source and (name.startswith("hf:") or "/" in source):
        return SCORERS["tweetnlp"] if source == TWEETNLP else _classifier(source)
    raise IntergroupError(
        f'There is no scorer "{name}". Choose {", ".join(SCORERS)}, or hf:NAME for a Hugging Face classifier or a folder.'
    )


@cache
def _classifier(source: str) -> Classifier:
    return Classifier(source)
