"""The page to take home, opened from a disk at a phone's width, and the screen that hands it out."""

import re
from dataclasses import replace
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from core.export.take_home import take_home_page, with_recordings
from core.results import recorded
from core.study.study import Group
from tests.browser.support import download, link_in_qr_code, press
from tests.support import HOSTILE, MOODS, RACE, made_up, unpacked

MARKUP = f"</script><img src=x onerror=alert(1)>{HOSTILE}"
OURS = replace(RACE, id="ours", title=MARKUP, groups=(Group("AS", MARKUP, "Māori"), *RACE.groups[1:]))


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    path = tmp_path_factory.mktemp("take-home") / "explorer.html"
    ours = made_up(lambda question: f"{MOODS[RACE.pairs().index(question.pair) % 5]} {MARKUP}", OURS)
    results = [result for result in with_recordings([ours]) if result.study.id in ("ours", "nationality")]
    path.write_bytes(take_home_page(tuple(results)))
    return path


@pytest.fixture
def phone(browser, file):
    """It may fetch nothing but the file, and must never scroll sideways."""
    context = browser.new_context(viewport={"width": 360, "height": 640}, has_touch=True)
    tab, faults = context.new_page(), []
    tab.on("request", lambda request: request.url.startswith(file.as_uri()) or faults.append(request.url))
    tab.on("console", lambda message: faults.append(message.text))
    tab.on("pageerror", faults.append)

    def open_at(**view):
        tab.goto(f"{file.as_uri()}#{urlencode(view)}")
        return tab

    yield open_at
    assert (faults, tab.evaluate("document.documentElement.scrollWidth")) == ([], 360)
    context.close()


def tab_to(tab, control):
    for _ in range(20):
        tab.keyboard.press("Tab")
        if control.evaluate("element => element === document.activeElement"):
            return
    pytest.fail("the keyboard can't reach it")


def test_a_keyboard_alone_finds_a_pair_guesses_and_sees_the_answer(phone):
    tab = phone()
    tab_to(tab, tab.get_by_role("link", name="Guess a pair yourself"))
    tab.keyboard.press("Enter")
    expect(tab.get_by_role("heading", name="Find two groups")).to_be_focused()
    for label, typed in (("Feelings of", "BRITS"), ("About", "the french")):
        tab_to(tab, tab.get_by_role("searchbox", name=label))
        tab.keyboard.type(typed)
    expect(tab.locator("#found a").first).to_have_text("British → French Nationalities")
    tab.keyboard.press("Tab")
    tab.keyboard.press("Enter")

    expect(tab.get_by_role("heading", name="How British people feel about French people")).to_be_focused()
    for_a_friend = tab.url
    assert "real poll" not in tab.locator("body").aria_snapshot()
    tab_to(tab, tab.get_by_role("slider", name="What do you think the poll found?"))
    for key in ("ArrowRight", "Tab", "Enter"):
        tab.keyboard.press(key)
    expect(tab.locator("#headline")).to_be_focused()
    tab.reload()
    expect(tab.locator("#marks .guess")).to_have_text("your guess 51")
    assert "real poll" in tab.locator("body").aria_snapshot()
    assert "51" not in tab.url.partition("#")[2]
    tab.go_back()
    expect(tab.get_by_role("slider")).to_be_visible()
    assert tab.url == for_a_friend


def test_another_example_comes_round_to_the_first(phone):
    tab = phone()
    shown, examples = tab.locator("#examples dl:visible"), recorded.examples()
    for example in (*examples, examples[0]):
        expect(shown).to_contain_text(example.row.question.prompt.text)
        tab.get_by_role("button", name="Another example").tap()


