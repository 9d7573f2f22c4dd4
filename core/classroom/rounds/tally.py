"""A class poll while it is open: running totals, from which no one's group or ratings can be read."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from ... import limits
from ...disk.files import delete_file, read_file, write_file
from ...disk.formats import Format
from ...pairs import Pair
from .round import FEWEST_RATERS, Rating


@dataclass(frozen=True)
class Tally:
    """Everything in it is sorted, so that it is the same in whatever order the answers came."""

    receipts: tuple[str, ...] = ()
    raters: dict[str, int] = field(default_factory=dict)  # by group
    sums: dict[str, dict[str, int]] = field(default_factory=dict)  # by rater's group, then target

    def adding(self, receipt: str, rater: str, ratings: Mapping[str, int]) -> "Tally":
        before = self.sums.get(rater, {})
        sums = {target: before.get(target, 0) + ratings[target] for target in sorted(ratings)}
        return Tally(
            receipts=tuple(sorted([*self.receipts, receipt])),
            raters=dict(sorted((self.raters | {rater: self.raters.get(rater, 0) + 1}).items())),
            sums=dict(sorted((self.sums | {rater: sums}).items())),
        )

    @property
    def means(self) -> tuple[Rating, ...]:
        """Only those of groups with enough raters to hide each of them."""
        return tuple(
            Rating(Pair(rater, target), round(total / people, 1), people)
            for rater, people in self.raters.items()
            if people >= FEWEST_RATERS
            for target, total in self.sums[rater].items()
        )


def receipt_for(token: str, round_number: int) -> str:
    """Shows that a browser has answered. Only its token leads from this to its nickname, and no token is stored."""
    return hashlib.sha256(f"rated/{round_number}/{token}".encode()).hexdigest()


_FORMAT = Format("intergroup-tally", 1, "class poll", Tally)


class TallyFiles:
    """One file a poll, replaced whole. The database's log would keep each version, and two differ by one person."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def names(self) -> list[str]:
        return [path.stem for path in self._folder.glob("*.json")]

    def get(self, name: str) -> Tally:
        return _FORMAT.read(read_file(self._folder / f"{name}.json", limits.STUDY_FILE_BYTES))

    def put(self, name: str, record: Tally) -> None:
        write_file(self._folder / f"{name}.json", _FORMAT.write(record))

    def delete(self, *names: str) -> None:
        for name in names:
            delete_file(self._folder / f"{name}.json")
