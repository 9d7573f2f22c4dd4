"""Form fields that write every edit to a draft file, and notice when another tab has written to it."""

import uuid
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any, Generic

import pandas as pd
import streamlit as st

from core.errors import IntergroupError
from core.store.draft_files import Draft, DraftFile

from ... import confirm, text

Columns = dict[str, Any] | None  # a table's column_config
Reader = Callable[[Any, Any], Any]  # from a widget's first value and its state to its value now


@dataclass(frozen=True)
class _Place:
    """A field of the draft, or one item of a field that is a dict."""

    name: str
    item: str | None = None

    def value_in(self, draft: object) -> Any:
        value = getattr(draft, self.name)
        return value if self.item is None else value.get(self.item, "")

    def change(self, draft: object, value: Any) -> dict[str, Any]:
        return {self.name: value if self.item is None else getattr(draft, self.name) | {self.item: value}}


@dataclass
class _Widget:
    """A table's edits are counted from the rows that it began with, so a new value needs a new widget."""

    first: Any
    agreed: Any  # the draft's value when this tab last read or wrote it
    shown: Any
    columns: Columns = None
    key: str = field(default_factory=lambda: f"field_{uuid.uuid4().hex}")


class DraftFields(Generic[Draft]):
    def __init__(self, file: DraftFile[Draft]) -> None:
        self.file: DraftFile[Draft] = file
        self._widgets: dict[_Place, _Widget] = st.session_state.setdefault(f"draft_{file.path}", {})
        self._changed_elsewhere = False
        self._has_clash = False
        try:
            self.draft: Draft = file.read()
        except IntergroupError as error:
            text.problem(f"{file.path}: {error}")
            st.button("Discard the draft", on_click=self.discard)
            st.stop()

    def text(self, name: str, label: str, item: str | None = None, **look: Any) -> None:
        look["live"] = "1s"  # so that a reload in mid-word loses little
        self._field(_Place(name, item), lambda first, **bound: st.text_input(label, first, **bound, **look))

    def text_area(self, name: str, label: str, **look: Any) -> None:
        self._field(_Place(name), lambda first, **bound: st.text_area(label, first, **bound, **look))

    def toggle(self, name: str, label: str, **look: Any) -> None:
        self._field(_Place(name), lambda first, **bound: st.toggle(label, first, **bound, **look))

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

    def change(self, **values: Any) -> None:
        """For a field that has no widget of ours."""
        with text.explained():
            self.file.change(**values)

    def discard(self) -> None:
        self.file.discard()
        self._widgets.clear()

    def save_button(self, label: str, disabled: bool = False, **look: Any) -> bool:
        """Never saves what this tab has not yet shown."""
        return st.button(label, disabled=disabled or self._has_clash, **look) and not self._changed_elsewhere

    def status(self) -> None:
        """Says what is unsaved, and what another tab did. Call it after the fields."""
        if self._changed_elsewhere:
            text.warning("This was changed in another tab, and now shows those changes too. Check them, then save.")
        if self._has_clash:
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
        widget = self._widgets.get(place)
        if widget and widget.key in st.session_state:
            self._record(place, widget, read)  # in case a quick second click cut its callback short
        widget = self._widgets[place] = self._up_to_date(widget, place.value_in(self.draft), columns)

        def on_change() -> None:
            # A callback runs even if the same click leaves the page. A fault is shown when the field is next drawn.
            with suppress(IntergroupError):
                self._record(place, widget, read)

        draw(widget.first, key=widget.key, on_change=on_change)
        if widget.shown != widget.agreed:
            self._offer_both(place, widget)

    def _record(self, place: _Place, widget: _Widget, read: Reader) -> None:
        """Write the widget's edit, unless another tab has changed the same field."""
        widget.shown = read(widget.first, st.session_state[widget.key])
        if widget.shown != widget.agreed and place.value_in(self.file.read()) in (widget.agreed, widget.shown):
            self._keep(place, widget)

    def _keep(self, place: _Place, widget: _Widget) -> None:
        self.file.change(**place.change(self.file.read(), widget.shown))
        self.draft = self.file.read()
        widget.agreed = widget.shown

    def _forget(self, place: _Place) -> None:
        del self._widgets[place]

    def _up_to_date(self, widget: _Widget | None, stored: Any, columns: Columns) -> _Widget:
        if not widget:
            return _Widget(stored, stored, stored, columns)
        is_on_screen = widget.key in st.session_state
        if widget.shown == widget.agreed != stored:
            self._changed_elsewhere |= is_on_screen
            return _Widget(stored, stored, stored, columns)
        if is_on_screen and widget.columns == columns:
            return widget
        return _Widget(widget.shown, widget.agreed, widget.shown, columns)

    def _offer_both(self, place: _Place, widget: _Widget) -> None:
        self._has_clash = True
        theirs = place.value_in(self.draft)
        text.warning("Another tab changed this too. There, it is:")
        if isinstance(theirs, tuple):
            st.dataframe([vars(row) for row in theirs], column_config=widget.columns, alt="The other tab's rows")
        else:
            st.text(str(theirs) or "(empty)")
        with st.container(horizontal=True):
            st.button("Keep mine", key=f"{widget.key}_mine", on_click=self._keep, args=(place, widget))
            st.button("Take the other tab's", key=f"{widget.key}_theirs", on_click=self._forget, args=(place,))


def _edited_rows(row_type: type[Any], first: tuple[Any, ...], edits: Mapping[str, Any]) -> tuple[Any, ...]:
    """`edits` is the state of an st.data_editor."""
    rows = [vars(row) | edits["edited_rows"].get(at, {}) for at, row in enumerate(first)]
    rows = [row for at, row in enumerate(rows) if at not in edits["deleted_rows"]]
    names = [column.name for column in fields(row_type)]
    records = [row_type(*(row.get(name) or "" for name in names)) for row in (*rows, *edits["added_rows"])]
    return tuple(record for record in records if record != row_type())
