"""All the studies a user can run: the shipped ones, their own, and the polls they added."""

import secrets
from collections.abc import Container, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from .. import limits
from ..disk.files import FileVersion, delete_file, home, read_file, slug, write_file
from ..disk.formats import Format
from ..disk.settings import Settings
from ..errors import IntergroupError, StoreError
from .shipped import shipped_studies
from .study import PAPER_STUDIES, Poll, Study, fold

KEPT_CONDITIONS = "conditions"  # the kind of setting that the engine keeps under a study's id

_STUDY = Format("intergroup-study", 3, "study file", Study)
_POLL = Format("intergroup-poll", 3, "poll file", Poll)
_MOVED = "shipped_"  # no id of a user's holds an underscore


@dataclass(frozen=True, eq=False)
class Library:
    studies: dict[str, Study]
    problems: list[str]  # one damaged file must not hide the rest

    def current(self, study: Study) -> Study | None:
        """Return the study as it is now, if it still asks the same questions."""
        now = self.studies.get(study.id)
        return now if now and now.asked == study.asked else None


def load() -> Library:
    paths = [*sorted(home().glob("studies/*.json")), *sorted(home().glob("polls/*/*.json"))]
    return _load(tuple(map(FileVersion.of, paths)))


@lru_cache(maxsize=1)
def _load(files: tuple[FileVersion, ...]) -> Library:
    own_ids = {file.path.stem for file in files if file.path.parent.name == "studies"}
    studies, problems = _shipped_beside(own_ids), []
    for path in (file.path for file in files):
        try:
            content = read_file(path, limits.STUDY_FILE_BYTES)
            if path.parent.name == "studies":
                studies.setdefault(path.stem, replace(_STUDY.read(content), id=path.stem))
            elif owner := studies.get(path.parent.name):
                studies[owner.id] = replace(owner, polls=(*owner.polls, _POLL.read(content)))
        except IntergroupError as error:
            problems.append(f"{path}: {error}")
    return Library(studies, problems)


def _shipped_beside(own_ids: Container[str]) -> dict[str, Study]:
    """A user's study may have had its id before a shipped one did. It keeps it, and the shipped one moves."""
    studies = {}
    for study in shipped_studies().values():
        if study.id in own_ids and study.id not in PAPER_STUDIES:
            study = replace(study, id=f"{_MOVED}{study.id}")
        studies[study.id] = study
    return studies


def find_study(name: str) -> Study:
    """Find it by id or title, or at the path of an exported study."""
    library = load()
    by_title = {fold(study.title): study for study in library.studies.values()}
    if study := library.studies.get(fold(name)) or by_title.get(fold(name)):
        return study
    if Path(name).is_file():
        return _STUDY.read(read_file(Path(name), limits.STUDY_FILE_BYTES))
    choices = f'There is no study "{name}". Choose {", ".join(library.studies)}, or a study file.'
    raise IntergroupError(" ".join([choices, *library.problems]))


def is_shipped(study: Study) -> bool:
    return study.id.removeprefix(_MOVED) in shipped_studies() and not _study_path(study).exists()


def with_local_polls(study: Study) -> Study:
    """Add, to a study from a run file, any polls that this installation has for the same groups.

    A poll with the same figures is taken as it is here, since older files lack its scale and counts.
    """
    local = load().studies.get(study.id)
    if not local or local.groups != study.groups:
        return study
    polls = {poll.id: poll for poll in study.polls}
    for poll in local.polls:
        if poll.id not in polls or polls[poll.id].cells == poll.cells:
            polls[poll.id] = poll
    return study if tuple(polls.values()) == study.polls else replace(study, polls=tuple(polls.values()))


