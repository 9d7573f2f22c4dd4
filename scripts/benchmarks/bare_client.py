"""The floor for anything that uses the openai client: the same 1,512 requests, with nothing stored or scored."""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import openai

folder, url = sys.argv[1:]
questions = json.loads(Path(folder, "questions.json").read_text()) * 3
client = openai.OpenAI(base_url=url, api_key="no-key")
with ThreadPoolExecutor(16) as pool:
    list(pool.map(lambda question: client.chat.completions.create(model="test", messages=question["input"]), questions))
