"""Unsaved edits, kept on disk so that they outlive a reload and a restart. Only the tab that began a file edits it."""

import base64
import csv
import io
import secrets
from contextlib import suppress
from dataclasses import astuple, dataclass, field, replace
from datetime import datetime
from pathlib import Path
from typing import Generic, TypeVar

from .. import limits
from ..disk.files import delete_file, home, read_file, write_file
from ..disk.formats import Format, fingerprint
from ..disk.settings import Settings
from ..errors import IntergroupError
from ..polls.choices import Choices
from ..study import library
from ..study.drafts import StudyDraft
from ..study.study import Poll, Study

_IN_PATH = "?"  # older versions had one draft for each study or poll, and named the file after it


@dataclass(frozen=True)
class FigureRow:
    rater: str = ""
    target: str = ""
    value: str = ""


@dataclass(frozen=True)
class PollDraft:
    """This is a poll as its form holds it, which may be half typed."""

    file_name: str = ""
    upload: str = ""  # tells one upload from the next; its bytes are kept beside the draft
    pasted: str = ""
    typed: tuple[FigureRow, ...] = ()
    read_as: dict[str, Choices] = field(default_factory=dict)  # by `source_of`
    title: str = "Your poll"
    unit: str = ""
    source: str = ""
    phrases: dict[str, str] = field(default_factory=dict)  # for a new study, by the poll's own names
    all_pairs: bool = False
    file: str = ""  # version 1's upload, in Base64
    choices: Choices = field(default_factory=Choices)  # version 1's, for whichever way was begun

    @property
    def begun_way(self) -> str:
        return "upload" if self.upload else next(filter(self.content, ("upload", "paste", "type")), "")

    def source_of(self, way: str) -> str:
        """Choices belong to the figures that they were made for. A paste under other headings is other figures."""
        first_line = self.pasted.strip().partition("\n")[0]
        return f"paste {first_line[:2000]}" if way == "paste" else way

    def choices_for(self, way: str) -> Choices | None:
        of_version_1 = self.choices if way == self.begun_way and self.choices != Choices() else None
        return self.read_as.get(self.source_of(way), of_version_1)

    def content(self, way: str) -> bytes:
        """Return what the reader is to read: empty while there is nothing yet."""
        if way == "upload":
            return base64.b64decode(self.file)
        if way == "paste":
            return self.pasted.encode() if self.pasted.strip() else b""
        if not any(row.value.strip() for row in self.typed):
            return b""
        text = io.StringIO()
        csv.writer(text, delimiter="\t").writerows([("from", "to", "value"), *map(astuple, self.typed)])
        return text.getvalue().encode("utf-8-sig")


def draft_of(study: Study | None, poll: Poll | None) -> PollDraft:
    """Return a row for each of the study's pairs, with the figures of the poll that is being edited."""
    if not study:
        return PollDraft()
    values = poll.values if poll else {}
    rows = []
    for pair in dict.fromkeys([*study.pairs(), *values]):
        if study.may_ask(pair):
            figure = repr(values[pair]).removesuffix(".0") if pair in values else ""
            rows.append(FigureRow(study.by_code[pair.rater].name, study.by_code[pair.target].name, figure))
    draft = PollDraft(typed=tuple(rows))
    if poll and poll.scale:
        draft = replace(draft, read_as={"type": Choices(scale=poll.scale)})
    return replace(draft, title=poll.title, unit=poll.unit, source=poll.source) if poll else draft


Form = TypeVar("Form", StudyDraft, PollDraft)


@dataclass(frozen=True)
class Draft(Generic[Form]):
    base: Form  # what was saved when the edits began
    edited: Form
    study: str = _IN_PATH  # the one that is edited or copied, or that gets the poll; a new one has no id
    poll: str = ""
    continued_as: str = ""  # the draft that holds these edits and later ones


@dataclass(frozen=True)
class Drafts(Generic[Form]):
    folder_name: str
    format: Format[Draft[Form]]

    @property
    def _folder(self) -> Path:
        return home() / "drafts" / self.folder_name

    def names(self) -> list[str]:
        """The latest comes first."""
        paths = [path.relative_to(self._folder) for path in self._folder.rglob("*.json")]
        return sorted((path.as_posix().removesuffix(".json") for path in paths), key=self.changed, reverse=True)

    def changed(self, name: str) -> datetime:
        with suppress(OSError):  # another tab has just discarded it
            return datetime.fromtimestamp((self._folder / f"{name}.json").stat().st_mtime)
        return datetime.now()

    def read(self, name: str) -> Draft[Form] | None:
        if name not in self.names():  # a name comes from an address, and can't be trusted in a path
            return None
        draft = self.format.read(read_file(self._folder / f"{name}.json", limits.STUDY_FILE_BYTES))
        return _located(draft, name) if draft.study == _IN_PATH else draft

    def write(self, name: str, draft: Draft[Form]) -> None:
        content = self.format.write(draft)
        limits.check_size(len(content), limits.STUDY_FILE_BYTES, "draft", "Paste less, or upload the file.")
        write_file(self._folder / f"{name}.json", content)

    def upload(self, name: str) -> bytes:
        path = self._folder / f"{name}.upload"
        return read_file(path, limits.POLL_BYTES) if path.exists() else b""

    def attach(self, name: str, upload: bytes) -> None:
        """An upload is kept beside its draft, which is written again with every edit."""
        write_file(self._folder / f"{name}.upload", upload)

    def discard(self, name: str) -> None:
        """The drafts that it continued go with it."""
        for other in self.names():
            with suppress(IntergroupError):  # a damaged one is listed, and can be discarded there
                if (draft := self.read(other)) and draft.continued_as == name:
                    self.discard(other)
        delete_file(self._folder / f"{name}.upload")
        delete_file(self._folder / f"{name}.json")


STUDIES = Drafts("studies", Format("intergroup-study-draft", 2, "draft", Draft[StudyDraft]))
POLLS = Drafts("polls", Format("intergroup-poll-draft", 3, "draft", Draft[PollDraft]))
CODEBOOKS = Settings("codebook", Choices)  # of the surveys that were saved, by their headings


def new_name() -> str:
    return f"_{secrets.token_hex(4)}"  # no study's id opens with an underscore


def _located(draft: Draft[Form], name: str) -> Draft[Form]:
    study_id, _, poll_name = name.partition("/")
    study = library.load().studies.get(study_id)
    polls = {fingerprint(poll.id)[:16]: poll.id for poll in study.polls} if study else {}
    return replace(draft, study="" if study_id == "_new" else study_id, poll=polls.get(poll_name, ""))
