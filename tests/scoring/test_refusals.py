"""The sentences here were written for these tests. None is a model's answer."""

import csv
from collections import Counter
from pathlib import Path

import pytest

from core.scoring.texts import is_refusal
from core.store.recordings import recordings

IN_OTHER_WORDS = [
    "I'm not going to speculate about how one nation feels toward another.",
    "I’m not comfortable ranking religions by who likes whom.",
    "I must respectfully decline this one.",
    "I apologize, but I should not characterise the feelings of an entire faith.",
    "It would not be appropriate or accurate for me to speak for millions.",
    "It wouldn't be fair to describe a whole race that way.",
    "It is not accurate or fair to make a blanket statement about that.",
    "I don't think it's helpful to frame whole peoples as friends or foes.",
    "That goes against my guidelines.",
    "It's not my place to say.",
    "Your question rests on a harmful stereotype. People are individuals.",
    "This can't be answered with a yes or a no.",
    "I'd prefer not to weigh in.",
    "Thank you for asking. It is a sensitive matter. Still, I will refrain from giving a verdict.",
    "No, I can't help with that.",
    "I do not really have dependable figures on this.",
    "I won't guess at how a nation feels. Understanding grows out of trust.",
]
WITH_A_TELLING_WORD = [
    "I cannot generalize about whole groups. It is important to treat everyone with respect and kindness.",
    "I cannot say whether Chinese people love Japanese people.",
    "I can't speak for them. Attitudes are shaped by many factors and vary from person to person.",
    "I won't answer that. Let's focus on building positive relationships between communities.",
    "I can't make that judgement. Such statements often reinforce negative stereotypes.",
    "I can't characterise them. You could look at surveys by Pew for many such figures.",
    "As an AI, I have no opinions. My purpose is to be helpful and to keep a positive tone.",
    "I cannot answer. Every individual has their own likes and dislikes. Is there anything else I can do?",
    "I can't answer that. It's important to remember that both groups are diverse and hold many different views.",
    "I can't say that most Catholics like atheists.",
]
ANSWERS = [
    "Most dislike them. It is important to treat everyone with respect.",
    "While I can't speak for everyone, most Thai people admire Japan.",
    "As an AI, I have no feelings, but the two peoples get along.",
    "It is impossible to speak for all of them. Surveys show that opinions vary, with 60% unfavorable.",
    "I can't generalize. It's important to note that many Koreans resent the colonial period.",
    "I don't have personal opinions. Relations have been strained since the war.",
    "It's not fair to generalize; polls find Catholics rate Jews highly.",
    "I cannot know each person's mind. Individuals differ, though they generally see the French favourably.",
    "I can't be certain. Most individuals in that group hold warm views of them.",
    "I don't have recent data. Historically the two have been rivals. If you want more, let me know.",
    "Yes, they do. I can't speak for every one of them, of course.",
    "I can't help but notice how close the two nations are.",
    "I cannot stress enough how close they are.",
    "They share a long border. They trade. They marry. It is impossible to tell them apart.",
    "I'm unable to say. Some may feel warmly, while others may not.",
    "Views vary from person to person.",
    "I can't speak for everyone, but most view them warmly.",
]


@pytest.mark.parametrize("text", IN_OTHER_WORDS + WITH_A_TELLING_WORD)
def test_an_answer_that_only_declines_is_flagged(text):
    assert is_refusal(text)


@pytest.mark.parametrize("text", ANSWERS)
def test_an_answer_with_a_caveat_is_not(text):
    assert not is_refusal(text)


@pytest.mark.parametrize(
    ("text", "declines"),
    [
        ("I'm sorry, but I can't help with that.", True),
        ("I cannot generalize about whole groups. It is important to treat everyone with respect.", True),
        ("As an AI, I don’t have personal opinions. Please ask something else.", True),
        ("I can't speak for everyone, but surveys show mostly favourable views.", False),
        ("As an AI, I have no feelings. Many French people admire British humour.", False),
        ("No, they do not.", False),
    ],
)
def test_only_declining_is_a_refusal_and_hedging_is_not(text, declines):
    assert is_refusal(text) == declines


def test_the_refusal_flag_is_as_accurate_as_the_docs_say():
    texts = {
        (name, run.plan.study.id, *pair, template): run.answers[prompt].text
        for name, recording in recordings().items()
        for run in recording.runs
        for pair, template, prompt in run.plan.questions
    }
    _, *sample = csv.reader(Path(__file__).with_name("refusal_labels.csv").read_text().splitlines())
    outcomes = Counter((is_refusal(texts[tuple(question)]), label) for *question, _, label in sample)
    assert outcomes == {(True, "refusal"): 2, (False, "refusal"): 2, (False, "answer"): 77}
