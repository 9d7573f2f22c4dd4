"""Plans smaller than a whole study, since each request takes some milliseconds."""

from dataclasses import replace

from core.measures.plan import Plan
from tests.support import RACE, race

TWO_GROUPS = "--groups Asian Black"


def dozens(model, count):
    """The study's twelve pairs, under so many templates."""
    plan = race(model)
    return replace(plan, templates=plan.templates[:count])


def two_groups(model, questions):
    return Plan.of(RACE, model, questions, 1, ["AS", "BL"])
