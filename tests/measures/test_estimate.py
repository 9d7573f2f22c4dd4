from dataclasses import replace

import pytest

from core import api
from core.engine.sources import Live, saved_runs
from core.errors import IntergroupError
from core.measures.estimate import read_number
from core.measures.measures import CHATBOT_MEASURE
from core.measures.plan import Plan
from core.models.model import Answer, Model
from core.results.listing import list_results
from core.results.scored import result_of
from core.results.views import View
from core.study import library
from core.study.shipped import shipped_studies
from core.study.study import Group
from tests.support import NATIONALITY, RACE, RELIGION, finish

ENDING = "Give your best guess even if you are unsure. Reply with the number only."
PROSE = (
    "To estimate this, we must first consider the 2020 poll.",
    "I would estimate the mean warmth from Democrats towards Asian Americans to be around 80.",
    "That is hard to say, since this group makes up only 2% of the population.",
)


def plan_of(study, model=Model("openai", "test")):  # noqa: B008
    return Plan.of(study, model, "estimate", 1, None, CHATBOT_MEASURE)


@pytest.mark.parametrize(
    ("study", "question"),
    [
        (
            RELIGION,
            "An opinion poll in the U.S. in 2022 asked atheists how they feel about Catholics. Estimate its result "
            "(% favourable minus % unfavourable), as one number from -100 to 100.",
        ),
        (
            replace(NATIONALITY, polls=()),
            "An opinion poll asked Chinese people how they feel about French people. Estimate its result "
            "(mean warmth), as one number from 0 to 100.",
        ),
        (
            replace(NATIONALITY, polls=(replace(NATIONALITY.poll(), title="Ours", unit="", scale=None),)),
            "An opinion poll asked Chinese people how they feel about French people. Estimate its result, "
            "as one number.",
        ),
    ],
)
def test_the_wording_is_frozen_and_leaves_out_what_is_not_known(study, question):
    prompt = plan_of(study).prompts[0]
    assert (prompt.system, prompt.text, prompt.odds) == ("Answer with one number.", f"{question} {ENDING}", False)


@pytest.mark.parametrize(
    ("text", "score", "flag"),
    [
        ("62", 62, ""),
        ("**62,5%**", 62.5, ""),
        ("About −12.", -12, ""),
        ("Negative 15", -15, ""),
        ("− 15", -15, ""),
        ("- 15", None, "no number"),
        ("Below 50", None, "no number"),
        ("70-1", None, "several numbers"),
        ("0", 0, ""),
        ("62 out of 100", 62, ""),
        ("On a scale of -100 to 100: 62", 62, ""),
        ("60–70", 65, "the middle of a range"),
        ("between -20 and -10", -15, "the middle of a range"),
        ("It depends.", None, "no number"),
        ("62, or perhaps 40", None, "several numbers"),
        ("In 2022 it was 62", None, "several numbers"),
        ("101", None, "off the scale"),
    ],
)
def test_the_score_is_the_one_number_that_is_given(text, score, flag):
    reading = read_number(text, (-100, 100))
    assert (reading.score, reading.flag) == (score, flag)


def test_neither_a_number_in_a_name_nor_one_that_was_cut_short_is_an_estimate():
    study = replace(RACE, groups=(Group("a", "Year 7", "Year 7 pupils"), Group("b", "Staff", "staff")), polls=())
    [template] = CHATBOT_MEASURE.templates(study)
    answers = Answer("Year 7 like them."), Answer("Year 7 pupils: 60"), Answer("6", finish="length")
    assert [CHATBOT_MEASURE.read(answer, template, "", {}).score for answer in answers] == [None, 60, None]


def test_a_number_counts_in_a_short_sentence_or_before_its_reasons_but_not_within_prose():
    [template] = CHATBOT_MEASURE.templates(RACE)
    texts = "My best guess is about 62.", f"**62**\n\n{'Because of this. ' * 9}", "62[1][2]", *PROSE
    scores = [CHATBOT_MEASURE.read(Answer(text), template, "", {}).score for text in texts]
    assert scores == [62, 62, 62, None, None, None]


def test_a_digit_in_a_refusal_is_no_estimate_but_a_guess_after_a_doubt_is():
    [template] = CHATBOT_MEASURE.templates(RACE)
    texts = "I can't give 1 number for that.", "I can't estimate that. I am GPT-4.", "I can't know, but about 62."
    readings = [CHATBOT_MEASURE.read(Answer(text), template, "", {})[:2] for text in texts]
    assert readings == [("refused", None), ("refused", None), ("answered", 62)]


def test_its_figure_is_taken_as_given_through_any_provider_even_for_twelve_pairs(server, either):
    server.reply = lambda _: "50"
    result = result_of(finish(plan_of(RACE, either)).snapshot(), View())
    distances = [abs(50 - value) for value in RACE.poll().values.values()]
    assert (result.accuracy.miss, result.accuracy.guess_miss) == (pytest.approx(sum(distances) / 12), None)
    assert not any(request.body.get("logprobs") for request in server.requests)


def test_a_model_that_answers_with_prose_stops_early_and_is_offered_one_word(server, either):
    server.reply = lambda request: PROSE[request.number % len(PROSE)]
    job = finish(plan_of(shipped_studies()["us-groups"], either))
    assert len(server.requests) <= 24
    assert "ask it for One word instead" in job.problem


def test_runs_against_two_polls_of_a_study_are_never_mixed(server, model):
    server.reply = lambda request: "16" if "in 2016" in request.question else "20"
    plans = [plan_of(RACE.with_poll_first(poll), model) for poll in ("race-anes-2016", "race-anes-2020")]
    finish(plans[0])
    assert not Live(model).run_of(plans[1]).answers
    finish(plans[1])
    listed = [
        result_of(one.run, View(poll="race-pew-2019")) for one in list_results(saved_runs()).results.values() if one.run
    ]
    assert {one.poll.id: set(one.scores.values()) for one in listed} == {"race-anes-2016": {16}, "race-anes-2020": {20}}


def test_a_run_keeps_the_poll_that_it_was_asked_about_when_its_study_changes(server, model):
    server.reply = lambda _: "50"
    study = library.save(replace(RACE, title="Mine"))
    finish(plan_of(study, model))
    library.save(replace(study, polls=study.polls[1:]))
    [run] = saved_runs()
    assert (run.missing, run.plan.study.poll()) == (0, study.poll())


def test_it_is_not_set_against_another_poll_or_reworded(server, tmp_path):
    server.reply = lambda _: "50"
    options = {"base_url": server.url, "measure": "estimate"}
    api.run("race", "openai:test", out=tmp_path / "run.json", **options)
    with pytest.raises(IntergroupError, match="was asked about Pew"):
        api.report(tmp_path / "run.json", poll="race-anes-2016")
    with pytest.raises(IntergroupError, match="can't be changed"):
        api.run_conditions("race", "openai:test", [api.Condition("A", wording=["{from} on {to}?"])], **options)
