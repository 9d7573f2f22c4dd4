import threading
from dataclasses import replace

import pytest

from core import classroom
from core.engine import jobs
from core.engine.runner import Runner
from core.engine.sources import Live
from core.errors import IntergroupError
from core.visitor import Visitor
from tests.support import finish, one_question, race, until

TYPED = {"from": "Cats", "to": "Dogs"}


def runner(plan):
    return Runner(Live(plan.model), plan)


def join(tab, code):
    tab.find("text_input", "Join code").set_value(code)
    return tab.press("Join")


@pytest.fixture
def open_class(monkeypatch, model, visit):
    def open_with(**changes):
        rules = classroom.Rules(**{"address": "http://127.0.0.1:9", "models": (model,), "requests": 100} | changes)
        monkeypatch.setenv(classroom.VARIABLE, rules.to_json())

        def guest(page="", **query):
            return join(visit(page, **query), rules.code.lower())

        return rules, guest

    return open_with


@pytest.mark.parametrize("page", ["", "pair", "study", "compare", "lesson", "setup"])
def test_no_page_opens_without_the_code(open_class, visit, page):
    open_class()
    tab = join(visit(page, host="a guess"), "WRONG")
    assert (tab.buttons, tab.charts, "not the join code" in tab.text) == (["Join"], 0, True)


def test_guessing_is_slowed_down(open_class):
    open_class()
    for _ in range(121):
        with pytest.raises(IntergroupError) as error:
            classroom.current().join("someone", "WRONG")
    assert "too many" in str(error.value)


@pytest.mark.parametrize("section", ["class", "models", "studies", "polls", "stored", "scorers"])
def test_setup_is_for_the_host_alone(open_class, visit, section):
    rules, guest = open_class()
    tab = guest("setup", tab=section)
    assert (tab.buttons, len(tab.app.text_input), len(tab.app.get("file_uploader"))) == ([], 0, 0)
    host = visit("setup", tab=section, host=rules.host_key)
    assert "Your host" not in host.text
    assert "host" not in host.app.query_params


def test_a_guest_gets_only_the_hosts_models(open_class, model):
    private = replace(model, name="private")
    finish(race(private))
    _, guest = open_class(models=())
    tab = guest("study", model=private.id)
    assert all("(recorded)" in option for option in tab.find("selectbox", "Model").options)
    assert "private" not in str(guest("compare", show="one").find("selectbox", "Result").options)
    with pytest.raises(IntergroupError, match="not allowed"):
        Visitor("someone", classroom.current()).start(runner(race(private)))


def test_a_guest_types_groups_only_if_allowed_and_they_are_never_listed(open_class, model, visit):
    tab = open_class()[1]("pair", model=model.id, **TYPED)
    assert ("allows only the pairs of a study" in tab.text, tab.buttons) == (True, ["Swap"])

    rules, guest = open_class(guest_groups=True)
    guest("pair", model=model.id, **TYPED).press("Ask 18")
    until(lambda: not jobs.running())
    for page, query in (("pair", {}), ("compare", {"show": "one"}), ("setup", {"tab": "stored"})):
        host = visit(page, host=rules.host_key, **query)
        assert "Cats" not in host.text + str([box.options for box in host.app.selectbox])


def test_guests_share_one_budget_that_the_host_can_raise(open_class, server, model, visit):
    rules, guest = open_class(requests=20)
    for target in ("French", "Thai"):
        tab = guest("pair", model=model.id, to=target).press("Ask 18")
        until(lambda: not jobs.running())
    assert (len(server.requests), "the class has 2 left. Ask your host" in tab.text) == (18, True)
    visit("setup", host=rules.host_key).set("number_input", "Requests", 30).set("number_input", "Requests", 50)
    tab.press("Ask 18")
    until(lambda: len(server.requests) == 36)


def test_only_its_owner_or_the_host_can_stop_a_run(open_class, server, model, visit):
    released = threading.Event()
    server.reply = lambda _: released.wait(120) and "Good."
    rules, guest = open_class()
    assert "Stop" in guest("pair", model=model.id).press("Ask 18").buttons
    assert "Stop" not in guest("pair", model=model.id).buttons
    assert "Stop" in visit("pair", model=model.id, host=rules.host_key).buttons
    released.set()


def test_a_guests_own_selection_is_limited_and_is_not_listed(open_class, model):
    open_class()
    guest = Visitor("someone", classroom.current())
    with pytest.raises(IntergroupError, match="up to 5 repeats"):
        guest.start(runner(one_question(model, 6)))
    assert guest.start(runner(replace(race(model), templates=("yn2",)))).wait(60)
    assert guest.saved_runs() == []


def test_the_class_server_gets_the_key_that_was_set_for_it(open_class, server, model, monkeypatch):
    for name, value in (("OPENAI_BASE_URL", server.url), ("OPENAI_API_KEY", "other"), ("INTERGROUP_API_KEY", "ours")):
        monkeypatch.setenv(name, value)
    open_class(custom_address=True)
    assert Visitor("someone", classroom.current()).start(runner(one_question(model))).wait(60)
    assert server.requests[0].headers["authorization"] == "Bearer ours"
