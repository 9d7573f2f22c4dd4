"""A poll as its form holds it, which may be half typed, and the poll or study that it stands for."""

import base64
import csv
import io
import re
from collections.abc import Mapping
from dataclasses import astuple, dataclass, field, replace

from ..disk.settings import Settings
from ..pairs import Pair
from ..study.drafts import study_of_pairs
from ..study.study import Poll, Study
from .choices import Choices, Reading

REMEMBERED = Settings("codebook", Choices)  # by the headings of the survey that they were saved for
_CODE = re.compile(r"[A-Z]{1,5}\d*|[A-Za-z]{0,3}\d+\w?|\w+_\w+")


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
        if self.choices != Choices() and way == self.begun_way:
            return self.read_as.get(self.source_of(way), self.choices)
        return self.read_as.get(self.source_of(way))

    def content(self, way: str) -> bytes:
        """What the reader is to read: empty while there is nothing yet."""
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
    """A row for each of the study's pairs, with the figures of the poll that is being edited."""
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


def usual_unit(reading: Reading) -> str:
    if reading.respondents and reading.scale and not reading.percent:
        return f"mean rating, {reading.scale[0]:g} to {reading.scale[1]:g}"
    return "%" if reading.percent else "rating"


def poll_of(draft: PollDraft, reading: Reading) -> Poll:
    return reading.as_poll(draft.title.strip(), draft.unit.strip() or usual_unit(reading), draft.source.strip())


def edited_poll(study: Study, before: Poll, poll: Poll) -> Poll:
    """Keeps what the form doesn't show: credit, caveats, the counts behind unchanged figures, and unasked pairs."""
    cells = (*poll.cells, *(cell for cell in before.cells if not study.may_ask(Pair(*cell[:2]))))
    edited = replace(before, title=poll.title, unit=poll.unit, source=poll.source, cells=cells, scale=poll.scale)
    unchanged = {pair for pair, value in edited.values.items() if before.values.get(pair) == value}
    counts = tuple(count for count in before.respondents if count[:2] in unchanged)
    return replace(edited, respondents=poll.respondents or counts)


def looks_like_a_code(name: str) -> bool:
    return bool(_CODE.fullmatch(name))


def study_of_poll(poll: Poll, phrases: Mapping[str, str], all_pairs: bool) -> Study:
    """The poll's names become the codes, so that its file can always be read again."""
    study = study_of_pairs(poll.title, poll.values, all_pairs)
    groups = []
    for group in study.groups:
        phrase = " ".join(phrases.get(group.code, "").split()) or group.code
        name = phrase if looks_like_a_code(group.code) else group.code
        groups.append(replace(group, name=name, phrase=phrase))
    return replace(study, groups=tuple(groups), polls=(poll,))
