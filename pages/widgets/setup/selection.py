"""What Setup's address says: the section, and the study, poll or draft that is worked on."""

from collections.abc import Collection
from dataclasses import dataclass

from .. import link

NEW = "+"


@dataclass(frozen=True)
class Selection:
    tab: str
    study: str  # the one that is edited or copied
    study_draft: str
    shows_forms: bool  # of each group's name
    study_of_poll: str  # the one that gets the poll
    poll: str  # the one that is edited
    poll_draft: str
    way: str  # how its figures come


def read_selection(tabs: Collection[str]) -> Selection:
    return Selection(
        tab=link.one_of("tab", tabs, next(iter(tabs))),
        study=link.get("edit") or NEW,
        study_draft=link.get("study_draft"),
        shows_forms=link.get("forms") == "yes",
        study_of_poll=link.get("for") or NEW,
        poll=link.get("edit_poll") or NEW,
        poll_draft=link.get("poll_draft"),
        way=link.get("way"),
    )
