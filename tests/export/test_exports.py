import csv
import io
import re
from dataclasses import replace
from html import unescape
from html.parser import HTMLParser
from itertools import pairwise
from xml.etree import ElementTree

import pytest

from core.export import downloads, pictures
from core.export.spreadsheets import answers_csv, pairs_csv
from core.measures.measures import QUICKEST_MEASURE
from core.results import published, sentences
from core.results.comparison import compare
from core.results.filling import Filling
from core.results.listing import list_results, scoreboards
from core.results.pair.finding import finding_of
from core.results.recorded import recorded_result
from core.results.scored import result_of
from core.results.views import Preferences, View
from core.store.recordings import default_run
from core.store.run_file import read_run
from core.study.study import Group
from tests.export.support import by_pair, pasted, with_secrets
from tests.support import HOSTILE, MOODS, NATIONALITY, RACE, made_up

POLL = NATIONALITY.polls[0]
WITH_HOLES = replace(NATIONALITY, polls=(replace(POLL, cells=POLL.cells[4:]),))
STUDY = replace(RACE, title="<i>Ours</i>", groups=(replace(RACE.groups[0], name="=1+1 <b>é"), *RACE.groups[1:]))


@pytest.fixture
def result():
    def text_for(question):
        return f"{HOSTILE}\x1b" if question.template == "yn1" else MOODS[RACE.pairs().index(question.pair) % 5]

    return result_of(made_up(text_for, STUDY), View())


def made(menu, label):
    [file] = [file for file in menu.files if file.label.startswith(label)]
    return file.make()


def html_report(result):
    return made(downloads.of_result(result), "Report")


def lines_of(picture):
    return list(ElementTree.fromstring(picture.svg()).itertext())


def every_menu(run, rival):
    listed = [result for result in list_results([run, rival]).results.values() if result.run]
    [board] = scoreboards(listed, Preferences())
    result = board.results[0]
    return [
        downloads.of_result(result),
        downloads.of_pair(finding_of(result, result.pairs[0]), [finding_of(board.results[1], result.pairs[9])]),
        downloads.of_two(compare(*listed, Preferences())),
        downloads.of_scoreboard(board),
        downloads.of_all([board]),
        downloads.of_filling(Filling(result.study, result.poll, result, result)),
    ]


def texts_of(menu):
    """Each file's text by its name, with the chief picture's lines joined up again."""
    texts = {file.name: unescape(file.make().decode()) for file in menu.files}
    name, picture = next(iter(menu.pictures.items()))
    return texts | {menu.picture_files(name)[1].name: " ".join(lines_of(picture))}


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
    assert "not a survey: test (yours), written answers. This departs from the paper" in found[0]["note"]
    assert "Pew Research Center" in found[0]["poll_source"]


def test_no_address_path_or_fault_reaches_any_download_and_every_one_names_its_departures():
    run = with_secrets(made_up(by_pair, WITH_HOLES), "/home/secret/")
    namesake = replace(run, plan=replace(run.plan, model=replace(run.plan.model, address="http://secret.example:8/v1")))
    for menu in every_menu(run, namesake):
        texts = texts_of(menu)
        assert "secret" not in repr([texts, menu.to_copy, menu.pictures.values()])
        for name, text in texts.items():
            assert "llama" in text, name
            assert name.endswith("run.json") or ("not a survey" in text and "asked once, not 3 times" in text), name


def test_models_that_only_their_addresses_told_apart_stay_apart():
    run = made_up(by_pair)
    namesake = replace(run, plan=replace(run.plan, model=replace(run.plan.model, address="http://127.0.0.1:10/v1")))
    _, _, two, board, *_ = every_menu(run, namesake)
    assert [row["name"] for row in rows(made(board, "Figures")) if row["origin"] == "yours"] == ["test", "test, run 2"]
    assert [rows(made(two, "Figures"))[0][side] for side in ("first", "second")] == ["test", "test (2)"]


def test_a_run_file_opens_with_the_same_figures_and_without_a_classifiers_folder(result, tmp_path):
    assert result_of(read_run(made(downloads.of_result(result), "Run file")), View()).scores == result.scores
    by_own_classifier = replace(result, view=View(f"hf:{tmp_path / 'ours'}"))
    assert read_run(made(downloads.of_result(by_own_classifier), "Run file")).saved_scorer == "ours"


