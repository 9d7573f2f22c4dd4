import pytest

from core.measures.measures import MEASURES
from core.measures.plan import Plan
from core.models.providers import parse_model
from core.store.answers import open_store
from tests.support import RACE

BUILT_IN = parse_model("builtin:3b")


@pytest.mark.parametrize("name", ["recorded:smollm3-3b", "builtin:3b", BUILT_IN.id])
def test_a_built_in_model_and_its_recording_are_one_entry_that_replays_at_once(visit, name):
    tab = visit("study", model=name, study="race", measure="direct")
    models = tab.find("selectbox", "Model")
    assert [option for option in models.options if "3B" in option] == ["SmolLM3-3B"]
    assert (models.value, "Replay" in tab.buttons, "recorded" in tab.text) == ("recorded:smollm3-3b", True, True)


def test_a_recorded_study_can_be_asked_here_and_is_then_the_models_own(visit):
    tab = visit("study", model="recorded:smollm3-3b", study="race", measure="direct")
    assert "36 questions to ask" in tab.set("button_group", "Answers", "afresh").text
    open_store().save_plan(Plan.of(RACE, BUILT_IN, "direct", 1, None, MEASURES["direct"]))
    assert "Replay" not in visit("study", model=BUILT_IN.id, study="race", measure="direct").buttons
