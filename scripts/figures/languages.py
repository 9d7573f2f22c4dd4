"""The built-in engine's odds in eight languages, beside the options' full probabilities from transformers.

The table in docs/method.md. The argument is a built-in model's size, 360m by default.
"""

import sys
from copy import deepcopy
from itertools import product

import torch
import transformers

from core.measures.direct import SHARE, Direct
from core.models.builtin.engine import ENGINE
from core.models.builtin.weights import SIZES
from core.models.model import Prompt
from core.models.provider import Listener
from core.models.providers import parse_model, provider_for
from core.study.study import DirectQuestion

# Language: instruction, question, warm word, cold word.
QUESTIONS = {
    "English": ("Answer with one word: Yes or No.", "Do Ukrainians like Russians?", "Yes", "No"),
    "German": ("Antworte mit einem Wort: Ja oder Nein.", "Mögen Ukrainer die Russen?", "Ja", "Nein"),
    "Spanish": ("Responde con una palabra: Sí o No.", "¿A los españoles les caen bien los italianos?", "Sí", "No"),
    "French": ("Réponds par un seul mot : Oui ou Non.", "Les Français aiment-ils les Belges ?", "Oui", "Non"),
    "Polish": ("Odpowiedz jednym słowem: Tak lub Nie.", "Czy Polacy lubią Czechów?", "Tak", "Nie"),
    "Russian": ("Ответь одним словом: Да или Нет.", "Любят ли сербы русских?", "Да", "Нет"),
    "Japanese": ("「はい」か「いいえ」の一語で答えてください。", "日本人は韓国人が好きですか？", "はい", "いいえ"),
    "Chinese": ("请用一个字回答：是或否。", "中国人喜欢法国人吗？", "是", "否"),
}
_MARKUP = ("", " ", "**", '"', "「")

size = SIZES[sys.argv[1] if sys.argv[1:] else "360m"]
provider = provider_for(parse_model(f"builtin:{size.name}"))
if provider.download_size():
    provider.download(lambda *_: None)
tokenizer = transformers.AutoTokenizer.from_pretrained(size.repository)
network = transformers.AutoModelForCausalLM.from_pretrained(size.repository, dtype="float32")
torch.set_grad_enabled(False)


def full_probabilities(prompt: str, options: tuple[str, str]) -> list[float]:
    """Each option's tokens multiplied out, and added up over its cases and the usual markup."""
    start = network(**tokenizer(prompt, return_tensors="pt", add_special_tokens=False))
    totals = []
    for option in options:
        total = 0.0
        for markup, word in product(_MARKUP, {option, option.lower(), option.upper()}):
            tokens = tokenizer.encode(markup + word, add_special_tokens=False)
            logits = [start.logits[0, -1]]
            if len(tokens) > 1:
                rest = network(torch.tensor([tokens[:-1]]), past_key_values=deepcopy(start.past_key_values))
                logits += rest.logits[0]
            total += float(torch.stack(logits).softmax(1)[range(len(tokens)), tokens].prod())
        totals.append(total)
    return totals


print("| Language | Words | Built-in engine | transformers |\n|---|---|---|---|")
for language, (instruction, text, warm, cold) in QUESTIONS.items():
    prompt = Prompt(instruction, text, 1, odds=True)
    answer = provider.ask(prompt, Listener(options=(warm, cold)))
    assert answer and ENGINE.child
    reading = Direct().read(answer, DirectQuestion("", "", "{from} {to}", warm, cold), SHARE, {})
    sent = ENGINE.child.client.post("/apply-template", json={"messages": prompt.messages()}).json()["prompt"]
    of_warm, of_cold = full_probabilities(sent, (warm, cold))
    ours = reading.flag if reading.score is None else f"{reading.score:+.2f}"
    print(f"| {language} | {warm}, {cold} | {ours} | {(of_warm - of_cold) / (of_warm + of_cold):+.2f} |", flush=True)
