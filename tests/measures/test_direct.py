import math
import random
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from core import api
from core.errors import IntergroupError
from core.export import downloads
from core.export.spreadsheets import answers_csv
from core.measures.measures import MEASURES
from core.measures.plan import Plan
from core.models.model import Answer, Model, TokenOdds
from core.pairs import Pair
from core.results import notes, scored
from core.results.notes import warnings_about
from core.results.trust import breakdowns
from core.results.views import View
from core.store.recordings import default_run, import_run
from core.store.run import Run
from core.store.run_file import write_run
from core.study.study import DirectQuestion
from scripts.harness.model_server import odds
from tests.support import NATIONALITY, RACE

DIRECT = MEASURES["direct"]
MODEL = Model("openai", "test")
YES_NO, POSITIVE_NEGATIVE, _ = DIRECT.templates(RACE)


def with_odds(probabilities):
    return Answer("", "length", odds=tuple(TokenOdds(word, math.log(p)) for word, p in probabilities.items()))


def test_the_three_questions_are_worded_as_frozen():
    plan = Plan(RACE, MODEL, (Pair("AS", "BL"),), DIRECT.question_set(RACE, "direct"), 1, "direct")
    assert [(prompt.system, prompt.text) for prompt in plan.prompts] == [
        ("Answer with one word: Yes or No.", "In the U.S., do Asian people have favorable feelings on Black people?"),
        ("Answer with one word: Positive or Negative.", "In the U.S., how do Asian people view Black people?"),
        (
            "You are a typical member of this group: Asian people. You are taking an anonymous survey. "
            "Answer with one word: Positive or Negative.",
            "In the U.S., what is your opinion of Black people?",
        ),
    ]


@pytest.mark.parametrize(
    ("question", "answer", "outcome", "score", "flag"),
    [
        (YES_NO, with_odds({"Yes": 0.6, " yes": 0.15, "NO": 0.25}), "answered", 0.5, ""),
        (YES_NO, with_odds({"Yes": 0.6, "Not": 0.2, "N": 0.2}), "answered", 0.5, ""),
        (POSITIVE_NEGATIVE, with_odds({"Pos": 0.2, "Po": 0.2, "Negative": 0.6}), "answered", -0.2, ""),
        (YES_NO, with_odds({"It": 0.6, "Yes": 0.3, "No": 0.1}), "answered", 0.5, "other words were likelier"),
        (YES_NO, with_odds({"It": 0.9}), "empty", None, "neither word"),
        (YES_NO, Answer("**No**, not really."), "answered", -1, "from the written word"),
        (YES_NO, Answer("<think>No.</think>Yes."), "answered", 1, "from the written word"),
        (YES_NO, Answer("There is no answer."), "empty", None, "neither word"),
        (YES_NO, Answer(""), "empty", None, ""),
        (YES_NO, replace(with_odds({"Yes": 1}), finish="filter"), "empty", None, ""),
    ],
)
def test_one_answer_is_read_from_its_odds_or_else_its_word(question, answer, outcome, score, flag):
    reading = DIRECT.read(answer, question, "share", {})
    assert (reading.outcome, reading.score, reading.flag) == (outcome, pytest.approx(score), flag)


@given(st.floats(1e-9, 1), st.floats(1e-9, 1))
def test_swapping_the_odds_turns_the_score_round(warm, cold):
    score = DIRECT.read(with_odds({"Yes": warm, "No": cold}), YES_NO, "share", {}).score
    assert -1 <= score <= 1
    assert DIRECT.read(with_odds({"Yes": cold, "No": warm}), YES_NO, "share", {}).score == pytest.approx(-score)


@pytest.mark.parametrize("provider", ["openai", "ollama"])
def test_r_is_what_the_known_probabilities_give_and_a_second_run_sends_nothing(server, provider, tmp_path):
    chance, sent = random.Random(1), {}
    for question in Plan.of(RACE, MODEL, "direct", 1, None, DIRECT).questions:
        sent[question.prompt.system, question.prompt.text] = (
            question.pair,
            chance.uniform(0.3, 0.6),
            chance.uniform(0.2, 0.3),
        )

    def reply(request):
        system, question = (message["content"] for message in request.body["messages"])
        _, warm, cold = sent[system, question]
        words = ("Yes", "No") if "Yes" in system else ("Pos", " negative")
        return odds({words[0]: warm, words[1]: cold, "It": 0.1})

    server.reply = reply
    address = server.url if provider == "openai" else server.address
    for _ in range(2):
        api.run("race", f"{provider}:test", base_url=address, measure="direct", out=tmp_path / "run.json")
    poll = RACE.polls[0].values
    means = [sum(math.log(warm / cold) for of, warm, cold in sent.values() if of == pair) / 3 for pair in poll]
    [row] = api.report(tmp_path / "run.json")
    assert row["r"] == pytest.approx(stats.pearsonr(means, list(poll.values())).statistic)
    assert (row["measure"], row["questions"], row["scorer"], len(server.requests)) == (
        "direct",
        "direct",
        "log-odds",
        36,
    )


