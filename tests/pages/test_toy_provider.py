"""A new provider is one class and one line in PROVIDERS."""

import re

import pytest

from core.disk.files import ROOT
from core.models.model import Answer
from core.models.provider import Choice, Form, Provider
from core.models.providers import PROVIDERS, parse_model, spellings
from core.store.answers import open_store
from tests.support import MOODS, finish, race, settled


class Parrot(Provider):
    title = label = "Parrot"

    @classmethod
    def resolve_address(cls, typed):
        return ""

    @classmethod
    def setup_form(cls, address):
        return Form(
            "It knows five sentences.", choices=(Choice("grey", "Grey"), Choice("blue", "Blue")), opens_on="grey"
        )

    def list_models(self):
        return ["grey", "blue"]

    def ask(self, prompt, listener):
        return Answer(MOODS[len(prompt.text) % len(MOODS)])


@pytest.fixture
def parrot(monkeypatch):
    monkeypatch.setitem(PROVIDERS, "parrot", Parrot)
    return parse_model("parrot:blue")


def test_it_is_set_up_with_its_own_form_and_then_asked_on_one_pair(visit, parrot):
    tab = visit("setup").set("button_group", "Where the model runs", "parrot")
    assert "It knows five sentences." in tab.text
    assert "It works" in tab.set("radio", "Which model", "blue").press("Test it").text
    tab.press("Use this model")
    assert open_store().models() == [parrot]
    assert "parrot:NAME" in spellings()

    settled(tab.go("pair").press("Ask"))
    assert open_store().counts()[parrot]


@pytest.mark.parametrize("page", ["", "pair", "study", "compare", "lesson", "setup"])
def test_every_page_works_with_it_chosen(visit, parrot, page):
    open_store().save_model(parrot)
    finish(race(parrot))
    tab = visit(page, model=parrot.id, study="race")
    assert not [block for block in tab.app.get("html") if 'role="alert"' in block.proto.body]
    if page in ("pair", "study", "setup"):
        assert parrot.id in [box.value for box in tab.app.selectbox]
    if page != "setup":
        assert tab.charts or "Ask" in " ".join(tab.buttons)


def test_no_file_outside_the_providers_tests_a_providers_name():
    names = "|".join(PROVIDERS)
    testing = re.compile(rf"""(==|!=|startswith\(| in \()\s*["']({names})[:"']""")
    files = [file for folder in ("core", "pages") for file in (ROOT / folder).rglob("*.py")]
    assert [file.name for file in files if testing.search(file.read_text(encoding="utf-8"))] == []
