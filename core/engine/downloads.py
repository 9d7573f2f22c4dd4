"""Downloads that go on in the background, whatever the page does."""

import threading
from collections.abc import Callable
from pathlib import Path

from ..errors import IntergroupError
from ..models import hub
from ..models.provider import Progress
from ..scoring.classifier import Classifier
from ..scoring.scorers import add_classifier

_downloads: dict[str, "Download"] = {}


class _CancelledError(BaseException):
    """It is no Exception, so that no library on the way takes it for a fault and tries again."""


class Download:
    def __init__(self, work: Callable[[Progress], None]) -> None:
        self.status, self.done, self.total = "Starting", 0, 0
        self.problem: str | None = None
        self.cancelled = False
        self._thread = threading.Thread(target=self._run, args=(work,), name="intergroup-download", daemon=True)
        self._thread.start()

    @property
    def running(self) -> bool:
        return self._thread.is_alive()

    def cancel(self) -> None:
        """It ends at its next report of progress."""
        self.cancelled = True

    def _run(self, work: Callable[[Progress], None]) -> None:
        try:
            work(self._report)
        except _CancelledError:
            return
        except IntergroupError as error:
            self.problem = str(error)
        except Exception as error:  # the page must hear of any fault, or it would report success
            self.problem = f"The download failed unexpectedly ({type(error).__name__}). Try again."

    def _report(self, status: str, done: int, total: int) -> None:
        if self.cancelled:
            raise _CancelledError
        self.status, self.done, self.total = status, done, total


def start(name: str, work: Callable[[Progress], None]) -> None:
    if not ((download := find(name)) and download.running):
        _downloads[name] = Download(work)


def start_classifier(classifier: Classifier) -> None:
    def download_and_add(progress: Progress) -> None:
        weights = None if Path(classifier.source).is_dir() else hub.find_weights(classifier.source)
        classifier.check_labels()
        if weights:
            weights.put_in_cache(progress)
        progress("Trying it", 0, 0)
        add_classifier(classifier)

    start(classifier.name, download_and_add)


def find(name: str) -> Download | None:
    return _downloads.get(name)


def running() -> list[str]:
    return [name for name, download in list(_downloads.items()) if download.running]
