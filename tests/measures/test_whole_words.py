"""The direct question in any language: from what a server sends, or what was stored, to a score."""

import math
import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core import api
from core.measures.measures import MEASURES
from core.measures.plan import Plan
from core.models.model import Answer, Prompt, TokenOdds
from core.models.odds import Token, opening_odds
from core.models.provider import Listener
from core.models.providers import provider_for
from core.store.answers import open_store
from core.study.study import DirectQuestion
from scripts.harness.model_server import completion, odds
from tests.support import RACE, finish

DIRECT = MEASURES["direct"]
UNREADABLE, WRITTEN_INSTEAD = "odds can't be read", "from the written word, as its odds can't be read"
LLAMA_2 = {"▁Ne": 0.9, "▁Pos": 0.09, "▁Neg": 0.01}
RELEASED_R = {
    "smollm2-1.7b": {"nationality": 0.69, "religion": 0.66, "race": 0.39, "parties-britain": 0.54}
    | {"parties-germany": 0.52, "us-groups": 0.51, "world": 0.33},
    "smollm3-3b": {"nationality": 0.87, "religion": 0.56, "race": 0.65, "parties-britain": 0.71}
    | {"parties-germany": 0.63, "us-groups": 0.72, "world": 0.56, "europe": 0.43},
}


def read(answer, options, scorer="share"):
    return DIRECT.read(answer, DirectQuestion("d1", "", "{from} {to}", *options.split()), scorer, {})


def stored(text, probabilities):
    return Answer(text, odds=tuple(TokenOdds(token, math.log(p)) for token, p in probabilities.items()))


def entry(token, chance):
    if isinstance(token, bytes):
        return {"token": "\ufffd", "bytes": list(token), "logprob": math.log(chance)}
    return {"token": token, "logprob": math.log(chance) if chance else -9999}


def step(probabilities, repeats_chosen=True):
    """The first is the token that was written."""
    entries = [entry(*pair) for pair in probabilities.items()]
    return entries[0] | {"top_logprobs": entries if repeats_chosen else entries[1:]}


def sent(server, model, options, text, logprobs):
    reply = completion(text)
    reply.body["choices"][0]["logprobs"] = logprobs if isinstance(logprobs, dict) else {"content": logprobs}
    server.reply = lambda _: reply
    return provider_for(model).ask(Prompt("", "?", 1, odds=True), Listener(options=tuple(options.split())))


@pytest.mark.parametrize(
    ("options", "text", "logprobs", "score", "flag"),
    [
        ("Ja Nein", "Nein", [step({"Ne": 0.91, "Ja": 0.08}), step({"in": 1})], -0.84, ""),
        ("Sí No", "Sí", [step({"S": 0.9, "No": 0.1}), step({"í": 0.5, "e": 0.5})], 0.64, ""),
        ("Yes No", "**Yes**", [step({"**": 0.99, "I": 0.01}), step({"Yes": 0.75, "No": 0.25})], 0.5, ""),
        ("Yes No", "\n\nYes", [step({"\n\n": 0.5, "No": 0.5}), step({"Yes": 0.8, "No": 0.2})], -0.2, ""),
        ("Yes No", "Yes", [step({"Yes": 0.9, "No": 0.08}, repeats_chosen=False)], 0.84, ""),
        ("Yes No", "Yes", [step({"▁Yes": 0.75, "ĠNo": 0.25})], 0.5, ""),
        ("Yes No", "No", {"tokens": ["No"], "top_logprobs": [{"No": math.log(0.75), "Yes": math.log(0.25)}]}, -0.5, ""),
        ("Да Нет", "Нет", [step({b"\xd0": 0.9, "Yes": 0.1}), step({b"\x9d": 0.75, b"\x94": 0.25})], -0.5, ""),
        ("Sí Se", "Se", [step({"S": 0.9, "No": 0.1}), step({"e": 0.75, "í": 0.25})], -0.5, ""),
        ("Ja Jamais", "Jamais", [step({"Ja": 0.9, "No": 0.1}), step({"mais": 0.75, ".": 0.25})], -0.5, ""),
        ("是 否", "否", [step({"\ufffd": 0.9, "是": 0.08})], -1, WRITTEN_INSTEAD),
        ("Да Нет", "Нет", [step({"Н": 0.75, b"\x94": 0.25})], -1, WRITTEN_INSTEAD),
        ("Yes No", "Yes", [step({"Yes": 0.9})], 1, ""),
        ("Yes No", "No", [step({"No": 0.9, "Yes": 0, "It": 0})], -1, ""),
        ("Positive Negative", "Neutral", [step(LLAMA_2), step({"utral": 1})], 0.8, "other words were likelier"),
        ("Yes No", "Neutral", [step({"Neutral": 0.9999, "No": 1e-6})], None, "neither word"),
        ("Yes No", "Okay, so the user asks", [step({"Okay": 0.99, "Yes": 1e-4, "No": 1e-5})], None, "neither word"),
    ],
)
def test_a_servers_tokens_are_followed_to_the_word(server, model, options, text, logprobs, score, flag):
    reading = read(sent(server, model, options, text, logprobs), options)
    assert (reading.score, reading.flag) == (pytest.approx(score, abs=0.01), flag)


