import threading
from dataclasses import replace

import pytest

from core import classroom
from core.classroom import hosting
from core.classroom.visitor import Visitor
from core.engine.queue import jobs
from core.engine.runner import Runner
from core.engine.sources import Live
from core.errors import IntergroupError
from core.store.run_file import read_run
from scripts.harness.app import free_port
from scripts.harness.model_server import ModelServer, Raw
from tests.support import finish, one_question, race, until, varied

TYPED = {"from": "Cats", "to": "Dogs"}


def runner(plan):
    return Runner(Live(plan.model), plan)


def briefly(model):
    """Every pair, under one question."""
    return replace(race(model), templates=("yn1",))


def join(tab, code):
    tab.find("text_input", "Join code").set_value(code)
    return tab.press("Join")


class NoServer:
    """The real one has tests of its own."""

    def start(self, listener):
        listener.close()

    def stop(self):
        pass


@pytest.fixture(autouse=True)
def no_server(monkeypatch):
    monkeypatch.setattr(hosting, "guest_server", NoServer())
    monkeypatch.setattr(hosting, "app_port", free_port())


@pytest.fixture
def open_class(model, visit):
    def open_with(**changes):
        rules = classroom.Rules(**{"address": "http://127.0.0.1:9", "models": (model,), "requests": 2_000} | changes)
        classroom.open_class(rules)

        def guest(page="", **query):
            return visit(page, code=rules.code, **query)

        return rules, guest

    return open_with


@pytest.mark.parametrize("page", ["", "pair", "study", "compare", "lesson", "setup"])
def test_no_page_opens_without_the_code(open_class, visit, page):
    open_class()
    tab = join(visit(page, host="a guess"), "WRONG")
    assert (tab.buttons, tab.charts, "not the join code" in tab.text) == (["Join"], 0, True)


def test_the_form_lets_a_guest_in_to_the_page_that_their_link_named(open_class, visit):
    rules, _ = open_class()
    tab = join(visit("lesson", step="5"), rules.code.lower())
    assert "Fool the scorer" in tab.text


@pytest.mark.parametrize("page", ["", "pair", "lesson", "setup"])
def test_a_link_with_the_code_joins_with_no_form_and_only_once(open_class, visit, page):
    rules, _ = open_class()
    tab = visit(page, code=rules.code.lower())
    assert ("Join" in tab.buttons, "code" in tab.app.query_params) == (False, False)
    tab.app.query_params["code"] = rules.code
    tab.run()
    assert classroom.current().guests == 1


def test_wrong_codes_in_links_and_forms_share_one_limit(open_class, visit):
    rules, _ = open_class()
    for _ in range(119):
        with pytest.raises(IntergroupError, match="not the join code"):
            classroom.current().join("WRONG")
    tab = visit("lesson", code="WRONG")
    assert (tab.buttons, "not the join code" in tab.text) == (["Join"], True)
    assert "too many" in join(tab, rules.code).text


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
    finish(briefly(private))
    _, guest = open_class(models=())
    tab = guest("study", model=private.id)
    assert all("(recorded)" in option for option in tab.find("selectbox", "Model").options)
    listed = str(guest("compare", show="two").find("selectbox", "Compare").options)
    assert ("(recorded)" in listed, "private" in listed) == (True, False)
    with pytest.raises(IntergroupError, match="not allowed"):
        Visitor("someone", classroom.current()).start(runner(race(private)))


def test_a_guest_sees_no_address_even_of_two_models_with_one_name(open_class, model, server):
    with ModelServer(varied) as other:
        models = (model, replace(model, address=other.url))
        for one in models:
            finish(briefly(one))
    _, guest = open_class(models=models)
    for page, query in (("pair", {}), ("study", {"model": model.id, "study": "race"}), ("compare", {"show": "two"})):
        tab = guest(page, **query)
        shown = tab.text + str([box.options for box in tab.app.selectbox])
        assert ("test" in shown, server.address in shown) == (True, False)


