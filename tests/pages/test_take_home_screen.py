from core.results.listing import list_results
from core.store.pastes import keep_paste
from tests.export.support import pasted
from tests.support import finish, race, unpacked


def test_a_bad_address_is_explained_and_kept_for_correcting(visit):
    tab = visit(view="take-home")
    tab.find("text_input", "The web address").set_value("localhost:8501")
    assert "the phone itself" in tab.press("Show its QR code").text
    assert tab.find("text_input", "The web address").value == "localhost:8501"
    assert "A page to take home" in tab.press("Back to Home").buttons


def test_a_presenter_adds_a_run_and_hears_of_one_that_is_gone(visit, saved, monkeypatch):
    files = []
    monkeypatch.setattr("core.export.take_home._recorded", lambda _: [])
    monkeypatch.setattr("streamlit.download_button", lambda _, content, *more, **named: files.append(content))
    run_id = list_results([finish(race(saved)).snapshot()]).first.id
    tab = visit(view="take-home", add=[run_id, "gone"]).press("Download the page")
    [study] = unpacked(files[0])["catalogue"]
    assert [model["title"] for model in study["models"]] == ["test (the presenter's) · written answers"]
    assert "is gone" in tab.text


def test_a_pasted_reply_goes_into_the_page_unless_it_is_taken_out(visit):
    keep_paste(pasted("Made up"))
    assert len(visit(view="take-home").find("multiselect", "Add your own").value) == 1
    assert visit(view="take-home", add="").find("multiselect", "Add your own").value == []
