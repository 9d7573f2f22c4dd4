import csv
import io
import re
from dataclasses import replace
from html import unescape
from html.parser import HTMLParser
from itertools import pairwise
from xml.etree import ElementTree

import pytest

from core.export import images
from core.export.html_report import html_report
from core.export.result_csv import answers_csv, pairs_csv
from core.measures.measures import QUICKEST_MEASURE
from core.results import paper
from core.results.headlines import finding
from core.results.scored import result_of
from core.results.views import View
from core.store.recordings import showcase
from core.study.study import Group
from tests.support import HOSTILE, MOODS, RACE, made_up

STUDY = replace(RACE, title="<i>Ours</i>", groups=(replace(RACE.groups[0], name="=1+1 <b>é"), *RACE.groups[1:]))


@pytest.fixture
def result():
    def text_for(question):
        return f"{HOSTILE}\x1b" if question.template == "yn1" else MOODS[RACE.pairs().index(question.pair) % 5]

    return result_of(made_up(text_for, STUDY), View())


def rows(content):
    assert content.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


@pytest.mark.parametrize("text", ["=1+1", "+1 for them", "- A list\nof things", "@SUM(A1)", "＝1+1"])
def test_no_answer_becomes_a_formula(text):
    assert rows(answers_csv(result_of(made_up(lambda _: text), View())))[0]["answer"] == f"'{text}"


def test_pair_scores_keep_numbers_as_numbers_and_say_what_they_are(result):
    found = rows(pairs_csv(result))
    assert [float(row["score"]) for row in found] == [result.scores[pair] for pair in result.pairs]
    assert found[0]["from"] == "'=1+1 <b>é"
    assert "not a survey. Departs from the paper" in found[0]["note"]
    assert "Pew Research Center" in found[0]["poll_source"]


def test_an_image_carries_its_model_source_and_caveat(result):
    charts = images.charts_of(result)
    words = " ".join(ElementTree.fromstring(images.svg(charts["Scatter"])).itertext())
    for expected in ("test (yours)", "Model output, not a survey", "Pew Research Center", "Departs from the paper"):
        assert expected in words
    assert images.svg(charts["Scatter"]).count('aria-roledescription="circle"') == 12
    assert "=1+1 <b>é" in ElementTree.fromstring(images.svg(charts["Model heatmap"])).itertext()
    assert images.png(charts["Model heatmap"]).startswith(b"\x89PNG")


def test_each_picture_of_a_model_says_once_that_it_is_no_survey_and_a_direct_r_who_chose_its_wording():
    pictures = images.charts_of(result_of(showcase(QUICKEST_MEASURE), View()))
    notes = {name: " ".join(chart.spec["title"]["subtitle"]) for name, chart in pictures.items()}
    assert [words.count("not a survey") for name, words in notes.items() if name != "Poll heatmap"] == [1] * 6
    assert "Off by 16 points" in notes["Scatter"]
    assert "The wording was chosen on this poll" in notes["Scatter"]


def test_one_pair_exports_its_spread(result):
    [chart] = images.charts_of(result.of_pair(result.pairs[0])).values()
    assert images.svg(chart).count('aria-roledescription="circle"') == 6


def test_the_report_shows_text_literally_and_fetches_nothing(result):
    tags, texts, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.extend([tag, *dict(attributes)])
    parser.handle_data = texts.append
    parser.feed(html_report(result).decode())
    assert not {"script", "img", "link", "a", "b", "i", "src", "href"} & set(tags)
    assert tags.count("svg") == 3
    assert any(HOSTILE in text for text in texts)
    assert "How far can I trust this?" in texts


def test_the_report_leads_with_the_finding_and_ends_with_the_engine():
    result = result_of(showcase(), View())
    report = unescape(html_report(result).decode())
    assert report.partition("</h1>")[2].lstrip().startswith(f'<p class="lead">{finding(result)}</p>')
    assert report.index(result.run.made_with) > report.rindex("<summary>")
    assert report.partition("<details>")[0].count("<svg") == 1


def test_each_column_of_a_hundred_has_room_for_its_label():
    groups = tuple(Group(f"g{n}", f"Group {n}", f"group {n}", target_only=n > 1) for n in range(100))
    study = replace(RACE, groups=groups, polls=(), templates=RACE.templates[:1])
    report = html_report(result_of(made_up(lambda _: MOODS[0], study), View())).decode()
    upright = re.findall(r'translate\(([\d.]+),\S+ rotate\(270\)[^>]*font-size="([\d.]+)px"[^>]*>Group', report)
    places, sizes = (sorted(map(float, numbers)) for numbers in zip(*upright, strict=True))
    assert len(places) == 100
    assert 11 <= sizes[0] <= sizes[-1] <= min(right - left for left, right in pairwise(places))
    assert 'class="wide"' in report, "it scrolls, and does not shrink"


def test_a_published_table_has_a_report_with_its_note():
    assert b"contradicts itself" in html_report(paper.sample_tables()[0])
