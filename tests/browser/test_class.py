import csv
import re
from urllib.parse import urlsplit

import psutil
import pytest
from playwright.sync_api import expect

from core.disk.files import ROOT
from tests.browser.support import download, link_in_qr_code, press

CLASS = ("--classroom", "--listen", "127.0.0.1")


def shows(tab, words):
    expect(tab.get_by_text(words).first).to_be_visible()


def nickname(phone):
    return phone.get_by_text(re.compile(r"^You are \w+ \w+")).inner_text().removeprefix("You are ").rstrip(".")


def history_of(tab):
    steps = tab.context.new_cdp_session(tab).send("Page.getNavigationHistory")["entries"]
    return " ".join(step["url"] for step in steps)


def slide(phone, pair, key):
    phone.get_by_role("slider", name=f"Guess {pair}").press(key)


def double_click(tab, label):
    button = tab.get_by_role("button", name=label).first
    button.click(trial=True)
    box = button.bounding_box()
    for _ in range(2):
        tab.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        tab.wait_for_timeout(300)


def downloaded(tab, label):
    return download(tab, label).decode("utf-8-sig")


@pytest.fixture
def scan(visit):
    return lambda link: visit(link, width=320, height=640)


def test_a_host_and_three_phones_go_from_the_qr_code_to_the_csv_through_a_reload_and_a_restart(serve, open_tab, scan):
    app = serve(*CLASS)
    projector = open_tab(app, f"lesson?host={app.host_key}")
    link = link_in_qr_code(projector)
    first, second = scan(link), scan(link)
    shows(projector, "Joined so far: 2.")
    names = [nickname(first), nickname(second)]
    assert "host=" not in history_of(projector)
    assert "code=" not in history_of(first)

    press(projector, "Remove French → Russian")  # the list shrinks once it loses the focus
    expect(projector).to_have_url(re.compile("pairs="))
    projector.get_by_role("button", name="Start the round").click(delay=200)
    slide(first, 1, "End")
    press(first, "Send my guesses")
    shows(projector, "1 of 2")
    first.reload()
    shows(first, "Saved: 100, 50, 50, 50")
    expect(first.get_by_role("slider", name="Guess 1")).to_have_value("100")

    first.get_by_text("Ask your own chatbot").click()
    lines = first.locator(".st-key-to_copy code").inner_text().splitlines()[2:]
    first.get_by_label("Its reply").fill("\n".join(["Zebras", *(f"{line} = 40" for line in lines)]))
    first.get_by_text("Claude", exact=True).click()
    press(first, "Send its reply")
    shows(first, "Saved: 4 numbers from Claude")

    serve(*CLASS)
    late = scan(link)
    names.append(nickname(late))
    press(late, "Send my guesses")
    slide(second, 1, "Home")  # this phone and the projector have reconnected by themselves
    press(second, "Send my guesses")
    shows(projector, "3 of 3")
    assert [nickname(first), nickname(second)] == names[:2]

    for reveal, heading in (
        ("Show the class", "What the class guessed"),
        ("Show the model", "What the models said"),
        ("Show the poll", "What the poll found"),
        ("Who was closest?", "pairs show very little"),
    ):
        double_click(projector, reveal)
        shows(projector, heading)
        shows(first, heading)

    shows(projector, "Claude (1 reply)")
    assert "Zebras" not in projector.content()
    hand_in = downloaded(second, "Download my hand-in")
    assert (names[1] in hand_in, "<td>0</td>" in hand_in, names[0] in hand_in) == (True, True, False)

    projector.get_by_role("link", name="Setup").click()
    rows = list(csv.reader(downloaded(projector, "Download CSV").splitlines()))
    assert {row[0]: row[1] for row in rows[1:]} == dict(zip(names, ("100.0", "0.0", "50.0"), strict=True))


def test_what_is_typed_just_before_a_tap_is_kept_and_the_tap_is_obeyed(serve, open_tab):
    tab = open_tab(serve(), "lesson?step=fails")
    tab.get_by_label("Why might the model").press_sequentially("Few groups")
    press(tab, "Next")
    tab.get_by_label("Write one sentence that these").press_sequentially("The last word")
    hand_in = downloaded(tab, "Download my hand-in")
    assert ("Few groups" in hand_in, "The last word" in hand_in, "step=9" in tab.url) == (True, True, True)

    # Whichever button a page may slide under the pointer.
    tab.set_content("<button onclick='this.textContent += 1'>Go</button>")
    tab.evaluate("window.intergroupReady = false")
    tab.add_script_tag(path=ROOT / "pages" / "widgets" / "browser.js")
    tab.get_by_role("button").dblclick(position={"x": 5, "y": 5})
    expect(tab.get_by_role("button")).to_have_text("Go1")


def test_a_cold_deep_link_gives_a_guest_nothing_of_the_hosts(serve, open_tab):
    guest = open_tab(serve(*CLASS, "--code", "OWLS"), "setup?tab=class&code=LARKS")
    shows(guest, "not the join code")
    guest.get_by_role("textbox", name="Join code").fill("owls")
    press(guest, "Join")
    shows(guest, "Your host sets up")
    guest.wait_for_function("document.cookie.includes('intergroup_visitor')")

    # The cookie holds for a second app on the same data, whose first visit this is.
    for path, words in (("setup?tab=class", "Your host sets up"), ("lesson?step=round", "When your host starts")):
        guest.goto("about:blank")  # or it would reconnect to the new app first
        guest.goto(f"{serve(*CLASS, '--code', 'OWLS').url}/{path}")
        shows(guest, words)
        expect(guest.get_by_role("button", name=re.compile("Start|Show|CSV|Delete"))).to_have_count(0)


def test_the_host_opens_a_class_from_setup_and_closing_it_cuts_guests_off(serve, open_tab, scan):
    app = serve()
    host = open_tab(app, "setup?tab=class")
    host.get_by_text("This computer only").click()
    shows(host, "No other device will be able to connect")
    press(host, "Open the class")
    link = link_in_qr_code(host)
    phone = scan(link.replace("/lesson", "/setup"))
    shows(phone, "Your host sets up")
    shows(host, "Joined so far: 1.")
    host.reload()

    press(host, "Close the class")
    press(host, "Yes, end it")
    shows(host, "1 guest")
    shows(host, "No other device will be able to connect")
    sockets = psutil.Process(app.pid).net_connections()
    assert [one for one in sockets if one.laddr.port == urlsplit(link).port] == []
    shows(phone, "Your host has closed the class")