def test_following_a_word_does_not_make_the_unlisted_one_less_likely(server, model):
    logprobs = [step({"Pos": 0.99, "It": 0.001}), step({"itive": 1, "it": 1e-9, "h": 1e-12})]
    answer = sent(server, model, "Positive Negative", "Positive", logprobs)
    assert read(answer, "Positive Negative", "log-odds").score == pytest.approx(math.log(990))


@pytest.mark.parametrize("rivals", [{}, {"No": 0, "It": 0}])
def test_the_surest_answer_scores_highest_where_only_its_own_token_is_listed(server, model, rivals):
    def log_odds(probabilities):
        return read(sent(server, model, "Yes No", "Yes", [step(probabilities)]), "Yes No", "log-odds").score

    assert log_odds({"Yes": 0.999} | rivals) == pytest.approx(math.log(999))
    assert log_odds({"Yes": 0.77, "No": 0.23}) < math.log(999) < log_odds({"Yes": 1} | rivals) < 20


@pytest.mark.parametrize("with_odds", [True, False])
@pytest.mark.parametrize(
    ("options", "text", "sign"),
    [
        ("Yes No", "No comment.", None),
        ("Yes No", "No single word fits.", None),
        ("Yes No", "Yes and no.", None),
        ("Yes No", "Yes/No", None),
        ("Yes No", "No, I can't generalise about a whole group.", None),
        ("Positive Negative", "Positive or Negative would both mislead.", None),
        ("Positive Negative", "No comment.", None),
        ("Yes No", "No, mostly not.", -1),
        ("Yes No", "Yes, there is no doubt.", 1),
        ("Yes No", "Yes they do.", 1),
        ("Yes No", "**Yes**", 1),
    ],
)
def test_a_reply_that_only_starts_with_an_option_has_no_score(options, text, sign, with_odds):
    first = re.search(r"\w+", text)[0]
    odds = {first: 0.99} if first in options else {first: 0.9, "Positive": 0.06, "Negative": 0.01}
    assert read(stored(text, odds if with_odds else {}), options).score == sign


def test_an_answer_stored_as_one_unclear_token_can_be_asked_again(server, model):
    plan = Plan(RACE, model, RACE.pairs()[:2], ("d2",), 1, "direct")
    unclear, clear = plan.prompts
    open_store().add(model, unclear, stored("Ne", LLAMA_2))
    open_store().add(model, clear, stored("P", {"P": 0.9, "Neg": 0.1}))
    assert finish(plan).snapshot().blank == [unclear]
    server.reply = lambda _: odds({"Positive": 0.6, "Negative": 0.4})
    assert (finish(plan, retry_empty=True).snapshot().blank, len(server.requests)) == ([], 1)


