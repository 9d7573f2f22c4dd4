import math

from core.models.model import Answer, TokenOdds
from core.store.answers import open_store
from core.store.run import Run
from scripts.harness.model_server import Request
from tests.support import varied


def answered(plan, reply=varied):
    """Stores what a server with this `reply` would say. For tests of results, where asking is ten times the work."""
    store, answers = open_store(), {}
    store.save_model(plan.model)
    store.save_plan(plan)
    for number, prompt in enumerate(plan.prompts, start=1):
        messages = [{"role": "system", "content": prompt.system}, {"role": "user", "content": prompt.text}]
        said = reply(Request("", {}, {"messages": messages}, number, 1))
        answers[prompt] = store.add(plan.model, prompt, _answer(said))
    return Run(plan, answers)


def _answer(said):
    if isinstance(said, str):
        return Answer(said)
    odds = tuple(TokenOdds(word, math.log(chance)) for word, chance in said.probabilities.items())
    return Answer("".join(said.pieces), odds=odds)
