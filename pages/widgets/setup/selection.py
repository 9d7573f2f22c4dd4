"""What Setup's address says: the section, and the study or poll that is worked on."""

from collections.abc import Collection
from dataclasses import dataclass

from .. import link

NEW = "+"


@dataclass(frozen=True)
class Selection:
    tab: str
    study: str  # the one that is edited or copied
    study_of_poll: str  # the one that gets the poll
    poll: str  # the one that is edited
    way: str  # how its figures come
    shows_forms: bool  # of each group's name


def read_selection(tabs: Collection[str], linked_poll: str) -> Selection:
    """`poll` opens a poll for editing only in a link. Other pages bring it along, and mean the one that they show."""
    if link.get("poll") and not link.get("edit_poll"):
        link.put({"edit_poll": linked_poll or NEW})  # or a reload would take what was brought along for a link
    return Selection(
        tab=link.one_of("tab", tabs, next(iter(tabs))),
        study=link.get("edit") or NEW,
        study_of_poll=link.get("for") or NEW,
        poll=link.get("edit_poll") or NEW,
        way=link.get("way"),
        shows_forms=link.get("forms") == "yes",
    )
