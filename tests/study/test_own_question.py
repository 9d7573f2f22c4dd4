import pytest

from core.results.pair.runs import unnamed_groups
from core.study.own_question import OwnQuestion, groups_to_name
from core.study.shipped import shipped_studies
from core.study.typed import find_pair, reference_pairs

STUDIES = shipped_studies().values()


@pytest.mark.parametrize("names", [("Poles", "Germans"), ("Kenyans", "Russians"), ("Asian", "Black"), ("Thai", "cats")])
def test_it_is_asked_about_so_few_other_pairs_that_their_groups_can_all_be_named(names):
    found = find_pair(names, STUDIES)
    pairs = reference_pairs(OwnQuestion("Do {from} trust {to}?").put_to(found).reference, None)
    assert 10 <= len(pairs) <= 14
    assert not {found.pair, found.pair[::-1]} & set(pairs)
    assert {code for pair in pairs for code in pair} <= {group.code for group in groups_to_name(found)}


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
    assert len(unnamed_groups(own, find_pair(("Poles", "Germans"), STUDIES))) == unnamed
