"""File names that say what is in them, and that differ when the content does."""

from ..disk.files import slug
from ..disk.formats import fingerprint
from ..results.result import Result


def file_stem(*results: Result) -> str:
    """Names are cut and lose their accents, so a short code for all that was asked ends the stem."""
    first = results[0]
    subject = first.study.title if len(first.pairs) > 2 else first.study.describe(first.pairs[0]).replace("→", "on")
    condition = first.run.plan.name if first.run else ""
    words = slug(f"{subject} {condition} {first.model} {first.question_set}")
    return f"{words}-{fingerprint([(result.id, repr(result.view)) for result in results])[:6]}"
