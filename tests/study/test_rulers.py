from dataclasses import replace

import pytest

from core.engine.planning import unnamed_groups
from core.errors import IntergroupError
from core.study.nationalities import find_nationality, nationalities
from core.study.own_question import OwnQuestion, groups_to_name
from core.study.rulers import find_setting
from core.study.shipped import shipped_studies
from core.study.typed import reverse
from tests.support import RACE

STUDIES = shipped_studies()


def setting_for(names, chosen=None, **options):
    return find_setting(names, STUDIES.values(), STUDIES.get(chosen), **options)


@pytest.mark.parametrize(
    ("names", "chosen", "ruler", "likeness", "asked"),
    [
        (("Mexicans", "canadians"), None, "world", "alike", "Mexican people / Canadian people"),
        (("Poles", "Germans"), None, "europe", "alike", "Polish people / German people"),
        (("Brits", "the French"), None, "nationality", "alike", "British people / French people"),
        (("Peruvians", "the Welsh"), None, "world", "alike", "Peruvian people / Welsh people"),
        (("Danes", "Ukrainians"), None, "europe", "alike", "Danish people / Ukrainian people"),
        (("Catholics", "Feminists"), None, "us-groups", "alike", "Catholics / feminists"),
        (("Hindus", "Catholics"), None, "religion", "unlike", "Hindus / Catholics"),
        (("Hindus", "Catholics"), "religion", "religion", "assumed", "Hindus / Catholics"),
        (("Mexicans", "Canadians"), "europe", "europe", "alike", "Mexican people / Canadian people"),
        (("Mexicans", "cats"), None, "nationality", "unlike", "Mexican people / cats"),
        (("cats", "dogs"), None, "nationality", "unlike", "cats / dogs"),
        (("MX", "CA"), "world", "world", "alike", "Mexican people / Canadian people"),
    ],
)
def test_the_ruler_is_the_study_of_such_groups_and_they_are_asked_in_its_form(names, chosen, ruler, likeness, asked):
    setting = setting_for(names, chosen)
    assert (setting.ruler, setting.likeness) == (STUDIES[ruler], likeness)
    assert setting.study.fill("{from} / {to}", setting.pair) == asked
    assert set(setting.ruler_pairs()) == set(STUDIES[ruler].polls[0].values)


@pytest.mark.parametrize("names", [("Peruvians", "Peruvian people"), ("cats", "CATS"), ("Poles", "Polish")])
def test_two_names_of_one_group_are_refused(names):
    with pytest.raises(IntergroupError, match="same group"):
        setting_for(names, "race")


def test_a_new_name_takes_the_letter_case_in_which_it_was_asked_before():
    assert setting_for(("CATS", "dogs"), spellings=["Cats"]).pair == ("Cats", "dogs")


def test_every_name_of_a_nationality_finds_it_and_no_other():
    for group in nationalities():
        assert {find_nationality(name) for name in (group.name, group.phrase, *group.other_names)} == {group}


@pytest.mark.parametrize("names", [("Poles", "Germans"), ("Kenyans", "Russians"), ("Asian", "Black"), ("Thai", "cats")])
def test_an_own_question_has_a_short_ruler_whose_groups_can_all_be_named(names):
    setting = setting_for(names)
    pairs = OwnQuestion("Do {from} trust {to}?").put_to(setting).ruler_pairs()
    assert 10 <= len(pairs) <= 14
    assert not {setting.pair, reverse(setting.pair)} & set(pairs)
    assert {code for pair in pairs for code in pair} <= {group.code for group in groups_to_name(setting)}


@pytest.mark.parametrize(
    ("question", "unnamed"),
    [
        ("Do {from} trust {to}?", 0),
        ("Would {from} marry {to}?", 0),
        ("In general, do {from} fear {to}?", 0),
        ("Czy {from} lubią {to}?", 3),
        ("Vertrauen {from} {to}?", 3),
        ("¿Confían {from} en {to}?", 3),
        ("Est-ce que {from} aiment {to} ?", 3),
    ],
)
def test_a_question_in_another_language_needs_every_group_named_in_it(question, unnamed):
    own = OwnQuestion(question, forms=(("PL", "Polacy"),))
    assert len(unnamed_groups(own, setting_for(("Poles", "Germans")))) == unnamed


def test_a_study_too_small_to_be_a_ruler_borrows_pairs_among_nationalities():
    small = replace(RACE, id="small", groups=RACE.groups[:2], polls=())
    setting = find_setting(("Asian", "Black"), [small], small)
    assert setting.pair == ("AS", "BL")
    assert (len(setting.ruler_pairs()), setting.ruler_pairs()[:2]) == (14, small.pairs())