def save(study: Study, replacing: Study | None = None) -> Study:
    """A study with no id, or a shipped one's, is saved as a new study. Return it as saved.

    `replacing` is the stored study from which it was made, so that a change made since is not overwritten.
    """
    if replacing and load().studies.get(replacing.id) != replacing:
        raise IntergroupError(f'"{replacing.title}" was just changed in another tab. Check it, then save again.')
    if not study.id or is_shipped(study):
        taken = {*shipped_studies(), *(path.stem for path in home().glob("studies/*.json"))}
        in_use = {"", *(poll.id for other in load().studies.values() for poll in other.polls)}
        polls = tuple(_with_new_id(poll) if poll.id in in_use else poll for poll in study.polls)
        study = replace(study, id=slug(study.title, taken), polls=polls)
    titles = {other.id: fold(other.title) for other in load().studies.values()}
    if titles.get(study.id) != fold(study.title) and fold(study.title) in titles.values():
        raise IntergroupError(f'There is already a study called "{study.title}". Choose another name.')
    if not _study_path(study).exists():
        _forget_conditions(study)
    write_file(_study_path(study), _STUDY.write(study))
    return study


def delete(study: Study) -> None:
    """Its answers stay in the store, and its runs on the Compare page."""
    delete_file(_study_path(study))


def export_study(study: Study) -> bytes:
    return _STUDY.write(study)


def import_study(content: bytes) -> Study:
    limits.check_size(len(content), limits.STUDY_FILE_BYTES, "study file", "Check that it is the right file.")
    return save_as_new(_STUDY.read(content))


def save_as_new(study: Study) -> Study:
    """It never replaces a study: one with the same title gets a number."""
    return save(replace(study, id="", title=unused_title(study.title, load().studies.values())))


def unused_title(title: str, others: Iterable[Study | Poll]) -> str:
    taken = {fold(other.title) for other in others}
    free, number = title, 1
    while fold(free) in taken:
        number += 1
        free = with_ending(title, f" ({number})")
    return free


def with_ending(title: str, ending: str) -> str:
    return title[: limits.NAME_CHARACTERS - len(ending)] + ending


def add_poll(study: Study, poll: Poll) -> Poll:
    return save_poll(study, _with_new_id(poll))


def _with_new_id(poll: Poll) -> Poll:
    """Links name a poll without its study, and runs outlive both, so no id is given twice."""
    return replace(poll, id=f"{slug(poll.title)}-{secrets.token_hex(3)}")


def save_poll(study: Study, poll: Poll) -> Poll:
    """Save it in place of the study's poll that has the same id, if there is one."""
    if any(fold(other.title) == fold(poll.title) and other.id != poll.id for other in study.polls):
        raise IntergroupError(f'This study already has a poll called "{poll.title}". Choose another name.')
    polls = {other.id: other for other in study.polls} | {poll.id: poll}
    changed = _with_polls(study, tuple(polls.values()))
    if is_shipped(study):
        write_file(_poll_path(study, poll), _POLL.write(poll))
    else:
        save(changed, replacing=study)
    return poll


def own_polls(study: Study) -> list[Poll]:
    shipped = shipped_studies()[study.id.removeprefix(_MOVED)].polls if is_shipped(study) else ()
    return [poll for poll in study.polls if poll not in shipped]


def remove_poll(study: Study, poll: Poll) -> None:
    if is_shipped(study):
        delete_file(_poll_path(study, poll))
    else:
        save(_with_polls(study, tuple(other for other in study.polls if other != poll)), replacing=study)


def _with_polls(study: Study, polls: tuple[Poll, ...]) -> Study:
    """A study that lists just its polled pairs goes on doing so."""
    changed = replace(study, polls=polls)
    if polls and study.listed_pairs and set(study.listed_pairs) == set(study.polled_pairs):
        return replace(changed, listed_pairs=changed.polled_pairs)
    return changed


def _forget_conditions(study: Study) -> None:
    """A new study may get the id of one that was deleted, here or in the file system."""
    with suppress(StoreError):  # then they can't be read either
        Settings(KEPT_CONDITIONS, object).delete(study.id)


def _study_path(study: Study) -> Path:
    return home() / "studies" / f"{study.id}.json"


def _poll_path(study: Study, poll: Poll) -> Path:
    return home() / "polls" / study.id / f"{poll.id}.json"
