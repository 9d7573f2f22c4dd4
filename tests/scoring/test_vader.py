import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

from core.scoring import vader
from core.scoring.scorers import VaderBySentence
from core.scoring.texts import sentences
from core.store.recordings import DEFAULT_RECORDING, find_recording

STOCK = SentimentIntensityAnalyzer()
WORDS = """good GOOD bad love hate like kind of sort not never so this without doubt no nor or but BUT least at very
extremely barely don't isn't the bomb shit kiss death yeah right to die for bus stop ! !! ? ?? , :) 😀 ❤️ a😀b great
okay ok they people""".split()
TEXTS = st.lists(st.sampled_from([*WORDS, "\n", ""]), max_size=40).map(" ".join) | st.text(max_size=40)


@settings(max_examples=1000)
@given(TEXTS)
def test_the_fast_path_gives_exactly_the_stock_score(text):
    assert vader.compound(text) == STOCK.polarity_scores(text)["compound"]


def test_real_answers_get_exactly_the_stock_score():
    texts = [text for run in find_recording(DEFAULT_RECORDING).runs for text in run.texts]
    assert list(map(vader.compound, texts)) == [STOCK.polarity_scores(text)["compound"] for text in texts]


@settings(max_examples=300)
@given(TEXTS)
def test_the_words_spell_the_text_and_their_parts_sum_to_the_score(text):
    found = vader.explain(text)
    assert "".join(piece.text for piece in found.pieces) == text
    assert sum(piece.part for piece in found.pieces) + found.punctuation == pytest.approx(found.score, abs=5.1e-5)


@pytest.mark.parametrize("apostrophe", "’‘ʼ")
def test_a_curly_apostrophe_hides_no_negation(apostrophe):
    text = f"They don{apostrophe}t like them."
    assert vader.compound(text) == vader.explain(text).score == vader.compound("They don't like them.") < 0


def test_a_part_lands_on_the_word_that_earned_it():
    parts = {piece.text: piece.part for piece in vader.explain("😀 They do not like them").pieces if piece.part}
    assert parts.keys() == {"😀", "like"}
    assert parts["like"] < 0 < parts["😀"]


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("They don’t like them.", "They don't like them."),
        ("Relations are good. " * 10, "Relations are good."),
        ("## **Trust**:low", "Trust low"),
        ("- “good”—really", "good really"),
    ],
)
def test_by_sentence_ignores_length_typography_and_markdown(text, plain):
    assert VaderBySentence().score([text]) == [pytest.approx(vader.compound(plain))]


def test_an_abbreviation_ends_no_sentence():
    assert sentences("In the U.S. they do. Dr. Lee agrees!\n1. Yes") == [
        "In the U.S. they do.",
        "Dr. Lee agrees!",
        "Yes",
    ]
