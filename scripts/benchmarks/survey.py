"""`intergroup poll` on a made-up, weighted survey with six ratings a respondent, up to the most that it takes."""

import random
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
import pyreadstat

from core import limits
from scripts.benchmarks.measuring import measure
from scripts.harness.app import COMMAND

_GROUPS = [f"Year {year} pupils" for year in range(7, 13)]


def write_survey(path: Path, respondents: int) -> None:
    rng = random.Random(0)
    rows = []
    for number in range(respondents):
        ratings = [rng.randint(0, 100) for _ in _GROUPS]
        rows.append([number, rng.choice(_GROUPS), round(rng.uniform(0.2, 3), 4), *ratings])
    headings = ["id", "Your group", "weight", *(f"How warmly do you feel? [{group}]" for group in _GROUPS)]
    if path.suffix == ".csv":
        pd.DataFrame(rows, columns=headings).to_csv(path, index=False)
    else:
        names = [f"v{number}" for number in range(len(headings))]
        pyreadstat.write_sav(pd.DataFrame(rows, columns=names), str(path), column_labels=[*headings])


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        for survey in (Path(folder) / "survey.csv", Path(folder) / "survey.sav"):
            for size in (limits.RESPONDENTS // 10, limits.RESPONDENTS):
                write_survey(survey, size)
                cost = measure([*COMMAND, "poll", str(survey)], Path(folder))
                print(f"{survey.suffix}, {size:,} respondents: {cost.seconds:.1f} s, {cost.megabytes:.0f} MB")
