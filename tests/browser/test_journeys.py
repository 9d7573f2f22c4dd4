from dataclasses import replace
from urllib.parse import urlencode

import psutil
import pytest
from playwright.sync_api import expect

from core.engine.money import change_limit
from core.measures.chat_list import ChatList
from core.measures.plan import Plan
from core.store.answers import open_store
from core.study import library
from core.study.shipped import shipped_studies
from scripts.harness.app import settle
from tests.browser.support import DOTS, click_mark, press
from tests.support import HOSTILE, RACE, finish, race, varied


@pytest.mark.parametrize(
    ("path", "words"),
    [
        ("", "Does AI know how people feel"),
        ("pair?from=Korean&to=Japanese", "We asked SmolLM3-3B how Korean people feel about Japanese people"),
        ("study?study=race", "Over 12 pairs"),
        ("chatbot", "Copy this into a new chat"),
        ("compare", "comes closest"),
        ("lesson?step=4", "Read an answer"),
        ("setup?tab=stored", "Answers from your models"),
    ],
)
def test_every_page_opens_from_a_cold_deep_link(serve, open_tab, path, words):
    tab = open_tab(serve(), path)
    expect(tab.get_by_text(words)).to_be_visible()
    expect(tab.get_by_test_id("stTopNavLink")).to_have_count(7)
    expect(tab.get_by_test_id("stSidebar")).to_have_count(0)


def test_from_home_a_pairs_answers_and_a_replay_are_one_click_away(serve, open_tab):
    app = serve()
    listening = [c.laddr.ip for c in psutil.Process(app.pid).net_connections() if c.status == psutil.CONN_LISTEN]
    assert set(listening) <= {"127.0.0.1"}
    tab = open_tab(app)
    expect(tab.locator(DOTS)).to_have_count(42)
    settle(tab)
    click_mark(tab.locator(DOTS).first)
    expect(tab.get_by_role("dialog").locator("mark").first).to_be_visible()
    tab.keyboard.press("Escape")
    press(tab, "Watch a study run")
    expect(tab.get_by_text("This is a replay")).to_be_visible()


def test_markup_in_answers_and_names_is_shown_literally_and_fetches_nothing(serve, open_tab, server, model):
    groups = (replace(RACE.groups[0], name=HOSTILE, phrase=HOSTILE), *RACE.groups[1:])
    polls = (replace(RACE.polls[0], title=HOSTILE, unit=HOSTILE, source=HOSTILE),)
    study = library.save(replace(RACE, title=HOSTILE, groups=groups, polls=polls))
    server.reply = lambda request: f"{varied(request)} {HOSTILE}"
    finish(Plan.of(study, model, "mixed", 3))
    app, chosen = serve(), {"model": model.id, "study": study.id, "measure": "open"}

    tab = open_tab(app, f"pair?{urlencode(chosen | {'from': HOSTILE, 'to': 'Black'})}")
    expect(tab.locator(".answers p").filter(has_text=HOSTILE)).to_have_count(18)
    expect(tab.locator(".answers .asked").filter(has_text=HOSTILE)).to_have_count(18)
    for path in (
        f"study?{urlencode(chosen)}",
        f"setup?tab=studies&edit={study.id}",
        "compare",
        f"chatbot?study={study.id}",
    ):
        tab.goto(f"{app.url}/{path}")
        expect(tab.get_by_text("![x](http://127.0.0.1:9/x)").first).to_be_attached()
        expect(tab.locator("img[alt=x], .katex, b:text-is('bold')")).to_have_count(0)


def test_a_confirmed_deletion_and_a_confirmed_run_go_ahead(serve, open_tab, server, model):
    finish(race(model))
    app = serve()
    tab = open_tab(app, f"study?{urlencode({'model': model.id, 'repeats': 1})}")
    settle(tab)
    change_limit(model, tokens=90_000)  # as another tab would
    press(tab, "Options")
    expect(tab.get_by_label("Stop after this many tokens").last).to_have_value("90000")
    settle(tab)
    press(tab, "Run")
    press(tab, "Yes, ask them")
    expect(tab.get_by_text("It has 252 answers")).to_be_visible()
    tab.goto(f"{app.url}/setup?tab=stored")
    press(tab, "Delete")
    press(tab, "Yes, delete")
    expect(tab.get_by_text(": 0 answers")).to_be_visible()
    assert open_store().counts() == {model: 0}


def test_on_a_phone_a_chatbot_is_tested_from_home_by_one_copy_and_one_paste(serve, visit):
    tab = visit(serve().url, width=390, height=760)
    press(tab, "Test your own chatbot")
    expect(tab.get_by_role("button", name="Copy the message")).to_be_visible()
    settle(tab)
    press(tab, "Copy the message")
    box = tab.get_by_role("textbox", name="Its reply")
    box.press("Control+V")
    message = ChatList.of(shipped_studies()["us-partisans"]).message
    expect(box).to_have_value(message)

    box.fill("\n".join(f"{line} = {40 + at}" for at, line in enumerate(message.splitlines()[2:])))
    tab.get_by_role("textbox", name="Or type its name").press_sequentially("Mistral")  # with no Enter
    press(tab, "See how it did")
    expect(tab.get_by_role("heading", name="Mistral is typically")).to_be_in_viewport()
    tab.go_back()
    expect(tab.get_by_text("Replies that were pasted before")).to_be_visible()


def test_a_page_is_drawn_again_after_a_restart_so_that_the_first_click_is_obeyed(serve, open_tab):
    tab = open_tab(serve(), "lesson")
    expect(tab.get_by_text("Step 1 of")).to_be_visible()
    settle(tab)
    tab.locator(".stApp").evaluate("""(app) => new MutationObserver(() => {
      window.hasRun ||= app.dataset.testScriptState === 'running';
    }).observe(app, {attributeFilter: ['data-test-script-state']})""")
    serve()
    tab.wait_for_function("window.hasRun")
    settle(tab)
    press(tab, "Next")
    expect(tab.get_by_text("Step 2 of")).to_be_visible()


def test_the_link_to_home_leads_home_from_a_talks_closing_screen(serve, open_tab):
    tab = open_tab(serve(), "?view=take-home")
    expect(tab.get_by_role("button", name="Back to Home")).to_be_visible()
    settle(tab)
    tab.get_by_role("link", name="Your chatbot").click()
    expect(tab.get_by_text("Paste its reply")).to_be_visible()
    settle(tab)
    tab.get_by_role("link", name="Home").click()
    expect(tab.get_by_role("heading", name="Does AI know")).to_be_visible()
