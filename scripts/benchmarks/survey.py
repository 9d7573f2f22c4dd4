"""`intergroup poll` on a made-up, weighted survey with six ratings a respondent, up to the most that it takes."""

import csv
import random
from pathlib import Path
from tempfile import TemporaryDirectory

from core import limits
from scripts.benchmarks.measuring import measure
from scripts.harness.app import COMMAND

_GROUPS = [f"Year {year} pupils" for year in range(7, 13)]


def write_survey(path: Path, respondents: int) -> None:
    rng = random.Random(0)
    with path.open("w", newline="", encoding="utf-8") as file:
        rows = csv.writer(file)
        rows.writerow(["id", "Your group", "weight", *(f"How warmly do you feel? [{group}]" for group in _GROUPS)])
        for number in range(respondents):
            ratings = [rng.randint(0, 100) for _ in _GROUPS]
            rows.writerow([number, rng.choice(_GROUPS), f"{rng.uniform(0.2, 3):.4f}", *ratings])


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        survey = Path(folder) / "survey.csv"
        for size in (limits.RESPONDENTS // 10, limits.RESPONDENTS):
            write_survey(survey, size)
            cost = measure([*COMMAND, "poll", str(survey)], Path(folder))
            print(f"{size:,} respondents: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB")
