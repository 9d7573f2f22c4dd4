"""Phones act at random while the server freezes, is killed and starts again. What a screen calls saved must be."""

import os
import random
import re
from collections import Counter
from contextlib import closing, contextmanager

import psutil
import pytest
from playwright.sync_api import expect

from core.classroom import Classroom, Rules, class_poll
from core.classroom.room import Records, member_id, stored_classes
from core.measures.measures import QUICKEST_MEASURE
from scripts.harness.app import settle
from tests.browser.support import press
from tests.classroom.support import ROUND
from tests.support import until

SEEDS = range(int(os.environ.get("INTERGROUP_WALKS", "1")))
CLASS = ("--classroom", "--listen", "127.0.0.1")
PETS = "Cat, dog and no-pet people"
KEYS = ("End", "Home", "PageUp", "PageDown", "ArrowRight")


def stored():
    return Records(stored_classes()[0])


def token_of(tab):
    settle(tab)  # an outage must not find the page half drawn
    tab.wait_for_function("document.cookie.includes('intergroup_visitor')")
    return re.search(r"intergroup_visitor=(\w+)", tab.evaluate("document.cookie"))[1]


def on_screen(tab):
    return tuple(float(slider.input_value()) for slider in tab.get_by_role("slider").all())


def says(tab, words):
    return tab.get_by_text(words).count() > 0


class Walk:
    def __init__(self, serve, visit, seed, path):
        self.chance, self._serve = random.Random(seed), serve
        self._app = serve(*CLASS)
        self.tabs = [visit(f"{self._app.url}/{path}&code=OTTER", 360, 900) for _ in range(2)]
        self.tokens = [token_of(tab) for tab in self.tabs]

    @contextmanager
    def second_tab(self):
        first = self.tabs[0]
        with closing(first.context.new_page()) as second:
            second.goto(first.url)
            self.tabs.append(second)
            self.tokens.append(token_of(second))
            yield

    def act(self, acts, times):
        for _ in range(times):
            self.chance.choice(acts)(self.chance.choice(self.tabs))

    @contextmanager
    def outage(self):
        """The phones still believe that they are connected, and all that they send is lost."""
        psutil.Process(self._app.pid).suspend()
        yield
        self._app = self._serve(*CLASS)
        for tab in self.tabs:
            expect(tab.locator(".stApp")).to_have_attribute("data-test-connection-state", "CONNECTED")

    def slide(self, tab):
        if sliders := tab.get_by_role("slider").all():
            self.chance.choice(sliders).press(self.chance.choice(KEYS))


@pytest.mark.parametrize("seed", SEEDS)
def test_each_guess_that_a_phone_calls_saved_is_in_the_store(serve, visit, seed):
    Classroom(Rules("", code="OTTER")).start_round(ROUND)
    walk = Walk(serve, visit, seed, "lesson?step=round")

    def send(tab):
        press(tab, "Send my guesses")

    def is_truthful(tab, token):
        rounds = stored().rounds
        saved = rounds.guesses_of(rounds.current, member_id(token))
        if saved == on_screen(tab):
            return says(tab, "Saved: " + ", ".join(f"{guess:g}" for guess in saved))
        return says(tab, "Not sent yet") and not says(tab, re.compile("^Saved"))

    with walk.second_tab():
        for tab in walk.tabs:
            send(tab)
        for _ in range(2):
            walk.act([walk.slide, walk.slide, send], 6)
            with walk.outage():
                walk.act([walk.slide, walk.slide, send], 6)
            until(lambda: all(map(is_truthful, walk.tabs, walk.tokens)))

        phone = walk.tabs[1]
        phone.get_by_role("slider").first.press("Home")
        send(phone)
        expect(phone.get_by_text("Saved: 0,")).to_be_visible()
        with walk.outage():
            phone.get_by_role("slider").first.press("End")
            send(phone)
        expect(phone.get_by_text("Not sent yet. The connection dropped")).to_contain_text("before: 0,")
        send(phone)
        expect(phone.get_by_text("Saved: 100,")).to_be_visible()
        until(lambda: all(map(is_truthful, walk.tabs, walk.tokens)))


@pytest.mark.parametrize("seed", SEEDS)
def test_the_totals_hold_just_the_ratings_that_phones_were_shown(serve, visit, model, seed):
    new = class_poll.make_round(PETS, class_poll.ready_groups(PETS), model, QUICKEST_MEASURE)
    Classroom(Rules("", code="OTTER")).start_round(new)
    walk = Walk(serve, visit, seed, "lesson?step=round")
    for tab in walk.tabs:
        tab.get_by_role("combobox").click()
        tab.get_by_role("option", name="Cat people").click()
        expect(tab.get_by_role("slider")).to_have_count(2)
    walk.act([walk.slide], 4)
    with walk.outage():
        walk.act([walk.slide], 4)
        press(walk.tabs[0], "Send my ratings")
        walk.act([walk.slide], 2)
        walk.tabs[0].get_by_role("slider").first.press("End")
    expect(walk.tabs[0].get_by_text("Not sent yet. The connection dropped")).to_be_visible()

    totals = Counter()
    for tab in walk.tabs:
        walk.slide(tab)
        dogs, neither = on_screen(tab)
        press(tab, "Send my ratings")
        tab.get_by_text("What you sent").click()
        expect(tab.get_by_text(f"Saved: {dogs:g}, {neither:g}")).to_be_visible()
        totals.update({"Dog people": dogs, "No-pet people": neither})
    assert stored().rounds.tally_store.get("1").sums == {"Cat people": dict(totals)}


def test_an_answer_typed_at_an_outage_is_not_called_saved_until_it_is(serve, visit):
    Classroom(Rules("", code="OTTER"))
    walk = Walk(serve, visit, 0, "lesson?step=fails")
    phone = walk.tabs[0]
    with walk.outage():
        phone.get_by_label("Why might the model").fill("Few groups")
    expect(phone.get_by_text("Not sent yet")).to_be_visible()
    press(phone, "Send")
    expect(phone.get_by_text("Saved.")).to_be_visible()
    assert stored().notebook_of(member_id(walk.tokens[0])).notes.answers == {"fails": "Few groups"}
