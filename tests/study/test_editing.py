from dataclasses import replace

import pytest

from core.errors import IntergroupError
from core.pairs import Pair
from core.polls import drafts as poll_drafts
from core.polls.reader import read_poll
from core.store import draft_files
from core.study import drafts, library, revisions
from core.study.revisions import Rulings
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


def edited(study, rulings=None, **first_group):
    draft = drafts.draft_of(study)
    draft = replace(draft, groups=(replace(draft.groups[0], **first_group), *draft.groups[1:]))
    return revisions.revised(study, drafts.study_of(draft, study), rulings or Rulings(), draft.only_listed_pairs)


@pytest.mark.parametrize("study", [FULL, *shipped_studies().values()], ids=lambda study: study.id)
def test_a_study_comes_through_the_editor_whole(study):
    assert edited(study) == study


def test_a_renamed_group_takes_its_phrase_along_and_answers_to_its_old_code_and_name():
    after = edited(RACE, name="Asian American")
    assert (
        after.question(after.templates[3], Pair("AS", "BL"))
        == "In the U.S., do Asian American people like Black people?"
    )
    assert after.polls == RACE.polls
    assert read_poll(b"from,to,value\nAS,BL,1\nBlack,Asian,2", after).values == {("AS", "BL"): 1, ("BL", "AS"): 2}
    assert edited(RACE, Rulings(phrases={"AS": "Asian people"}), name="East").groups[0].phrase == "Asian people"


def test_another_group_inherits_no_figure_and_no_name_but_is_still_asked():
    after = edited(FULL, Rulings(["AS"]), name="Irish")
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
