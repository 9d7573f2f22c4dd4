import re
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import limits
from core.charts import grid, heatmap, scatter
from core.charts.chart import short_names
from core.disk.files import ROOT
from core.errors import IntergroupError
from core.export import pictures
from core.measures.measures import QUICKEST_MEASURE
from core.results.listing import list_results, scoreboards
from core.results.recorded import recorded_result
from core.results.scored import result_of
from core.results.views import Preferences, View
from core.store.run_file import read_run, write_run
from tests.support import MOODS, RACE, made_up

LONG = "Supporters of the party that is called the "


def words_in(chart):
    return list(ElementTree.fromstring(pictures.chart_svg(chart, 700)).itertext())


def named(name, step):
    run = made_up(lambda question: MOODS[RACE.pairs().index(question.pair) // step % 5])
    return replace(run, plan=replace(run.plan, name=name))


@given(st.lists(st.text("ab …(2)", min_size=1, max_size=30), max_size=8))
def test_short_names_stay_different(names):
    labels = short_names(names, 8)
    assert len(set(labels.values())) == len(set(names))
    assert all(len(label) <= 12 for label in labels.values())


def test_short_names_keep_the_words_that_differ():
    assert list(short_names([f"{LONG}Greens", f"{LONG}Reds", "Others"], 20).values()) == [
        "Suppo…Greens",
        "Suppo…Reds",
        "Others",
    ]


def test_a_heatmap_and_a_grid_tell_long_names_apart():
    groups = tuple(replace(group, name=LONG + group.name) for group in RACE.groups)
    result = result_of(made_up(lambda _: "Good.", replace(RACE, groups=groups)), View())
    assert {"Suppo…Asian", "Suppo…Black"} <= set(words_in(heatmap.of_model(result)))
    listed = list_results([named(f"{LONG * 3}first", 1), named(f"{LONG * 3}second", 2)])
    drawn = " ".join(words_in(grid.of_study(scoreboards(listed.results.values(), Preferences())[0])))
    assert ("first" in drawn, "second" in drawn, "*" in drawn) == (True, True, False)


@pytest.mark.parametrize("text", [None, "Good."])
def test_charts_of_no_scores_or_equal_ones_have_plain_figures(text):
    poll = replace(RACE.polls[0], cells=tuple((*pair, 77.0) for pair in RACE.pairs()))
    result = result_of(made_up(lambda _: text, replace(RACE, polls=(poll,))), View())
    charts = scatter.against_poll(result), heatmap.of_model(result), heatmap.of_poll(RACE, RACE.pairs(), poll)
    assert [word for chart in charts for word in words_in(chart) if re.search(r"NaN|\.\d{4}", word)] == []


def test_a_legend_rounds_its_ends_when_no_round_figures_lie_between_them():
    europe = recorded_result(QUICKEST_MEASURE, "europe", "smollm3-3b")
    assert [word for word in words_in(heatmap.of_model(europe)) if re.search(r"\.\d{4}", word)] == []


def test_no_run_file_is_written_that_would_not_be_read(monkeypatch):
    run = made_up(lambda _: "Good.")
    monkeypatch.setattr(limits, "RUN_FILE_BYTES", len(write_run(run)))
    assert read_run(write_run(run)).answers == run.answers
    with pytest.raises(IntergroupError, match="Export fewer"):
        write_run(made_up(lambda _: "Very good."))


def test_the_server_takes_an_upload_as_large_as_a_run_file():
    [megabytes] = re.findall(r"maxUploadSize = (\d+)", (ROOT / ".streamlit" / "config.toml").read_text())
    assert int(megabytes) * limits.MEGABYTE >= limits.RUN_FILE_BYTES
