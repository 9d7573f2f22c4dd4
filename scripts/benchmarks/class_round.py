"""A hundred phones answer within ten seconds, in each kind of round. How soon is each counted, and is any lost?

The phones speak Streamlit's protocol and keep its timers, as browsers do, so that the server alone is measured.
"""

import argparse
import asyncio
import os
import random
import time
from collections.abc import Awaitable, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psutil
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.asyncio.client import ClientConnection, connect

from core.classroom.class_poll import READY_SETS
from core.classroom.room import Records, stored_classes
from core.classroom.rounds import Tally
from core.models.providers import parse_model
from core.store.answers import open_store
from scripts.benchmarks.pages import spread
from scripts.harness.app import App, running_app
from scripts.harness.model_server import ModelServer, odds

_THINKING_SECONDS = 30  # in which each phone moves every slider but the last
_SENDING_SECONDS = 10  # in which each moves the last, and presses Send
_WAIT_LIMIT = 120
_GROUPS = list(next(iter(READY_SETS.values())))


class Widget(NamedTuple):
    id: str
    fragment: str


@dataclass(frozen=True)
class Count:
    guessed: int
    at: float


class Tab:
    def __init__(self, socket: ClientConnection, page: str, query: str) -> None:
        self.widgets: dict[str, Widget] = {}
        self.counts: list[Count] = []
        self.hosts_link = ""
        self._socket, self._page_name, self._query = socket, page, query
        self._page = ""
        self._sliders: dict[str, float] = {}
        self._choices: dict[str, str] = {}
        self._intervals: dict[str, float] = {}  # by fragment
        self._timers: list[asyncio.Task[None]] = []
        self._changed = asyncio.Condition()
        self._reader = asyncio.create_task(self._read())

    @classmethod
    async def open(cls, url: str, query: str, first_button: str, page: str = "lesson") -> "Tab":
        address = f"{url.replace('http', 'ws')}/_stcore/stream"
        socket = await connect(address, max_size=None, proxy=None, open_timeout=_WAIT_LIMIT, ping_interval=None)
        tab = cls(socket, page, query)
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

    async def slide(self, label: str, value: float) -> None:
        slider = await self.find(label)
        self._sliders[slider.id] = value
        await self._rerun(slider.fragment)

    async def choose(self, label: str, option: str) -> None:
        box = await self.find(label)
        self._choices[box.id] = option
        await self._rerun(box.fragment)

    async def _rerun(self, fragment: str = "", pressed: str = "", by_timer: bool = False) -> None:
        message = BackMsg()
        request = message.rerun_script
        request.page_name, request.page_script_hash, request.query_string = self._page_name, self._page, self._query
        request.fragment_id, request.is_auto_rerun = fragment, by_timer
        for slider, value in self._sliders.items():
            request.widget_states.widgets.add(id=slider).double_array_value.data.append(value)
        for box, option in self._choices.items():
            request.widget_states.widgets.add(id=box, string_value=option)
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
        elif reply.HasField("navigation"):
            self._page = reply.navigation.page_script_hash
        elif reply.HasField("page_info_changed"):
            self._query = reply.page_info_changed.query_string
        elif (kind := element.WhichOneof("type")) in ("button", "slider", "selectbox", "radio"):
            widget = getattr(element, kind)
            self.widgets[widget.label] = Widget(widget.id, reply.delta.fragment_id)
        elif "?host=" in element.code.code_text:
            self.hosts_link = element.code.code_text
        elif element.metric.label in ("Have guessed", "Have answered"):
            self.counts.append(Count(int(element.metric.body.split()[0]), time.perf_counter()))


class Ballot(NamedTuple):
    group: str
    ratings: dict[str, int]


async def think(phone: Tab, guesses: tuple[float, ...]) -> None:
    for number, guess in enumerate(guesses[:-1], 1):
        await asyncio.sleep(random.uniform(0, 2 * _THINKING_SECONDS / len(guesses)))
        await phone.slide(f"Guess {number}", guess)


async def send_guesses(phone: Tab, guesses: tuple[float, ...]) -> None:
    await phone.slide(f"Guess {len(guesses)}", guesses[-1])
    await phone.press("Send my guesses")


