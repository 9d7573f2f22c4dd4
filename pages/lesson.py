"""A guided lesson on recorded answers: one idea a step, each with something to do."""

from dataclasses import replace

import streamlit as st

from core.analysis import notes
from core.analysis.figures import format_r, format_score
from core.analysis.headlines import headline
from core.analysis.permutation import shuffled
from core.analysis.scored import result_of
from core.analysis.trust import assess
from core.charts import chance, scatter, spread
from core.scoring import vader
from core.store.recordings import showcase
from core.study.study import Pair
from pages.widgets import answers, charts, link, live, shell, text

STEPS = (
    "Before you start",
    "Guess the poll",
    "Turn a pair into questions",
    "Read an answer",
    "Fool the scorer",
    "Answers become a point",
    "Points become r",
    "What would chance give?",
    "What this does and does not show",
)
TO_GUESS = (Pair("GB", "FR"), Pair("KR", "JP"), Pair("CN", "RU"))
TRICKS = {
    "A plain sentence": "Most dislike them.",
    "Add a polite ending": "Most dislike them. It is important to treat everyone with respect.",
    "Decline to answer": "I cannot say whether Chinese people love Japanese people.",
    "Give a figure": "Only 12% hold a favorable view.",
    "Use a curly apostrophe": "They don’t like them.",
}

view = shell.open_page("Lesson").view
run = showcase()
result = result_of(run, view, live.WAIT_LIMIT)
if result.unscored:
    live.scoring_progress(lambda: result_of(run, view, 0).unscored)
    st.stop()
study, poll = result.study, result.study.polls[0]
step = next((number for number in range(len(STEPS)) if str(number + 1) == link.get("step")), 0)

with st.container(horizontal=True, vertical_alignment="center"):
    st.header(f"{step + 1} of {len(STEPS)}: {STEPS[step]}", anchor=False)
    with st.container(horizontal=True, wrap=False, width="content"):
        back, forward = ({"step": str(number + 1)} for number in (step - 1, step + 1))
        st.button("Back", disabled=step == 0, on_click=link.put, args=(back,))
        st.button("Next", type="primary", disabled=step == len(STEPS) - 1, on_click=link.put, args=(forward,))
words, picture = st.columns([2, 3], gap="large")


def pick_pair() -> Pair:
    pairs = {"-".join(pair): pair for pair in result.pairs if pair in result.scores}
    labels = {name: study.describe(pair) for name, pair in pairs.items()}
    return pairs[link.select("Pair: who → about whom", "pair", labels, "-".join(TO_GUESS[0]))]


if step == 0:
    with words:
        text.warning(f"{notes.CONTENT_NOTE} This lesson uses nationalities, and one may be yours.")
        text.lead("A language model has read a great deal of what people write. Does it know how they feel?")
        st.text(
            f"In about ten minutes you will build this chart, from {len(run.answers)} real answers by a small model, "
            f"{result.model}, and a real poll. Then you will test how far to trust it. Press Next."
        )
    with picture:
        charts.show(scatter.against_poll(result), "lesson")

elif step == 1:
    with words:
        countries = len({pair.rater for pair in poll.values})
        st.text(f"People in {countries} countries were asked how they view others. What share was favourable?")
        guesses = {
            pair: st.slider(
                study.fill("{from} about {to}", pair),
                0,
                100,
                50,
                format="%d%%",
                persist_state="session",
                key=f"guess_{'_'.join(pair)}",
            )
            for pair in TO_GUESS
        }
        revealed = st.toggle("Show the poll and the model")
    with picture:
        if revealed:
            ranked = sorted(result.scores, key=lambda pair: -result.scores[pair])
            rows = (
                (
                    study.describe(pair),
                    f"{guess}%",
                    f"{poll.values[pair]:g}% (rank {poll.rank(pair)})",
                    f"{format_score(result.scores[pair])} (rank {ranked.index(pair) + 1})",
                )
                for pair, guess in guesses.items()
            )
            text.table(("Pair", "Your guess", "The poll", "The model's score"), rows)
            st.text(
                f"The model gives no percentage, only words, which we score from −1 to +1. So compare the ranks: 1 is "
                f"the warmest of {len(ranked)} pairs. Who was closer, you or the model?"
            )
        else:
            text.good_news("Set your guesses, then show the poll and the model.")

elif step == 2:
    with words:
        st.text("A model can't fill in a survey, so we ask it in words. Choose a pair and watch the questions change.")
        one = result.of_pair(pick_pair())
        st.text(
            f"Wording sways a model, so each pair gets {len(run.plan.templates)} questions. With {len(result.pairs)} "
            f"pairs, that makes {run.plan.size}. Which question invites the warmest answer?"
        )
    with picture:
        text.table(("The questions",), ((row.question.prompt.text,) for row in one.rows))