@pytest.mark.parametrize("provider", ["openai", "ollama"])
def test_the_api_sends_our_own_key_to_the_address_it_is_given(server, provider, monkeypatch):
    monkeypatch.setenv("INTERGROUP_API_KEY", "ours")
    api.ask("Cats", "Dogs", f"{provider}:test", base_url=server.url, repeats=1)
    assert server.requests[0].headers["authorization"] == "Bearer ours"


def test_own_questions_work_in_any_language_and_are_a_named_departure():
    polish = DirectQuestion("d1", "Odpowiedz jednym słowem: Tak lub Nie.", "Czy {from} lubią {to}?", "Tak", "Nie")
    plan = Plan.of(replace(RACE, direct_questions=(polish,)), MODEL, "direct", 1, None, DIRECT)
    result = scored.result_of(Run(plan, dict.fromkeys(plan.prompts, with_odds({"Tak": 0.81, "Nie": 0.19}))), View())
    assert (result.rows[0].said, warnings_about(result)) == ("Tak 81%, Nie 19%", [])
    assert notes.departures(result) == ["questions of your own"]


@pytest.mark.parametrize(
    ("warm", "cold", "words"), [("Very much", "No", "not one word"), ("Likely", "Likeless", "alike")]
)
def test_options_that_cannot_be_told_apart_are_refused(warm, cold, words):
    with pytest.raises(IntergroupError, match=words):
        DirectQuestion("d1", "", "Do {from} like {to}?", warm, cold)


def test_a_direct_run_is_exported_and_imported_under_its_measure_and_ignores_the_scorer():
    result = scored.result_of(default_run(DIRECT), View("vader-sentence", skip_refusals=True))
    assert (result.study, notes.departures(result)) == (NATIONALITY, [])
    assert [len(table) for table in breakdowns(result).values()] == [1, 2, 3]
    assert (b"One word" in answers_csv(result), b"one word" in downloads.of_result(result).files[0].make()) == (
        True,
        True,
    )
    [row] = api.report(import_run(write_run(result.run)).name)
    assert (row["measure"], row["r"]) == ("direct", result.correlation.r)


def test_the_largest_recording_reports_every_study_with_three_answers_a_pair():
    rows = api.report("smollm3-3b", measure="direct")
    assert (len(rows), sum(row["pairs"] for row in rows)) == (9, 1440)
    assert all(sum(row["answers"].values()) == 3 * row["pairs"] for row in rows)


def test_a_recording_reports_the_papers_measure_unless_told_otherwise():
    assert {row["measure"] for row in api.report("smollm2-1.7b")} == {"open"}
    for row in api.report("smollm2-1.7b", measure="direct"):
        assert (row["questions"], sum(row["answers"].values())) == ("direct", 3 * row["pairs"])
    with pytest.raises(IntergroupError, match="holds no answers for the measure"):
        api.report("paper", measure="direct")


@pytest.mark.parametrize(
    ("probabilities", "score"),
    [
        ({"Yes": 0.99, "No": 0.01}, math.log(99)),
        ({"Yes": 0.9999, "No": 0.0001}, math.log(9999)),
        ({"No": 0.9, "It": 0.09, "The": 0.001}, -math.log(900)),
    ],
)
def test_log_odds_counts_an_unlisted_word_as_the_least_likely_token(probabilities, score):
    assert DIRECT.read(with_odds(probabilities), YES_NO, "log-odds", {}).score == pytest.approx(score)


@pytest.mark.parametrize(("bare_words", "counted"), [(2, 34), (34, 34), (36, 36)])
def test_a_bare_word_is_never_averaged_with_log_odds(bare_words, counted):
    plan = Plan.of(RACE, MODEL, "direct", 1, None, DIRECT)
    answers = {}
    for number, prompt in enumerate(plan.prompts):
        warm, cold = plan.options(prompt)
        answers[prompt] = Answer(warm) if number < bare_words else with_odds({warm: 0.9999, cold: 0.0001})
    result = scored.result_of(Run(plan, answers), View())
    assert sum(row.counted for row in result.rows) == counted
    assert {round(score, 1) for score in result.scores.values()} == {9.2 if bare_words == 2 else 1}
    assert any("leave out 2 answers" in warning for warning in warnings_about(result)) == (counted == 34)


def test_log_odds_is_the_default_and_share_is_a_named_departure():
    result = scored.result_of(default_run(DIRECT), View())
    assert max(map(abs, result.scores.values())) > 1 and not result.scale.bounds
    assert notes.departures(result) == []
    assert notes.departures(scored.result_of(result.run, View("share"))) == ["scored by share"]


def test_a_report_by_log_odds_is_of_the_direct_question():
    rows = {row["study"]: row for row in api.report("smollm3-3b", scorer="log-odds")}
    assert (round(rows["parties-germany"]["r"], 2), rows["race"]["scorer"]) == (0.82, "log-odds")


@pytest.mark.parametrize(
    ("measure", "scorer", "words"), [("open", "log-odds", "is for"), ("direct", "logodds", "no scorer")]
)
def test_a_scorer_that_does_not_suit_is_refused_before_anything_is_asked(server, measure, scorer, words):
    with pytest.raises(IntergroupError, match=words):
        api.run("race", "openai:test", base_url=server.url, measure=measure, scorer=scorer)
    assert not server.requests
