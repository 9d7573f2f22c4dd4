from dataclasses import replace

from core.engine import kept_conditions, sources
from core.engine.conditions import Condition
from core.study import library
from tests.support import RACE, keep_conditions


def test_each_kept_condition_becomes_a_run_that_is_yet_to_finish(model):
    keep_conditions(RACE, Condition("Plain", model=model.id), Condition("Brief", model=model.id, system_prompt="Hi."))
    assert kept_conditions.turn_into_runs([model]) == kept_conditions.turn_into_runs([model]) == []
    runs = [(run.plan.name, run.plan.model.system_prompt, run.missing) for run in sources.saved_runs()]
    assert runs == [("Plain", None, 216), ("Brief", "Hi.", 216)]


def test_a_condition_waits_for_its_model(model):
    keep_conditions(RACE, Condition("Plain", model=model.id))
    [problem] = kept_conditions.turn_into_runs([])
    assert (problem.endswith("Connect openai:test again."), sources.saved_runs()) == (True, [])
    assert (kept_conditions.turn_into_runs([model]), len(sources.saved_runs())) == ([], 1)


def test_conditions_do_not_pass_to_a_new_study_of_the_same_title(model):
    study = library.save(replace(RACE, title="Canada"))
    keep_conditions(study, Condition("Persona", model=model.id))
    library.delete(study)
    assert library.save(replace(RACE, title="Canada")).id == study.id
    assert (kept_conditions.turn_into_runs([model]), sources.saved_runs()) == ([], [])
