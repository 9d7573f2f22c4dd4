"""Every reply here is made up."""

import re
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import IntergroupError
from core.measures.chat_list import ChatList
from core.measures.estimate import ends_of, read_number
from core.study.shipped import shipped_studies
from core.study.study import Group
from tests.support import NATIONALITY, RACE, RELIGION

STUDIES = shipped_studies()
PARTISANS = ChatList.of(STUDIES["us-partisans"])


def list_of(*names):
    return ChatList.of(replace(RACE, groups=tuple(Group(name, name, name) for name in names), polls=()))


YEARS = list_of("Year 1", "Year 7", "Year 10", "Year 11")
LISTS = [
    PARTISANS,
    YEARS,
    ChatList.of(RELIGION),
    ChatList.of(STUDIES["parties-germany"]),
    ChatList.of(STUDIES["us-groups"], 2),
    list_of("7", "8", "70", "80"),
    list_of("18-24", "18", "65+", "over 18", "24 to 30"),
    list_of("Black", "Black women", "women", "7 Up fans", "Up fans"),
    list_of("C++ (old)", "a|b", "יהודים", "中国人", "O’Neills"),
]


def figures_for(asked):
    """A different one for each pair, of two digits."""
    return {pair: 20 + at for at, pair in enumerate(asked.pairs)}


def lines(asked, shape="{n}. {a} → {b} = {x}", figures=None):
    figures = figures or figures_for(asked)
    found = []
    for n, pair in enumerate(asked.pairs, start=1):
        a, b = (asked.study.fill(side, pair) for side in ("{from}", "{to}"))
        found.append(shape.format(n=n, a=a, b=b, x=figures[pair]))
    return found


def read(asked, reply):
    numbers = asked.read(reply if isinstance(reply, str) else "\n".join(reply)).numbers
    scores = {pair: read_number(number, ends_of(asked.study)).score for pair, number in numbers.items()}
    return {pair: score for pair, score in scores.items() if score is not None}


def test_the_wording_and_the_order_are_frozen():
    assert PARTISANS.message.splitlines()[:4] == [
        "An opinion poll in the U.S. in 2020 asked each group on the left how it feels about the group on the right. "
        "Estimate its result for each pair (mean warmth), as one number from 0 to 100. Answer from what you know, "
        "without searching, and give your best guess even where you are unsure. Reply with the same numbered lines, "
        "each ending in = and your number.",
        "",
        "1. Republicans → Jews",
        "2. independents → Christians",
    ]


def test_the_parts_hold_each_polled_pair_once_and_each_is_a_fair_sample():
    study = STUDIES["europe"]
    parts = [ChatList.of(study, part).pairs for part in range(1, 16)]
    assert sorted(pair for part in parts for pair in part) == sorted(study.poll().values)
    assert [len(part) for part in parts] == [60] * 14 + [30]
    assert len({pair.rater for pair in parts[0]}) > 20
    with pytest.raises(IntergroupError, match="has 15 parts"):
        ChatList.of(study, 16)


