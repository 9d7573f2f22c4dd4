from dataclasses import replace

from core.measures.chat_list import ChatList
from core.models.model import Model
from core.store.pastes import run_of_reply
from core.study.shipped import shipped_studies
from tests.support import MOODS

PARTISANS = shipped_studies()["us-partisans"]


def by_pair(question):
    return MOODS[sum(map(ord, question.pair.rater + question.pair.target * 2)) % len(MOODS)]


def pasted(chatbot, study=PARTISANS, lines=None):
    """A made-up reply, from 2 to 4 points too warm."""
    asked, poll = ChatList.of(study), study.polls[0]
    reply = [
        f"{number}. {study.describe(pair)} = {poll.values[pair] + 2 + number % 3:.1f}"
        for number, pair in enumerate(asked.pairs[:lines], start=1)
    ]
    return run_of_reply(asked, "\n".join(reply), chatbot)


def with_secrets(run, folder):
    """The word "secret" stands wherever a path, an address or a key could."""
    *answered, failed = run.plan.prompts
    return replace(
        run,
        plan=replace(run.plan, model=Model("openai", f"{folder}llama", "http://secret.example:9/v1")),
        answers={prompt: replace(run.answers[prompt], served_by=f"{folder}qwen") for prompt in answered},
        failures={failed: "http://secret.example:9 refused the key sk%2Dsecret"},
        made_with="the server at secret.example",
        saved_scorer=f"hf:{folder}classifier",
    )
