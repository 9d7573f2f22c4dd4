"""The screen that closes a talk: the page to take home, and the QR code that leads to it."""

from dataclasses import dataclass
from functools import partial
from urllib.parse import urlencode

import streamlit as st

from core.classroom import Classroom
from core.classroom.visitor import Visitor
from core.export.take_home import FILE_NAME, hosted_at, is_added_unasked, take_home_page, with_recordings
from core.results.listing import OWN_ORIGINS
from core.results.result import Result

from .. import downloads, link, qr_code, script, text
from ..results import listed

_VIEW = {"view": "take-home"}


@dataclass(frozen=True)
class Selection:
    own: dict[str, Result]  # the runs that this visitor could add, by id
    added: tuple[str, ...]
    is_any_gone: bool
    typed_address: str


def is_open() -> bool:
    return link.get("view") == _VIEW["view"]


def button() -> None:
    link.button("A page to take home", _VIEW, icon=":material/qr_code:")


def back_button() -> None:
    link.button("Back to Home", {"view": None})


def show(visitor: Visitor) -> None:
    chosen = _from_link(visitor)
    script.scroll_to_top("take home")
    if not visitor.is_host:
        _offer(chosen, "A run that your host added is not open to the class, and is left out.")
        return
    code, controls = st.columns(2, gap="large")
    with code, text.explained():
        _code(chosen, visitor.classroom)
    with controls:
        _offer(chosen, listed.GONE)
        _controls(chosen, visitor.classroom)


def _from_link(visitor: Visitor) -> Selection:
    listing = listed.of_visitor(visitor)
    own = {key: result for key, result in listing.results.items() if result.origin in OWN_ORIGINS}
    added = tuple(link.listed("add", own) or ())
    if not link.every("add"):
        added = tuple(key for key, result in own.items() if is_added_unasked(result))
    return Selection(own, added, bool(set(link.every("add")) - {"", *added}), link.get("at"))


def _offer(chosen: Selection, why_one_is_gone: str) -> None:
    text.lead("Take it home. Every recorded pair is in one file, which works offline and needs nothing installed.")
    if chosen.is_any_gone:
        text.warning(why_one_is_gone)
    downloads.button(downloads.File("Download the page", partial(_page, chosen), FILE_NAME), type="primary")


def _page(chosen: Selection) -> bytes:
    runs = [run for key in chosen.added if (run := chosen.own[key].run)]
    with st.spinner("Making the page. The first time, this can take half a minute."):
        return take_home_page(with_recordings(runs))


def _controls(chosen: Selection, room: Classroom | None) -> None:
    with st.form(f"hosted_at_{hash(chosen.typed_address)}", border=False):
        typed = st.text_input("The web address where you will put it", chosen.typed_address)
        if st.form_submit_button("Show its QR code"):
            link.put({"at": typed.strip() or None})
            st.rerun()
    if chosen.own:
        link.several("Add your own runs and chatbots", "add", listed.titles(chosen.own.values()), chosen.added)
    if chosen.added:
        in_class = "Phones in the class get only the runs that they can open in the app." if room else ""
        text.small("Their questions, answers and polls go into the file. Server addresses and keys don't.", in_class)


def _code(chosen: Selection, room: Classroom | None) -> None:
    if chosen.typed_address:
        address = hosted_at(chosen.typed_address)
        _qr_code(address, address.removeprefix("https://"))
    elif room:
        query = urlencode({"code": room.rules.code, **_VIEW, "add": chosen.added or ""}, doseq=True)
        _qr_code(f"{room.rules.address}/?{query}", "Scan to download it while the class is open.")
    else:
        text.good_news("Download the page, put it on any web host, and type its address. Its QR code appears here.")


def _qr_code(address: str, caption: str) -> None:
    qr_code.show(address, "of the page to take home", "max(240px, 100vh - 210px)", caption)
