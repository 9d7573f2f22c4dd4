"""What to ask: the measure, its questions and how often. A recording offers only what it holds."""

from dataclasses import dataclass

from core import limits
from core.measures.measure import Measure
from core.measures.measures import MEASURES
from core.measures.plan import Plan
from core.pairs import Pair
from core.study.study import Study

from .. import link

MEASURE_HELP = "\n\n".join(f"**{measure.title}**: {measure.summary}" for measure in MEASURES.values())

_REPEATS_HELP = "A model answers differently each time. A recording holds no more than were recorded."


def measure_from_link(default: Measure) -> Measure:
    return MEASURES.get(link.get("measure"), default)


def change_to(measure: Measure) -> link.Change:
    return {"measure": measure.name, "questions": None, "repeats": None, "replay": None}


def sets_of(study: Study, measure: Measure, recorded: Plan | None) -> dict[str, tuple[str, ...]]:
    """Return the question sets that can be asked. A recording offers those whose questions it holds."""
    sets = {name: templates for name, templates in measure.question_sets(study).items() if templates}
    return {
        name: templates for name, templates in sets.items() if not recorded or {*templates} <= {*recorded.templates}
    }


@dataclass(frozen=True)
class Questions:
    offered: dict[str, str]  # each as a question about one pair, by its id
    templates: tuple[str, ...]
    set_name: str | None  # None if they are picked by hand
    repeats: int
    most_repeats: int

    @classmethod
    def from_link(cls, study: Study, measure: Measure, recorded: Plan | None, example: Pair) -> "Questions":
        held = [template for template in measure.templates(study) if not recorded or template.id in recorded.templates]
        offered = {template.id: measure.question(study, template, example) for template in held}
        sets = sets_of(study, measure, recorded)
        templates = sets.get(link.get("questions"), sets.get(measure.default_set, tuple(offered)))
        if (listed := link.listed("questions", offered)) is not None:
            templates = tuple(listed)
        likeliest_first = (link.get("questions"), measure.default_set, *sets)
        set_name = next((name for name in likeliest_first if name in sets and {*sets[name]} == {*templates}), None)
        usual, most = (recorded.repeats, recorded.repeats) if recorded else (measure.default_repeats, limits.REPEATS)
        return cls(offered, templates, set_name, link.whole_number("repeats", usual, most), most)

    def controls(self) -> None:
        if len(self.offered) > 1:
            link.several("Pick the questions", "questions", self.offered, self.templates)
        link.number("Times to ask each", "repeats", self.repeats, self.most_repeats, help=_REPEATS_HELP)


def link_to(plan: Plan, source_id: str) -> dict[str, str | list[str]]:
    """Return the address of a plan: on the One pair page if it has one pair, or else on the Study page."""
    address: dict[str, str | list[str]] = {
        "model": source_id,
        "study": plan.study.id,
        "questions": plan.question_set or list(plan.templates),
        "repeats": str(plan.repeats),
        "measure": plan.measure_name,
    }
    if len(plan.pairs) == 1:
        address["from"], address["to"] = (plan.study.by_code[code].name for code in plan.pairs[0])
    elif plan.pairs != plan.study.pairs():
        address["groups"] = list(dict.fromkeys(code for pair in plan.pairs for code in pair))
    return address
