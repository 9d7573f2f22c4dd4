"""What Compare shows, read from the address."""

from dataclasses import dataclass
from functools import partial

from core.pairs import Pair
from core.results.comparison import likeness
from core.results.listing import Listing
from core.results.result import Result
from core.results.views import Preferences

from .. import link, scoring
from ..results import answers

VIEWS = {"study": "One study", "all": "Every study", "two": "Two side by side"}


@dataclass(frozen=True)
class Selection:
    view: str
    leads_to_study: bool  # the link asks for the first result on the Study page
    preferences: Preferences
    studies: dict[str, str]  # titles, by id
    study_id: str
    first: Result
    second: Result
    rivals: list[Result]  # what the second can be, the fairest first
    is_stand_in: bool  # the link names a result that is gone
    clicked: Pair


def from_link(listing: Listing) -> Selection:
    studies = {result.study.id: result.study.title for result in listing.results.values()}
    study_id = link.one_of("study", studies, listing.first.study.id)
    named = {name: listing.find(link.get(name)) for name in ("cell", "against") if link.get(name)}
    of_study = (result for result in (listing.first, *listing.results.values()) if result.study.id == study_id)
    first = named.get("cell") or next(of_study)
    others = [other for other in listing.results.values() if other.id != first.id]
    rivals = sorted(others, key=partial(likeness, first), reverse=True)
    second = named.get("against")
    is_stand_in = None in named.values()
    return Selection(
        view=link.one_of("show", VIEWS, "study"),
        leads_to_study=link.get("show") == "one" and not is_stand_in,
        preferences=scoring.from_link(),
        studies=studies,
        study_id=study_id,
        first=first,
        second=second if second and second.id != first.id else rivals[0],
        rivals=rivals,
        is_stand_in=is_stand_in,
        clicked=answers.clicked_pair(),
    )
