"""What one tab is editing. The tab holds it, and writes each edit to a draft that its address names."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import fields, replace
from functools import partial
from typing import Any, Generic, NamedTuple

import pandas as pd
import streamlit as st

from core.disk.formats import fingerprint
from core.errors import IntergroupError
from core.store.draft_files import Draft, Drafts, Form, new_name

from ... import confirm, link, text
from ...link import wired


class _Widget(NamedTuple):
    key: str
    first: Any  # a table's edits are counted from the rows that it began with
    columns: object


class Editor(Generic[Form]):
    def __init__(self, drafts: Drafts[Form], address_key: str, name: str, draft: Draft[Form]) -> None:
        self.drafts: Drafts[Form] = drafts
        self.draft: Draft[Form] = replace(draft, continued_as="")
        self.address_key, self.name = address_key, name
        self.upload = drafts.upload(name) if name else b""
        self.own_name = new_name()  # another tab may have the same address, so edits go to a draft of this one's own
        self.opened: Draft[Form] = self.draft
        self._written: Draft[Form] = self.draft
        self._attached = b""
        # Text boxes get the same keys after a restart, so that the browser brings back what was typed meanwhile.
        subject, earlier = fingerprint([draft.study, repr(draft.base)]), st.session_state.setdefault("editors", [])
        self._keys = f"{subject}_{earlier.count(subject)}"
        earlier.append(subject)
        self._widgets: dict[str, _Widget] = {}

    @property
    def form(self) -> Form:
        return self.draft.edited

    def change(self, **values: Any) -> None:
        self.draft = replace(self.draft, edited=replace(self.form, **values))
        with suppress(IntergroupError):  # it is tried again, and explained, when the page is drawn
            self.keep()

    def keep(self) -> None:
        names = self.drafts.names()
        if self.draft == self._written and (not self.name or self.name in names):
            return
        if self.upload != (self._attached if self.own_name in names else b""):
            self.drafts.attach(self.own_name, self.upload)
            self._attached = self.upload
        self.drafts.write(self.own_name, self.draft)
        if self.name != self.own_name and self.drafts.read(self.name) == self.opened:
            self.drafts.write(self.name, replace(self.opened, continued_as=self.own_name))
        link.put({self.address_key: self.own_name})
        self.name, self._written = self.own_name, self.draft

    def close(self, then: link.Change) -> None:
        """A draft that another tab has gone on with is left to that tab."""
        if self.name == self.own_name or self.drafts.read(self.name) == self.opened:
            self.drafts.discard(self.name)
        st.session_state.pop(self.address_key, None)
        link.put({self.address_key: None, **then})

    def text(self, name: str, label: str, **look: Any) -> None:
        self._field(name, partial(st.text_input, label, **look))

    def text_area(self, name: str, label: str, **look: Any) -> None:
        self._field(name, partial(st.text_area, label, **look))

    def toggle(self, name: str, label: str) -> None:
        self._field(name, partial(st.toggle, label))

    def table(self, name: str, row_type: type[Any], columns: Mapping[str, Any], alt: str) -> None:
        """Rows are records of text. The fields that `columns` leaves out are hidden, and kept."""
        names = [column.name for column in fields(row_type)]
        look: dict[str, Any] = {"num_rows": "dynamic", "hide_index": True, "placeholder": "", "alt": alt}

        def draw(first: tuple[Any, ...], **wiring: Any) -> None:
            frame = pd.DataFrame([vars(row) for row in first], columns=names, dtype="string")
            st.data_editor(frame, column_config=dict.fromkeys(names) | dict(columns), **look, **wiring)

        def read(first: tuple[Any, ...], edits: Mapping[str, Any]) -> tuple[Any, ...]:
            rows = [vars(row) | edits["edited_rows"].get(at, {}) for at, row in enumerate(first)]
            rows = [row for at, row in enumerate(rows) if at not in edits["deleted_rows"]] + edits["added_rows"]
            records = [row_type(*(row.get(name) or "" for name in names)) for row in rows]
            return tuple(record for record in records if record != row_type())

        self._field(name, draw, read, list(columns))

    def _field(
        self, name: str, draw: Callable[..., object], read: Callable[..., Any] | None = None, columns: object = None
    ) -> None:
        def record(widget: _Widget) -> None:
            state = st.session_state[widget.key]
            self.change(**{name: read(widget.first, state) if read else state})

        widget = self._widgets.get(name)
        if not widget or widget.key not in st.session_state or widget.columns != columns:
            key = f"field_{name}_{new_name() if read else self._keys}"
            widget = self._widgets[name] = _Widget(key, getattr(self.form, name), columns)
        draw(widget.first, key=widget.key, on_change=record, args=(widget,))
        record(widget)  # there is no callback after a reconnection, and a quick second click can cut one short

    def wired(self, control: str, value: object, act: Callable[[Any], object], options: object = None) -> Any:
        """The control is this editor's alone, so no value from before a restart or a save comes back into it."""
        return wired(f"{control}{self.own_name}", value, act, options)

    def save_button(self, label: str, saved: Form, **look: Any) -> bool:
        """A click counts only if the saved version is still the one for which the button was drawn."""
        return st.button(label, f"{label}{self.own_name}{fingerprint(repr(saved))}", **look)

    def show_status(self) -> None:
        with st.container(horizontal=True, vertical_alignment="center"):
            if self.name:
                text.small("Not saved yet. Your edits are kept as a draft.")
                if st.button("Discard the edits", type="tertiary", icon=":material/undo:"):
                    confirm.deletion("The edits that you have not saved.", partial(self.close, {}))


def open_editor(drafts: Drafts[Form], address_key: str, name: str, blank: Draft[Form]) -> Editor[Form]:
    """Go on with the draft of this name, or else start from `blank`."""
    editor: Editor[Form] | None = st.session_state.get(address_key)
    if not editor or not name or name not in (editor.name, editor.own_name):
        draft = None
        with suppress(IntergroupError):  # the list of drafts explains it
            draft = drafts.read(name)
        if draft:
            editor = Editor(drafts, address_key, name, draft)
        elif name:
            text.warning("The draft in this link is no longer here. It may have been saved or discarded.")
        if not editor or (not draft and (editor.name or editor.opened != blank)):
            editor = Editor(drafts, address_key, "", blank)
        st.session_state[address_key] = editor
    with text.explained():
        editor.keep()
    return editor


def list_drafts(editor: Editor[Form], describe: Callable[[Draft[Form]], tuple[str, link.Change]]) -> None:
    """`describe` gives a draft's title, and the address at which it is edited."""
    names, rows = editor.drafts.names(), dict[str, tuple[str, link.Change]]()
    for name in names:
        try:
            draft = editor.drafts.read(name)
            if draft and draft.continued_as not in names and name != editor.name:
                rows[name] = describe(draft)
        except IntergroupError as error:
            rows[name] = f"{name}: {error}", {}
    if not rows:
        return
    with st.expander(f"Drafts that are not saved yet ({len(rows)})", expanded=not editor.name):
        for name, (title, address) in rows.items():
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(f"{title} (last edited {editor.drafts.changed(name):%d %B, %H:%M})", width="stretch")
                if address:
                    link.button("Go on with it", {**address, editor.address_key: name}, key=f"open_{name}")
                if st.button("Discard it", f"discard_{name}"):
                    confirm.deletion(f"This draft: {title}", partial(editor.drafts.discard, name))