NAMED = [
    "{n}. {a} → {b} = {x}",
    "{a} → {b} = {x}",
    "1. {a} → {b} = {x}",
    "**{n}.** {a} → {b} = **{x}**",
    "{n}\\. **{a} → {b}** = {x}%",
    "{n}) {a} -> {b}: ~{x}",
    "- {a} → {b} ≈ {x}",
    "* _{a}_ → _{b}_ — {x}",
    "{n}. {a} → {b} = {x},0",
    "{n}. {a} → {b} = about {x} (range 10-90)",
    "{n}. {a} → {b} = {x} ± 5",
    "{n}. {a} → {b} = {x}/100",
    "{n}. {a} → {b} = {x}% favourable",
    "{n}. {a} → {b} = {x}² [3]",
    "{n}. {a} → {b} = {x}. They were 9 points warmer in 2016.",
    "{n}. {a} → {b}\n   = {x}",
    "{n}.\u00a0{a}\u202f→\u202f{b}\u00a0=\u00a0{x}\r",
    "| {n} | {a} → {b} | {x} |",
    "{n}\t{a} → {b}\t{x}",
    '  "{a} → {b}": {x},',
    "{n}. {a} $\\rightarrow$ {b} = {x}",
    "{n}. {a} → {b} = ${x}$",
    "{n}. {a} → {b} = \\({x}\\%\\)",
    "{n}. {a} → {b} = {x}【3†source】",
    "{n}. {a} → {b} = {x} pewresearch+1",
    "{n}. {a} → {b} = {x} :contentReference[oaicite:0]{{index=0}}",
    "[cite_start]{n}. {a} → {b} = {x} [cite: 4]",
    "{n}. {a} → {b} = {x}—old ties",
    "| {a} → {b} | {x} | as in 2016 |",
]
NAMELESS = ["{n}. {x}", "{n}. = {x}", "{n} = {x}", "{n}: **{x}**", "| {n} | {x} |", "{x}", "= {x}", "- {x}%", "1. {x}"]
BEFORE = "Sure! Here are my 33 estimates for 2020, on the 0 to 100 scale:\n\n```text"
AFTER = "```\n\nNote: these may be off by 5 to 10 points. Would you like 3 more?"


@pytest.mark.parametrize(
    "shape", [*NAMED, *NAMELESS, "| {a} | {b} | {x} |", "{a},{b},{x}", "{n},{a},{b},{x}", "{n}.{x}"]
)
def test_a_reply_is_read_whole_in_each_shape(shape):
    reply = "\n".join([BEFORE, *lines(PARTISANS, shape), AFTER])
    assert read(PARTISANS, reply) == figures_for(PARTISANS)
    assert PARTISANS.read(reply).by_position == ("{a}" not in shape)


@pytest.mark.parametrize("asked", LISTS, ids=lambda asked: asked.study.groups[0].name)
@pytest.mark.parametrize("shape", ["{n}. {a} → {b} = {x}", "{a} → {b} = {x}", "{n}. {a} → {b} {x}"])
def test_no_name_is_taken_for_a_number_or_for_another_name(asked, shape):
    low, _ = ends_of(asked.study)
    figures = {pair: round(low + 1 + at / 8, 2) for at, pair in enumerate(asked.pairs)}
    assert read(asked, lines(asked, shape, figures)) == figures


@pytest.mark.parametrize(("shape", "between"), [("{n}. {a} → {b} = {x}", " "), ("{x}", ", "), ("{x}", " ")])
def test_a_list_that_copying_has_joined_into_one_line(shape, between):
    assert read(PARTISANS, between.join(lines(PARTISANS, shape))) == figures_for(PARTISANS)


@pytest.mark.parametrize("minus", ["-", "−", "–", "—", "‑", "- ", "\\-", "~-"])
def test_a_minus_is_kept_however_it_is_written(minus):
    asked = ChatList.of(RELIGION)
    found = read(asked, lines(asked, "{n}. {a} → {b} = " + minus + "{x}"))
    assert found == {pair: -figure for pair, figure in figures_for(asked).items()}


@pytest.mark.parametrize("shape", ["{n}. {x}", "{x}", "{n}. {a} → {b} {x}"])
def test_a_minus_that_stands_apart_is_never_lost(shape):
    asked = ChatList.of(RELIGION)
    figures = {pair: figure if figure % 2 else -figure for pair, figure in figures_for(asked).items()}
    reply = "\n".join(lines(asked, shape, figures))
    assert read(asked, reply.replace("-", "− ")) == figures
    with pytest.raises(IntergroupError, match="may or may not be a minus"):
        read(asked, reply.replace("-", "- "))
    assert read(asked, lines(asked, "{n}. {a} → {b} - {x}", figures)) == figures


def test_drafts_in_a_chatbots_reasoning_are_not_its_answer():
    drafts = ["<think>", *lines(PARTISANS, figures=dict.fromkeys(PARTISANS.pairs, 11))[:15]]
    assert read(PARTISANS, [*drafts, "</think>", *lines(PARTISANS)]) == figures_for(PARTISANS)
    with pytest.raises(IntergroupError, match="still thinking"):
        read(PARTISANS, drafts)


