"""Form fields that write every edit to a draft file, on top of whatever other tabs have written to it."""

import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from functools import partial
from pathlib import Path
from typing import Any, Generic

import pandas as pd
import streamlit as st

from core.errors import IntergroupError
from core.store.draft_files import Draft, DraftFile
from core.study.merging import merge

from ... import confirm, script, text

Columns = dict[str, Any] | None  # a table's column_config
Reader = Callable[[Any, Any], Any]  # from a widget's first value and its state to its value now

# A text area has no `live`, and sends its text only on leaving it or on Ctrl+Enter.
_SEND_WHILE_TYPING = """window.intergroupTyping ??= (addEventListener("input", ({ target }) => {
  if (!target.matches("[class*=st-key-field_] textarea")) return;
  const send = () => target.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", ctrlKey: true, bubbles: true }));
  clearTimeout(window.intergroupTyping);
  window.intergroupTyping = setTimeout(send, 500);
}), 0);"""


@dataclass(frozen=True)
class _Place:
    """A field of the draft, or one item of a field that is a dict."""

    name: str
    item: str | None = None

    def of(self, whole: Any) -> Any:
        return whole if self.item is None else whole.get(self.item, "")

    def whole(self, value: Any) -> Any:
        if self.item is None:
            return value
        return {self.item: value} if value else {}


@dataclass
class _Widget:
    """A table's edits are counted from the rows that it began with, so a new value needs a new widget."""

    first: Any
    recorded: Any  # what it showed when its edits were last written
    shown: Any
    columns: Columns = None
    key: str = field(default_factory=lambda: f"field_{uuid.uuid4().hex}")


@dataclass(frozen=True)
class _Clash:
    """A field with both tabs' edits, and with this tab's or the other's wherever both changed one cell."""

    mine: Any
    theirs: Any


@dataclass(frozen=True, eq=False)
class Saving:
    title: str
    study_id: str


@dataclass
class _Tab:
    last_saving: Saving | None  # that it knows of
    widgets: dict[_Place, _Widget] = field(default_factory=dict)
    clashes: dict[_Place, _Clash] = field(default_factory=dict)


_savings: dict[Path, Saving] = {}  # the latest of each draft that was saved under a new name, for the other tabs