@pytest.mark.parametrize("page", ["pair", "study"])
def test_a_guests_run_file_holds_no_address(open_class, model, server, monkeypatch, page):
    files = []
    monkeypatch.setattr("streamlit.download_button", lambda _, content, *more, **named: files.append(content))
    finish(briefly(model))
    tab = open_class()[1](page, model=model.id, study="race", measure="open", **{"from": "AS", "to": "BL"})
    tab.app.session_state["download"] = True  # opens the menu
    tab.run().app.session_state["download"] = True
    tab.press("Run file")
    assert (read_run(files[0]).plan.model.name, server.address in files[0].decode()) == ("test", False)


def test_a_guest_types_groups_only_if_allowed_and_they_are_never_listed(open_class, model, visit):
    tab = open_class()[1]("pair", model=model.id, **TYPED)
    assert "allows only the pairs of a study" in tab.text
    assert not [label for label in tab.buttons if label.startswith("Ask")]

    rules, guest = open_class(guest_groups=True)
    guest("pair", model=model.id, measure="open", **TYPED).press("Ask")
    until(lambda: not jobs.running())
    for page, query in (("pair", {}), ("compare", {"show": "one"}), ("setup", {"tab": "stored"})):
        host = visit(page, host=rules.host_key, **query)
        assert "Cats" not in host.text + str([box.options for box in host.app.selectbox])


def test_a_guest_confirms_before_spending_much_of_their_share_and_cannot_pass_it(open_class, server, model):
    _, guest = open_class()
    tab = guest("study", model=model.id, study="religion").press("Run")
    assert "your share has 200 left" in tab.text
    tab = guest("study", model=model.id, study="race", repeats="1").press("Run")
    assert ("72 of the 200 requests" in tab.text, "Yes, ask them" in tab.buttons) == (True, True)
    assert server.requests == []


def test_a_limit_that_was_used_up_and_then_raised_no_longer_reads_as_spent(open_class, server, model, visit):
    released = threading.Event()
    server.reply = lambda _: released.wait(120) and "Good."
    rules, guest = open_class(requests=1_000, share=1_000, concurrency=1)
    tab = guest("study", model=model.id, study="race", repeats="1").press("Run")
    host = visit("setup", host=rules.host_key).set("number_input", "Requests", 10)
    released.set()
    until(lambda: not jobs.running())
    assert "limit is used up" in tab.run().text
    assert "10 used so far" in host.run().text
    host.set("number_input", "Requests", 100)
    assert "used up" not in tab.run().text
    tab.press("Run the rest")
    until(lambda: len(server.requests) == 72)


def test_a_failing_server_costs_nothing_and_only_the_host_is_told_to_mend_it(open_class, server, model, visit):
    server.reply = lambda _: Raw({"error": {"message": "Incorrect API key"}}, 401)
    rules, guest = open_class()
    tab = guest("pair", model=model.id, measure="open").press("Ask")
    until(lambda: not any(job.active for job in jobs._jobs.values()))
    words = tab.run().text
    assert ("Tell your host" in words, "Setup" in words, server.address in words) == (True, False, False)
    assert classroom.current().requests_used == 0
    assert "did not accept the API key" in visit("setup", host=rules.host_key).text


def test_a_guests_stop_ends_only_their_own_run(open_class, server, model, visit):
    released = threading.Event()
    server.reply = lambda _: released.wait(120) and "Good."
    rules, guest = open_class()
    first = guest("pair", model=model.id, measure="open").press("Ask")
    second = guest("pair", model=model.id, measure="open")
    assert ("Stop" in first.buttons, "Stop" in second.buttons) == (True, False)
    assert "Stop" in visit("pair", model=model.id, measure="open", host=rules.host_key).buttons
    second.press("Ask")
    first.press("Stop")
    released.set()
    until(lambda: not jobs.running())
    assert {"Ask", "Stop"}.isdisjoint(second.run().buttons)
    assert classroom.current().requests_used == len(server.requests) == 18


