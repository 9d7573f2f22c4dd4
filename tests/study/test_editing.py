from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from core.errors import IntergroupError
from core.pairs import Pair
from core.polls import drafts as poll_drafts
from core.polls.choices import Choices
from core.polls.reader import read_poll
from core.store import draft_files
from core.study import drafts, library, revisions
from core.study.drafts import GroupRow, TemplateRow
from core.study.merging import clashes, merge
from core.study.shipped import shipped_studies
from core.study.study import DirectQuestion, Group, Poll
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
    return revisions.revised(study, drafts.study_of(draft, study), now_others, draft.only_listed_pairs)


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
    assert read_poll(b"from,to,value\nAS,BL,1\nBlack,Asian,2", after).values == {("AS", "BL"): 1, ("BL", "AS"): 2}


def test_another_group_inherits_no_figure_and_no_name_but_is_still_asked():
    after = edited(FULL, ["AS"], name="Irish")
    assert [after.find_group(name) for name in ("AS", "Asian", "Asians")] == [None] * 3
    assert (after.polls[0].cells, after.polls[0].respondents) == ((("BL", "WH", 2),), (("BL", "WH", 8),))
    assert after.pairs() == (("Irish", "BL"), ("BL", "WH"))


def test_an_edited_poll_keeps_its_credit_and_the_counts_of_unchanged_figures():
    draft = poll_drafts.draft_of(FULL, COUNTED)
    draft = replace(draft, typed=(draft.typed[0], replace(draft.typed[1], value="3")))
    poll = poll_drafts.poll_of(draft, read_poll(draft.content("type"), FULL))
    expected = replace(COUNTED, cells=(("AS", "BL", 61.833), ("BL", "WH", 3)), respondents=(("AS", "BL", 9),))
    assert poll_drafts.edited_poll(FULL, COUNTED, poll) == expected


def test_a_study_of_its_polled_pairs_gains_the_pairs_of_a_new_poll():
    library.add_poll(library.save(FULL), Poll("", "More", "%", (("AS", "WH", 1.0),)))
    assert len(library.find_study("full").pairs()) == 3


def test_a_stale_copy_never_overwrites_a_newer_study():
    stale = library.save(FULL)
    library.save(replace(stale, prefix="In Canada, "))
    with pytest.raises(IntergroupError, match="changed in another tab"):
        library.remove_poll(stale, COUNTED)
    assert library.find_study("full") == replace(FULL, prefix="In Canada, ")


def test_a_draft_holds_only_its_edits_and_knows_when_the_stored_study_has_overtaken_one():
    stored, file = library.save(FULL), draft_files.of_study("full")
    file.change(prefix="In Peru, ")
    library.save(replace(stored, title="Fuller"))
    assert (file.read().title, file.read().prefix, file.overtaken()) == ("Fuller", "In Peru, ", [])
    library.save(replace(stored, prefix="In Chile, "))
    file.change(title="Fullest")
    assert file.overtaken() == ["prefix"]
    file.change(prefix="In Chile, ", title="Full")
    assert not file.exists


A, B, C = (GroupRow(code, code.lower(), f"{code} people") for code in "ABC")
NEW, NEWER = GroupRow(name="d"), GroupRow(name="e")
MERGES = {
    "other rows": ((replace(A, name="x"), B), (A, replace(B, name="y")), (replace(A, name="x"), replace(B, name="y"))),
    "one row's cells": ((replace(A, name="x"), B), (replace(A, phrase="y"), B), (GroupRow("A", "x", "y"), B)),
    "two new rows": ((A, B, NEW), (A, B, NEWER), (A, B, NEWER, NEW)),
    "the same new row": ((A, B, NEW), (A, B, NEW, C), (A, B, NEW, C)),
    "a deleted row above an edit": ((A, replace(B, name="y")), (B,), (replace(B, name="y"),)),
    "an edit of a deleted row": ((A, replace(B, name="y")), (A, NEW), (A, replace(B, name="y"), NEW)),
}


@pytest.mark.parametrize("case", MERGES)
def test_two_edits_of_a_table_are_merged_by_row(case):
    mine, theirs, both = MERGES[case]
    assert (merge((A, B), mine, theirs), clashes((A, B), mine, theirs)) == (both, False)


def test_only_one_cell_changed_two_ways_is_a_clash_and_either_side_keeps_the_other_edits():
    mine, theirs = (replace(A, name="x"), B), (replace(A, name="y"), B, C)
    assert clashes((A, B), mine, theirs)
    assert (merge((A, B), mine, theirs), merge((A, B), mine, theirs, keep_mine=False)) == ((*mine, C), theirs)


@given(st.lists(st.tuples(st.sampled_from(["", "mine", "theirs"]), st.sampled_from(["wh", "yes-no"])), max_size=8))
def test_rewordings_of_different_templates_all_survive(edits):
    def table(*sides):
        return tuple(TemplateRow(f"{at} {by if by in sides else ''}", kind) for at, (by, kind) in enumerate(edits))

    assert merge(table(), table("mine"), table("theirs")) == table("mine", "theirs")


def test_a_draft_of_one_row_shows_what_was_saved_in_another():
    stored, file = library.save(FULL), draft_files.of_study("full")
    first, *others = file.read().groups
    file.change(groups=(replace(first, name="East"), *others))
    library.save(replace(stored, groups=(*FULL.groups[:2], replace(FULL.groups[2], name="West"))))
    assert ([row.name for row in file.read().groups], file.overtaken()) == (["East", "Black", "West"], [])


def test_a_first_version_drafts_choices_belong_to_the_way_that_was_begun():
    draft = poll_drafts.PollDraft(pasted="from,to,value", choices=Choices(swap=True))
    assert (draft.choices_for("paste"), draft.choices_for("type")) == (Choices(swap=True), None)