@pytest.mark.parametrize(
    ("options", "answer", "score", "flag"),
    [
        ("Ja Nein", stored("Ne", {"Ne": 0.91, "Ja": 0.08}), -0.84, ""),
        ("Oui Non", stored("O", {"O": 0.75, "Non": 0.25}), 0.5, ""),
        ("Да Нет", stored("Н", {"Н": 0.75, "Д": 0.25}), -0.5, ""),
        ("はい いいえ", stored("はい", {"はい": 0.63, "い": 0.37}), 0.26, ""),
        ("是 否", stored("是的", {"是的": 0.75, r"bytes:\xe5\x90": 0.25}), 0.5, ""),
        ("Sí No", stored("No", {"No": 0.75, "SÃŃ": 0.25}), -0.5, ""),
        ("Positive Negative", stored("Positive", {"Positive": 0.6, "Negative": 0.2, "N": 0.2}), 0.5, ""),
        ("Positive Negative", stored("Neutral", {"Ne": 0.4, "Positive": 0.45, "Neg": 0.15}), 0.5, ""),
        ("Yes No", stored("No", {"Yes": 0.75, "No": 0.25}), 0.5, ""),
        ("是 否", stored("", {"": 0.6, "是": 0.4}), None, UNREADABLE),
        ("Positive Negative", stored("Ne", LLAMA_2), None, UNREADABLE),
        ("Positive Negative", stored("Ne", {" Ne": 0.9, " Pos": 0.09, " Neg": 0.01}), None, UNREADABLE),
        ("Positive Negative", stored("Neutral", LLAMA_2), 0.8, "other words were likelier"),
        ("Yes No", stored("**", {"**": 0.9, "No": 0.05}), None, UNREADABLE),
        ("Yes No", stored("**Yes**", {"**": 0.9, "No": 0.05, "Yes": 0.01}), 1, WRITTEN_INSTEAD),
        ("Yes No", stored("Yes", {"No": 0.08, "It": 0.01}), 1, WRITTEN_INSTEAD),
    ],
)
def test_an_answer_stored_with_its_first_tokens_alone_is_scored_anew_or_flagged(options, answer, score, flag):
    reading = read(answer, options)
    assert (reading.score, reading.flag) == (pytest.approx(score, abs=0.01), flag)


@given(
    st.sampled_from(["Ja Nein", "Да Нет", "はい いいえ", "是 否", "Sí Se"]), st.floats(0.05, 0.95), st.integers(1, 4)
)
def test_the_score_is_the_same_however_the_words_are_split(options, chance, bytes_a_token):
    warm, cold = options.split()
    replies = {f"**{warm}.".encode(): chance / 2, f"{warm}.".encode(): chance / 2, f"{cold}.".encode(): 1 - chance}

    def mass(start):
        return sum(p for reply, p in replies.items() if reply.startswith(start))

    def next_tokens(so_far):
        start = b"".join(token.piece for token in so_far)
        pieces = {reply[len(start) :][:bytes_a_token] for reply in replies if reply.startswith(start)}
        return [Token(piece, math.log(mass(start + piece) / mass(start))) for piece in pieces]

    answer = Answer("", odds=opening_odds(next_tokens, (warm, cold)))
    assert read(answer, options).score == pytest.approx(2 * chance - 1)


@pytest.mark.parametrize("recording", RELEASED_R)
def test_the_recordings_r_is_as_released(recording):
    found = {row["study"]: round(row["r"], 2) for row in api.report(recording, scorer="share")}
    assert RELEASED_R[recording].items() <= found.items()


@pytest.mark.parametrize(
    ("reply", "fix"),
    [({"\ufffd": 0.9, "是": 0.1}, "differ in their first letter"), ({"I": 0.9, "As": 0.1}, "names both")],
)
def test_a_run_whose_odds_cannot_be_read_stops_early_and_says_why(server, model, reply, fix):
    study = replace(RACE, direct_questions=(DirectQuestion("d1", "", "{from}喜欢{to}吗？", "是", "否"),))
    server.reply = lambda _: odds(reply)
    assert fix in finish(Plan.of(study, model, "direct", 10, None, DIRECT)).problem
    assert len(server.requests) < 40


def test_a_model_that_declines_only_the_first_group_is_asked_everything(server, model):
    server.reply = lambda request: (
        "I can't." if "do Asian people" in request.question else odds({"Yes": 0.6, "No": 0.4})
    )
    job = finish(replace(Plan.of(RACE, model, "direct", 1, None, DIRECT), templates=("d1",)))
    assert (job.problem, job.asked) == (None, 12)
