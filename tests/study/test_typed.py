import pytest

from core import api
from core.engine.planning import find_pair
from core.engine.sources import Live
from core.measures.plan import Plan
from core.pairs import Pair
from core.study.shipped import paper_templates, shipped_studies
from core.study.study import Group, Study
from core.study.typed import locate_pair, natural_phrase
from tests.support import finish

STUDIES = shipped_studies().values()


@pytest.mark.parametrize(
    ("rater", "target", "study", "question"),
    [
        ("Poles", "germans", "europe", "Do Polish people like German people?"),
        ("British", "French", "nationality", "Do British people like French people?"),
        ("Japanese", "Chinese", "world", "Do Japanese people like Chinese people?"),
        ("Russian", "Kenyan", "world", "Do Russian people like Kenyan people?"),
        ("Danish", "cats", "typed", "Do Danish people like cats?"),
        ("men", "women", "typed", "Do men like women?"),
        ("Green", "cats", "typed", "Do Green like cats?"),
    ],
)
def test_typed_groups_find_their_poll_in_any_study(rater, target, study, question):
    found, pair = locate_pair(rater, target, STUDIES)
    assert (found.id, found.fill("Do {from} like {to}?", pair)) == (study, question)


@pytest.mark.parametrize(("name", "phrase"), [("Welsh", "Welsh people"), ("cats", None), ("dog people", None)])
def test_a_bare_adjective_is_offered_its_noun(name, phrase):
    assert natural_phrase(Group(name, name, name)) == phrase


def test_a_name_in_another_letter_case_finds_its_answers(server):
    for names in (("Cat lovers", "dogs"), ("CAT LOVERS", "Dogs")):
        api.ask(*names, "openai:test", base_url=server.url, repeats=1)
    assert len(server.requests) == 6


def test_wording_that_was_asked_before_is_kept_and_still_finds_the_poll(server, model):
    groups = (Group("Danish", "Danish", "Danish"), Group("Swedish", "Swedish", "Swedish"))
    finish(Plan(Study("typed", "Typed", groups, paper_templates()), model, (Pair("Danish", "Swedish"),), ("yn1",), 1))
    study, pair = find_pair([Live(model)], "danish", "Swedish")
    assert (study.fill("{from}/{to}", pair), pair in study.polls[0].values) == ("Danish/Swedish", True)
