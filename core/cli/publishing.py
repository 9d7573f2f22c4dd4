"""`intergroup publish`, which asks nothing."""

from argparse import Namespace
from pathlib import Path

from ..disk.files import check_writable, write_file
from ..errors import IntergroupError
from ..export.take_home import MOST_BYTES, from_names, take_home_page
from ..limits import MEGABYTE
from ..words import count
from .terminal import say


def publish(options: Namespace) -> int:
    out: Path = options.out
    check_writable(out)
    if any(Path(source).resolve() == out.resolve() for source in options.sources):
        raise IntergroupError(f"{out} is also a source, and would be lost. Name another file, such as explorer.html.")
    if out.is_file() and out.suffix.lower() not in (".html", ".htm") and not _is_empty_or_a_page(out):
        raise IntergroupError(f"{out} is not a web page, and would be lost. Name another file, such as explorer.html.")
    results = from_names(options.sources)
    page = take_home_page(results)
    write_file(out, page)
    say(f"Wrote {out}: {count(len(results), 'result')}, {len(page) / MEGABYTE:.1f} MB. Open it in any browser.")
    if len(page) >= MOST_BYTES:
        say("That is large for a phone. Name fewer sources to make it smaller.")
    return 0


def _is_empty_or_a_page(file: Path) -> bool:
    with file.open("rb") as opened:
        opening = opened.read(100).strip()
    return not opening or opening.startswith(b"<!doctype html>")
