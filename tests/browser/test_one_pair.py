import re
import zlib
from urllib.parse import urlencode
from xml.etree import ElementTree

from playwright.sync_api import expect

from core.models.providers import parse_model
from core.store.answers import open_store
from scripts.harness.app import settle
from scripts.harness.model_server import ModelServer, odds
from tests.browser import support

OPTIONS = (("Tak", "Nie"), ("Yes", "No"), ("Positive", "Negative"))


def leaning(request):
    system = request.body["messages"][0]["content"]
    warm, cold = next(words for words in OPTIONS if words[0] in system)
    share = (zlib.crc32(str(request.body["messages"] + [request.body["model"]]).encode()) % 997 + 1) / 1000
    return odds({warm: share, cold: 1 - share})


def press(tab, label):
    settle(tab)
    support.press(tab, label)


def choose(tab, label, typed):
    box = tab.get_by_role("combobox", name=label)
    box.click()
    box.fill(typed)
    tab.get_by_role("option").filter(has_text=typed).first.click()


def close_popover(tab):
    tab.mouse.click(5, 400, click_count=2)  # the first click may only close a list
    expect(tab.get_by_test_id("stPopoverBody")).to_have_count(0)


def picture_words(tab):
    press(tab, "Download")
    expect(tab.locator("code")).to_contain_text("Model output, not a survey")
    picture = support.download(tab, "SVG")
    close_popover(tab)
    return " ".join(ElementTree.fromstring(picture).itertext())


def test_a_journalist_compares_two_models_checks_asks_in_polish_and_takes_the_picture(serve, open_tab, server, model):
    server.reply = leaning
    with ModelServer(leaning) as second:
        open_store().save_model(parse_model("ollama:other", second.address))
        tab = open_tab(serve(), f"pair?{urlencode({'model': model.id})}")
        choose(tab, "How do", "Poles")
        expect(tab).to_have_url(re.compile("from=Pol"))
        choose(tab, "feel about", "Germans")
        expect(tab.get_by_text("How do Polish people view German people?")).to_be_visible()
        press(tab, "Swap")
        expect(tab).to_have_url(re.compile("from=German"))
        press(tab, "Options")
        choose(tab, "Scale it by", "Nationalities")
        expect(tab).to_have_url(re.compile("study=nationality"))
        choose(tab, "Other models beside it", "other")
        close_popover(tab)
        press(tab, "Ask")
        expect(tab.get_by_role("button", name="Ask those 252 questions")).to_be_visible()
        assert len({str(request.body["messages"]) for request in server.requests}) == len(server.requests) == 3
        press(tab, "Ask those 252 questions")
        press(tab, "Check this")
        expect(tab.get_by_text("Another model says")).to_be_visible()
        assert "by other" in picture_words(tab)

        press(tab, "Options")
        tab.get_by_text("Your own question").click()
        typed = {
            "Question, with": "Czy {from} lubią {to}?",
            "Warm answer": "Tak",
            "Cold answer": "Nie",
            "Instruction": "Odpowiedz jednym słowem: Tak lub Nie.",
            "Group 1": "Niemcy / Niemców",
            "Group 2": "Polacy / Polaków",
        }
        for label, words in typed.items():
            tab.get_by_role("textbox", name=label).fill(words)
        press(tab, "Use this question")
        expect(tab.get_by_text("in its language, and it can be asked")).to_be_visible()
        expect(tab.get_by_test_id("stPopoverBody")).to_have_count(0)
        settle(tab)
        for number, field in enumerate(tab.get_by_role("textbox", name=re.compile("^Group")).all()[2:]):
            field.fill(f"Naród {number}")
        press(tab, "Use this question")
        press(tab, "Ask")
        press(tab, "Ask those")
        expect(tab.get_by_role("button", name="Check this")).to_be_visible()
        assert not [asked for asked in server.requests if "Czy" in asked.question and "people" in asked.question]

    words = picture_words(tab)
    assert all(needed in words for needed in ("Czy Niemcy lubią Polaków?", "test", "other", "not a survey"))

    tab.goto(f"{serve().url}/pair")
    tab.get_by_text("Pairs that you asked before").click()
    tab.get_by_test_id("stExpander").get_by_role("button", name="Open", exact=True).first.click()
    expect(tab.locator(".odds").filter(has_text="Tak")).to_have_count(2)


def test_one_action_is_one_step_back_and_a_phones_menu_closes(serve, open_tab):
    tab = open_tab(serve(), "pair?from=Thai&to=French")
    press(tab, "Swap")
    expect(tab).to_have_url(re.compile("from=French&to=Thai"))
    tab.get_by_role("link", name="Study").click()
    expect(tab.get_by_role("button", name="Replay")).to_be_visible()
    settle(tab)
    for address in ("pair.from=French&to=Thai", "pair.from=Thai&to=French"):
        tab.go_back()
        expect(tab).to_have_url(re.compile(address))
        settle(tab)
    expect(tab.get_by_role("combobox", name="How do")).to_have_value(re.compile("^Thai"))

    tab.set_viewport_size({"width": 390, "height": 800})
    tab.get_by_test_id("stExpandSidebarButton").click()
    tab.get_by_test_id("stSidebarNavLink").filter(has_text="Lesson").click()
    expect(tab.get_by_role("heading", name="Step 1 of")).to_be_visible()
    expect(tab.get_by_test_id("stSidebar")).to_have_attribute("data-collapsed", "true")
