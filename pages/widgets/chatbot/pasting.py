"""Your chatbot's two steps: copy a poll's list, and paste the reply. The choices are read from the address."""

from dataclasses import dataclass

import streamlit as st

from core.classroom.visitor import Visitor
from core.measures.chat_list import ChatList
from core.results import published
from core.results.listing import list_results
from core.results.sentences import NO_SCALE
from core.store import pastes
from core.store.recordings import Recording
from core.store.run import Run
from core.study import library
from core.study.study import Study
from core.study.typed import with_more_groups
from core.words import count

from .. import link, script, text

_GUESTS_PASTE = "guests_paste"  # it stays in their session: only the host's pastes are kept


@dataclass(frozen=True)
class Selection:
    visitor: Visitor
    polls: dict[str, Study]  # each with that poll first, by "STUDY/POLL"
    asked: ChatList
    is_filling: bool
    added_groups: list[str]
    chatbot: str  # whose next part this is
    pasted: Run | None
    is_gone: bool  # the link names a paste that is not here
    kept: list[Recording]  # the newest first


def from_link(visitor: Visitor) -> Selection:
    studies = library.load().studies
    polls = {
        f"{study.id}/{poll.id}": study.with_poll_first(poll.id) for study in studies.values() for poll in study.polls
    }
    polled = [name for name, study in studies.items() if study.polls]
    study = studies[link.one_of("study", polled, published.chatgpt().study.id)].with_poll_first(link.get("about"))
    is_filling = link.get("fill") == "yes"
    added = list(filter(None, link.every("add"))) if is_filling and visitor.may_type_groups else []
    study = with_more_groups(study, added, studies.values())
    parts = ChatList.of(study, with_missing=is_filling).parts
    asked = ChatList.of(study, link.whole_number("part", 1, parts), is_filling)

    chatbot = link.get("chatbot") if visitor.is_host else link.one_of("chatbot", pastes.CHATBOTS, "")
    kept, name = pastes.pastes()[::-1], link.get("paste")
    pasted = next((paste.current_runs[0] for paste in kept if paste.name == name), None)
    if name == _GUESTS_PASTE:
        pasted = st.session_state.get(_GUESTS_PASTE)
    return Selection(visitor, polls, asked, is_filling, added, chatbot, pasted, bool(name and not pasted), kept)


def show(chosen: Selection) -> None:
    text.headline("Test your own chatbot against a real poll")
    text.lead("ChatGPT, Claude, Gemini or any other. You need no key, and it takes a minute.")
    if chosen.is_gone:
        text.warning("The reply in this link is not on this computer. Paste it again.")
    to_copy, to_paste = st.columns(2, gap="large")
    with to_copy:
        _copy(chosen)
    with to_paste:
        _paste(chosen)


def earlier_pastes(chosen: Selection) -> None:
    if not chosen.kept:
        return
    with st.expander("Replies that were pasted before"):
        listing = list_results(paste.runs[0] for paste in chosen.kept)  # so that each has its name on Compare
        for paste in chosen.kept:
            [run] = paste.runs
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                link.button("Open", {"paste": paste.name}, key=f"open_{paste.name}")
                about = f"{count(len(run.answers), 'pair')} of {run.plan.study.title}"
                st.text(f"{listing.named(run).name}: {about}, {run.dates}", width="stretch")
        text.small("Setup can delete one, under Stored answers." if chosen.visitor.is_host else "")


def _copy(chosen: Selection) -> None:
    asked, titles = chosen.asked, {}
    for name, study in chosen.polls.items():
        poll = study.polls[0]
        titles[name] = f"{study.title}: {poll.title} ({count(len(poll.values), 'pair')})"

    def change(picked: str) -> link.Change:
        study = chosen.polls[picked]
        return {"study": study.id, "about": study.polls[0].id, "part": None, "add": None}

    text.heading("1. Copy this into a new chat")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        link.select("Poll", "poll", titles, f"{asked.study.id}/{asked.study.polls[0].id}", change)
        if asked.parts > 1:
            link.number(f"Part (1 to {asked.parts})", "part", asked.part, asked.parts, width=130)
    if not asked.study.polls[0].scale:
        text.warning(NO_SCALE)
    script.text_to_copy(asked.message, "Copy the message", height=200)
    if chosen.is_filling:
        text.small("This list also holds the pairs that the poll lacks. Paste every part to fill them all in.")
    elif asked.parts > 1:
        text.small("This poll is long, so it comes in parts. One part is enough.")


def _paste(chosen: Selection) -> None:
    text.heading("2. Paste its reply")
    is_host = chosen.visitor.is_host
    with st.form("paste", border=False):
        reply = st.text_area(
            "Its reply", height=130, placeholder="Paste the whole reply here", label_visibility="collapsed"
        )
        name = _chatbots_name(chosen.chatbot, may_type=is_host)
        if st.form_submit_button("See how it did", type="primary"):
            with text.explained():
                run = pastes.run_of_reply(chosen.asked, reply, name)
                if is_host:
                    link.put({"paste": pastes.keep_paste(run).name})
                else:
                    st.session_state[_GUESTS_PASTE] = run
                    link.put({"paste": _GUESTS_PASTE})
                st.rerun()


def _chatbots_name(of_last_part: str, may_type: bool) -> str:
    is_listed = of_last_part in pastes.CHATBOTS
    picked = st.pills("Which chatbot was it?", pastes.CHATBOTS, default=of_last_part if is_listed else None, wrap=True)
    # A text box, since a drop-down list drops what was typed in it unless Enter is pressed.
    typed = st.text_input("Or type its name", "" if is_listed else of_last_part).strip() if may_type else ""
    if typed and typed != of_last_part:
        return typed
    return picked or typed  # a pick outranks a name that was only carried over
