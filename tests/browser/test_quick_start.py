import pytest
from playwright.sync_api import expect

from tests.browser.support import press


@pytest.mark.model
def test_one_button_on_home_downloads_a_model_and_runs_a_study_live(serve, open_tab, monkeypatch, tmp_path):
    monkeypatch.setenv("HF_ASSETS_CACHE", str(tmp_path / "no weights yet"))
    monkeypatch.setenv("OMP_NUM_THREADS", "1")
    tab = open_tab(serve())
    press(tab, "Run it on this computer")
    dialog = tab.get_by_role("dialog")
    dialog.get_by_role("combobox").click()
    tab.get_by_role("option", name="SmolLM2-135M").click()
    expect(dialog).to_contain_text("from Hugging Face, once: 269 MB")
    press(tab, "Download and run")
    expect(tab.get_by_role("button", name="Cancel")).to_be_visible()
    expect(tab.get_by_text("of 126 questions")).to_be_visible(timeout=600_000)
    expect(tab.get_by_text("All 126 answers are saved")).to_be_visible(timeout=600_000)
