import re

from playwright.sync_api import expect

from core.models.providers import parse_model
from core.store.answers import open_store
from scripts.harness.app import settle
from tests.browser.support import press


def test_a_name_typed_without_enter_is_the_one_that_is_used(serve, open_tab, server):
    tab = open_tab(serve(), "setup?kind=openai")
    settle(tab)
    tab.get_by_role("textbox", name="Model", exact=True).fill("typed-just-now")
    press(tab, "Use this model")
    expect(tab).to_have_url(re.compile("typed-just-now"))
    assert parse_model("openai:typed-just-now", server.url) in open_store().models()
