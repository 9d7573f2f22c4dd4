from dataclasses import replace

import pytest

from core.measures.plan import Plan
from core.models.model import Model
from core.pairs import Pair
from core.study import library
from core.study.shipped import shipped_studies
from tests.support import RACE


@pytest.mark.parametrize(
    ("name", "pairs"),
    [
        ("europe", 870),
        ("world", 114),
        ("us-groups", 266),
        ("parties-germany", 42),
        ("parties-britain", 25),
        ("us-partisans", 33),
    ],
)
def test_a_further_study_asks_exactly_its_polled_pairs_and_names_its_source(name, pairs):
    study = shipped_studies()[name]
    [poll] = study.polls
    assert (len(study.pairs()), set(study.pairs())) == (pairs, set(poll.values))
    assert poll.source and poll.caveats


def test_a_long_phrase_has_a_possessive_that_is_english():
    plan = Plan(shipped_studies()["parties-britain"], Model("openai", "test"), (Pair("LAB", "GRN"),), ("wh1",), 1)
    assert (
        plan.prompts[0].text
        == "In Britain, what are Labour Party supporters' feelings on supporters of the Green Party?"
    )


def test_a_users_study_keeps_an_id_and_title_that_a_shipped_study_now_has_too(home):
    own = replace(RACE, id="europe", title="Trust in Europe")
    (home / "studies").mkdir(parents=True)
    (home / "studies" / "europe.json").write_bytes(library.export_study(own))
    assert library.find_study("europe") == library.find_study("Trust in Europe") == own
    assert library.save(replace(own, prefix="Here, ")).id == "europe"
    moved = library.find_study("shipped_europe")
    assert (len(moved.groups), library.is_shipped(moved), library.is_shipped(own)) == (30, True, False)
