"""Unsaved edits, kept on disk so that they outlive a reload and a restart. All tabs share them."""

import threading
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, Generic, TypeVar

from .. import limits
from ..disk.files import delete_file, home, read_file, write_file
from ..disk.formats import Format, fingerprint
from ..errors import IntergroupError
from ..polls import drafts as poll_drafts
from ..polls.drafts import PollDraft
from ..study import drafts, library
from ..study.drafts import StudyDraft
from ..study.merging import clashes, merge
from ..study.study import Study

Draft = TypeVar("Draft", StudyDraft, PollDraft)

_NEW = "_new"  # no id opens with an underscore
_WRITING = threading.RLock()  # each tab has a thread


@dataclass(frozen=True)
class _Edits(Generic[Draft]):
    base: Draft  # what was stored when each edit began
    edited: Draft


_STUDY = Format("intergroup-study-draft", 1, "draft", _Edits[StudyDraft])
_POLL = Format("intergroup-poll-draft", 2, "draft", _Edits[PollDraft])


@dataclass(frozen=True)
class DraftFile(Generic[Draft]):
    """Only the edits count, so whatever else is saved meanwhile shows through."""

    path: Path
    format: Format[_Edits[Draft]]
    saved: Callable[[], Draft]  # called each time, since another tab may have saved

    @property
    def exists(self) -> bool:
        return self.path.exists()

    def read(self) -> Draft:
        edits = self._edits()
        return merge(edits.base, edits.edited, self.saved()) if edits else self.saved()

    def overtaken(self) -> list[str]:
        """The fields in which an edit clashes with one made to the stored version, as by editing its file."""
        if not (edits := self._edits()):
            return []
        sides = (edits.base, edits.edited, self.saved())
        return [name for name in vars(edits.base) if clashes(*(getattr(side, name) for side in sides))]

    def change(self, **values: Any) -> None:
        with _WRITING:
            saved, edits, edited = self.saved(), self._edits(), replace(self.read(), **values)
            if edited == saved:
                self.discard()
                return
            earlier = {name: getattr(edits.base, name) for name in self.overtaken() if edits and name not in values}
            content = self.format.write(_Edits(replace(saved, **earlier), edited))
            limits.check_size(len(content), limits.STUDY_FILE_BYTES, "draft", "Paste less, or upload the file.")
            write_file(self.path, content)

    def apply(self, name: str, before: Any, after: Any) -> Any:
        """One tab's edit of a field, on top of all others'. Returns the field as it was."""
        with _WRITING:
            theirs = getattr(self.read(), name)
            self.change(**{name: merge(before, after, theirs)})
            return theirs

    def move_to(self, other: "DraftFile[Draft]") -> None:
        with _WRITING:
            other.change(**vars(merge(self.saved(), self.read(), other.read())))
            self.discard()

    def attach(self, content: bytes) -> None:
        """An upload is kept beside the draft, which is written again with every edit."""
        write_file(self._attached, content)

    def attachment(self) -> bytes:
        return read_file(self._attached, limits.POLL_BYTES) if self._attached.exists() else b""

    def discard(self) -> None:
        delete_file(self.path)
        delete_file(self._attached)

    @property
    def _attached(self) -> Path:
        return self.path.with_suffix(".upload")

    def _edits(self) -> _Edits[Draft] | None:
        with _WRITING:
            return self.format.read(read_file(self.path, limits.STUDY_FILE_BYTES)) if self.exists else None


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
    for path in (of_study(study_id).path, *_poll_folder(study_id).glob("*")):
        delete_file(path)


def _poll_folder(study_id: str) -> Path:
    return home() / "drafts" / "polls" / (study_id or _NEW)


def _saved_study(study_id: str) -> StudyDraft:
    study = _study(study_id)
    draft = drafts.draft_of(study)
    return (
        replace(draft, title=library.with_ending(study.title, " (copy)"))
        if study and library.is_shipped(study)
        else draft
    )


def _saved_poll(study_id: str, poll_id: str) -> PollDraft:
    study = _study(study_id)
    polls = {poll.id: poll for poll in study.polls} if study else {}
    return poll_drafts.draft_of(study, polls.get(poll_id))


def _study(study_id: str) -> Study | None:
    """A draft of a deleted study must not be written: it would pass to the next study with that id."""
    study = library.load().studies.get(study_id)
    if study_id and not study:
        raise IntergroupError("This study has been deleted, perhaps in another tab. Choose another.")
    return study
