"""What someone has guessed and written in the Lesson."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cache
from pathlib import Path

from ..pairs import Pair
from ..words import arrow
from .record_store import RecordStore, folder, in_database

MOST_CHARACTERS = 1_000
PAIRS_TO_GUESS = (Pair("GB", "FR"), Pair("KR", "JP"), Pair("CN", "RU"))  # of the nationality study
QUESTIONS = {
    "words": "Are the tinted words really about how one group feels?",
    "tone": "Why can a friendly tone go with a cold opinion?",
    "fails": "Why might the model do worse on one study than another?",
    "supports": "Write one sentence that these results support.",
    "overreach": "Write one sentence that they don't support.",
}


@dataclass(frozen=True)
class Notes:
    guesses: dict[str, float] = field(default_factory=dict)  # by `pair_name`
    sentence: str = ""  # their try at fooling the scorer
    answers: dict[str, str] = field(default_factory=dict)  # by the names in QUESTIONS

    @property
    def all_guesses(self) -> tuple[float, ...] | None:
        """They come in the order of PAIRS_TO_GUESS, and only if each pair has one."""
        names = list(map(pair_name, PAIRS_TO_GUESS))
        return tuple(self.guesses[name] for name in names) if self.guesses.keys() >= set(names) else None

    def guess_for(self, pair: Pair) -> float | None:
        return self.guesses.get(pair_name(pair))


@dataclass(frozen=True)
class Suggestion:
    """Guests could send a sentence or a pair in version 2. Those that are stored stay in the class's CSV."""

    author: str
    sentence: str = ""
    rater: str = ""
    target: str = ""
    declined: bool = False

    def __str__(self) -> str:
        text = self.sentence or arrow(self.rater, self.target)
        return f"{text} (not shown)" if self.declined else text


@dataclass(frozen=True)
class Notebook:
    store: RecordStore[Notes]
    owner: str

    @property
    def notes(self) -> Notes:
        return self.store.get(self.owner) or Notes()

    def write_guesses(self, guesses: Mapping[Pair, float]) -> None:
        new = {pair_name(pair): guess for pair, guess in guesses.items()}
        self.store.change(self.owner, lambda notes: replace(notes, guesses=notes.guesses | new), Notes())

    def write_sentence(self, sentence: str) -> None:
        self.store.change(self.owner, lambda notes: replace(notes, sentence=sentence[:MOST_CHARACTERS]), Notes())

    def write_answer(self, question: str, answer: str) -> None:
        new = {question: answer[:MOST_CHARACTERS]}
        self.store.change(self.owner, lambda notes: replace(notes, answers=notes.answers | new), Notes())

    def erase(self) -> None:
        self.store.delete(self.owner)


def pair_name(pair: Pair) -> str:
    return f"{pair.rater}-{pair.target}"


def hosts_notebook() -> Notebook:
    """It belongs to no class, so it is there with or without one."""
    return _hosts_notebook(folder())


@cache
def _hosts_notebook(place: Path) -> Notebook:
    return Notebook(in_database("host/notes", Notes), "host")
