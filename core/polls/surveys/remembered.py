"""The choices with which a survey was last saved, for the next file with the same headings."""

from ...disk.formats import fingerprint
from ...disk.settings import Settings
from ..choices import Choices
from .form import Form

_CHOICES = Settings("survey", Choices)


def remember(form: Form) -> None:
    _CHOICES.put(_headings(form), form.confirmed())


def recall(form: Form) -> Choices | None:
    return _CHOICES.get(_headings(form))


def _headings(form: Form) -> str:
    return fingerprint([question.heading for question in form.survey.questions])