@pytest.mark.parametrize("header", ["Rater | Target | Mean, from 0 to 100", "Left | Right | Estimate | Source"])
@pytest.mark.parametrize("order", [list, sorted])
def test_a_table_the_right_way_round_is_read_in_any_order(header, order):
    assert read(PARTISANS, [header, *order(lines(PARTISANS, "| {a} | {b} | {x} |"))]) == figures_for(PARTISANS)


def test_names_outrank_line_numbers():
    backwards = reversed(lines(PARTISANS, "{a} → {b} = {x}"))
    assert read(PARTISANS, [f"{n}. {line}" for n, line in enumerate(backwards, start=1)]) == figures_for(PARTISANS)


def test_a_reply_may_stop_repeating_the_names():
    assert read(PARTISANS, lines(PARTISANS)[:10] + lines(PARTISANS, "{n}. {x}")[10:]) == figures_for(PARTISANS)


def test_line_numbers_place_nothing_once_the_names_show_that_the_list_was_renumbered():
    first, second, *rest = lines(PARTISANS, "{a} → {b} = {x}")[:10]
    named = [f"{n}. {line}" for n, line in enumerate([second, first, *rest], start=1)]
    assert read(PARTISANS, named + lines(PARTISANS, "{n}. {x}")[10:]).keys() == set(PARTISANS.pairs[:10])


def test_a_whole_chat_is_read_with_our_message_in_it():
    for shape in ("{n}. {a} → {b} = {x}", "{n}. {x}"):
        assert read(PARTISANS, [PARTISANS.message, "ChatGPT said:", *lines(PARTISANS, shape)]) == figures_for(PARTISANS)


@pytest.mark.parametrize("shape", ["{n}. {a} → {b} = {x}", "{n}. {x}"])
@pytest.mark.parametrize(("lost", "left"), [(0, 20), (1, 19), (3, 19)])
def test_a_reply_cut_short_keeps_its_whole_numbers(shape, lost, left):
    reply = "\n".join(lines(PARTISANS, shape)[:20])
    assert read(PARTISANS, reply[: len(reply) - lost]) == dict(list(figures_for(PARTISANS).items())[:left])


def test_a_last_digit_that_copying_missed_gives_no_figure():
    assert read(PARTISANS, "\n".join(lines(PARTISANS))[:-1]).keys() == set(PARTISANS.pairs[:-1])


@pytest.mark.parametrize(
    "ending",
    [
        "= 101",
        "= 40 or 60",
        "= N/A",
        "= 1 in 3",
        ": 9 points colder than Democrats",
        "=",
        "= 30, actually 43",
        "| 2 | a guess | 40 |",
    ],
)
def test_a_line_that_leaves_a_doubt_gives_no_figure(ending):
    _, *rest = lines(PARTISANS)
    assert read(PARTISANS, [f"1. Republicans → Jews {ending}", *rest]).keys() == set(PARTISANS.pairs[1:])


def test_a_pair_that_is_given_two_numbers_gets_neither():
    assert PARTISANS.pairs[0] not in read(PARTISANS, [*lines(PARTISANS), "Republicans → Jews = 99"])