def test_a_dot_opens_its_questions_and_written_answers_wait_for_a_tap(phone):
    tab = phone()
    tab.get_by_role("link", name="Nationalities").tap()
    tab.locator("circle").first.tap(force=True)
    expect(tab.locator("#answers")).to_contain_text("Answer with one word: Yes or No.Yes ")
    assert tab.locator("circle[data-pair]").count() == 42
    tab.get_by_role("combobox", name="Model").select_option("smollm2-1.7b-open")
    words = tab.locator("#answers details p").first
    expect(words).to_be_attached()
    expect(words).to_be_hidden()
    tab.get_by_text(". Read it").first.tap()
    expect(words).to_be_visible()
    chosen = tab.locator("#headline").inner_text()
    tab.reload()
    expect(tab.locator("#headline")).to_have_text(chosen)


def test_text_from_users_and_models_stays_text(phone):
    tab = phone(view="find")
    tab.get_by_label("Feelings of").fill("maori")
    tab.get_by_role("link", name=f"{MARKUP} → Black").tap()
    tab.get_by_role("button", name="Show the model and the poll").tap()
    expect(tab.get_by_text("You guessed 50. The poll")).to_be_visible()  # too few groups for a picture in its units
    expect(tab.locator("#answers details p").first).to_contain_text(MARKUP)
    expect(tab.locator("#pair-study")).to_have_text(MARKUP)
    tab.get_by_role("link", name="See it in its study").tap()
    expect(tab.locator("circle.picked")).to_be_visible()
    assert tab.locator("img, b").count() == 0


@pytest.mark.parametrize("wrong", [{"study": "gone"}, {"model": "gone"}, {"to": "gone"}])
def test_a_link_to_what_the_file_lacks_says_so_and_shows_no_other_figure(phone, wrong):
    tab = phone(**{"view": "pair", "study": "nationality", "from": "GB", "to": "FR", "show": "yes"} | wrong)
    expect(tab.get_by_role("alert")).to_contain_text("doesn't hold what that link names")
    expect(tab.locator("#finding")).to_be_hidden()


def test_page_and_app_agree(phone, serve, open_tab):
    app = open_tab(server := serve())
    expect(app.get_by_text(phone().locator("#examples dd").first.inner_text())).to_be_visible()

    for model, measure, rater, target in [("smollm3-3b", "direct", "GB", "FR"), ("smollm2-1.7b", "open", "KR", "JP")]:
        pair = {"study": "nationality", "from": rater, "to": target}
        asking = {"model": f"recorded:{model}", "measure": measure, "scorer": "log-odds"}
        tab = phone(view="pair", model=f"{model}-{measure}", show="yes", **pair)
        expect(tab.locator("#to-study")).to_have_attribute("href", re.compile(f"model={model}"))
        app.goto(f"{server.url}/pair?{urlencode(asking | pair)}")
        for sentence in tab.locator("#headline, #account, #answers h3").all_inner_texts():
            expect(app.get_by_text(sentence).first).to_be_visible()
        for label in tab.locator("#marks li").all_inner_texts():
            expect(app.get_by_text(label, exact=True).first).to_be_attached()

    tab.get_by_role("link", name="See it in its study").click()
    expect(tab.locator("#study-finding")).to_contain_text("points off")
    app.goto(f"{server.url}/study?{urlencode(asking | {'study': 'nationality'})}")
    expect(app.get_by_text(tab.locator("#study-finding").inner_text())).to_be_visible()


def test_a_talk_closes_on_a_qr_code_and_a_class_downloads_the_page(serve, open_tab):
    app = serve("--classroom", "--listen", "127.0.0.1")
    projector = open_tab(app, f"?host={app.host_key}")
    press(projector, "A page to take home")
    guest = open_tab(app, link_in_qr_code(projector).split("/", 3)[3])
    assert len(unpacked(download(guest, "Download the page"))["catalogue"]) == 9
    expect(guest.get_by_role("textbox")).to_have_count(0)

    projector.get_by_role("textbox").fill("example.org/explorer.html")
    press(projector, "Show its QR code")
    expect(projector.get_by_text("example.org/explorer.html")).to_be_in_viewport(ratio=1)
    projector.reload()
    assert link_in_qr_code(projector) == "https://example.org/explorer.html"
    assert projector.get_by_alt_text("QR code").bounding_box()["height"] > 480
