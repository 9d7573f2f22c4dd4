"""The same 1,512 requests through Inspect AI, with its cache on and no scorer. Runs in the peer's own environment."""

import sys

import inspect_ai
from inspect_ai.dataset import json_dataset
from inspect_ai.model import CachePolicy
from inspect_ai.solver import generate

folder, url = sys.argv[1:]
task = inspect_ai.Task(
    json_dataset(f"{folder}/questions.json"), solver=generate(cache=CachePolicy(expiry=None)), epochs=3
)
[log] = inspect_ai.eval(
    task,
    model="openai-api/local/test",
    model_base_url=url,
    model_args={"api_key": "no-key"},
    max_connections=16,
    log_dir=f"{folder}/logs",
    display="none",
)
sys.exit(log.error and log.error.message)