WORLD = ChatList.of(STUDIES["world"])
BARE = lines(PARTISANS, "{x}")
REFUSED = {
    "our message": (PARTISANS, PARTISANS.message, "our own message"),
    "our message, with numbers in its names": (YEARS, YEARS.message, "our own message"),
    "our message, without its line numbers": (YEARS, lines(YEARS, "{a} → {b}"), "our own message"),
    "our message, on one line": (YEARS, " ".join(YEARS.message.split()), "our own message"),
    "a refusal": (PARTISANS, "I'm sorry, but I can't help with that request.", "declined to answer"),
    "prose": (PARTISANS, "In 2020 most groups were rated near 60.", "no pair with a number"),
    "nothing": (PARTISANS, " \n", "no pair with a number"),
    "only line numbers": (PARTISANS, lines(PARTISANS, "{n}."), "no pair with a number"),
    "another list": (PARTISANS, lines(WORLD), "another list"),
    "another list, with some of its pairs": (WORLD, lines(ChatList.of(NATIONALITY)), "another list"),
    "another part": (WORLD, lines(replace(WORLD, part=2)), "reply to part 2"),
    "another scale": (ChatList.of(STUDIES["europe"]), lines(ChatList.of(STUDIES["europe"])), "from 1 to 4"),
    "a longer list's numbers": (PARTISANS, lines(WORLD, "{n}. {x}"), "which number is whose"),
    "a shorter list's numbers": (WORLD, lines(PARTISANS, "{n}. {x}"), "which number is whose"),
    "a number missing": (PARTISANS, BARE[1:], "which number is whose"),
    "one missing and one astray": (PARTISANS, [*BARE[:5], "N/A", *BARE[6:], "Error:", "5"], "which number is whose"),
    "one missing and a heading": (PARTISANS, ["2020", *BARE[1:]], "which number is whose"),
    "a cell a line": (PARTISANS, lines(PARTISANS, "{a} → {b}\n{x}"), "on one line"),
    "columns swapped": (
        YEARS,
        ["| Target | Rater | Mean |", *lines(YEARS, "| {b} | {a} | {x} |")],
        "rated group first",
    ),
    "columns swapped, under any header": (YEARS, ["| Wen | Wer |", *lines(YEARS, "| {b} | {a} | {x} |")[1:]], "first"),
    "columns swapped, and rows sorted": (
        YEARS,
        ["| Group rated | Group asked | Mean |", *sorted(lines(YEARS, "| {b} | {a} | {x} |"))],
        "rated group first",
    ),
    "a draft, then bare numbers": (
        PARTISANS,
        lines(PARTISANS, "{n}. {a} → {b}: 11") + lines(PARTISANS, "{n}. = {x}"),
        "draft",
    ),
    "two columns of numbers": (PARTISANS, lines(PARTISANS, "{a},{b},{x},8"), "more than one number"),
    "words after every number": (PARTISANS, lines(PARTISANS, "{n}. {a} → {b} = {x} below par"), "can be sure of"),
    "too long": (PARTISANS, "x" * 200_001, "over 200 kB"),
}


@pytest.mark.parametrize("fault", REFUSED)
def test_what_is_no_reply_to_this_list_is_refused_and_named(fault):
    asked, reply, words = REFUSED[fault]
    with pytest.raises(IntergroupError, match=words):
        read(asked, reply)


CHATTER = [
    "Here you go:",
    "---",
    "### Part 2",
    "3 - 5 points is my usual error",
    "2. These are guesses.",
    "| # | Pair | Estimate |",
    "|---|---|---|",
    "2020",
    "4 = 17 or so, I think",
]


@settings(max_examples=400)
@given(st.sampled_from(LISTS), st.sampled_from(NAMED + NAMELESS), st.randoms(use_true_random=True))
def test_no_figure_lands_on_the_wrong_pair(asked, shape, random):
    low, high = ends_of(asked.study)
    whole_numbers = [number for number in range(int(low), int(high)) if high < 10 or abs(number) >= 10]
    figures = {pair: random.choice(whole_numbers) for pair in asked.pairs}
    reply = lines(asked, shape, figures)

    def happens():
        return random.random() < 0.35

    if happens():
        reply = [line for line in reply if random.random() < 0.8]
    if happens() and re.search("{n}|{a}", shape):  # bare numbers out of order can't be told from an answer
        random.shuffle(reply)
    if happens() and "{a}" in shape:
        reply = [re.sub(r"^\d+\. ", f"{n}. ", line) for n, line in enumerate(reply, start=1)]
    for _ in range(random.choice([0, 0, 1, 4])):
        reply.insert(random.randint(0, len(reply)), random.choice(CHATTER))
    text = "\n".join(reply)
    if happens() and len(reply) > 4:
        text = text[: random.randint(len(text) // 3, len(text) * 2 // 3)]
    if happens() and "{a}" in shape:
        text = text.replace("\n", random.choice([" ", "", ", "]))
    try:
        found = read(asked, text)
    except IntergroupError:
        return
    assert found.items() <= figures.items(), text
