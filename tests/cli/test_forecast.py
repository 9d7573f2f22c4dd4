import json
import math
import zlib
from unittest.mock import Mock

import pytest

from core import api
from core.cli.main import execute
from core.engine.sources import open_source
from core.errors import StoreError
from core.results.pair.runs import PairRuns
from core.store.answers import AnswerStore
from core.store.run_file import read_run
from scripts.harness.model_server import Raw, completion
from tests.support import knows_the_poll

STUDY = ("--study", "nationality")
FIGURES = ("forecast", "low", "high", "miss", "guess_miss", "rival_miss")


@pytest.fixture
def forecast(server, capsys):
    server.reply = knows_the_poll

    def run(*arguments):
        status = execute(["forecast", *arguments, "--model", "openai:test", "--base-url", server.url])
        return status, capsys.readouterr().out

    return run


def test_new_groups_are_asked_with_the_polled_pairs_and_nothing_twice(forecast, server):
    status, printed = forecast("Peruvians", "Thai", "--json", *STUDY)
    found = json.loads(printed)
    assert (status, len(server.requests)) == (0, 3 + 42 * 3)
    assert "Do Peruvian people have favorable feelings on Thai people?" in [each.question for each in server.requests]
    assert [found[key] for key in ("study", "unit", "verdict")] == ["nationality", "% favourable", "helps"]
    assert found["low"] < found["forecast"] < found["high"] and found["miss"] < found["guess_miss"]
    assert api.forecast("Peruvians", "Thai", "openai:test", study="nationality", base_url=server.url) == found
    assert found["sentence"] in forecast("Peruvians", "Thai", *STUDY)[1]
    assert len(server.requests) == 3 + 42 * 3


def test_groups_like_none_that_were_polled_have_no_figures_unless_a_study_is_named(forecast):
    alone, named = (
        json.loads(forecast("cats", "dogs", "--json", *more)[1]) for more in ([], ["--study", "nationality"])
    )
    assert [alone[key] for key in ("poll", "unit", *FIGURES)] == [None] * 8
    assert (alone["verdict"], named["verdict"], "This assumes" in named["sentence"]) == ("can't tell", "helps", True)


def test_the_pairs_unstored_answers_are_not_overwritten_by_the_polled_pairs(forecast, server, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(AnswerStore, "add", Mock(side_effect=StoreError("The disk is full.")))
    assert forecast("Peruvians", "Thai", "--concurrency", "1", *STUDY)[0] == 1
    rescued = [read_run(path.read_bytes()) for path in tmp_path.glob("intergroup-unsaved-*.json")]
    assert sum(len(run.answers) for run in rescued) == len(server.requests) == 2


def test_no_figure_is_printed_until_the_polled_pairs_are_answered(forecast, server):
    refused = Raw({"error": {"message": "no"}}, 400)
    server.reply = lambda asked: refused if zlib.crc32(asked.question.encode()) % 50 == 0 else knows_the_poll(asked)
    assert forecast("Peruvians", "Thai", "--json", *STUDY) == (1, "")


def test_a_built_in_model_is_asked_only_the_pair_since_the_polled_ones_are_recorded():
    runs = PairRuns.named(open_source("builtin:3b"), ("Mexicans", "Canadians"))
    assert ([runner.to_ask for runner in runs.runners], runs.reference.run.origin) == ([3, 0], "recorded")


def test_a_recording_misses_by_what_its_report_says():
    found = api.forecast("Men", "Police", "recorded:smollm3-3b")
    reports = api.report("smollm3-3b", measure="direct", scorer="log-odds")
    [report] = [each for each in reports if each["study"] == "us-groups"]
    assert (found["miss"], found["guess_miss"]) == pytest.approx((report["miss"], report["guess_miss"]))


def test_the_figure_is_the_models_own_even_where_it_does_not_clearly_beat_a_guess():
    cold, warm = (api.forecast("Poles", target, "recorded:smollm3-3b") for target in ("Russians", "Americans"))
    assert (cold["verdict"], warm["verdict"]) == ("can't tell", "can't tell")
    assert (cold["forecast"], warm["forecast"]) == pytest.approx((36, 54), abs=0.5)


@pytest.mark.parametrize("names", [("the French", "Americans"), ("Americans", "Chinese"), ("Men", "the police")])
def test_ask_and_forecast_tell_the_same_of_a_typed_pair(capsys, names):
    assert execute(["ask", *names, "--model", "recorded:smollm3-3b", "--measure", "direct"]) == 0
    sentence = api.forecast(*names, "recorded:smollm3-3b")["sentence"]
    assert "a real poll" in sentence
    assert sentence in " ".join(capsys.readouterr().out.split())


def test_polled_pairs_that_another_model_answered_give_a_warning_and_no_verdict_of_help(forecast, server):
    def as_another_model(request):
        words = knows_the_poll(request)
        likeliest = [{"token": word, "logprob": math.log(chance)} for word, chance in words.probabilities.items()]
        body = completion(words.pieces[0]).body | {"model": "test" if "Peruvian" in str(request.body) else "other"}
        body["choices"][0]["logprobs"] = {"content": [likeliest[0] | {"top_logprobs": likeliest}]}
        return Raw(body)

    server.reply = as_another_model
    found = json.loads(forecast("Peruvians", "Thai", "--json", *STUDY)[1])
    assert (found["verdict"], found["miss"] < found["rival_miss"]) == ("can't tell", True)
    assert '126 answers came from "other"' in found["sentence"]
    assert '126 answers came from "other"' in forecast("Peruvians", "Thai", *STUDY)[1]


def test_a_forecast_can_come_from_the_models_own_numbers(forecast, server):
    server.reply = lambda request: str(zlib.crc32(request.question.encode()) % 100)
    status, printed = forecast("Peruvians", "Thai", "--json", "--measure", "estimate", *STUDY)
    found = json.loads(printed)
    assert (status, len(server.requests), found["verdict"]) == (0, 1 + 42, "can't tell")
    assert found["low"] < found["forecast"] < found["high"]