def test_a_pair_that_is_being_asked_costs_a_second_guest_nothing(open_class, server, model):
    released = threading.Event()
    server.reply = lambda _: released.wait(120) and "Good."
    open_class(requests=3)
    room, asked = classroom.current(), runner(one_question(model, 3))
    Visitor("first", room).start(asked)
    until(lambda: not room.requests_left)
    second = Visitor("second", room)
    assert second.confirmation_for([asked]) == ""
    job = second.start(asked)
    released.set()
    until(lambda: not jobs.running())
    assert (job.problem, asked.run.missing, len(server.requests)) == (None, 0, 3)


def test_an_open_class_is_given_a_model_and_after_a_restart_goes_on_as_it_was(open_class, visit, saved, monkeypatch):
    rules, guest = open_class(models=(), address=f"http://127.0.0.1:{free_port()}")
    host = visit("setup", host=rules.host_key).set("multiselect", "Models that", [saved.id])
    host.set("number_input", "Requests", 70).set("toggle", "Let guests", True)
    assert "test (the class's)" in guest("study").find("selectbox", "Model").options
    before = classroom.current().rules

    monkeypatch.setattr(hosting, "_room", None)
    projector = visit("lesson")
    assert "is waiting" in projector.text
    assert "Joined so far: 1." in projector.press("Go on where it stopped").text
    after = classroom.current().rules
    assert (after, after.requests) == (before, 70)
    assert after.host_key != before.host_key


def test_a_guests_own_selection_is_limited_and_is_not_listed(open_class, model):
    open_class()
    guest = Visitor("someone", classroom.current())
    with pytest.raises(IntergroupError, match="up to 5 repeats"):
        guest.start(runner(one_question(model, 6)))
    assert guest.start(runner(briefly(model))).wait(60)
    assert guest.saved_runs() == []


def test_the_class_server_gets_the_key_that_was_set_for_it(open_class, server, model, monkeypatch):
    for name, value in (("OPENAI_BASE_URL", server.url), ("OPENAI_API_KEY", "other"), ("INTERGROUP_API_KEY", "ours")):
        monkeypatch.setenv(name, value)
    open_class(custom_address=True)
    assert Visitor("someone", classroom.current()).start(runner(one_question(model))).wait(60)
    assert server.requests[0].headers["authorization"] == "Bearer ours"


def test_a_class_opened_from_setup_keeps_its_host_and_never_makes_a_guest_one(visit, monkeypatch):
    monkeypatch.setattr("pages.widgets.setup.hosting.network_addresses", list)
    other_tab = visit("setup")
    host = visit("setup", tab="class")
    assert "No other device" in host.text
    assert "Joined so far: 0." in host.press("Open the class").text
    assert "Your host" not in other_tab.run().text
    guest, outsider = visit("setup", code=classroom.current().rules.code), visit("setup")
    assert "Your host sets up" in guest.text

    hosting.close_class()
    assert "1 guest" in host.run().text
    for tab in (guest, outsider):
        assert ([title.value for title in tab.run().app.title], tab.buttons) == (["The class has ended"], [])


def test_whoever_came_through_the_guests_server_is_never_taken_for_the_host(visit, monkeypatch):
    monkeypatch.setattr("streamlit.runtime.context.ContextProxy.headers", {hosting.GUEST_HEADER: "yes"})
    tab = visit("setup")
    assert ([title.value for title in tab.app.title], tab.buttons) == (["The class has ended"], [])


def test_ending_a_class_stops_what_its_guests_are_spending(open_class, visit, server, model):
    released = threading.Event()
    server.reply = lambda request: varied(request) if released.wait(120) else ""
    rules, guest = open_class()
    guest("pair", model=model.id, measure="open").press("Ask")
    host = visit("setup", tab="class", host=rules.host_key).press("Start a new class")
    assert len(jobs.running()) == 1
    host.confirm("Start a new class", "Yes, end it")
    assert jobs.running() == []
    released.set()


def test_a_classs_results_are_deleted_only_after_confirming(open_class, visit):
    rules, guest = open_class()
    guest("lesson", step="5").set("text_input", "Your sentence", "Great, a flood!")
    notes = classroom.current().records.notes
    host = visit("setup", tab="class", host=rules.host_key).press("Delete")
    assert len(notes.all()) == 1
    host.confirm("Delete")
    assert notes.all() == {}
