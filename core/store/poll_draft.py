"""A poll as its form holds it, which may be half typed."""

import base64
import csv
import io
from dataclasses import astuple, dataclass, field, replace

from ..polls.choices import Choices
from ..study.study import Poll, Study


@dataclass(frozen=True)
class FigureRow:
    rater: str = ""
    target: str = ""
    value: str = ""


@dataclass(frozen=True)
class PollDraft:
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
