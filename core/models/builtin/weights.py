"""The built-in models, and fetching and removing their weights."""

import io
import shutil
import uuid
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...errors import IntergroupError
from ...words import file_size
from ..names import BUILTIN_TITLES
from ..provider import Progress

_Q8_0_SHARE = 34 / 64  # of the size in bfloat16: 32 weights take 34 bytes instead of 64
_ONE_FILE = ("model.safetensors",)


@dataclass(frozen=True)
class Size:
    name: str
    repository: str
    weight_files: tuple[str, ...]
    download_bytes: int
    cache_bytes_a_token: int  # layers x (key + value) x their width x 2 bytes
    suggested: bool = True  # may be the default download, where it fits

    @property
    def title(self) -> str:
        return BUILTIN_TITLES[self.name]

    @property
    def converted_bytes(self) -> int:
        return round(self.download_bytes * _Q8_0_SHARE)

    @property
    def disk_needed(self) -> int:
        """While it is converted. The download is deleted afterwards."""
        return self.download_bytes + self.converted_bytes

    @property
    def folder(self) -> Path:
        return _assets() / "v2" / self.title

    @property
    def file(self) -> Path | None:
        """The converted model, which is named after the publisher's revision."""
        return next(self.folder.glob("*.gguf"), None)

    @property
    def bytes_on_disk(self) -> int:
        files = (path for folder in (self.folder, self._first_folder) for path in folder.rglob("*"))
        return sum(path.lstat().st_size for path in files if path.is_file())

    @property
    def _first_folder(self) -> Path:
        """Where version 1 kept a copy for another engine."""
        return _assets() / "v1" / self.title

    def remove(self) -> None:
        for folder in (self.folder, self._first_folder):
            shutil.rmtree(folder, ignore_errors=True)

    def remove_leftovers(self) -> None:
        for folder in (self.folder / "download", self._first_folder):
            shutil.rmtree(folder, ignore_errors=True)


_SHARDS = ("model-00001-of-00002.safetensors", "model-00002-of-00002.safetensors")
_FOUR_SHARDS = tuple(f"model-0000{number}-of-00004.safetensors" for number in range(1, 5))
_SMALLEST_FIRST = (
    Size("135m", "HuggingFaceTB/SmolLM2-135M-Instruct", _ONE_FILE, 269_060_552, 30 * 2 * 192 * 2),
    Size("360m", "HuggingFaceTB/SmolLM2-360M-Instruct", _ONE_FILE, 723_674_912, 32 * 2 * 320 * 2),
    Size("1.7b", "HuggingFaceTB/SmolLM2-1.7B-Instruct", _ONE_FILE, 3_422_777_952, 24 * 2 * 2048 * 2),
    Size("3b", "HuggingFaceTB/SmolLM3-3B", _SHARDS, 6_150_235_008, 36 * 2 * 512 * 2),
    Size("8b", "ibm-granite/granite-3.3-8b-instruct", _FOUR_SHARDS, 16_341_771_384, 40 * 2 * 1024 * 2, suggested=False),
)
SIZES = {size.name: size for size in _SMALLEST_FIRST}


def free_disk() -> int:
    existing = next(folder for folder in (_assets(), *_assets().parents) if folder.exists())
    return shutil.disk_usage(existing).free


def fetch(size: Size, progress: Progress) -> None:
    """Download and convert. The model appears in one step, and an interrupted fetch keeps the files it has whole."""
    from .conversion import convert

    if (free := free_disk() + size.bytes_on_disk) < size.disk_needed:
        raise IntergroupError(
            f"{size.title} needs {file_size(size.disk_needed)} of free disk while it is prepared, and there is "
            f"{file_size(free)}. Free some space, or choose a smaller model."
        )
    checkpoint = _download(size, progress)
    draft = size.folder / f"{uuid.uuid4().hex}.part"
    try:
        size.folder.mkdir(parents=True, exist_ok=True)
        convert(checkpoint, draft, lambda done, total: progress("Preparing the model", 2 * done, 2 * total))
        draft.replace(size.folder / f"{checkpoint.name}.gguf")
    except OSError as error:
        raise IntergroupError(
            f"Can't save {size.title} in {size.folder}: {error.strerror}. Free some space and try again."
        ) from None
    except (ValueError, KeyError):
        _discard(checkpoint)
        raise IntergroupError(f"The download of {size.title} was damaged and has been removed. Try again.") from None
    finally:
        draft.unlink(missing_ok=True)
    size.remove_leftovers()


def _download(size: Size, progress: Progress) -> Path:
    """Into a folder of our own, which is safe to delete. A whole copy in the user's own hub cache is used in place."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache
    from tqdm import tqdm

    names = ("config.json", "tokenizer.json", *size.weight_files)
    cached = [try_to_load_from_cache(size.repository, name) for name in names]
    if all(isinstance(path, str) for path in cached):
        return Path(str(cached[0])).parent
    finished = 0

    class Reporter(tqdm):  # type: ignore[type-arg]
        def __init__(self, *args: Any, **options: Any) -> None:
            super().__init__(total=options.get("total"), initial=options.get("initial", 0), file=io.StringIO())

        def update(self, n: float | None = 1) -> None:
            self.n += n or 0
            progress("Downloading", min(finished + int(self.n), size.download_bytes), size.download_bytes)

    try:
        for name in names:
            path = Path(hf_hub_download(size.repository, name, cache_dir=size.folder / "download", tqdm_class=Reporter))
            finished += path.stat().st_size
    except Exception as error:  # the hub client passes on errors from several HTTP libraries and the disk
        raise IntergroupError(
            f"The download of {size.title} from huggingface.co did not finish ({type(error).__name__}). Check the "
            "internet connection and the free disk space, then try again. Recordings work without a download."
        ) from None
    return path.parent


def _discard(checkpoint: Path) -> None:
    """Remove a damaged checkpoint: its files are links into a hub cache, which would serve them again."""
    for file in checkpoint.iterdir():
        file.resolve().unlink(missing_ok=True)
    shutil.rmtree(checkpoint, ignore_errors=True)


def _assets() -> Path:
    from huggingface_hub import constants

    return Path(constants.HF_ASSETS_CACHE) / "intergroup"
