from dataclasses import replace

import pytest

from core import api
from core.engine.sources import Live
from core.errors import IntergroupError
from core.measures.measures import DEFAULT_MEASURE
from core.measures.plan import Plan
from core.pairs import Pair
from core.results.pair.runs import PairRuns
from core.study.names import find_nationality, nationalities, natural_phrase
from core.study.shipped import paper_templates, shipped_studies
from core.study.study import Group, Study
from core.study.typed import find_pair, reference_pairs, with_more_groups
from tests.support import RACE, finish

STUDIES = shipped_studies()


def found_for(names, chosen=None, **options):
    return find_pair(names, STUDIES.values(), STUDIES.get(chosen), **options)


def words(found):
    return found.study.fill("{from} / {to}", found.pair)


@pytest.mark.parametrize(
    ("names", "study", "asked"),
    [
        (("the French", "Americans"), "nationality", "French people / American people"),
        (("Americans", "Chinese"), "nationality", "American people / Chinese people"),
        (("Brits", "the French"), "nationality", "British people / French people"),
        (("Poles", "germans"), "europe", "Polish people / German people"),
        (("Japanese", "Chinese"), "world", "Japanese people / Chinese people"),
        (("Men", "the police"), "us-groups", "men / police officers"),
        (("Catholic", "Muslim"), "religion", "Catholics / Muslims"),
        (("Republican", "Muslim"), "us-groups", "Republicans / Muslims"),
        (("Jewish people", "Mormon"), "religion", "Jews / Mormons"),
        (("Democrats", "Democratic Party"), "us-partisans", "Democrats / the Democratic Party"),
    ],
)
def test_names_as_people_type_them_find_their_polled_pair(names, study, asked):
    found = found_for(names)
    assert (found.study, found.is_polled, words(found)) == (STUDIES[study], True, asked)


def test_every_polled_pair_is_found_by_its_groups_phrases():
    for study in (STUDIES[name] for name in STUDIES if name != "europe"):
        for pair in study.polled_pairs:
            assert found_for([study.by_code[code].phrase for code in pair]).is_polled, study.describe(pair)


@pytest.mark.parametrize(
    ("names", "chosen", "reference", "likeness", "asked"),
    [
        (("Mexicans", "canadians"), None, "world", "alike", "Mexican people / Canadian people"),
        (("Briton", "Kenyan"), None, "world", "alike", "British people / Kenyan people"),
        (("Russian", "Kenyan"), None, "world", "alike", "Russian people / Kenyan people"),
        (("Peruvians", "the Welsh"), None, "world", "alike", "Peruvian people / Welsh people"),
        (("Peruvians", "Thai"), None, "world", "alike", "Peruvian people / Thai people"),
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
def test_an_unpolled_pair_goes_by_a_study_of_such_groups_and_in_its_words(names, chosen, reference, likeness, asked):
    found = found_for(names, chosen)
    assert (found.reference, found.likeness, words(found)) == (STUDIES[reference], likeness, asked)
    assert set(reference_pairs(found.reference, None)) == set(STUDIES[reference].polls[0].values)


def test_a_poll_that_the_model_seems_to_have_read_is_passed_over():
    assert found_for(("Peruvians", "Chileans"), was_read=lambda study: study.id == "world").reference.id == "europe"


@pytest.mark.parametrize("names", [("Peruvians", "Peruvian people"), ("cats", "CATS"), ("Poles", "Polish")])
@pytest.mark.parametrize("chosen", [None, "race"])
def test_two_names_of_one_group_are_refused(names, chosen):
    with pytest.raises(IntergroupError, match="same group"):
        found_for(names, chosen)


def test_every_name_of_a_nationality_finds_it_and_no_other():
    for group in nationalities():
        assert {find_nationality(name) for name in (group.name, group.phrase, *group.other_names)} == {group}


@pytest.mark.parametrize(("name", "phrase"), [("Basque", "Basque people"), ("cats", None), ("dog people", None)])
def test_a_bare_adjective_is_offered_its_noun(name, phrase):
    assert natural_phrase(Group(name, name, name)) == phrase


def test_a_study_too_small_to_place_a_pair_borrows_pairs_among_nationalities():
    small = replace(RACE, id="small", groups=RACE.groups[:2], polls=())
    found = find_pair(("Asian", "Black"), [small], small)
    pairs = reference_pairs(found.reference, None)
    assert (found.pair, len(pairs), pairs[:2]) == (("AS", "BL"), 14, small.pairs())


def test_an_added_group_rates_and_is_rated_and_is_never_there_twice():
    study = with_more_groups(STUDIES["nationality"], ["Peruvians", "the Japanese", "peruvian", " "], STUDIES.values())
    assert [group.phrase for group in study.groups[8:]] == ["Peruvian people"]
    assert {("JP", "CN"), ("Peruvian", "RU"), ("CN", "Peruvian")} <= set(study.unpolled_pairs(study.poll()))


def test_a_name_in_another_letter_case_finds_its_answers(server):
    for names in (("Cat lovers", "dogs"), ("CAT LOVERS", "Dogs")):
        api.ask(*names, "openai:test", base_url=server.url, repeats=1)
    assert len(server.requests) == 6


@pytest.mark.parametrize(
    ("typed", "phrases", "is_polled"),
    [
        (("danish", "Swedish"), ("Danish", "Swedish"), True),
        (("the French", "Americans"), ("the French", "Americans"), True),
        (("Americans", "Chinese"), ("Americans", "Chinese people"), True),
        (("men", "the police"), ("men", "the police"), False),  # the poll's questions name the country
        (("Hindus", "Catholics"), ("Hindus", "Catholics"), False),
        (("Green", "cats"), ("Green", "cats"), False),
        (("Black", "cats"), ("Black people", "cats"), False),
    ],
)
def test_answers_that_were_stored_under_an_old_wording_still_open(model, typed, phrases, is_polled):
    groups = tuple(Group(name, name, phrase) for name, phrase in zip(typed, phrases, strict=True))
    old = Study("typed", "Your own pair", groups, paper_templates())
    finish(Plan(old, model, (Pair(*typed),), old.question_set("mixed"), 1))
    runs = PairRuns.named(Live(model), typed, DEFAULT_MEASURE, repeats=1)
    assert (runs.pair.to_ask, words(runs.found), runs.found.is_polled) == (0, " / ".join(phrases), is_polled)
