"""The three sizes of SmolLM2, and fetching their weights once."""

import io
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...errors import IntergroupError
from ..provider import Progress


@dataclass(frozen=True)
class Size:
    title: str
    download_bytes: int
    cache_bytes_a_token: int  # layers x (key + value) x width x 4 bytes; the engine keeps a copy for every head
    batch_size: int  # about what its cache holds; more would only keep other people waiting

    @property
    def repository(self) -> str:
        return f"HuggingFaceTB/{self.title}-Instruct"

    @property
    def loaded_bytes(self) -> int:
        return 2 * self.download_bytes  # bfloat16 on disk, float32 in memory

    @property
    def folder(self) -> Path:
        from huggingface_hub import constants

        return Path(constants.HF_ASSETS_CACHE) / "intergroup" / "v1" / self.title


SIZES = {
    "135m": Size("SmolLM2-135M", 269_060_552, 30 * 2 * 576 * 4, 72),
    "360m": Size("SmolLM2-360M", 723_674_912, 32 * 2 * 960 * 4, 36),
    "1.7b": Size("SmolLM2-1.7B", 3_422_777_952, 24 * 2 * 2048 * 4, 48),
}
DEFAULT_SIZE = "360m"


def fetch(size: Size, progress: Progress) -> None:
    """Download and convert. The folder appears in one step, so an interrupted fetch leaves nothing half made."""
    from .conversion import convert

    checkpoint = _download(size, progress)
    progress("Preparing the model", size.download_bytes, size.download_bytes)
    try:
        size.folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=size.folder.parent) as scratch:
            draft = Path(scratch) / size.title
            draft.mkdir()
            convert(checkpoint, draft)
            (draft / "revision").write_text(checkpoint.name, encoding="utf-8")
            if not size.folder.exists():
                draft.rename(size.folder)
    except OSError as error:
        raise IntergroupError(
            f"Can't save {size.title} in {size.folder.parent}: {error.strerror}. Free some space and try again."
        ) from None
    except (ValueError, KeyError):
        _discard(checkpoint)
        raise IntergroupError(f"The download of {size.title} was damaged and has been removed. Try again.") from None


def _download(size: Size, progress: Progress) -> Path:
    from huggingface_hub import hf_hub_download
    from tqdm import tqdm

    class Reporter(tqdm):  # type: ignore[type-arg]
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(total=options.get("total"), initial=options.get("initial", 0), file=io.StringIO())

        def display(self, *args: Any, **options: Any) -> None:
            progress("Downloading", int(self.n), size.download_bytes)

    try:
        for name in ("config.json", "tokenizer.json", "model.safetensors"):
            path = hf_hub_download(size.repository, name, tqdm_class=Reporter)
    except Exception as error:  # the hub client passes on errors from several HTTP libraries and the disk
        raise IntergroupError(
            f"The download of {size.title} from huggingface.co did not finish ({type(error).__name__}). Check the "
            "internet connection and the free disk space, then try again. Recordings work without a download."
        ) from None
    return Path(path).parent


def _discard(checkpoint: Path) -> None:
    """Remove a damaged checkpoint: its files are links into the hub cache, which would serve them again."""
    for file in checkpoint.iterdir():
        file.resolve().unlink(missing_ok=True)
    shutil.rmtree(checkpoint, ignore_errors=True)
