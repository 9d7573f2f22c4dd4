"""The provider behind `builtin:SIZE`."""

import atexit
import threading
from importlib.metadata import version
from typing import TYPE_CHECKING, ClassVar

from ...errors import IntergroupError
from ..model import LOCAL_MAX_TOKENS, Answer, Model, Prompt
from ..provider import Listener, Progress, Provider, Remedy, RequestError
from . import weights

if TYPE_CHECKING:
    from .generation import Generator, Sampling

_TEMPERATURE = 0.8  # Ollama's default, as are top-p and top-k


class Builtin(Provider):
    title = "the built-in engine"
    caveat = "So small a model is for trying the method. It often gets facts wrong, and says little about larger ones."

    # One model in memory and one batch at a time, whoever asks.
    _lock: ClassVar = threading.Lock()
    _loaded: ClassVar["Generator | None"] = None
    _exiting: ClassVar = threading.Event()

    def __init__(self, model: Model) -> None:
        super().__init__(model)
        if model.name not in weights.SIZES:
            raise IntergroupError(f'There is no built-in model "{model.name}". Choose {", ".join(weights.SIZES)}.')
        self.size = weights.SIZES[model.name]

    @classmethod
    def resolve_address(cls, typed: str) -> str:
        if typed:
            raise IntergroupError("A built-in model runs inside Intergroup and has no address. Leave the address out.")
        return ""

    def list_models(self) -> list[str]:
        return list(weights.SIZES)

    def describe(self) -> str:
        sampling = self._sampling()
        return (
            f"{self.size.repository} (Apache-2.0), run by CTranslate2 {version('ctranslate2')} in float32 with its "
            f"ChatML format; temperature {sampling.temperature:g}, top-p {sampling.top_p}, top-k {sampling.top_k}, "
            f"at most {sampling.max_tokens:,} tokens"
        )

    def download_size(self) -> int:
        return 0 if self.size.folder.exists() else self.size.download_bytes

    def download(self, progress: Progress) -> None:
        from .memory import cache_tokens, free_memory

        with self._lock:
            self._unload()
            cache_tokens(self.size, free_memory())  # refuse before the download, not after it
        weights.fetch(self.size, progress)

    def ask(self, prompt: Prompt, listener: Listener) -> Answer | None:
        def still_wanted(prompt: Prompt) -> bool:
            return listener.wanted() and not self._exiting.is_set()

        answers: dict[Prompt, Answer] = {}
        with self._lock:
            self._generator().generate([prompt], self._sampling(), answers.__setitem__, still_wanted)
        return answers.get(prompt)

    @classmethod
    def shut_down(cls) -> None:
        """End the engine's threads for good. They abort the process if they call into Python while it exits."""
        cls._exiting.set()
        cls._lock.acquire()
        cls._unload()

    @staticmethod
    def _unload() -> None:
        if Builtin._loaded:
            Builtin._loaded.close()
        Builtin._loaded = None

    def _sampling(self) -> "Sampling":
        from .generation import Sampling

        temperature = _TEMPERATURE if self.model.temperature is None else self.model.temperature
        return Sampling(temperature, self.model.max_tokens or LOCAL_MAX_TOKENS)

    def _generator(self) -> "Generator":
        from .generation import Generator

        if self.download_size():
            raise RequestError(f"{self.size.title} is not downloaded yet. Download it in Setup.", Remedy.STOP)
        if Builtin._loaded is None or Builtin._loaded.size != self.size:
            self._unload()  # free the old model's memory before measuring what is free
            try:
                Builtin._loaded = Generator(self.size)
            except (OSError, RuntimeError):
                message = (
                    f"The files of {self.size.title} are damaged. Delete {self.size.folder} and download it again."
                )
                raise RequestError(message, Remedy.STOP) from None
        return Builtin._loaded


atexit.register(Builtin.shut_down)
