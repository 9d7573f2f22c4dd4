from dataclasses import replace

from core.engine import kept_conditions
from core.engine.conditions import Condition
from core.study import library
from tests.support import RACE


def test_conditions_outlive_an_edit_but_do_not_pass_to_a_new_study_of_the_same_title():
    study = library.save(replace(RACE, title="Canada"))
    kept_conditions.save(study, Condition("Persona"))
    edited = library.save(replace(study, prefix="In Canada, "))
    assert kept_conditions.of_study(edited) == [Condition("Persona")]
    library.delete(edited)
    namesake = library.save(replace(RACE, title="Canada"))
    assert (namesake.id, kept_conditions.of_study(namesake)) == (study.id, [])
