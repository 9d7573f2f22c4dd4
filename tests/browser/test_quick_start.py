import pytest
from playwright.sync_api import expect

from core.measures.measures import QUICKEST_MEASURE
from core.measures.plan import Plan
from core.models.model import Answer
from core.models.providers import parse_model
from core.store.answers import open_store
from tests.browser.support import press
from tests.support import NATIONALITY


def answer_all_but_every_ninth():
    """The real model takes a third of a second over each."""
    plan = Plan.of(NATIONALITY, parse_model("builtin:135m"), "direct", 1, None, QUICKEST_MEASURE)
    for question in set(plan.questions) - set(plan.questions[::9]):
        open_store().add(plan.model, question.prompt, Answer("Positive"))


@pytest.mark.model
def test_a_built_in_model_is_downloaded_from_study_and_run_live(serve, open_tab, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_ASSETS_CACHE", str(tmp_path / "no weights yet"))
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    answer_all_but_every_ninth()
    tab = open_tab(serve(), "study?measure=direct")
    tab.get_by_role("combobox", name="Model").click()
    tab.get_by_role("option", name="SmolLM2-135M").click()
    press(tab, "Download the model (269 MB)")
    expect(tab.get_by_role("button", name="Cancel")).to_be_visible()
    tab.get_by_role("button", name="Run the rest").click(timeout=600_000)
    expect(tab.get_by_text("It has 126 answers")).to_be_visible(timeout=600_000)
