"""The pairs that this user has asked, so that each opens again with one click."""

from contextlib import suppress
from dataclasses import dataclass

from ..disk.formats import fingerprint
from ..disk.settings import Settings
from ..errors import StoreError
from ..measures.plan import Plan
from ..models.names import model_title


@dataclass(frozen=True)
class AskedPair:
    title: str
    link: dict[str, list[str]]  # the One pair page's address

    @property
    def key(self) -> str:
        return fingerprint(self.link)[:16]


_PAIRS = Settings("pair", AskedPair)


def of_plan(plan: Plan, source_id: str) -> AskedPair:
    rater, target = (plan.study.by_code[code].name for code in plan.pairs[0])
    link = {"from": [rater], "to": [target], "model": [source_id], "measure": [plan.measure_name]}
    link |= {"study": [plan.study.id], "questions": list(plan.templates), "repeats": [str(plan.repeats)]}
    return AskedPair(f"{rater} and {target}: {model_title(plan.model)}, {plan.measure.title.lower()}", link)


def remember(asked: AskedPair) -> None:
    with suppress(StoreError):  # the run itself names the fault
        _PAIRS.delete(asked.key)  # so that it becomes the newest
        _PAIRS.put(asked.key, asked)


def forget(asked: AskedPair) -> None:
    _PAIRS.delete(asked.key)


def asked_pairs() -> list[AskedPair]:
    """The newest comes first."""
    with suppress(StoreError):
        return list(reversed(_PAIRS.all().values()))
    return []


def typed_names() -> list[str]:
    return [name for asked in asked_pairs() for side in ("from", "to") for name in asked.link.get(side, [])]
