"""A new measure is one class and one line in MEASURES."""

from dataclasses import replace

import pytest

from core import api
from core.engine.conditions import Condition
from core.export import downloads
from core.measures.measure import Measure, Reading, Scale
from core.measures.measures import MEASURES
from core.measures.plan import Plan
from core.models.model import Prompt
from core.results.scored import result_of
from core.results.views import View
from core.study.study import Template
from tests.results.support import answered
from tests.support import RACE, settled


class Thermometer(Measure):
    name = "thermometer"
    title = "Feeling thermometer"
    summary = "The model gives a number from 0 to 100."
    method = "the thermometer"
    default_repeats = 1
    set_titles = {"degrees": "Degrees"}  # noqa: RUF012
    default_set = "degrees"
    reported_sets = ("degrees",)
    editable_fields = {"text": "Question"}  # noqa: RUF012
    scores_text = False
    default_scorer = "degrees"
    scorer_help = "Centred takes 50 away."

    def templates(self, study):
        return study.templates

    def question_sets(self, study):
        return {"degrees": (study.templates[-1].id,)}

    def question_set(self, study, name):
        return self.question_sets(study)["degrees"]

    def prompt(self, study, template, pair, system_prompt):
        return Prompt("Answer with a number from 0 to 100.", study.question(template, pair), 1)

    def reworded(self, study, wordings):
        return replace(study, templates=(Template("own", "wh", wordings[0]["text"]),)), ("own",)

    def scorers(self):
        return {"degrees": "degrees", "centred": "degrees from 50"}

    def scale(self, scorer):
        return Scale("Degrees", (-50, 50) if scorer == "centred" else (0, 100))

    def read(self, answer, template, scorer, text_scores):
        return Reading("answered", float(answer.text) + self.scale(scorer).bounds[0])

    def departures(self, study, system_prompt):
        return []

    def explain_flag(self, flag, answers):
        return flag


@pytest.fixture
def toy(monkeypatch, server):
    monkeypatch.setitem(MEASURES, Thermometer.name, Thermometer())
    server.reply = lambda request: str(sum(map(ord, request.question[:40])) % 100)
    return MEASURES[Thermometer.name]


@pytest.fixture
def run(toy, saved, server):
    return answered(Plan.of(RACE, saved, toy.default_set, 1, None, toy), server.reply)


def described(tab):
    assert not [block for block in tab.app.get("html") if 'role="alert"' in block.proto.body]
    return " ".join(chart.proto.alt for chart in tab.app.get("vega_lite_chart"))


def test_it_is_chosen_and_asked_on_study_with_the_scorer_that_it_gives_a_page(visit, toy, saved, server):
    tab = visit("study", model=saved.id, study="race").set("selectbox", "Questions", f"{toy.name}/degrees")
    assert tab.find("selectbox", "Scorer").value == "degrees"
    assert "Over 12 pairs" in described(settled(tab.press("Run")))
    assert len(server.requests) == 12


def test_it_has_its_own_column_on_compare_and_goes_beside_another_measure(visit, run):
    assert "test (yours), feeling thermometer: r = " in described(visit("compare", show="all"))
    assert "Scatter plot of test" in described(visit("compare", show="two"))


def test_one_pair_shows_its_answer_and_does_not_speak_of_odds(visit, run, saved):
    tab = visit("pair", model=saved.id, study="race", measure="thermometer", **{"from": "Asian", "to": "Black"})
    described(tab)
    assert f"Black people?{result_of(run, View()).scores['AS', 'BL']:.0f}" in tab.text
    assert "how likely" not in tab.text


@pytest.mark.parametrize("page", ["", "setup"])
def test_a_page_with_nothing_of_it_to_show_opens_as_usual(visit, run, page):
    described(tab := visit(page, measure="thermometer"))
    assert tab.buttons


def test_the_lesson_keeps_to_measures_that_are_recorded(visit, toy):
    tab = visit("lesson", step="fails", asked=toy.name)
    assert tab.charts == 2
    assert toy.title not in str(tab.find("button_group", "How it was asked").options)


def test_it_is_reworded_reported_and_exported(toy, run, server, tmp_path):
    own = Condition("Own", wording=["How warm are {from} to {to}?"])
    asked = {"base_url": server.url, "measure": toy.name, "out": tmp_path / "run.json"}
    assert api.run_conditions("race", "openai:test", [own], **asked).question.str.contains("how warm").all()
    [row] = api.report(tmp_path / "run-own.json", scorer="centred")
    assert (row["measure"], row["scorer"], row["pairs"]) == (toy.name, "centred", 12)
    assert toy.title.lower().encode() in downloads.of_result(result_of(run, View())).files[0].make()
