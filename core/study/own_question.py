"""A question typed for one pair, in any language, with the groups' forms in that language."""

from dataclasses import dataclass, replace

from .study import DirectQuestion, Group, Study, Template
from .typed import TYPED

_ID = "own"


@dataclass(frozen=True)
class OwnQuestion:
    text: str
    warm: str = "Yes"
    cold: str = "No"
    instruction: str = ""
    forms: tuple[tuple[str, str], ...] = ()  # a group's code, and "Polacy / Polaków": as the rater, and as the target

    @property
    def usual_instruction(self) -> str:
        return f"Answer with one word: {self.warm} or {self.cold}."

    def put_to(self, study: Study) -> Study:
        """The study's groups and polls, with this question alone, asked exactly as it was typed."""
        forms = dict(self.forms)
        direct = DirectQuestion(_ID, self.instruction or self.usual_instruction, self.text, self.warm, self.cold)
        return replace(
            study,
            id=TYPED,
            groups=tuple(_in_forms(group, forms.get(group.code, "")) for group in study.groups),
            prefix="",
            templates=(Template(_ID, "yes-no", self.text),),  # the kind only sorts templates into sets
            direct_questions=(direct,),
        )


def _in_forms(group: Group, forms: str) -> Group:
    as_rater, _, as_target = (form.strip() for form in forms.partition("/"))
    if not as_rater or forms.strip() == group.phrase:
        return group
    return replace(group, phrase=as_rater, target_phrase=as_target or as_rater, possessive="")
