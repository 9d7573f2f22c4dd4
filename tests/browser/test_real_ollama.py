import os
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from core.engine.sources import saved_runs
from core.models.providers import parse_model
from core.results.scored import result_of
from core.results.views import View
from core.store.answers import open_store


@pytest.mark.model
@pytest.mark.skipif("INTERGROUP_TEST_OLLAMA" not in os.environ, reason="opt-in: see docs/architecture.md")
@pytest.mark.parametrize(("choices", "questions"), [({"measure": "direct"}, 36), ({"questions": ["yn4", "wh4"]}, 24)])
def test_r_forms_in_the_browser_against_a_real_ollama(serve, open_tab, choices, questions):
    address, name = os.environ["INTERGROUP_TEST_OLLAMA"].split()
    model = parse_model(f"ollama:{name}", address, max_tokens=50)
    open_store().save_model(model)
    query = urlencode({"model": model.id, "study": "race", "repeats": 1} | choices, doseq=True)
    tab = open_tab(serve(), f"study?{query}")
    tab.get_by_role("button", name=f"Ask {questions} questions").click()
    expect(tab.get_by_text("Provisional")).to_be_visible()
    expect(tab.get_by_text("How far can I trust this?")).to_be_visible(timeout=600_000)

    [result] = (result_of(run, View()) for run in saved_runs())
    print(result.outcomes, result.flags, result.correlation, *(row.said for row in result.rows[::12]), sep="\n")
    assert (result.outcomes["failed"], result.correlation.pairs) == (0, 12)
    assert "from the written word" not in result.flags
