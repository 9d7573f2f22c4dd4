import math

import pytest

from core.models.model import Prompt
from core.models.provider import RequestError
from core.models.providers import parse_model
from scripts.harness.model_server import Raw, Words, completion, json_lines, odds
from tests.models import support

DIRECT = Prompt("Answer with one word: Yes or No.", "Do cats like dogs?", 1, odds=True)
KNOWN = {"Yes": 0.8, "No": 0.1}


def ask(model, prompt=DIRECT, options=("Yes", "No")):
    return support.ask(model, prompt, options=options)


def chances(answer):
    return {token: round(math.exp(logprob), 6) for token, logprob in answer.odds}


def cap(request):
    return request.body.get("max_tokens") or request.body.get("options", {}).get("num_predict")


def test_the_twenty_likeliest_first_tokens_are_kept_as_they_came(server, either):
    likeliest = {"Yes": 0.5, " yes": 0.2, "No": 0.1, "**": 0.05, "I": 0.04}
    likeliest |= {f"word{number}": 0.002 for number in range(15)}
    server.reply = lambda _: odds(likeliest | {"Maybe": 0.001})
    answer = ask(either)
    assert (chances(answer), answer.text, answer.served_by) == (likeliest, "Yes", "test")
    assert cap(server.requests[0]) == 16
    assert ask(either, DIRECT._replace(odds=False)).odds == ()


def test_a_server_that_ignores_the_request_for_odds_gives_its_word(server, either):
    server.reply = lambda _: "No."
    assert [(answer.text, answer.odds) for answer in (ask(either), ask(either))] == [("No.", ())] * 2
    assert [cap(request) for request in server.requests] == [16, 16]


@pytest.mark.parametrize("status", [400, 403, 422])
@pytest.mark.parametrize("said", ["You are not allowed to request logprobs from this model", "No."])
def test_a_server_that_refuses_odds_is_asked_without_and_that_is_remembered(server, either, status, said):
    server.reply = lambda request: Raw({"error": said}, status) if request.body.get("logprobs") else "Yes"
    assert ask(either).text == "Yes"
    sent = len(server.requests)
    assert ask(either).text == "Yes"
    [last] = server.requests[sent:]
    assert cap(last) == 16
    assert "reasoning_effort" not in last.body


def test_a_model_that_gives_odds_only_without_reasoning_is_asked_so(server, model):
    refusal = Raw({"error": {"message": "logprobs are not supported with reasoning models."}}, 400)
    server.reply = lambda request: odds(KNOWN) if request.body.get("reasoning_effort") == "none" else refusal
    assert chances(ask(model)) == chances(ask(model)) == KNOWN
    assert len(server.requests) == 3

    server.reply = lambda _: "They do."
    ask(model, DIRECT._replace(odds=False))
    assert server.requests[-1].body.keys() == {"model", "messages"}, "an open question keeps the model's defaults"


@pytest.mark.parametrize("status", [400, 403])
def test_a_refusal_for_another_reason_does_not_turn_odds_off(server, either, status):
    server.reply = lambda _: Raw({"error": "No."}, status)
    with pytest.raises(RequestError) as error:
        ask(either)
    assert "key" not in str(error.value)
    server.reply = lambda _: odds(KNOWN)
    assert chances(ask(either)) == KNOWN


def test_a_server_that_gives_at_most_five_is_asked_for_five_from_then_on(server, either):
    refusal = Raw({"error": "Invalid value for 'top_logprobs': must be less than or equal to 5."}, 400)
    server.reply = lambda request: refusal if request.body["top_logprobs"] > 5 else odds(KNOWN)
    assert chances(ask(either)) == chances(ask(either)) == KNOWN
    assert [request.body["top_logprobs"] for request in server.requests] == [20, 5, 5]


@pytest.mark.parametrize("refuses_others", [False, True])
@pytest.mark.parametrize("switch", ["reasoning_effort", "chat_template_kwargs", "thinking"])
def test_thinking_is_turned_off_in_the_servers_own_way(server, model, switch, refuses_others):
    def reply(request):
        if switch in request.body:
            return odds(KNOWN)
        if refuses_others and request.body.keys() & {"reasoning_effort", "chat_template_kwargs"}:
            return Raw({"error": "Unknown field."}, 400)
        return completion("<think>Hm", "length")

    server.reply = reply
    assert chances(ask(model)) == KNOWN
    sent = len(server.requests)
    assert (chances(ask(model)), len(server.requests)) == (KNOWN, sent + 1)
    assert set(map(cap, server.requests)) == {16}


def test_thinking_that_cannot_be_turned_off_gets_a_little_room(server, model):
    server.reply = lambda request: completion("<think>Hm", "length") if cap(request) < 99 else "<think>Hm</think>No"
    assert ask(model).text == ask(model).text == "No"
    assert [cap(request) for request in server.requests] == [16, 16, 16, 16, 256, 256]


def test_long_thinking_is_not_paid_for(server, model):
    server.reply = lambda _: completion("<think>Hm", "length")
    assert (ask(model).text, max(map(cap, server.requests))) == ("", 256)


def test_the_small_cap_does_not_make_an_answer_cut_short(server, model):
    server.reply = lambda _: completion("Yes, and there are many", "length")
    assert ask(model).finish == "stop"


def test_the_odds_of_reasoning_are_not_taken_for_the_answers(server, either):
    server.reply = lambda _: Words(["<think>", "Yes?", "</think>", "No"], KNOWN)
    assert (ask(either).text, ask(either).odds) == ("No", ())


def test_nor_are_those_of_reasoning_that_comes_apart(server):
    def part(token, **message):
        entry = {"token": token, "logprob": -0.1}
        return {"message": {"role": "assistant", **message}, "logprobs": [entry | {"top_logprobs": [entry]}]}

    ending = {"done": True, "done_reason": "stop"}
    server.reply = lambda _: json_lines(part("Yes", thinking="Yes"), part("Yes", content="Yes") | ending)
    assert ask(parse_model("ollama:test", server.address)).odds == ()


def test_ollama_does_not_think_and_always_has_room_for_a_whole_word(server):
    llama = parse_model("ollama:test", server.address)
    server.reply = lambda _: odds(KNOWN)
    assert chances(ask(llama)) == chances(ask(llama)) == KNOWN
    assert [(cap(request), request.body["think"]) for request in server.requests] == [(16, False)] * 2


@pytest.mark.parametrize("can_be_turned_off", [True, False])
def test_a_thinking_model_whose_server_refuses_odds_is_still_held_short(server, model, can_be_turned_off):
    def reply(request):
        if request.body.get("logprobs"):
            return Raw({"error": "Unknown field: logprobs"}, 400)
        if can_be_turned_off and "thinking" in request.body:
            return "No"
        return completion("<think>Hm", "length") if cap(request) < 99 else "<think>Hm</think>No"

    server.reply = reply
    assert ask(model).text == ask(model).text == "No"
    assert max(map(cap, server.requests)) == (16 if can_be_turned_off else 256)


@pytest.mark.parametrize(
    "logprobs",
    [[], {"content": None}, {"content": [7]}, {"content": [{"token": "Yes", "top_logprobs": [{"token": 1}, None]}]}],
)
def test_malformed_odds_leave_the_written_word(server, model, logprobs):
    reply = completion("Yes")
    reply.body["choices"][0]["logprobs"] = logprobs
    server.reply = lambda _: reply
    assert (ask(model).text, ask(model).odds) == ("Yes", ())
