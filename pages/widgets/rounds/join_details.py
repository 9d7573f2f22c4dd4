"""How to join, large enough for a projector."""

import streamlit as st

from core.classroom import Classroom

from .. import live, qr_code


def show(room: Classroom, width: int = 320) -> None:
    qr_code.show(room.join_link, "to join the class", f"{width}px", room.rules.address, room.rules.code)
    _joined(room)


@live.every(2)
def _joined(room: Classroom) -> None:
    st.text(f"Joined so far: {room.guests}.")
