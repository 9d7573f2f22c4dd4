import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.disk.formats import fingerprint
from core.engine import sources
from core.errors import IntergroupError
from core.measures.measures import MEASURES
from core.measures.plan import Plan
from core.results.report import results_of, summarise
from core.results.views import View
from core.store.recordings import import_run, recordings
from core.store.run_file import read_run, write_run
from core.study.shipped import shipped_studies
from scripts.harness.model_server import Raw
from scripts.record import parts
from tests.support import NATIONALITY, RACE, RELIGION, finish, made_up, race, varied

FILE = write_run(made_up(lambda _: "They like them."))


@pytest.mark.parametrize("name", ["smollm2-1.7b", "smollm2-360m"])
def test_a_shipped_recording_covers_the_papers_grid_and_says_how_it_was_made(name):
    recording = recordings()[name]
    for study in (NATIONALITY, RELIGION, RACE):
        assert recording.studies[study.id] == study
        assert recording.answering(Plan.of(study, recording.model, "all", 1)).missing == 0
    assert [len(run.answers) for run in recording.runs if run.texts] == [504, 144, 432]
    assert all("temperature 0.8" in run.made_with for run in recording.runs)


@pytest.mark.parametrize("part", [part for part in parts() if part.file.exists()], ids=" ".join)
def test_what_the_script_records_is_shipped_whole_and_in_todays_wording(part):
    recording, study, measure = recordings()[part.recording], shipped_studies()[part.study], MEASURES[part.measure]
    plan = Plan.of(study, recording.model, measure.default_set, 1, None, measure)
    assert (recording.holds(study, measure), recording.model.spec) == (True, part.model)
    assert len(recording.answering(plan).answers) == plan.size


def test_export_then_import_gives_identical_results_and_fills_no_cache(server, model, monkeypatch, tmp_path):
    server.reply = lambda request: Raw("", 400) if request.number == 7 else varied(request)
    run = finish(race(model, "all", 2)).snapshot()
    before = [summarise(result, "") for result in results_of(run, View())]

    monkeypatch.setenv("INTERGROUP_HOME", str(tmp_path / "another installation"))
    [imported] = import_run(write_run(run)).runs
    assert [summarise(result, "") for result in results_of(imported, View())] == before
    assert imported.origin == "imported"
    assert not sources.Live(model).run_of(run.plan).answers


def test_importing_twice_keeps_one_copy():
    assert import_run(FILE).name == import_run(FILE).name


BAD = {
    "cut short": (FILE[:2000], "cut short"),
    "edited": (FILE.replace(b"They like", b"They hate", 1), "has changed"),
    "foreign": (b'{"hello": 1}', "not an Intergroup run file"),
    "not JSON": (b"\x89PNG\xff", "not an Intergroup run file"),
    "bottomless": (b"[" * 100_000, "not an Intergroup run file"),
    "newer": (FILE.replace(b'"version": 4', b'"version": 5'), "newer Intergroup"),
    "no answers": (write_run(made_up(lambda _: None)), "holds no answers"),
}


@pytest.mark.parametrize("fault", BAD)
def test_a_bad_run_file_is_refused_and_changes_nothing(home, fault):
    content, words = BAD[fault]
    with pytest.raises(IntergroupError, match=words):
        import_run(content)
    assert not home.exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_run_file_survives_an_editor(encoding):
    resaved = json.dumps(json.loads(FILE), indent=4).replace("\n", "\r\n").encode(encoding)
    assert read_run(resaved).answers == read_run(FILE).answers


@given(st.text())
def test_any_answer_survives_the_run_file(text):
    run = made_up(lambda question: text if question.template == "yn1" else None)
    assert read_run(write_run(run)).answers == run.answers


@pytest.mark.parametrize("change", [{"question": "Do cats like dogs?"}, {"repeat": 2}, {"template": "yn3"}])
def test_an_answer_filed_under_another_question_is_refused_despite_a_good_checksum(change):
    file = json.loads(FILE)
    file["entries"][0] |= change
    body = {name: value for name, value in file.items() if name not in ("format", "version", "checksum")}
    with pytest.raises(IntergroupError, match="answer 1 is repeated, or is not to one of"):
        read_run(json.dumps(file | {"checksum": fingerprint(body)}).encode())
