import re

from playwright.sync_api import expect

from core.models.providers import parse_model
from core.store.answers import open_store
from scripts.harness.app import settle
from tests.browser.support import press


def test_a_name_typed_without_enter_is_the_one_that_is_used(serve, open_tab, server, model, monkeypatch):
    monkeypatch.delenv("OPENAI_BASE_URL")  # so that the form loses a note as the address changes
    app = serve()
    open_store().delete_model(model)
    tab = open_tab(app, "setup?kind=openai")
    settle(tab)
    tab.get_by_role("textbox", name="Address").fill(server.url)
    tab.get_by_role("textbox", name="Model", exact=True).click()
    tab.keyboard.type("typed-")
    expect(tab.get_by_text(f"goes only to {server.url}")).to_be_visible()
    settle(tab)
    tab.keyboard.type("just-now")
    assert tab.get_by_role("textbox", name="Model", exact=True).input_value() == "typed-just-now"
    press(tab, "Use this model")
    expect(tab).to_have_url(re.compile("typed-just-now"))
    assert parse_model("openai:typed-just-now", server.url) in open_store().models()