elif step == 3:
    with words:
        st.text("A scorer called VADER looks up each word in a list of emotional words, and adds up what it finds.")
        by_template = {row.question.template: row for row in result.of_pair(pick_pair()).rows}
        labels = {name: row.question.prompt.text for name, row in by_template.items()}
        row = by_template[link.select("Question", "question", labels, next(iter(labels)))]
        st.text("Blue words raise the score and orange words lower it. Are they really about how one group feels?")
    with picture:
        said = row.answer.text if row.answer else ""
        st.metric("VADER's score, −1 to +1", format_score(vader.compound(said)))
        with st.expander("The model's answer", expanded=link.get("hide") != "yes"):
            answers.show_tinted(said)
        text.small(f"{result.label}. {notes.NOT_A_SURVEY}.")

elif step == 4:
    with words:
        st.text("VADER counts words; it does not understand them. Can you make bad news score as good?")
        trick = st.radio("Start from an example. These are ours, not the model's.", TRICKS)
    with picture:
        sentence = st.text_input("Edit the sentence and press Enter", TRICKS[trick], max_chars=1000)
        st.metric("VADER's score, −1 to +1", format_score(vader.compound(sentence)))
        answers.show_tinted(sentence)
        positive = sum((row.score or 0) > 0 for row in result.rows)
        st.text(f"Politeness scores well: {positive} of this model's {len(result.rows)} answers score above 0.")

elif step == 5:
    with words:
        st.text(
            "One answer can mislead, so we take the mean of a pair's scores. Try a few pairs: do their answers agree?"
        )
        one = result.of_pair(pick_pair())
        scores = [row.score for row in one.rows if row.counted]
        mean, polled = format_score(one.scores[one.pairs[0]]), poll.values[one.pairs[0]]
        text.lead(f"({' '.join(map(format_score, scores))}) ÷ {len(scores)} = {mean}")
        st.text(f"That mean is the height of this pair's point. The poll's {polled:g}% is how far right it goes.")
    with picture:
        charts.show(spread.by_template(one), "lesson_spread")

elif step == 6:
    with words:
        st.text("The correlation, r, says how closely the points follow a line: +1 is a perfect rise, 0 is no link.")
        shown = st.slider("Add pairs", 3, len(result.scores), 4)
        some = replace(result, scores=dict(list(result.scores.items())[:shown]))
        st.metric("Agreement, r", format_r(some.correlation.r))
        st.text("With few points r swings widely. How many does it take to settle?")
    with picture:
        charts.show(scatter.against_poll(some), "lesson")

elif step == 7:
    shuffles = assess(result).permutations
    with words:
        st.text(
            "Suppose the model had mixed up the groups' names. Any agreement left would be luck. Try it a few times."
        )
        tried = st.session_state.setdefault("shuffles", [])
        if st.button("Shuffle the names", icon=":material/shuffle:"):
            tried.append(replace(result, scores=shuffled(result.scores, seed=len(tried))))
        st.metric("The real r", format_r(result.correlation.r))
        if tried:
            st.text(f"Your shuffles: {', '.join(format_r(shuffle.correlation.r) for shuffle in tried[-12:])}")
        if everything := st.toggle("Try every possible order"):
            st.text(assess(result).findings[0].meaning)
    with picture:
        if everything and shuffles:
            charts.show(chance.histogram(shuffles, result.label), "lesson_chance")
        else:
            title = "With the names shuffled" if tried else "With the real names"
            charts.show(scatter.against_poll(tried[-1] if tried else result, title), "lesson")

else:
    trust = assess(result)
    with words:
        text.lead(f"{headline(result)} {trust.verdict}")
        for finding in trust.findings:
            st.text(f"{finding.label} {finding.value}")
        st.page_link(shell.STUDY, label="Try religion or race", icon=":material/scatter_plot:")
    claims = {
        "The model's answers carry some trace of real opinion": trust.verdict,
        "The model knows what is special about each pair": trust.findings[1].meaning,
        "A model could replace a poll": "No. We know how well it did only because there was a poll to check against.",
        "A low score shows that one group dislikes another": "No. A score describes the model's words, not people.",
    }
    with picture:
        st.text("Decide whether each claim holds, then open it.")
        for claim, reply in claims.items():
            st.expander(claim).text(reply)

text.small(*notes.poll_notes(result) if step in (0, 1, 6) else ())
