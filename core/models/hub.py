"""Public files from Hugging Face, with no token. Its client neither resumes after a restart nor, through Xet, stops."""

import hashlib
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from ..errors import IntergroupError
from .provider import Progress, Remedy, RequestError
from .servers import http

if TYPE_CHECKING:
    from httpx2 import URL, Client, Response
    from httpx2 import RequestError as ClientError

PAUSE_SECONDS = 1.0
_FRUITLESS_TRIES = 3
_BLOCK_BYTES = 1 << 22
_WEIGHT_NAMES = ("model.safetensors", "pytorch_model.bin")
_RESUMES = "The download goes on from where it stopped."

Report = Callable[[int], None]  # the file's bytes so far. It may raise, to cancel.


@dataclass(frozen=True)
class File:
    name: str
    length: int
    sha256: str

    def is_at(self, path: Path, report: Report) -> bool:
        if _length(path) != self.length:
            return False
        digest = hashlib.sha256()
        with path.open("rb") as content:
            while block := content.read(_BLOCK_BYTES):
                digest.update(block)
                report(content.tell())
        return digest.hexdigest() == self.sha256


@dataclass(frozen=True)
class Weights:
    repository: str
    revision: str
    file: File

    def put_in_cache(self, progress: Progress) -> None:
        """That client looks there first, so only the small files are left to it."""
        from huggingface_hub import constants, hf_hub_url, try_to_load_from_cache

        file = self.file
        blob = Path(constants.HF_HUB_CACHE) / cache_folder(self.repository) / "blobs" / file.sha256
        if blob.exists() or isinstance(try_to_load_from_cache(self.repository, file.name, revision=self.revision), str):
            return
        blob.parent.mkdir(parents=True, exist_ok=True)
        part = blob.with_suffix(".part")
        download(
            hf_hub_url(self.repository, file.name, revision=self.revision),
            file,
            part,
            lambda done: progress("Downloading", done, file.length),
            lambda done: progress("Checking the file", done, file.length),
        )
        part.replace(blob)


def find_weights(repository: str) -> Weights | None:
    """Return None if the hub lists no such public file. Loading the model then finds it, or says what is wrong."""
    import httpx2
    from huggingface_hub import constants, get_hf_file_metadata, hf_hub_url

    constants.HF_HUB_DISABLE_TELEMETRY = True
    for name in _WEIGHT_NAMES:
        try:
            found = get_hf_file_metadata(hf_hub_url(repository, name), token=False)
        except httpx2.RequestError as error:
            fault = _unreachable(error)
            if fault.remedy is Remedy.STOP or http.proxy_note(str(error.request.url)):
                raise fault from None
            return None
        except (httpx2.HTTPError, OSError, ValueError):
            continue
        if found.commit_hash and found.size and found.etag and re.fullmatch("[0-9a-f]{64}", found.etag):
            return Weights(repository, found.commit_hash, File(name, found.size, found.etag))
    return None


def cache_folder(repository: str) -> str:
    return f"models--{repository.replace('/', '--')}"


def download(url: str, file: File, path: Path, report: Report, report_check: Report) -> None:
    """Add to `path` what it lacks, then check the whole. Only a file that fails that check is deleted."""
    if _length(path) < file.length:
        _complete(url, file, path, report)
    if not file.is_at(path, report_check):
        path.unlink()
        raise IntergroupError(f"{file.name} arrived damaged, and has been removed. Try again.")


def _complete(url: str, file: File, path: Path, report: Report) -> None:
    import httpx2
    from huggingface_hub import constants

    if constants.HF_HUB_OFFLINE:
        raise IntergroupError("HF_HUB_OFFLINE forbids downloads. Unset it, and start Intergroup again.")
    headers = {"Accept-Encoding": "identity"}  # a range counts the bytes as they are sent
    with http.client_options(url) as options:
        options["follow_redirects"] = True
        client = httpx2.Client(headers=headers, timeout=constants.HF_HUB_DOWNLOAD_TIMEOUT, **options)
    fruitless, furthest = 0, _length(path)
    with client:
        while _length(path) < file.length:
            report(_length(path))
            try:
                _append(client, url, file, path, report)
            except RequestError as error:
                fruitless = 0 if _length(path) > furthest else fruitless + 1
                furthest = max(furthest, _length(path))
                if error.remedy is Remedy.STOP or fruitless == _FRUITLESS_TRIES:
                    raise
                time.sleep(PAUSE_SECONDS * fruitless)


def _append(client: "Client", url: str, file: File, path: Path, report: Report) -> None:
    import httpx2

    have = _length(path)
    try:
        with client.stream("GET", url, headers={"Range": f"bytes={have}-"} if have else {}) as response:
            to_skip = 0 if response.status_code == httpx2.codes.PARTIAL_CONTENT else have  # some proxies send it all
            _check(response, file, file.length - have + to_skip)
            with path.open("ab") as content:
                for piece in response.iter_bytes():
                    content.write(piece[to_skip:])
                    to_skip = max(0, to_skip - len(piece))
                    report(content.tell())
                    if content.tell() > file.length:
                        return
    except httpx2.RequestError as error:
        raise _unreachable(error) from None
    if _length(path) < file.length:
        raise RequestError(f"{_origin(response.url)} broke off. Try again. {_RESUMES}", Remedy.RETRY)


def _check(response: "Response", file: File, expected_length: int) -> None:
    """Check before anything is written, so that a sign-in page can't take the place of gigabytes."""
    address, status = _origin(response.url), response.status_code
    proxy = http.proxy_note(address)
    if status == 429 or status >= 500:
        raise RequestError(f"{address} is busy or down ({status}). Try again later. {_RESUMES}{proxy}", Remedy.RETRY)
    if not response.is_success:
        fix = "A school's or a firm's filter may block it. Check the internet connection, or try another network."
        raise RequestError(f"{address} refused the download ({status}). {fix}{proxy}", Remedy.STOP)
    kind = response.headers.get("Content-Type", "")
    is_page = "html" in kind or ("json" in kind and not file.name.endswith(".json"))
    if is_page or response.headers.get("Content-Length", str(expected_length)) != str(expected_length):
        fix = "Open any site in a browser to sign in to this network, or try another network."
        raise RequestError(f"{address} sent something else, perhaps a sign-in page. {fix}{proxy}", Remedy.STOP)


def _unreachable(error: "ClientError") -> RequestError:
    import httpx2

    address = _origin(error.request.url)  # large files come from another host, which a filter may block
    said = f" The proxy said: {error}." if isinstance(error, httpx2.ProxyError) else ""
    message = f"Can't download from {address}.{said} Check the internet connection, then try again. {_RESUMES}"
    return http.unreachable(address, error, message)


def _origin(url: "URL") -> str:
    return f"{url.scheme}://{url.netloc.decode()}"


def _length(path: Path) -> int:
    return path.stat().st_size if path.is_file() else 0
