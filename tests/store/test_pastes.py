from concurrent.futures import ThreadPoolExecutor

import pytest

from core.engine.sources import Recorded
from core.errors import IntergroupError
from core.measures.chat_list import ChatList
from core.results.listing import list_results
from core.results.pasted import PasteReport
from core.results.published import chatgpt
from core.results.recorded import beside_chatgpt
from core.results.scored import result_of
from core.results.views import View
from core.store.pastes import keep_paste, pastes, run_of_reply
from core.store.recordings import recordings
from core.study.shipped import shipped_studies
from tests.measures.support import made_up_reply

ASKED = ChatList.of(shipped_studies()["us-partisans"])
POLL = ASKED.study.poll().values


def kept(off, name="Testbot", **options):
    reply = made_up_reply(ASKED.message, [round(POLL[pair] + off, 1) for pair in ASKED.pairs], **options)
    return keep_paste(run_of_reply(ASKED, f"Here you are. \ud83d\n{reply}", name))


def result(paste):
    return result_of(paste.current_runs[0], View())


def test_a_paste_is_stored_whole_and_listed_as_pasted_with_its_date():
    paste = kept(-4)
    [run] = recordings()[paste.name].runs
    assert run.reply.startswith("Here you are. \ufffd\n1. Republicans → Jews = ")
    assert Recorded(paste).label == list_results([run]).first.label == f"Testbot (pasted {run.dates})"


def test_no_paste_overwrites_another_and_the_very_same_is_kept_once():
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(kept, [-1, -2, -3, -4] * 2))
    assert sorted(round(result(paste).accuracy.miss) for paste in pastes()) == [1, 2, 3, 4]


@pytest.mark.parametrize(("name", "words"), [(" ", "which chatbot"), ("x" * 201, "Shorten it")])
def test_a_paste_needs_a_name(home, name, words):
    with pytest.raises(IntergroupError, match=words):
        kept(0, name)
    assert not home.exists()


def test_its_report_sets_it_beside_a_guess_the_other_models_and_its_other_replies():
    first, second, other = result(kept(-4)), result(kept(-7)), result(kept(-12, "Otherbot"))
    report = PasteReport(first, [first, second, other, *beside_chatgpt()])
    assert report.headline == "Testbot is typically 4 points off the poll. A blind guess is 15 off."
    assert [rival.model for rival in report.rivals] == ["ChatGPT of 2023", "Testbot", "SmolLM3-3B", "Otherbot"]
    assert report.variation == "Asked again, Testbot typically differs from this reply by 3 points."
    assert len(report.most_wrong) == 3


def test_the_rivals_of_a_reply_cut_short_are_held_to_its_pairs():
    report = PasteReport(result(kept(-4, lines=25)), [chatgpt()])
    assert [rival.accuracy.figures.keys() for rival in report.rivals] == [set(ASKED.pairs[:25])]
    assert "25 of the 33 pairs" in report.what_was_read


def test_figures_that_are_all_but_exact_are_not_praised():
    assert PasteReport(result(kept(0.2))).headline == "Testbot has probably read this poll."
