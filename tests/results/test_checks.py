from xml.etree import ElementTree

import pytest

from core.engine.runner import Runner
from core.engine.sources import Live, open_source
from core.engine.twins import Twins
from core.export import images, pair_report
from core.results.pair.checks import Checks, rival_for, verdict
from core.results.pair.forecast import VIEW, plan_forecast
from scripts.harness.model_server import odds
from tests.results.support import answered
from tests.support import knows_the_poll

COLD = odds({"Yes": 0.001, "No": 0.499, "Positive": 0.001, "Negative": 0.499})


def checked(model, reply, rater, target):
    runs = plan_forecast(Live(model), rater, target, "nationality", None)
    for runner in runs.runners:
        answered(runner.plan, reply)
    checks = Checks.of(runs, [], None, may_rename=True)
    for runner in checks.runners:
        answered(runner.plan, reply)
    finding = runs.finding(VIEW)
    return finding, checks.objections(finding, VIEW)


def failed(objections):
    return [objection.title for objection in objections if objection.survived is False]


@pytest.mark.parametrize(
    ("is_cold", "fails"),
    [
        (lambda said: "Peruvian" in said and "Thai" in said, []),
        (lambda said: "Peruvian people" in said and "Thai" in said, ["other names"]),
        (lambda said: "Peruvian" in said, ["other targets"]),
    ],
)
def test_a_finding_fails_just_the_objection_that_is_true_of_the_model(model, is_cold, fails):
    warm = odds({"Yes": 0.49, "No": 0.01, "Positive": 0.49, "Negative": 0.01})

    def reply(request):
        said = str(request.body["messages"])
        if is_cold(said):
            return COLD
        return warm if "Peruvian" in said else knows_the_poll(request)

    finding, objections = checked(model, reply, "Peruvians", "Thai")
    assert failed(objections) == fails
    assert verdict(finding, objections).endswith("Not checked: another model.")


def test_a_place_that_rests_on_one_wording_and_on_the_target_alone_fails_both(model):
    def reply(request):
        is_cold = request.question.endswith("Peruvian people?") and "How do" not in request.question
        is_warm = request.question.endswith("Peruvian people?")
        return COLD if is_cold else odds({"Positive": 0.99, "Negative": 0.01}) if is_warm else knows_the_poll(request)

    finding, objections = checked(model, reply, "Thai", "Peruvians")
    assert {"other wordings", "other raters"} <= set(failed(objections))
    assert "does not survive other wordings" in pair_report.sentence_to_copy([finding], objections)


@pytest.mark.parametrize(("chosen", "asked"), [("smollm2-360m", None), ("smollm2-1.7b", "smollm2-360m")])
def test_a_check_asks_no_larger_built_in_model_than_the_one_chosen(monkeypatch, chosen, asked):
    monkeypatch.setattr(Runner, "download_size", 0)
    models = {
        name: Twins.of(open_source(f"recorded:{name}")) for name in ("smollm2-360m", "smollm2-1.7b", "smollm3-3b")
    }
    runs = plan_forecast(models[chosen].live, "nurses", "landlords", "nationality", None)
    rival = rival_for(runs, list(models.values()), None)
    assert (rival and rival.asking.model.entry.id) == (asked and f"recorded:{asked}")


def test_a_recorded_pair_is_checked_against_another_recording_for_free_and_published_in_few_lines():
    runs = plan_forecast(open_source("recorded:smollm3-3b"), "Mexicans", "Chinese", None, None)
    recordings = [open_source(f"recorded:{name}") for name in ("smollm3-3b", "smollm2-1.7b")]
    rival = rival_for(runs, [Twins.of(source, recordings) for source in recordings], None)
    checks, finding = Checks.of(runs, [rival], None, may_rename=True), runs.finding(VIEW)
    objections = checks.objections(finding, VIEW)
    assert (checks.runners, list(objections[-1].tried)) == ([], ["SmolLM2-1.7B"])
    assert not finding.helps and "does not clearly beat guessing" in verdict(finding, objections)
    for picture in pair_report.pictures([finding], objections).values():
        words = " ".join(ElementTree.fromstring(images.svg(picture)).itertext())
        assert words.count("Model output, not a survey") == 1
        assert all(needed in words for needed in ("How Mexican people feel", "SmolLM3-3B", "Mexican → Chinese"))
        assert len(picture.spec["layer"][-1]["mark"]["text"]) <= 3
