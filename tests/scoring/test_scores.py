import threading
from importlib.util import find_spec

import pytest

from core.errors import IntergroupError
from core.scoring import classifier, scorers
from core.scoring import scorer as scores
from core.scoring.scorer import Scorer
from core.scoring.scorers import scorer_named
from core.scoring.texts import is_foreign
from tests.support import skip_outside_ci, until

STAND_IN = "distilbert/distilbert-base-uncased-finetuned-sst-2-english"


class Slow(Scorer):
    name = title = "slow"

    def __init__(self):
        self.go, self.seen = threading.Event(), []

    def score(self, texts):
        self.go.wait(120)
        self.seen += texts
        return [0.5 for _ in texts]


def test_slow_scoring_goes_on_in_the_background_and_is_cached_for_each_scorer():
    slow = Slow()
    assert scores.scores_for(slow, ["Good."], wait_limit=0) == {}
    slow.go.set()
    assert scores.scores_for(slow, ["Good."]) == {"Good.": 0.5}
    assert slow.seen == ["Good."]
    assert scores.known_scores(Slow(), ["Good."]) == {"Good.": 0.5}
    assert scores.known_scores(scorer_named("vader"), ["Good."]) == {}


def test_everyone_who_waits_hears_that_the_scorer_failed_and_the_next_request_tries_again(home):
    class Failing(Slow):
        def score(self, texts):
            if not self.seen:
                super().score(texts)
                raise RuntimeError
            return super().score(texts)

    scorer, heard = Failing(), []
    queue = scores._queue_of(scorer, home)

    def wait(text):
        with pytest.raises(IntergroupError, match="slow failed"):
            scores.scores_for(scorer, [text])
        heard.append(text)

    for text in ("Good.", "Bad."):
        threading.Thread(target=wait, args=(text,), daemon=True).start()
    until(lambda: len(queue._lock._waiters) == 2)
    scorer.go.set()
    until(lambda: len(heard) == 2)
    assert scores.scores_for(scorer, ["Good."]) == {"Good.": 0.5}


def test_scoring_works_without_a_disk(home):
    home.write_text("a file where the folder should be")
    assert scores.scores_for(scorer_named("vader"), ["Most dislike them."]) == {"Most dislike them.": -0.4391}


@pytest.mark.parametrize(
    ("labels", "signs"),
    [({0: "negative", 1: "neutral", 2: "positive"}, [-1, 0, 1]), ({1: "NEGATIVE", 0: "POSITIVE"}, [1, -1])],
)
def test_labels_are_read_from_the_config(labels, signs):
    assert classifier.label_signs(labels) == signs


def test_unnamed_labels_are_never_guessed():
    with pytest.raises(IntergroupError, match="id2label"):
        classifier.label_signs({0: "LABEL_0", 1: "LABEL_1"})


def test_a_missing_install_names_its_command(monkeypatch):
    monkeypatch.setattr(classifier, "find_spec", lambda _: None)
    with pytest.raises(IntergroupError, match=r"scripts/start\.py --classifiers"):
        scorer_named("tweetnlp").prepare()


@pytest.mark.model
def test_a_real_classifier_reads_long_answers_whole(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "1")  # threads that wait for each other crawl on a busy machine
    if not find_spec("transformers"):
        skip_outside_ci("needs python scripts/check.py --classifiers")
    scorer = scorer_named(STAND_IN)
    scorers.add_classifier(scorer)
    warm, cold = "They admire them and love their company. ", "They despise them and hate their company. "
    short_warm, short_cold, cold_ending = scorer.score([warm, cold, warm * 60 + cold * 95])
    assert short_warm > 0.9
    assert short_cold < -0.9
    assert cold_ending < 0
    assert scorer in scorers.ready_scorers()


@pytest.mark.parametrize(
    ("text", "foreign"),
    [
        (text, True)
        for text in (
            "Sí, tienen una opinión muy buena.",
            "是的，他们喜欢。",
            "Tak, lubią.",
            "Raczej nie.",
            "Nie.",
            "No, no les gustan.",
            "Sie war sehr nett.",
        )
    ]
    + [
        (text, False)
        for text in ("Yes.", "No.", "Yes, mostly.", "Mixed feelings.", "Strained relations overall.", "42", "")
    ],
)
def test_other_languages_are_noticed(text, foreign):
    assert is_foreign(text) == foreign
