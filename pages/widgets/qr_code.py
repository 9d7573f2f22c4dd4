"""A link as a picture for a room to scan."""

from html import escape

import segno
import streamlit as st

from core.classroom import Classroom

from . import live


def show(address: str, purpose: str, width: str, caption: str, join_code: str = "") -> None:
    picture = segno.make(address, micro=False).svg_data_uri(light="white", border=3, omitsize=True)
    code = f'<br>Join code <b style="font:bold 2rem monospace">{escape(join_code)}</b>' if join_code else ""
    st.html(
        f'<a href="{escape(address)}" target="_blank"><img src="{escape(picture)}" alt="QR code {purpose}" '
        f'style="width:min(100%, {width})"></a>'
        f'<div style="font-size:1.4rem;overflow-wrap:anywhere">{escape(caption)}{code}</div>'
    )


def to_join(room: Classroom, width: int = 320) -> None:
    show(room.join_link, "to join the class", f"{width}px", room.rules.address, room.rules.code)
    _joined(room)


@live.every(2)
def _joined(room: Classroom) -> None:
    st.text(f"Joined so far: {room.guests}.")
