"""How to join, large enough for a projector."""

from html import escape

import segno
import streamlit as st

from core.classroom import Classroom

from .. import live


def show(room: Classroom, width: int = 320) -> None:
    picture = segno.make(room.join_link, micro=False).svg_data_uri(light="white", border=3, omitsize=True)
    st.html(
        f'<a href="{escape(room.join_link)}" target="_blank"><img src="{escape(picture)}" alt="QR code to join the '
        f'class" style="width:{width}px;max-width:100%"></a>'
        f'<div style="font-size:1.4rem;overflow-wrap:anywhere">{escape(room.rules.address)}<br>'
        f'Join code <b style="font:bold 2rem monospace">{escape(room.rules.code)}</b></div>'
    )
    _joined(room)


@live.every(2)
def _joined(room: Classroom) -> None:
    st.text(f"Joined so far: {room.guests}.")