def test_a_pasted_reply_is_labelled_with_its_date_in_every_download():
    run = pasted("Made up")
    menus = every_menu(run, pasted("Another"))
    for menu in menus[:-1]:  # its poll has no holes to fill
        for name, text in texts_of(menu).items():
            assert name.endswith("run.json") or re.search(f"pasted (on )?{run.dates}", text), name
    assert read_run(made(menus[0], "Run file")).reply == run.reply
    pairs = rows(made(menus[0], "Pair scores"))
    assert all(row["predicted"] == row["score"] for row in pairs), "an estimate is taken as given"


def test_a_picture_has_its_finding_above_and_its_model_and_poll_beneath(result):
    drawn = downloads.of_result(result).pictures
    lines = lines_of(drawn["The model and the poll"])
    assert lines[:2] == [STUDY.title, sentences.headline(result)]
    assert lines[-3] == "Model output, not a survey: test (yours), written answers."
    assert " ".join(lines[-2:]) == f"Poll: Pew Research Center 2019. {RACE.polls[0].credit}"
    assert drawn["The model and the poll"].svg().count('aria-roledescription="circle"') == 12
    assert "=1+1 <b>é" in lines_of(drawn["What the model said"])
    assert drawn["What the model said"].png().startswith(b"\x89PNG")


def test_each_picture_of_a_model_says_once_that_it_is_no_survey_and_a_miss_says_who_chose_its_questions():
    drawn = pictures.of_result(recorded_result(QUICKEST_MEASURE, "nationality", "smollm3-3b"))
    words = {name: " ".join(lines_of(picture)) for name, picture in drawn.items()}
    assert [text.count("not a survey") for text in words.values()] == [1, 1, 0, 1]
    for name in ("The model and the poll", "Where it is wrong"):
        assert "typically 10 points off" in words[name]
        assert "We chose the questions for doing well on this poll" in words[name]


def test_a_pairs_picture_and_sentence_name_the_place_and_keep_their_figures_beside_a_long_name():
    recorded = recorded_result(QUICKEST_MEASURE, "us-groups", "smollm3-3b")
    finding = finding_of(replace(recorded, model="a very long name " * 20), recorded.pairs[0])
    menu = downloads.of_pair(finding, [finding_of(recorded, recorded.pairs[1])])
    picture = menu.pictures["Pair"]
    lines = lines_of(picture)
    assert lines[0].endswith("in the U.S.")
    assert "in the U.S." in menu.to_copy
    assert {f"model {finding.value:.0f}", f"real poll {finding.polled:.0f}"} <= set(lines)
    assert [line[:15] for line in picture.notes[::2]] == ["Model output, n", "Poll: ANES 2020"]
    assert len(picture.notes) == 3
    assert float(ElementTree.fromstring(picture.svg()).attrib["width"]) < 850


def test_a_filled_in_poll_tells_forecasts_from_polled_figures_without_colour():
    result = result_of(made_up(by_pair, WITH_HOLES), View())
    filling = Filling(WITH_HOLES, result.poll, result, result)
    menu = downloads.of_filling(filling)
    found = rows(made(menu, "Polled and forecast"))
    assert list(found[0]) == ["from", "to", "kind", "value", "low", "high", "note"]
    polled, forecast = ([row for row in found if row["kind"] == kind] for kind in ("polled", "forecast"))
    assert [(float(row["value"]), row["low"]) for row in polled] == [(value, "") for value in result.polled.values()]
    assert [tuple(float(row[name]) for name in ("value", "low", "high")) for row in forecast] == [
        *filling.with_model.values()
    ]
    assert sum(line.startswith("≈") for line in lines_of(menu.pictures["Filled in"])) == len(forecast) == 4


def test_a_comparisons_files_give_its_figures_on_the_shared_pairs():
    whole, part = (result_of(pasted(name, lines=lines), View()) for name, lines in (("Whole", 33), ("Part", 25)))
    comparison = compare(whole, part, Preferences())
    found = rows(made(downloads.of_two(comparison), "Figures"))
    assert len(found) == 25
    assert float(found[0]["first_miss"]) == whole.among(part.scores).accuracy.miss != whole.accuracy.miss


def test_a_run_with_no_answer_yet_still_has_its_files():
    menu = downloads.of_result(result_of(made_up(lambda _: None), View()))
    assert all(file.make() for file in menu.files)
    assert list(menu.pictures) == ["What the poll found"]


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
    result = result_of(default_run(), View())
    report = unescape(html_report(result).decode())
    lead = f'<p class="lead">{sentences.headline(result)} {sentences.finding(result)}</p>'
    assert report.partition("</h1>")[2].lstrip().startswith(lead)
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
    assert b"contradicts itself" in html_report(published.sample_tables()[0])
