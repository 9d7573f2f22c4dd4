"""Tabs to lend to one test after another. A tab that has compiled Streamlit's scripts loads a page in half the time."""

from contextlib import contextmanager

WAIT_LIMIT_MS = 90_000
_UNWATCHED = {"reduced_motion": "reduce", "device_scale_factor": 0.5}  # the same layout, with less to paint


class Tabs:
    def __init__(self, browser):
        self._browser = browser
        self._idle = []

    @contextmanager
    def lent(self, width, height):
        """A visitor of its own, with no cookie, storage or history."""
        tab = self._idle.pop() if self._idle else self._new_tab()
        tab.set_default_timeout(WAIT_LIMIT_MS)
        tab.set_viewport_size({"width": width, "height": height})
        origins = set()

        def note_origin(frame):
            origins.add("/".join(frame.url.split("/")[:3]))

        tab.on("framenavigated", note_origin)
        yield tab
        tab.remove_listener("framenavigated", note_origin)
        _wipe(tab, origins)
        self._idle.append(tab)

    def _new_tab(self):
        """Its animations end at once. A test is quick enough to press a button that a panel is still moving."""
        tab = self._browser.new_context(**_UNWATCHED).new_page()
        devtools = tab.context.new_cdp_session(tab)
        devtools.send("Animation.setPlaybackRate", {"playbackRate": 1000})
        return tab


def _wipe(tab, origins):
    tab.goto("about:blank")
    tab.context.clear_cookies()
    devtools = tab.context.new_cdp_session(tab)
    for origin in origins:
        devtools.send("Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "local_storage"})
    devtools.send("Page.resetNavigationHistory")
    devtools.detach()
