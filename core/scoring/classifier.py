"""Any Hugging Face sentiment classifier: P(positive) minus P(negative). Needs the optional install."""

import math
import os
from collections.abc import Mapping, Sequence
from functools import cached_property
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from ..disk.formats import fingerprint
from ..errors import IntergroupError
from .scorer import Scorer

TWEETNLP = "cardiffnlp/twitter-roberta-base-sentiment-latest"
_WINDOW_TOKENS = 512


class Classifier(Scorer):
    batch_size = 4

    def __init__(self, source: str) -> None:
        self.source = source
        self.name = "tweetnlp" if source == TWEETNLP else f"hf:{source}"
        self.title = "TweetNLP" if source == TWEETNLP else Path(source).name

    @cached_property
    def fingerprint(self) -> str:
        folder = Path(self.source)  # its files can be retrained under the same name
        files = sorted((file.name, file.stat().st_mtime_ns) for file in folder.iterdir()) if folder.is_dir() else []
        return f"hf/1/{fingerprint([self.source, files])}"

    def check_installed(self) -> None:
        if not (find_spec("torch") and find_spec("transformers")):
            raise IntergroupError(
                f"{self.title} needs an optional install. In the Intergroup folder, run "
                'python scripts/start.py --classifiers, or pip install ".[classifiers]"'
            )

    def check_labels(self) -> None:
        """Check them before the weights are downloaded, which are large."""
        _ = self._signs

    def score(self, texts: Sequence[str]) -> list[float]:
        return [self._score_whole(text) for text in texts]

    def _score_whole(self, text: str) -> float:
        """Read a long text in equal windows, so that every word counts and counts alike."""
        tokenizer, model = self._loaded
        import torch

        encoded = tokenizer(text, return_special_tokens_mask=True, split_special_tokens=True, verbose=False)
        ids, special = encoded["input_ids"], encoded["special_tokens_mask"]
        if all(special):
            return 0.0
        start, end = special.index(0), len(ids) - special[::-1].index(0)
        room = min(tokenizer.model_max_length, _WINDOW_TOKENS) - sum(special)
        total = 0.0
        with torch.inference_mode():
            for window in torch.tensor(ids[start:end]).tensor_split(math.ceil((end - start) / room)):
                logits = model(input_ids=torch.tensor([ids[:start] + window.tolist() + ids[end:]])).logits[0]
                total += len(window) * float(logits.float().softmax(0) @ torch.tensor(self._signs))
        return float(round(total / (end - start), 6))

    @cached_property
    def _signs(self) -> list[float]:
        return label_signs(self._load("AutoConfig").id2label)

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        self.check_labels()
        return self._load("AutoTokenizer"), self._load("AutoModelForSequenceClassification").eval()

    def _load(self, part: str) -> Any:
        """The user's Hugging Face token is sent only where the hub asks for one. A stale one fails for public files."""
        self.check_installed()
        import huggingface_hub
        import transformers

        huggingface_hub.constants.HF_HUB_DISABLE_TELEMETRY = True
        os.environ.setdefault("DISABLE_SAFETENSORS_CONVERSION", "1")  # or it asks a bot on the hub to convert the model
        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        for token in (False, None):  # None stands for the saved one
            try:
                return getattr(transformers, part).from_pretrained(self.source, token=token, trust_remote_code=False)
            except (OSError, ValueError, RuntimeError) as error:
                if not isinstance(error.__cause__, huggingface_hub.errors.RepositoryNotFoundError):  # private or gated
                    break
        raise IntergroupError(
            f'Can\'t load the classifier "{self.source}". Check its Hugging Face name or its folder, and the '
            "internet connection."
        )


def label_signs(labels: Mapping[int, str]) -> list[float]:
    """Give +1 to each positive label, -1 to each negative one and 0 to the rest, in the order of the outputs."""
    names = [labels[index].lower() for index in sorted(labels)]
    signs = []
    for name in names:
        is_positive = "positive" in name or name == "pos"
        is_negative = "negative" in name or name == "neg"
        if is_positive == is_negative:
            signs.append(0.0)
        else:
            signs.append(1.0 if is_positive else -1.0)
    if not {1, -1} <= set(signs):
        raise IntergroupError(
            f"This classifier's labels are {', '.join(names[:8])}. Choose one with positive and negative labels, or "
            "name them so under id2label in its config.json."
        )
    return signs
