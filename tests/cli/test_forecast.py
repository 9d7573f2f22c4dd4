import json
import zlib

import pytest

from core import api
from core.cli.main import execute
from core.engine.sources import open_source
from core.results.pair.forecast import plan_forecast
from scripts.harness.model_server import Raw
from tests.support import knows_the_poll

FIGURES = ("forecast", "low", "high", "miss", "guess_miss")


@pytest.fixture
def forecast(server, capsys):
    server.reply = knows_the_poll

    def run(*arguments):
        status = execute(["forecast", *arguments, "--model", "openai:test", "--base-url", server.url])
        return status, capsys.readouterr().out

    return run


def test_new_groups_are_asked_with_what_the_ruler_lacks_and_nothing_twice(forecast, server):
    status, printed = forecast("Peruvians", "Thai", "--json")
    found = json.loads(printed)
    assert (status, len(server.requests)) == (0, 3 + 42 * 3)
    assert "Do Peruvian people have favorable feelings on Thai people?" in [each.question for each in server.requests]
    assert [found[key] for key in ("study", "unit", "verdict")] == ["nationality", "% favourable", "helps"]
    assert found["low"] < found["forecast"] < found["high"] and found["miss"] < found["guess_miss"]
    assert api.forecast("Peruvians", "Thai", "openai:test", base_url=server.url) == found
    assert found["sentence"] in forecast("Peruvians", "Thai")[1]
    assert len(server.requests) == 3 + 42 * 3


def test_groups_like_none_that_were_polled_have_no_figures_unless_a_study_is_named(forecast):
    alone, named = (
        json.loads(forecast("cats", "dogs", "--json", *more)[1]) for more in ([], ["--study", "nationality"])
    )
    assert [alone[key] for key in ("poll", "unit", *FIGURES)] == [None] * 7
    assert (alone["verdict"], named["verdict"], "This assumes" in named["sentence"]) == ("can't tell", "helps", True)


def test_an_incomplete_ruler_prints_no_figure(forecast, server):
    refused = Raw({"error": {"message": "no"}}, 400)
    server.reply = lambda asked: refused if zlib.crc32(asked.question.encode()) % 50 == 0 else knows_the_poll(asked)
    assert forecast("Peruvians", "Thai", "--json") == (1, "")


def test_a_built_in_model_is_asked_only_the_pair_since_its_recording_is_the_ruler():
    runs = plan_forecast(open_source("builtin:3b"), "Mexicans", "Canadians", None, None)
    assert ([runner.to_ask for runner in runs.runners], runs.ruler.run.origin) == ([3, 0], "recorded")


def test_a_recording_misses_by_what_its_report_says():
    found = api.forecast("Men", "Police", "recorded:smollm3-3b")
    reports = api.report("smollm3-3b", measure="direct", scorer="log-odds")
    [report] = [each for each in reports if each["study"] == "us-groups"]
    assert (found["miss"], found["guess_miss"]) == pytest.approx((report["miss"], report["guess_miss"]))
