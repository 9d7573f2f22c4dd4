"""Running our own JavaScript in the visitor's browser. Never give it text from a user or a model."""

import streamlit as st

TO_TABS = "scroll_to_tabs"  # in the session: the next page is to open at its tabs

_TAKES_NO_ROOM = "<style>[data-testid=stElementContainer]:has(.script) { display: none }</style>"
_SCROLL_TO_TABS = """document.querySelector(".stTabs")?.scrollIntoView();
document.querySelector(".stMain").scrollBy(0, -60)  // from beneath the navigation bar"""
_COPY_ON_CLICK = """window.intergroupCopy ??= (event) => {
  if (!event.target.closest(".st-key-copy button")) return;
  const code = document.querySelector(".st-key-to_copy code");
  getSelection().selectAllChildren(code);
  addEventListener("copy", (copy) => {
    copy.clipboardData.setData("text/plain", code.textContent);
    copy.preventDefault();
  }, { once: true });
  document.execCommand("copy");
  getSelection().removeAllRanges();
};
addEventListener("click", intergroupCopy)"""


def run(code: str) -> None:
    """The browser runs it once, and again only when its text changes."""
    st.html(f"<span class=script>{_TAKES_NO_ROOM}</span><script>{code}</script>", unsafe_allow_javascript=True)


def scroll_to_top(view: str) -> None:
    """Scroll whenever `view` differs from the last one."""
    run(f"document.querySelector('.stMain')?.scrollTo(0, 0) // {hash(view)}")


def scroll_to_tabs_if_asked() -> None:
    with st.container():  # always there, so that nothing beneath it shifts
        if st.session_state.pop(TO_TABS, False):
            run(_SCROLL_TO_TABS)


def redraw_on_reconnecting() -> None:
    """After a restart, Streamlit leaves the old page standing, whose controls the new server doesn't know."""
    st.html("<style>.st-key-redraw { display: none }</style>")
    st.button("Redraw", "redraw")  # browser.js presses it


def press_unseen(key: str) -> None:
    """Hide the button that has this key, and press it once it is drawn."""
    st.html(f"<style>.st-key-{key} {{ display: none }}</style>")
    run(f"intergroupPress('.st-key-{key} button')")


def text_to_copy(words: str, label: str, height: int) -> None:
    """Streamlit's own button shows only under a pointer, and the clipboard's API needs https, which a class lacks."""
    with st.container(key="to_copy"):
        st.code(words, None, wrap_lines=True, height=height)
    with st.container(horizontal=True, vertical_alignment="center"):
        if st.button(label, key="copy", icon=":material/content_copy:"):
            st.text("Copied.")
    run(_COPY_ON_CLICK)