async def fill_in(phone: Tab, ballot: Ballot) -> None:
    await asyncio.sleep(random.uniform(0, _SENDING_SECONDS))
    await phone.choose("Your group", ballot.group)
    for number, rating in enumerate(ballot.ratings.values(), 1):
        await phone.slide(f"Rating {number}", rating)


async def time_the_sending(app: App, projector: Tab, sendings: Sequence[Awaitable[None]]) -> None:
    async def at_any_moment(sending: Awaitable[None]) -> float:
        await asyncio.sleep(random.uniform(0, _SENDING_SECONDS))
        sent = time.perf_counter()
        await sending
        return sent

    server = psutil.Process(app.pid)
    server.cpu_percent()
    sent = sorted(await asyncio.gather(*map(at_any_moment, sendings)))
    # The projector shows only a count, so the nth answer is on it once the count reaches n.
    delays = [await projector.time_of_count(number) - at for number, at in enumerate(sent, 1)]
    print(f"  From a phone to the projector: {spread(delays)}")
    used = f"{server.cpu_percent():.0f}% of a core, {server.memory_info().rss / 1e6:.0f} MB"
    print(f"  The server used {used} and {server.num_fds()} open files.")


async def open_in_setup(app: App) -> str:
    """Returns the host's link to the guests' server."""
    host = await Tab.open(app.url, "tab=class", "Open the class", page="setup")
    await host.choose("Who can connect", "This computer only, for a rehearsal")
    await host.press("Open the class")
    await host.find("Close the class")
    await host.close()
    return host.hosts_link


async def play(app: App, in_setup: bool, model: str, guesses: list[tuple[float, ...]], ballots: list[Ballot]) -> None:
    url, _, key = (await open_in_setup(app) if in_setup else f"{app.url}/?host={app.host_key}").partition("/?host=")
    print("Guess the poll")
    projector = await Tab.open(url, f"host={key}", "Start the round")
    await projector.press("Start the round")
    await projector.find("End the round")
    phones = [await Tab.open(url, f"code={stored_classes()[0].code}", "Send my guesses") for _ in guesses]
    await asyncio.gather(*map(think, phones, guesses))
    await time_the_sending(app, projector, list(map(send_guesses, phones, guesses)))
    await projector.press("End the round")
    await projector.find("Go back to round 1")
    await projector.close()

    print("Poll this class")
    projector = await Tab.open(url, f"host={key}&kind=poll&source={model}", "Start the poll")
    await projector.press("Start the poll")
    await asyncio.gather(*map(fill_in, phones, ballots))
    await time_the_sending(app, projector, [phone.press("Send my ratings") for phone in phones])
    await asyncio.gather(*(tab.close() for tab in (projector, *phones)))


def any_ballot() -> Ballot:
    group = random.choice(_GROUPS)
    return Ballot(group, {other: random.randint(0, 100) for other in _GROUPS if other != group})


def main(home: Path, phones: int, in_setup: bool) -> None:
    os.environ["INTERGROUP_HOME"] = str(home)
    random.seed(0)
    guesses = [tuple(float(random.randint(0, 100)) for _ in range(5)) for _ in range(phones)]
    ballots = [any_ballot() for _ in range(phones)]
    with ModelServer(lambda _: odds({"Yes": 0.4, "No": 0.1, "Positive": 0.3, "Negative": 0.2})) as server:
        model = parse_model("openai:test", server.url)
        open_store().save_model(model)
        with running_app(home, *[] if in_setup else ["--classroom", "--listen", "127.0.0.1"]) as app:
            asyncio.run(play(app, in_setup, model.id, guesses, ballots))

    rounds = Records(stored_classes()[0]).rounds
    kept, [tally], expected = rounds.guesses_in(rounds.all[0]), rounds.tally_store.all().values(), Tally()
    for ballot in ballots:
        expected = expected.adding("", *ballot)
    exact = (tally.raters, tally.sums) == (expected.raters, expected.sums)
    print("Read from disk after the app was killed")
    print(f"  Guesses lost or changed: {len(set(guesses) - set(kept))} of {phones}")
    print(f"  Ratings lost: {phones - len(tally.receipts)} of {phones}; the totals are {'exact' if exact else 'WRONG'}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--phones", type=int, default=100)
    parser.add_argument("--setup", action="store_true", help="open the class in Setup, and not by its flag")
    options = parser.parse_args()
    with TemporaryDirectory() as folder:
        main(Path(folder) / "home", options.phones, options.setup)
