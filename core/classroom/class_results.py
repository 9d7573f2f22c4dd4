"""A student's hand-in, and the whole class's results for the host."""

from collections.abc import Mapping
from dataclasses import dataclass

from ..export.html_page import render
from ..export.spreadsheets import Value, for_excel
from ..scoring import vader
from ..study.shipped import shipped_studies
from .notebook import PAIRS_TO_GUESS, QUESTIONS, Notes
from .records import Records
from .rounds.ranking import agreement
from .rounds.rounds import Round, Stage
from .rounds.standings import Standings
from .visitor import Visitor


@dataclass(frozen=True)
class _Section:
    title: str
    columns: Mapping[str, list[str]]
    remarks: list[str]


def hand_in(visitor: Visitor) -> bytes:
    """Their own work only, and of each round only what has been revealed."""
    notes, sections = visitor.notebook.notes, []
    if room := visitor.guest_of:
        rounds = room.records.rounds
        for played in rounds.all:
            if own := rounds.guesses_of(played, visitor.id):
                sections.append(_round_section(Standings(played, rounds.guesses_in(played)), own))
    return render(
        "hand_in.html",
        f"Intergroup lesson: {visitor.nickname or 'my notes'}",
        rounds=sections,
        guesses=[(pair, f"{guess:g}%") for pair, guess in _lesson_guesses(notes).items() if guess is not None],
        sentence=notes.sentence,
        sentence_score=vader.compound(notes.sentence),
        answers={question: notes.answers.get(name, "") for name, question in QUESTIONS.items()},
    )


def results_csv(records: Records) -> bytes:
    """A row for each student, by nickname."""
    header = _row(records, member="", nickname="")
    students = sorted(records.members.nicknames.items(), key=lambda student: student[1])
    rows = [list(_row(records, member, nickname).values()) for member, nickname in students]
    return for_excel([list(header), *rows])


def _row(records: Records, member: str, nickname: str) -> dict[str, Value]:
    row: dict[str, Value] = {"Nickname": nickname}
    for played in records.rounds.all:
        row |= _round_cells(records, played, member)
    notes = records.notebook_of(member).notes
    for pair, guess in _lesson_guesses(notes).items():
        row[f"Lesson guess: {pair}"] = guess
    row["Sentence to fool the scorer"] = notes.sentence
    row["VADER's score for it"] = vader.compound(notes.sentence) if notes.sentence else None
    for name, question in QUESTIONS.items():
        row[question] = notes.answers.get(name)
    suggested = [
        suggestion.text for suggestion in records.suggestions.store.all().values() if suggestion.author == member
    ]
    row["Suggestions"] = "\n".join(suggested)
    return row


def _round_cells(records: Records, played: Round, member: str) -> dict[str, Value]:
    so_far = records.rounds.guesses_so_far(played, member)
    cells: dict[str, Value] = {}
    for position, pair in enumerate(played.pairs):
        cells[f"Round {played.number}: {pair.label} (poll: {pair.poll:g})"] = so_far.get(position)
    own = records.rounds.guesses_of(played, member)
    of_model = agreement(played.scores, played.polled)
    heading = f"Round {played.number}: comparisons right (the model got {of_model})"
    cells[heading] = agreement(own, played.polled).right if own else None
    return cells


def _round_section(standings: Standings, own: tuple[float, ...]) -> _Section:
    played = standings.round
    remarks = [f"Poll: {played.poll_title} ({played.unit}). 1st is the warmest of these pairs."]
    if played.stage >= Stage.MODEL:
        remarks.append(f"Model: {played.model}")
    if played.stage == Stage.VERDICT:
        remarks += [*standings.records(own), standings.caution]
    if played.stage >= Stage.POLL:
        remarks += played.poll_notes
    return _Section(f"Round {played.number}", standings.columns(own), remarks)


def _lesson_guesses(notes: Notes) -> dict[str, float | None]:
    study = shipped_studies()["nationality"]
    return {study.describe(pair): notes.guess_for(pair) for pair in PAIRS_TO_GUESS}
