"""A guest's hand-in, and the whole class's results for the host."""

from collections.abc import Sequence

from ..export.html_page import render
from ..export.spreadsheets import Value, for_excel
from ..scoring import vader
from ..study.shipped import shipped_studies
from .notebook import PAIRS_TO_GUESS, QUESTIONS, Notes
from .room import Records
from .round import Round
from .visitor import Visitor


def hand_in(visitor: Visitor) -> bytes:
    """It holds a guest's own work, as far as each round is revealed. It bears their nickname, so it has no rating."""
    notes, standings = visitor.notebook.notes, []
    if room := visitor.guest_of:
        rounds = room.records.rounds
        standings = [rounds.standings(played, visitor.id) for played in rounds.all]
    return render(
        "hand_in.html",
        f"Intergroup lesson: {visitor.nickname or 'my notes'}",
        rounds=[one for one in standings if one.own or one.own_paste],
        guesses=[(pair, f"{guess:g}%") for pair, guess in _lesson_guesses(notes).items() if guess is not None],
        sentence=notes.sentence,
        sentence_score=vader.compound(notes.sentence),
        answers={question: notes.answers.get(name, "") for name, question in QUESTIONS.items()},
    )


def results_csv(records: Records) -> bytes:
    """Each guest has a row, by nickname. It says nothing of a class poll's ratings, not even who gave them."""
    rounds = records.rounds
    guessed = [played for played in rounds.all if rounds.guessers(played) or rounds.pastes_in(played)]
    header = _row(records, guessed, member="", nickname="")
    guests = sorted(records.nicknames.items(), key=lambda guest: guest[1])
    return for_excel(header, [_row(records, guessed, member, nickname).values() for member, nickname in guests])


def _row(records: Records, guessed: Sequence[Round], member: str, nickname: str) -> dict[str, Value]:
    row: dict[str, Value] = {"Nickname": nickname}
    for played in guessed:
        standings = records.rounds.standings(played, member)
        cells = standings.cells(records.rounds.guesses_so_far(played, member)) | standings.chatbot_cells()
        row |= {f"Round {played.number}: {heading}": cell for heading, cell in cells.items()}
    notes = records.notebook_of(member).notes
    for pair, guess in _lesson_guesses(notes).items():
        row[f"Lesson guess: {pair}"] = guess
    row["Sentence to fool the scorer"] = notes.sentence
    row["VADER's score for it"] = vader.compound(notes.sentence) if notes.sentence else None
    for name, question in QUESTIONS.items():
        row[question] = notes.answers.get(name)
    if records.suggestions:
        row["Suggestions"] = "\n".join(str(one) for one in records.suggestions.all().values() if one.author == member)
    return row


def _lesson_guesses(notes: Notes) -> dict[str, float | None]:
    study = shipped_studies()["nationality"]
    return {study.describe(pair): notes.guess_for(pair) for pair in PAIRS_TO_GUESS}
