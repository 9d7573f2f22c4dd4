"""A hundred phones send their guesses within ten seconds. How soon does the projector count each, and is any lost?

The phones speak Streamlit's protocol and keep its timers, as browsers do, so that the server alone is measured.
"""

import asyncio
import os
import random
import time
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from core.classroom.records import Records
from scripts.benchmarks.pages import spread
from scripts.harness.app import App, running_app

_PHONES = 100
_CODE = "OTTER"
_THINKING_SECONDS = 30  # in which each phone moves every slider but the last
_SENDING_SECONDS = 10  # in which each moves the last, and presses Send
_WAIT_LIMIT = 120


class Widget(NamedTuple):
    id: str
    fragment: str


@dataclass(frozen=True)
class Count:
    guessed: int
    at: float


class Tab:
    def __init__(self, socket: ClientConnection, query: str) -> None:
        self.widgets: dict[str, Widget] = {}
        self.counts: list[Count] = []
        self._socket, self._query = socket, query
        self._sliders: dict[str, float] = {}
        self._intervals: dict[str, float] = {}  # by fragment
        self._timers: list[asyncio.Task[None]] = []
        self._changed = asyncio.Condition()
        self._reader = asyncio.create_task(self._read())

    @classmethod
    async def open(cls, app: App, query: str, first_button: str) -> "Tab":
        address = f"{app.url.replace('http', 'ws')}/_stcore/stream"
        tab = cls(
            await connect(address, max_size=None, proxy=None, open_timeout=_WAIT_LIMIT, ping_interval=None), query
        )
        await tab._rerun()
        await tab.find(first_button)
        return tab

    async def close(self) -> None:
        for task in (self._reader, *self._timers):
            task.cancel()
        await self._socket.close()

    async def find(self, label: str) -> Widget:
        async with asyncio.timeout(_WAIT_LIMIT), self._changed:
            await self._changed.wait_for(lambda: label in self.widgets)
        return self.widgets[label]

    async def time_of_count(self, guessed: int) -> float:
        async with asyncio.timeout(_WAIT_LIMIT), self._changed:
            await self._changed.wait_for(lambda: self.counts and self.counts[-1].guessed >= guessed)
        return next(count.at for count in self.counts if count.guessed >= guessed)

    async def press(self, label: str) -> None:
        button = await self.find(label)
        await self._rerun(button.fragment, pressed=button.id)

    async def slide(self, position: int, value: float) -> None:
        slider = await self.find(f"Guess for pair {position + 1}")
        self._sliders[slider.id] = value
        await self._rerun(slider.fragment)

    async def _rerun(self, fragment: str = "", pressed: str = "", by_timer: bool = False) -> None:
        message = BackMsg()
        request = message.rerun_script
        request.page_name, request.query_string = "lesson", self._query
        request.fragment_id, request.is_auto_rerun = fragment, by_timer
        for slider, value in self._sliders.items():
            request.widget_states.widgets.add(id=slider).double_array_value.data.append(value)
        if pressed:
            request.widget_states.widgets.add(id=pressed, trigger_value=True)
        await self._socket.send(message.SerializeToString())

    def _restart_timers(self) -> None:
        for timer in self._timers:
            timer.cancel()
        self._timers = [asyncio.create_task(self._refresh(*timer)) for timer in self._intervals.items()]

    async def _refresh(self, fragment: str, seconds: float) -> None:
        while True:
            await asyncio.sleep(seconds)
            await self._rerun(fragment, by_timer=True)

    async def _read(self) -> None:
        while True:
            self._note(ForwardMsg.FromString(await self._socket.recv(decode=False)))
            async with self._changed:
                self._changed.notify_all()

    def _note(self, reply: ForwardMsg) -> None:
        element = reply.delta.new_element
        if reply.HasField("new_session"):  # the start of any run
            self._intervals.clear()
        elif reply.HasField("auto_rerun"):
            self._intervals[reply.auto_rerun.fragment_id] = reply.auto_rerun.interval
        elif reply.HasField("script_finished") and reply.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
            self._restart_timers()  # after a whole page only
        elif reply.HasField("page_info_changed"):
            self._query = reply.page_info_changed.query_string
        elif element.HasField("button") or element.HasField("slider"):
            widget = element.button if element.HasField("button") else element.slider
            self.widgets[widget.label] = Widget(widget.id, reply.delta.fragment_id)
        elif element.metric.label == "Have guessed":
            self.counts.append(Count(int(element.metric.body.split()[0]), time.perf_counter()))


async def think(phone: Tab, guesses: tuple[float, ...]) -> None:
    for position, guess in enumerate(guesses[:-1]):
        await asyncio.sleep(random.uniform(0, 2 * _THINKING_SECONDS / len(guesses)))
        await phone.slide(position, guess)


async def send(phone: Tab, guesses: tuple[float, ...]) -> float:
    await asyncio.sleep(random.uniform(0, _SENDING_SECONDS))
    sent = time.perf_counter()
    await phone.slide(len(guesses) - 1, guesses[-1])
    await phone.press("Send my guesses")
    return sent


async def play(app: App, guesses: list[tuple[float, ...]]) -> None:
    projector = await Tab.open(app, f"host={app.host_key}", "Start the round")
    await projector.press("Start the round")
    await projector.find("End the round")
    phones = [await Tab.open(app, f"code={_CODE}", "Send my guesses") for _ in guesses]
    await asyncio.gather(*map(think, phones, guesses))

    server = psutil.Process(app.pid)
    server.cpu_percent()
    sent = sorted(await asyncio.gather(*map(send, phones, guesses)))
    # The projector shows only a count, so the nth guess is on it once the count reaches n.
    delays = [await projector.time_of_count(number) - at for number, at in enumerate(sent, 1)]
    print(f"From a phone to the projector: {spread(delays)}")
    print(f"The server used {server.cpu_percent():.0f}% of a core, and {server.memory_info().rss / 1e6:.0f} MB.")
    await asyncio.gather(*(tab.close() for tab in (projector, *phones)))


def main(home: Path) -> None:
    random.seed(0)
    guesses = [tuple(float(random.randint(0, 100)) for _ in range(5)) for _ in range(_PHONES)]
    with running_app(home, "--classroom", "--listen", "127.0.0.1", "--code", _CODE) as app:
        asyncio.run(play(app, guesses))
    os.environ["INTERGROUP_HOME"] = str(home)
    rounds = Records.for_code(_CODE).rounds
    kept = rounds.guesses_in(rounds.all[0])
    print(f"Lost or changed, read from disk after the app was killed: {len(set(guesses) - set(kept))} of {_PHONES}")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(folder) / "home")
