import pytest

from core.engine.listed_models import ListedModel
from core.engine.runner import Runner
from core.engine.sources import Live, open_source
from core.ranks import Place
from core.results.pair.checks import Checks, _should_agree, rival_for
from core.results.pair.runs import PairRuns
from core.results.views import View
from scripts.harness.model_server import odds
from tests.results.support import answered
from tests.support import knows_the_poll

COLD = odds({"Yes": 0.001, "No": 0.499, "Positive": 0.001, "Negative": 0.499})


def checked(model, reply, rater, target):
    runs = PairRuns.named(Live(model), (rater, target), study_name="nationality")
    for runner in runs.runners:
        answered(runner.plan, reply)
    checks = Checks.of(runs, [], None, may_rename=True)
    for runner in checks.runners:
        answered(runner.plan, reply)
    finding = runs.finding(View())
    return finding, checks.objections(finding, View())


def failed(objections):
    return [objection.about for objection in objections if objection.holds is False]


@pytest.mark.parametrize(
    ("is_cold", "fails"),
    [
        (lambda said: "Peruvian" in said and "Thai" in said, []),
        (lambda said: "Peruvian people" in said and "Thai" in said, ["names"]),
        (lambda said: "Peruvian" in said, ["targets"]),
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
    assert objections[-1].sentence(finding) == "No other model was tried."


def test_a_place_that_rests_on_one_wording_and_on_the_target_alone_fails_both(model):
    def reply(request):
        is_cold = request.question.endswith("Peruvian people?") and "How do" not in request.question
        is_warm = request.question.endswith("Peruvian people?")
        return COLD if is_cold else odds({"Positive": 0.99, "Negative": 0.01}) if is_warm else knows_the_poll(request)

    finding, objections = checked(model, reply, "Thai", "Peruvians")
    assert {"wordings", "raters"} <= set(failed(objections))
    assert objections[0].sentence(finding) == "It changes when reworded."


@pytest.mark.parametrize(("chosen", "asked"), [("smollm2-360m", None), ("smollm2-1.7b", "smollm2-360m")])
def test_a_check_asks_no_larger_built_in_model_than_the_one_chosen(monkeypatch, chosen, asked):
    monkeypatch.setattr(Runner, "download_size", 0)
    models = {
        name: ListedModel.of(open_source(f"recorded:{name}")) for name in ("smollm2-360m", "smollm2-1.7b", "smollm3-3b")
    }
    runs = PairRuns.named(models[chosen].live, ("nurses", "landlords"), study_name="nationality")
    rival = rival_for(runs, list(models.values()), None)
    assert (rival and rival.asking.model.entry.id) == (asked and f"recorded:{asked}")


def test_a_recorded_pair_is_checked_against_another_recording_for_free():
    runs = PairRuns.named(open_source("recorded:smollm3-3b"), ("Mexicans", "Chinese"))
    recordings = [open_source(f"recorded:{name}") for name in ("smollm3-3b", "smollm2-1.7b")]
    rival = rival_for(runs, [ListedModel.of(source, recordings) for source in recordings], None)
    checks, finding = Checks.of(runs, [rival], None, may_rename=True), runs.finding(View())
    objections = checks.objections(finding, View())
    assert (checks.runners, list(objections[-1].tried)) == ([], ["SmolLM2-1.7B"])


def test_places_that_read_as_opposites_are_never_said_to_agree():
    found, colder, warmer = (Place(colder, 0, 100) for colder in (50, 39, 61))
    assert _should_agree("wordings", found, {"one": colder}).holds
    assert not _should_agree("wordings", found, {"one": colder, "other": warmer}).holds
