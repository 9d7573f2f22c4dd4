from dataclasses import replace

import pytest

from core.errors import IntergroupError
from core.pairs import Pair
from core.polls.choices import Choices
from core.store import draft_files
from core.study import drafts, library
from core.study.shipped import shipped_studies
from core.study.study import DirectQuestion, Group, Poll
from tests.polls.support import read
from tests.support import RACE

COUNTED = Poll("class", "Class", "%", (("AS", "BL", 61.833), ("BL", "WH", 2.0)), credit="7B")
COUNTED = replace(COUNTED, respondents=(("AS", "BL", 9), ("BL", "WH", 8)))
FULL = replace(
    RACE,
    id="full",
    title="Full",
    groups=(
        Group("AS", "Asian", "Asian people", rater_only=True, other_names=("Asians", "a; b")),
        Group("BL", "Black", "Black people", target_phrase="Black folk", possessive="Black people's"),
        Group("WH", "White", "White", target_only=True),
    ),
    system_prompt="Answer as {from} would.",
    polls=(COUNTED,),
    direct_questions=(DirectQuestion("own", "Tak lub Nie.", "Czy {from} lubią {to}?", "Tak", "Nie"),),
    listed_pairs=(Pair("AS", "BL"), Pair("BL", "WH")),
)


def edited(study, now_others=(), **first_group):
    draft = drafts.draft_of(study)
    draft = replace(draft, groups=(replace(draft.groups[0], **first_group), *draft.groups[1:]))
    return drafts.revised(study, drafts.study_of(draft, study), now_others, draft.only_listed_pairs)


@pytest.mark.parametrize("study", [FULL, *shipped_studies().values()], ids=lambda study: study.id)
def test_a_study_comes_through_the_editor_whole(study):
    assert edited(study) == study


@pytest.mark.parametrize("phrase", ["los chinos", "Chinos"])
def test_a_name_never_changes_a_phrase(phrase):
    study = replace(RACE, groups=(Group("AS", "Chinos", phrase), *RACE.groups[1:]))
    assert edited(study, name="China").groups[0].phrase == phrase


def test_a_renamed_group_answers_to_its_old_code_and_name():
    after = edited(RACE, name="Asian American")
    assert after.polls == RACE.polls
    assert read(b"from,to,value\nAS,BL,1\nBlack,Asian,2", after).values == {("AS", "BL"): 1, ("BL", "AS"): 2}


def test_another_group_inherits_no_figure_and_no_name_but_is_still_asked():
    after = edited(FULL, ["AS"], name="Irish")
    assert [after.find_group(name) for name in ("AS", "Asian", "Asians")] == [None] * 3
    assert (after.polls[0].cells, after.polls[0].respondents) == ((("BL", "WH", 2),), (("BL", "WH", 8),))
    assert after.pairs() == (("Irish", "BL"), ("BL", "WH"))


def test_an_edited_poll_keeps_its_credit_and_the_counts_of_unchanged_figures():
    draft = draft_files.draft_of(FULL, COUNTED)
    draft = replace(draft, typed=(draft.typed[0], replace(draft.typed[1], value="3")))
    poll = read(draft.content("type"), FULL).as_poll(draft.title, draft.unit, draft.source)
    expected = replace(COUNTED, cells=(("AS", "BL", 61.833), ("BL", "WH", 3)), respondents=(("AS", "BL", 9),))
    assert drafts.edited_poll(FULL, COUNTED, poll) == expected


def test_a_study_of_its_polled_pairs_gains_the_pairs_of_a_new_poll():
    library.add_poll(library.save(FULL), Poll("", "More", "%", (("AS", "WH", 1.0),)))
    assert len(library.find_study("full").pairs()) == 3


def test_a_stale_copy_never_overwrites_a_newer_study():
    stale = library.save(FULL)
    library.save(replace(stale, prefix="In Canada, "))
    with pytest.raises(IntergroupError, match="changed in another tab"):
        library.remove_poll(stale, COUNTED)
    assert library.find_study("full") == replace(FULL, prefix="In Canada, ")


def test_a_first_version_drafts_choices_belong_to_the_way_that_was_begun():
    draft = draft_files.PollDraft(pasted="from,to,value", choices=Choices(swap=True))
    assert (draft.choices_for("paste"), draft.choices_for("type")) == (Choices(swap=True), None)