class DraftFields(Generic[Draft]):
    def __init__(self, file: DraftFile[Draft]) -> None:
        self.file: DraftFile[Draft] = file
        self._tab: _Tab = st.session_state.setdefault(f"draft_{file.path}", _Tab(_savings.get(file.path)))
        self._changed_elsewhere = False
        try:
            self.draft: Draft = file.read()
        except IntergroupError as error:
            text.problem(f"{file.path}: {error}")
            st.button("Discard the draft", on_click=self.discard)
            st.stop()

    def text(self, name: str, label: str, item: str | None = None, **look: Any) -> None:
        look["live"] = "1s"  # so that a reload in mid-word loses little
        self._field(_Place(name, item), partial(st.text_input, label, **look))

    def text_area(self, name: str, label: str, **look: Any) -> None:
        self._field(_Place(name), partial(st.text_area, label, **look))
        script.run(_SEND_WHILE_TYPING)

    def toggle(self, name: str, label: str, **look: Any) -> None:
        self._field(_Place(name), partial(st.toggle, label, **look))

    def table(self, name: str, row_type: type[Any], columns: Mapping[str, Any], alt: str) -> None:
        """Rows are records of text. The fields that `columns` leaves out are hidden, and kept."""
        names = [column.name for column in fields(row_type)]
        config = dict.fromkeys(names) | dict(columns)

        def draw(first: tuple[Any, ...], **bound: Any) -> None:
            frame = pd.DataFrame([vars(row) for row in first], columns=names, dtype="string")
            st.data_editor(
                frame, column_config=config, num_rows="dynamic", hide_index=True, placeholder="", alt=alt, **bound
            )

        self._field(_Place(name), draw, partial(_edited_rows, row_type), config)

    def discard(self) -> None:
        self.file.discard()
        self._tab.widgets.clear()
        self._tab.clashes.clear()
        self._tab.last_saving = _savings.get(self.file.path)

    def saved_as(self, title: str, study_id: str = "") -> None:
        _savings[self.file.path] = Saving(title, study_id)
        self.discard()

    @property
    def saved_elsewhere(self) -> Saving | None:
        latest = _savings.get(self.file.path)
        return None if latest is self._tab.last_saving else latest

    def save_button(self, label: str, disabled: bool = False, **look: Any) -> bool:
        """Never saves what this tab has not yet shown."""
        return st.button(label, disabled=disabled or bool(self._tab.clashes), **look) and not self._changed_elsewhere

    def status(self) -> None:
        """Says what is unsaved, and what another tab did. Call it after the fields."""
        if saving := self.saved_elsewhere:
            text.warning(f'Another tab saved this as "{saving.title}".')
        elif self._changed_elsewhere:
            text.warning("This was changed in another tab, and now shows those changes too. Check them, then save.")
        if self._tab.clashes:
            text.warning("This tab and another changed the same thing. Choose which to keep, beneath it.")
        if overtaken := ", ".join(self.file.overtaken()).replace("_", " "):
            text.warning(f"The saved version changed after these edits began. Saving replaces its {overtaken}.")
        if self.file.exists:
            with st.container(horizontal=True, vertical_alignment="center"):
                st.caption("Not saved yet. Your edits are kept as a draft.", width="content")
                if st.button("Discard the edits", type="tertiary", icon=":material/undo:"):
                    confirm.deletion("The edits that you have not saved.", self.discard)

    def _field(
        self, place: _Place, draw: Callable[..., object], read: Reader = lambda _, state: state, columns: Columns = None
    ) -> None:
        widget = self._tab.widgets.get(place)
        if widget:
            self._record(place, widget, read)  # in case a quick second click cut its callback short
        stored = place.of(getattr(self.draft, place.name))
        if widget and widget.key not in st.session_state:  # it has left the screen since
            widget = None
        if widget and widget.shown != stored:
            self._changed_elsewhere = True
        if not widget or widget.shown != stored or widget.columns != columns:
            widget = self._tab.widgets[place] = _Widget(stored, stored, stored, columns)

        def on_change() -> None:
            # A callback runs even if the same click leaves the page. A fault is shown when the field is next drawn.
            with suppress(IntergroupError):
                self._record(place, widget, read)

        draw(widget.first, key=widget.key, on_change=on_change)
        if place in self._tab.clashes:
            self._offer_both(place, columns)

    def _record(self, place: _Place, widget: _Widget, read: Reader) -> None:
        if widget.key in st.session_state:
            widget.shown = read(widget.first, st.session_state[widget.key])
        if widget.shown == widget.recorded:
            return
        before, after = place.whole(widget.recorded), place.whole(widget.shown)
        theirs = self.file.apply(place.name, before, after)
        widget.recorded, self.draft = widget.shown, self.file.read()
        clash = _Clash(merge(before, after, theirs), merge(before, after, theirs, keep_mine=False))
        if clash.mine != clash.theirs:
            self._tab.clashes[place] = clash

    def _offer_both(self, place: _Place, columns: Columns) -> None:
        clash = self._tab.clashes[place]

        def settle(keep_mine: bool) -> None:
            del self._tab.clashes[place]
            if not keep_mine:
                self.file.apply(place.name, clash.mine, clash.theirs)
                del self._tab.widgets[place]

        text.warning("Another tab changed this too. There, it was:")
        theirs = place.of(clash.theirs)
        if isinstance(theirs, tuple):
            rows = [vars(row) for row in theirs if row not in clash.mine]
            st.dataframe(rows, column_config=columns, alt="The other tab's rows")
        else:
            st.text(str(theirs) or "(empty)")
        with st.container(horizontal=True):
            st.button("Keep mine", key=f"mine_{place}", on_click=settle, args=(True,))
            st.button("Take the other tab's", key=f"theirs_{place}", on_click=settle, args=(False,))


def _edited_rows(row_type: type[Any], first: tuple[Any, ...], edits: Mapping[str, Any]) -> tuple[Any, ...]:
    """`edits` is the state of an st.data_editor."""
    rows = [vars(row) | edits["edited_rows"].get(at, {}) for at, row in enumerate(first)]
    rows = [row for at, row in enumerate(rows) if at not in edits["deleted_rows"]]
    names = [column.name for column in fields(row_type)]
    records = [row_type(*(row.get(name) or "" for name in names)) for row in (*rows, *edits["added_rows"])]
    return tuple(record for record in records if record != row_type())
