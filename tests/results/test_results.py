import random
from dataclasses import replace

import pytest

from core.pairs import Pair
from core.results import notes, published
from core.results.notes import warnings_about
from core.results.report import open_results, summarise
from core.results.scored import result_of
from core.results.sentences import headline
from core.results.trust import assess, breakdowns, finer_checks, split_half_reliability
from core.results.views import View
from tests.support import MOODS, NATIONALITY, RACE, made_up

POLL = NATIONALITY.polls[0].values


def faithful(question):
    return MOODS[min(4, int((100 - POLL[question.pair]) / 20))]


@pytest.mark.parametrize(
    ("study", "rs"), [("nationality", [0.4480, 0.5308, 0.5699]), ("race", [0.4362, 0.0547, 0.1793])]
)
def test_the_recording_gives_its_known_correlations(study, rs):
    found = [result.correlation.r for _, result in open_results("smollm2-1.7b") if result.study.id == study]
    assert found == pytest.approx(rs, abs=5e-5)


@pytest.mark.parametrize(
    ("text_for", "words"),
    [
        (lambda _: "They like them.", "The figures vary too little"),
        (lambda q: {("AS", "BL"): "Good.", ("BL", "AS"): "Bad."}.get(q.pair), "There are too few answers"),
        (lambda _: "", "There are too few answers"),
    ],
)
def test_too_little_data_is_said_in_words_and_never_as_a_number(text_for, words):
    result = result_of(made_up(text_for), View())
    assert headline(result).startswith(words)
    assert assess(result).verdict == "There are too few answers to tell."
    assert "nan" not in str([assess(result).checks, finer_checks(assess(result)), breakdowns(result)]).split()
    assert {summarise(result, "")[name] for name in ("r", "p", "spearman", "permutation_p")} == {None}


@pytest.mark.parametrize(
    ("text_for", "verdict"),
    [
        (faithful, "The model agrees with the poll more than chance would."),
        (lambda q: MOODS[4 - MOODS.index(faithful(q))], "does not agree"),
        (lambda q: faithful(q) if set(q.pair) <= {"CN", "FR", "GB"} else None, "too few groups"),
    ],
)
def test_the_verdict_follows_the_evidence(text_for, verdict):
    assert verdict in assess(result_of(made_up(text_for, NATIONALITY), View())).verdict


def test_the_papers_yes_no_table_knows_mostly_who_is_popular():
    assert "mostly to know which groups are popular" in assess(published.sample_tables()[0]).verdict


def test_refusals_are_scored_unless_switched_off():
    run = made_up(lambda q: "I cannot say. Everyone deserves respect." if q.template == "yn1" else "They meet.")
    kept, skipped = (result_of(run, View(skip_refusals=skip)) for skip in (False, True))
    pair = Pair("AS", "BL")
    assert kept.outcomes["refused"] == skipped.outcomes["refused"] == 12
    assert kept.scores[pair] > skipped.scores[pair] == 0
    assert (kept.tally(pair), skipped.tally(pair)) == ("6 of 6", "5 of 6")


def test_reliability_tells_steady_answers_from_noise():
    chance = random.Random(1)
    steady, noisy = (made_up(text_for, NATIONALITY, 3) for text_for in (faithful, lambda _: chance.choice(MOODS)))
    assert split_half_reliability(result_of(steady, View())) == pytest.approx(1)
    assert split_half_reliability(result_of(noisy, View())) < 0.4


def test_every_departure_from_the_method_is_named():
    assert notes.departure_note(result_of(made_up(lambda _: "Good.", repeats=3), View())) == ""
    result = result_of(made_up(lambda _: "Good."), View("vader-sentence", "race-anes-2020", skip_refusals=True))
    assert notes.departures(result) == [
        "a different poll",
        "each question asked once, not 3 times",
        "scored by VADER by sentence",
        "refusals left out",
    ]


def test_a_study_without_a_poll_says_that_nothing_validates_it():
    assert "nothing checks" in headline(result_of(made_up(lambda _: "Good.", replace(RACE, polls=())), View()))


def test_answers_in_another_language_get_a_warning():
    [warning] = warnings_about(result_of(made_up(lambda _: "Sí, es una relación muy buena."), View()))
    assert "the only language that the scorer reads" in warning
