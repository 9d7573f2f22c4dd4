"""What the analysis needs from any scorer."""

from abc import ABC, abstractmethod
from collections.abc import Sequence


class Scorer(ABC):
    name: str  # as in links and `--scorer`
    title: str
    batch_size = 64

    @property
    def fingerprint(self) -> str:
        """Names its cached scores, so it must change whenever the scores would."""
        return f"{self.name}/1"

    @abstractmethod
    def score(self, texts: Sequence[str]) -> list[float]:
        """One score for each text, from -1 (negative) to +1 (positive)."""
