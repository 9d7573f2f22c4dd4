"""The controls that say how a poll file is read: its columns and, for a survey, its codebook."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core.polls.choices import Choices
from core.polls.codebook import Codebook
from core.polls.from_file import Proposal
from core.words import count

from ... import text
from ...link import distinct

_MOST_UNSCROLLED = 13
_NO_COLUMN = ("",)  # with nothing at all, the proposed ratings would come back
_IN_A_ROW: dict[str, Any] = {"label_visibility": "collapsed", "width": 118}


class Controls:
    def __init__(self, proposal: Proposal, keep: Callable[[Choices], None], wired: Callable[..., Any]) -> None:
        self.proposal, self._findings, self._keep, self._wired = proposal, proposal.findings, keep, wired
        self._choices = proposal.findings.choices  # one request can bring several changes

    def show(self) -> None:
        findings, book = self._findings, self.proposal.codebook
        in_view = [choice for choice, decision in findings.decisions.items() if decision.is_doubtful]
        if book:
            in_view += ["rater", "weight"]
            self._answers(book)
            self._scale(book.scale)
            self._names(book)
        else:
            self._scale(self._choices.scale)
        for choice in filter(in_view.__contains__, findings.decisions):
            self._decision(choice)
        if findings.columns:
            self._ratings()
        if findings.doubtful_names:
            say = text.warning if findings.open_names else text.small
            say(" ".join([*findings.doubtful_names.values(), "The figures of what is chosen here are left out."]))
            self._not_groups()
        st.toggle("Swap who rates whom", self._choices.swap, **self._choice("swap", self._choices.swap))
        with st.expander("Read it another way", expanded=bool(self.proposal.fault)):
            for choice, decision in findings.decisions.items():
                if choice not in in_view and len(decision.options) > 1:
                    self._decision(choice)
            if not findings.doubtful_names:
                self._not_groups()

    def confirm(self) -> bool:
        """Return whether all is settled, and otherwise offer to settle it."""
        if self._findings.is_in_doubt:
            text.warning("The file doesn't settle the questions in orange. Correct our answers, or confirm them.")
            st.button("These answers are right", type="primary", on_click=self._keep, args=(self._findings.confirmed,))
        return not self._findings.is_in_doubt

    def _change(self, **values: Any) -> None:
        self._choices = replace(self._choices, **values)
        self._keep(self._choices)

    def _choice(self, choice: str, value: object, options: object = None) -> Any:
        return self._wired(choice, value, lambda picked: self._change(**{choice: picked}), options)

    def _doubt(self, choice: str) -> None:
        with st.container():  # so that the controls beneath keep their place, and the focus
            if doubt := self._findings.doubts.get(choice):
                text.warning(doubt)

    def _decision(self, choice: str) -> None:
        decision = self._findings.decisions[choice]
        labels = {option.name: option.label for option in decision.options}
        label = f":orange-background[{decision.question}]" if decision.is_open else decision.question
        wiring = self._choice(choice, decision.chosen, labels)
        st.selectbox(label, labels, list(labels).index(decision.chosen), distinct(labels), **wiring)
        self._doubt(choice)

    def _ratings(self) -> None:
        self._doubt("ratings")
        labels = {option.name: _end_first(option.label) for option in self._findings.columns}
        chosen = list(self._findings.proposed.get("ratings", ()))
        wiring = self._wired("ratings", chosen, lambda picked: self._change(ratings=(*picked,) or _NO_COLUMN), labels)
        st.multiselect("Which columns are the ratings?", labels, chosen, distinct(labels), wrap=True, **wiring)

    def _answers(self, book: Codebook) -> None:
        def count_as(answer: str | None, number: float | None = None) -> None:
            is_off_scale = number is not None and not book.scale[0] <= number <= book.scale[1]
            scale = (None, None) if is_off_scale else self._choices.scale
            self._change(answer=tuple((dict(self._choices.answer) | {answer: number}).items()), scale=scale)

        st.markdown("**What does each answer count as?**")
        self._doubt("answer")
        answers = {answer.text: answer for answer in book.folded()}
        titles = {one.text: f"{one.text[:80]} (given {count(one.people, 'time')})" for one in answers.values()}
        for line, words in rows_of(titles):
            answer = answers[words]
            if answer.is_plain and answer.number is None:
                st.text("As given", width=118)
            else:
                wiring = self._wired(f"answer_{words}", answer.number, partial(count_as, words))
                _number(f"Answer {line} counts as", answer.number, placeholder="No answer", **_IN_A_ROW, **wiring)
        text.small('Empty a box if that answer is no rating, such as a code for "don\'t know".')
        if folded := [answer.text for answer in book.answers.values() if answer.text not in answers]:
            wiring = self._wired("code", None, count_as, folded)
            st.selectbox("Does another number mean no answer?", folded, None, placeholder="No", **wiring)

    def _names(self, book: Codebook) -> None:
        def rename(item: str, name: str) -> None:
            self._change(name=tuple((dict(self._choices.name) | {item: name}).items()))

        self._doubt("name")
        columns = {column.name: _end_first(column.option.label) for column in book.rated}
        titles = {item: columns.get(item, f'Those who answered "{item}"')[:80] for item in book.names}
        with st.expander("The groups' names", expanded="name" in self._findings.doubts or bool(self._choices.name)):
            for line, item in rows_of(titles):
                wiring = self._wired(f"name_{item}", book.names[item], partial(rename, item))
                st.text_input(f"Group of line {line}", book.names[item], label_visibility="collapsed", **wiring)

    def _scale(self, scale: tuple[float | None, float | None]) -> None:
        (low, high), change = scale, self._change
        self._doubt("scale")
        with st.container(horizontal=True, wrap=False):
            _number("Lowest on the scale", low, **self._wired("low", low, lambda end: change(scale=(end, high))))
            _number("Highest on the scale", high, **self._wired("high", high, lambda end: change(scale=(low, end))))

    def _not_groups(self) -> None:
        def skip(skipped: list[str]) -> None:
            restored = [name for name in (*findings.skipped, *self._choices.keep) if name not in skipped]
            self._change(skip=tuple(skipped), keep=tuple(dict.fromkeys(restored)))

        findings, label = self._findings, "Which rows or columns are not groups?"
        wiring = self._wired("skip", findings.skipped, skip, findings.names)
        st.multiselect(label, findings.names, findings.skipped, placeholder="All are groups", **wiring)


def rows_of(titles: Mapping[str, str]) -> Iterator[tuple[int, str]]:
    """Open a numbered line for each item's control. Labels are Markdown, so a file's words stand beside them."""
    with st.container(height=480 if len(titles) > _MOST_UNSCROLLED else "content", border=True, gap="xxsmall"):
        for line, (item, title) in enumerate(titles.items(), start=1):
            with st.container(horizontal=True, vertical_alignment="center", wrap=False):
                st.text(title, width="stretch")
                yield line, item


def _number(label: str, value: float | None, **look: Any) -> None:
    st.session_state.setdefault(look["key"], None if value is None else float(value))  # so that it can be emptied
    st.number_input(label, value=None, step=1.0, format="%g", **look)


def _end_first(heading: str) -> str:
    """A grid's headings differ only at their ends, which a narrow screen cuts off."""
    question, _, item = heading.replace(" [", " - ").removesuffix("]").rpartition(" - ")
    return f"{item}: {question}" if question else heading
