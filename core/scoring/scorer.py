"""What the analysis needs from any scorer."""

from abc import ABC, abstractmethod
from collections.abc import Sequence


class Scorer(ABC):
    name: str  # as in links and `--scorer`
    title: str
    version = 1
    batch_size = 64

    @property
    def fingerprint(self) -> str:
        """Names its cached scores, so it must change whenever the scores would."""
        return f"{self.name}/{self.version}"

    def prepare(self) -> None:
        """Load whatever it needs, so that a fault is named before any answer is paid for."""
        self.score(["A test."])

    @abstractmethod
    def score(self, texts: Sequence[str]) -> list[float]:
        """One score for each text, from -1 (negative) to +1 (positive)."""
