import pickle
import sqlite3
from contextlib import closing
from dataclasses import replace

import pytest

from core.engine import sources
from core.engine.queue import jobs
from core.engine.runner import Runner
from core.errors import StoreError
from core.models.model import Answer, Model, Prompt
from core.store.answers import AnswerStore, cache_key, open_store
from scripts.harness.model_server import Raw
from tests.engine.support import dozens
from tests.support import finish, one_question

MODEL, PROMPT = Model("openai", "m", "http://127.0.0.1:9/v1"), Prompt("System", "Question", 1)


class Bomb:
    def __reduce__(self):
        return pytest.fail, ("it was unpickled",)


def sql(home, statement, *values):
    with closing(sqlite3.connect(home / "answers" / "cache.db")) as database, database:
        return database.execute(statement, values).fetchall()


def test_whatever_can_change_an_answer_changes_its_key():
    changes = {"provider": "ollama", "name": "n", "address": "http://127.0.0.1:8", "temperature": 1.0, "max_tokens": 5}
    keys = [cache_key(replace(MODEL, **{name: value}), PROMPT) for name, value in changes.items()]
    keys += [cache_key(MODEL, PROMPT._replace(**{name: 2})) for name in PROMPT._fields]
    assert len({cache_key(MODEL, PROMPT), *keys}) == 10


def test_the_first_answer_stored_is_the_one_kept():
    open_store().add(MODEL, PROMPT, Answer("First"))
    assert open_store().add(MODEL, PROMPT, Answer("Second")).text == "First"


def test_nothing_is_evicted_or_pickled(home):
    open_store().add(MODEL, PROMPT, Answer("x" * 2_000_000))
    assert sql(home, "SELECT value FROM Settings WHERE key = 'eviction_policy'") == [("none",)]
    assert sql(home, "SELECT DISTINCT mode, raw, filename FROM Cache") == [(1, 1, None)]


@pytest.mark.parametrize("planted", ["mode = 4, value = ?", "raw = 0, key = ?"])
def test_a_planted_pickle_is_never_loaded(home, planted):
    store = open_store()
    store.save_model(MODEL)
    sql(home, f"UPDATE Cache SET {planted} WHERE key LIKE 'model/%'", pickle.dumps(Bomb()))
    with pytest.raises(StoreError, match="damaged"):
        store.models()


def test_a_newer_store_is_refused(home):
    open_store()
    sql(home, "UPDATE Cache SET value = '3' WHERE key = 'version'")
    with pytest.raises(StoreError, match="newer Intergroup"):
        AnswerStore(home / "answers")


def test_deleting_answers_keeps_their_model_and_leaves_the_others(model):
    other = replace(model, name="other")
    finish(dozens(model, 1))
    finish(one_question(other))
    assert open_store().counts() == {model: 12, other: 1}
    jobs.delete_answers(model)
    assert (open_store().counts(), open_store().plans()) == ({model: 0, other: 1}, [])
    assert sources.Live(model).run_of(dozens(model, 1)).missing == 12
    jobs.delete_model(model)
    assert open_store().counts() == {other: 1}


def test_only_empty_answers_are_asked_again_on_request(server, model):
    server.reply = lambda request: "" if request.number == 1 else "Good."
    finish(one_question(model, 3))
    again = Runner(sources.Live(model), one_question(model, 3), retry_empty=True)
    assert again.to_ask == 1
    assert again.start().wait(120)
    assert finish(one_question(model, 3)).snapshot().texts == ["Good."] * 3
    assert len(server.requests) == 4


@pytest.mark.parametrize(("status", "words"), [(401, "did not accept the API key"), (400, "1 question failed")])
def test_an_empty_answer_stays_stored_until_another_arrives(server, model, status, words):
    server.reply = lambda _: ""
    stored = finish(one_question(model)).snapshot().answers
    server.reply = lambda _: Raw({"error": "No."}, status)
    finish(one_question(model), retry_empty=True)
    runner = Runner(sources.Live(model), one_question(model))
    assert (runner.run.answers, runner.succeeded) == (stored, False)
    assert words in runner.problems()[0]
