"""Unsaved edits, kept on disk so that they outlive a reload and a restart. All tabs share them."""

from collections.abc import Callable
from dataclasses import dataclass, fields, replace
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from .. import limits
from ..disk.files import delete_file, home, read_file, write_file
from ..disk.formats import Format, fingerprint
from ..polls import drafts as poll_drafts
from ..polls.drafts import PollDraft
from ..study import drafts, library
from ..study.drafts import StudyDraft

Draft = TypeVar("Draft", StudyDraft, PollDraft)

_NEW = "_new"  # no id opens with an underscore


@dataclass(frozen=True)
class _Edits(Generic[Draft]):
    base: Draft  # what was stored when each edit began
    edited: Draft


_STUDY = Format("intergroup-study-draft", 1, "draft", _Edits[StudyDraft])
_POLL = Format("intergroup-poll-draft", 1, "draft", _Edits[PollDraft])


@dataclass(frozen=True)
class DraftFile(Generic[Draft]):
    """Only the edited fields count, so whatever else is saved meanwhile shows through."""

    path: Path
    format: Format[_Edits[Draft]]
    saved: Callable[[], Draft]  # called each time, since another tab may have saved

    @property
    def exists(self) -> bool:
        return self.path.exists()

    def read(self) -> Draft:
        return replace(self.saved(), **self._changes())

    def overtaken(self) -> list[str]:
        """The edited fields that have also been changed in the stored version, as by editing its file."""
        if not (edits := self._edits()):
            return []
        return [name for name in _differences(edits.base, self.saved()) if name in self._changes()]

    def change(self, **values: Any) -> None:
        saved, edits = self.saved(), self._edits()
        changes = _differences(saved, replace(self.read(), **values))
        if not changes:
            self.discard()
            return
        earlier = {name: getattr(edits.base, name) for name in self.overtaken() if edits and name not in values}
        content = self.format.write(_Edits(replace(saved, **earlier), replace(saved, **changes)))
        limits.check_size(len(content), limits.STUDY_FILE_BYTES, "draft", "Paste less at a time.")
        write_file(self.path, content)

    def discard(self) -> None:
        delete_file(self.path)

    def _edits(self) -> _Edits[Draft] | None:
        return self.format.read(read_file(self.path, limits.STUDY_FILE_BYTES)) if self.exists else None

    def _changes(self) -> dict[str, Any]:
        edits = self._edits()
        return _differences(edits.base, edits.edited) if edits else {}


def of_study(study_id: str) -> DraftFile[StudyDraft]:
    """With no id, a new study's. With a shipped one's, that of a copy."""
    return DraftFile(
        home() / "drafts" / "studies" / f"{study_id or _NEW}.json", _STUDY, partial(_saved_study, study_id)
    )


def of_poll(study_id: str, poll_id: str) -> DraftFile[PollDraft]:
    # A poll's id may come from an imported file, and so can't be trusted in a path.
    path = _poll_folder(study_id) / f"{fingerprint(poll_id)[:16] if poll_id else _NEW}.json"
    return DraftFile(path, _POLL, partial(_saved_poll, study_id, poll_id))


def discard_all(study_id: str) -> None:
    """Or a later study with the same id would open with these edits."""
    for path in (of_study(study_id).path, *_poll_folder(study_id).glob("*.json")):
        delete_file(path)


def _poll_folder(study_id: str) -> Path:
    return home() / "drafts" / "polls" / (study_id or _NEW)


def _saved_study(study_id: str) -> StudyDraft:
    study = library.load().studies.get(study_id)
    draft = drafts.draft_of(study)
    return replace(draft, title=f"{study.title} (copy)") if study and library.is_shipped(study) else draft


def _saved_poll(study_id: str, poll_id: str) -> PollDraft:
    study = library.load().studies.get(study_id)
    polls = {poll.id: poll for poll in study.polls} if study else {}
    return poll_drafts.draft_of(study, polls.get(poll_id))


def _differences(one: Draft, other: Draft) -> dict[str, Any]:
    """`other`'s values, where they differ."""
    names = (field.name for field in fields(one))
    return {name: getattr(other, name) for name in names if getattr(one, name) != getattr(other, name)}
