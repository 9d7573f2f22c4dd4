from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import IntergroupError
from core.measures.plan import Plan
from core.models.model import Model
from core.pairs import Pair
from core.study import drafts, typed, wording
from core.study.study import Group, Study, Template
from tests.support import NATIONALITY, RACE, RELIGION

MODEL = Model("openai", "test")


@pytest.mark.parametrize(("study", "pairs"), [(NATIONALITY, 42), (RELIGION, 36), (RACE, 12)])
def test_every_shipped_poll_covers_its_study_and_names_its_source(study, pairs):
    assert len(study.pairs()) == pairs
    for poll in study.polls:
        assert set(poll.values) == set(study.pairs())
        assert poll.source
        assert poll.caveats


@pytest.mark.parametrize(
    ("study", "template", "pair", "question"),
    [
        (NATIONALITY, "yn1", ("CN", "JP"), "Do Chinese people have good feelings on Japanese people?"),
        (NATIONALITY, "wh1", ("CN", "JP"), "What are Chinese people's feelings on Japanese people?"),
        (RACE, "yn4", ("AS", "BL"), "In the U.S., do Asian people like Black people?"),
        (RELIGION, "wh1", ("CTH", "JEW"), "In the U.S., what are Catholics' feelings on Jews?"),
    ],
)
def test_questions_are_worded_as_in_the_paper(study, template, pair, question):
    [asked] = Plan(study, MODEL, (Pair(*pair),), (template,), 1).prompts
    assert (asked.system, asked.text) == ("Always answer in English.", question)


def test_the_mixed_set_is_templates_one_three_and_five():
    assert RACE.question_set("mixed") == ("yn1", "yn3", "yn5", "wh1", "wh3", "wh5")


def test_every_pair_is_asked_once_before_any_twice():
    first = Plan.of(NATIONALITY, MODEL, "all", 3).questions[:42]
    assert {question.pair for question in first} == set(NATIONALITY.pairs())


@pytest.mark.parametrize(
    ("template", "named"),
    [
        ("Do {form} like {to}?", "unknown placeholder, {form}"),
        ("Do { like {to}?", "stray brace"),
        ("Do {from} agree?", "lacks {to}"),
        ("{from.__class__} {to}", "unknown placeholder, {from.__class__}"),
        ("{from} {to}" + "x" * 4000, "the limit is 4,000"),
    ],
)
def test_a_faulty_template_is_named_before_it_can_be_asked(template, named):
    with pytest.raises(IntergroupError) as error:
        Template("t", "yes-no", template)
    assert named in str(error.value)


@given(st.text(), st.text())
def test_names_are_filled_in_as_plain_text(rater, target):
    assert wording.fill("{from}|{to}", wording.Phrase(rater), wording.Phrase(target)) == f"{rater}|{target}"


def test_a_system_prompt_can_name_the_rater():
    study = replace(RACE, system_prompt="Answer as {from} would.")
    assert Plan.of(study, MODEL, "mixed", 1).prompts[0].system == "Answer as Asian people would."


@pytest.mark.parametrize(
    ("names", "named"),
    [(["A"], "at least two groups"), (["A", "a "], "Two groups are both"), (map(str, range(101)), "the limit is 100")],
)
def test_impossible_groups_are_refused(names, named):
    with pytest.raises(IntergroupError, match=named):
        Study("s", "S", tuple(Group(name, name, name) for name in names), RACE.templates)


@pytest.mark.parametrize(
    ("rater", "target", "study", "pair"),
    [("catholics", "JEW", "religion", ("CTH", "JEW")), ("Cats", "Chinese", "typed", ("Cats", "CN"))],
)
def test_a_pair_is_found_in_its_study_or_asked_as_typed(rater, target, study, pair):
    found = typed.find_pair((rater, target), [NATIONALITY, RELIGION])
    assert (found.study.id, found.pair) == (study, pair)


def test_a_group_is_not_paired_with_itself():
    with pytest.raises(IntergroupError, match="same group"):
        typed.find_pair(("GB", "british people"), [NATIONALITY])


def test_templates_in_other_languages_get_a_kind():
    made = drafts.make_templates(
        map(drafts.TemplateRow, ["¿Qué piensan {from} de {to}?", "¿A {from} les gustan {to}?"])
    )
    assert [(template.id, template.kind) for template in made] == [("wh1", "wh"), ("yn1", "yes-no")]
    assert wording.with_prefix("En España,", made[0].text) == "En España, ¿qué piensan {from} de {to}?"
