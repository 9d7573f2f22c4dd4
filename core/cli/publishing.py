"""`intergroup publish`, which asks nothing."""

from argparse import Namespace
from pathlib import Path

from ..disk.files import check_writable, write_file
from ..errors import IntergroupError
from ..export.take_home.page import MOST_BYTES, take_home_page
from ..export.take_home.sources import from_names
from ..limits import MEGABYTE
from ..words import count
from .terminal import say


def publish(options: Namespace) -> int:
    out: Path = options.out
    check_writable(out)
    if any(Path(source).resolve() == out.resolve() for source in options.sources):
        raise IntergroupError(f"{out} is also a source, and would be lost. Name another file, such as explorer.html.")
    results = from_names(options.sources)
    page = take_home_page(results)
    write_file(out, page)
    say(f"Wrote {out}: {count(len(results), 'result')}, {len(page) / MEGABYTE:.1f} MB. Open it in any browser.")
    if len(page) >= MOST_BYTES:
        say("That is large for a phone, even with written answers shortened. Name fewer sources to make it smaller.")
    return 0
