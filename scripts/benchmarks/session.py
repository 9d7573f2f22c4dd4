"""A browser session without the browser: it speaks Streamlit's protocol, so that the server alone is measured."""

import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from urllib.parse import urlencode

from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import ClientConnection, connect

from scripts.harness.app import App


class Session:
    def __init__(self, socket: ClientConnection) -> None:
        self._socket, self._request = socket, BackMsg()
        self._buttons: dict[str, tuple[str, str]] = {}
        self._fragment = ""
        self.refresh_seconds = 0.0  # 0 once the page has stopped refreshing

    def open(self, page: str, query: Mapping[str, object]) -> float:
        self._request.rerun_script.page_name = page
        self._request.rerun_script.query_string = urlencode(query, doseq=True)
        return self._rerun(BackMsg())

    def press(self, label: str) -> float:
        message = BackMsg()
        button, message.rerun_script.fragment_id = next(
            widget for text, widget in self._buttons.items() if text.startswith(label)
        )
        message.rerun_script.widget_states.widgets.add(id=button, trigger_value=True)
        return self._rerun(message)

    def refresh(self) -> float:
        message = BackMsg()
        message.rerun_script.fragment_id, message.rerun_script.is_auto_rerun = self._fragment, True
        return self._rerun(message)

    def _rerun(self, message: BackMsg) -> float:
        """Returns the seconds until the last element has arrived."""
        message.MergeFrom(self._request)
        started, interval = time.perf_counter(), 0.0
        self._socket.send(message.SerializeToString())
        while True:
            reply = ForwardMsg.FromString(bytes(self._socket.recv(120, decode=False)))
            element = reply.delta.new_element
            assert not element.HasField("exception") and 'role="alert"' not in element.html.body, element
            if reply.HasField("auto_rerun"):
                self._fragment, interval = reply.auto_rerun.fragment_id, reply.auto_rerun.interval
            elif element.HasField("button"):
                self._buttons[element.button.label] = element.button.id, reply.delta.fragment_id
            elif reply.HasField("script_finished") and reply.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN:
                if reply.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                    self.refresh_seconds = interval
                return time.perf_counter() - started


@contextmanager
def session(app: App) -> Iterator[Session]:
    with connect(f"{app.url.replace('http', 'ws')}/_stcore/stream", max_size=None, proxy=None) as socket:
        yield Session(socket)
