"""What the Compare page shows, read from the address."""

from dataclasses import dataclass
from functools import partial

from core.results.comparing.comparison import likeness
from core.results.comparing.listing import Listing
from core.results.result import Result
from core.results.views import Preferences

from .. import link, scoring

TABS = {"all": "All results", "two": "Two side by side"}


@dataclass(frozen=True)
class Selection:
    tab: str
    opens_first: bool  # on the Study page
    preferences: Preferences
    first: Result
    second: Result
    rivals: list[Result]  # what the second can be, the fairest first
    is_stand_in: bool  # the link names a result that is gone


def from_link(listing: Listing) -> Selection:
    named = {name: listing.find(link.get(name)) for name in ("cell", "against") if link.get(name)}
    first = named.get("cell") or listing.usual
    others = [other for other in listing.results.values() if other.id != first.id]
    rivals = sorted(others, key=partial(likeness, first), reverse=True)
    second = named.get("against")
    if not second or second.id == first.id:
        second = rivals[0]
    tab, opens_first = link.one_of("show", TABS, "all"), link.get("show") == "one"
    return Selection(tab, opens_first, scoring.from_link(), first, second, rivals, None in named.values())
