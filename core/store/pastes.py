"""A chatbot's pasted reply as a run. It is kept with the imports, as a run file."""

import threading
from contextlib import suppress
from dataclasses import replace

from .. import limits
from ..errors import IntergroupError
from ..measures.chat_list import ChatList
from ..measures.measures import CHATBOT_MEASURE
from ..measures.plan import Plan
from ..models.model import Answer, Model, Prompt, storable
from .recordings import PASTED, Recording, import_run, recordings
from .run import Run
from .run_file import write_run

CHATBOTS = ("ChatGPT", "Claude", "Copilot", "DeepSeek", "Gemini", "Grok", "Le Chat", "Meta AI", "Perplexity", "Qwen")
BY_POSITION = "its line numbers"

_KEEPING = threading.Lock()


def run_of_reply(asked: ChatList, reply: str, chatbot: str) -> Run:
    reply, name = storable(reply), " ".join(chatbot.split())
    found = asked.read(reply)
    if not name:
        raise IntergroupError("Say which chatbot it was, so that you can tell its result from others.")
    limits.check_count(len(name), limits.NAME_CHARACTERS, "characters in the chatbot's name", "Shorten it.")
    measure = CHATBOT_MEASURE
    templates = measure.question_set(asked.study, measure.default_set)
    plan = Plan(asked.study, Model(PASTED, name), asked.pairs, templates, 1, measure.name)
    answers = {prompt: Answer(found.numbers[pair]) for pair, _, prompt in plan.questions if pair in found.numbers}
    made_with = f"a pasted reply, read by {BY_POSITION if found.by_position else 'the names in it'}"
    return Run(plan, answers, origin="imported", made_with=made_with, reply=reply)


def keep_paste(run: Run) -> Recording:
    """It never replaces another. The very same reply, as from a double click, is kept once."""
    with _KEEPING:
        for paste in pastes():
            [kept] = paste.runs
            if (kept.reply, kept.plan.model, kept.plan.prompts) == (run.reply, run.plan.model, run.plan.prompts):
                return paste
        return import_run(write_run(run))


def pastes() -> list[Recording]:
    """The oldest comes first. A file that can't be read is named where the imports are listed."""
    found = []
    for recording in recordings().values():
        with suppress(IntergroupError):
            if recording.is_pasted:
                found.append(recording)
    return sorted(found, key=_when_pasted)


def with_other_parts(run: Run) -> Run:
    """A long list is pasted in parts. This adds the pairs that it lacks from the same chatbot's other replies."""
    if run.plan.model.provider != PASTED or not run.missing:
        return run
    answers: dict[Prompt, Answer] = {}
    for paste in pastes():
        if paste.model == run.plan.model:
            answers |= paste.answering(run.plan).answers
    return replace(run, answers=answers | dict(run.answers))


def _when_pasted(paste: Recording) -> tuple[str, int]:
    """The file's own time orders those of one second."""
    return paste.runs[0].last_answered, paste.files[0].path.stat().st_mtime_ns
