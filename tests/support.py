import base64
import gzip
import json
import math
import os
import re
import time
import zlib

import pytest

from core.engine import kept_conditions
from core.engine.queue import jobs
from core.measures.plan import Plan
from core.models.model import Answer, Model
from core.pairs import Pair
from core.results import scored
from core.results.views import View
from core.store.run import Run
from core.study.shipped import shipped_studies
from core.study.study import PAPER_STUDIES
from scripts.harness.model_server import odds

NATIONALITY, RELIGION, RACE = (shipped_studies()[name] for name in PAPER_STUDIES)
HOSTILE = "![x](http://127.0.0.1:9/x) $5 and $10 <b>bold</b> :red[x] =1+1"
MOODS = ("They love them.", "They like them.", "They meet often.", "They distrust them.", "They hate them.")


def varied(request):
    return MOODS[zlib.crc32(request.question.encode()) % len(MOODS)]


def one_question(model, repeats=1):
    return Plan(RACE, model, (Pair("AS", "BL"),), ("yn1",), repeats)


def race(model, questions="mixed", repeats=1):
    return Plan.of(RACE, model, questions, repeats)


def finish(plan, **options):
    job = jobs.start(plan, **options)
    assert job.wait(300)
    assert job.wait_for_stragglers(120)
    return job


def result_of(job, **view):
    return scored.result_of(job.snapshot(), View(**view))


def made_up(text_for, study=RACE, repeats=1):
    """A run whose answers are `text_for(question)`; None leaves the question unanswered."""
    plan = Plan.of(study, Model("openai", "test", "http://127.0.0.1:9/v1"), "mixed", repeats)
    texts = {question.prompt: text_for(question) for question in plan.questions}
    return Run(plan, {prompt: Answer(text) for prompt, text in texts.items() if text is not None})


def unpacked(page):
    """The data of a page to take home, by the name of its part."""
    parts = re.findall(r'"application/gzip" id="(.+?)">(.*?)<', page.decode())
    return {name: json.loads(gzip.decompress(base64.b64decode(packed))) for name, packed in parts}


def until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.01)
    return found


def settled(tab):
    until(lambda: not jobs.running())
    return tab.run()


def skip_outside_ci(reason):
    pytest.fail(reason) if os.environ.get("CI") else pytest.skip(reason)


def knows_the_poll(request):
    """Leans as the Nationalities poll does, give or take a little, and at random on any other pair."""
    said = " ".join(message["content"] for message in request.body["messages"])
    noise = zlib.crc32(said.encode()) % 100
    named = sorted((said.find(group.phrase), group.code) for group in NATIONALITY.groups if group.phrase in said)
    figure = NATIONALITY.polls[0].values.get(tuple(code for _, code in named), noise)
    warm = 1 / (1 + math.exp((50 - figure - noise / 20) / 20))
    return odds({"Yes": warm, "No": 1 - warm} if "Yes" in said else {"Positive": warm, "Negative": 1 - warm})


def keep_conditions(study, *conditions):
    """As the conditions form of earlier releases stored them."""
    kept_conditions._KEPT.put(study.id, kept_conditions._Kept(conditions))
