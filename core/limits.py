"""Size limits, all well above real use. docs/formats.md lists them."""

from .errors import IntergroupError

MEGABYTE = 1_000_000

GROUPS = 100
TEMPLATES = 100
REPEATS = 100
QUESTIONS = 200_000
CONCURRENCY = 256
NAME_CHARACTERS = 200
PROMPT_CHARACTERS = 4_000
POLL_BYTES = 100 * MEGABYTE
POLL_UNPACKED_BYTES = 250 * MEGABYTE
POLL_SECONDS = 120  # for the process that reads a workbook, or an SPSS or Stata file
POLL_MEMORY_BYTES = 2_000 * MEGABYTE  # likewise
POLL_COLUMNS = 4_000
POLL_CELLS = 25_000_000
POLL_NAMES = 256  # groups, and what stands among them
RESPONDENTS = 200_000
TABLE_ROWS = 20_000
STUDY_FILE_BYTES = 20 * MEGABYTE
RUN_FILE_BYTES = 2_000 * MEGABYTE  # the most questions at 10 kB each; also maxUploadSize in .streamlit/config.toml
REPLY_BYTES = 5 * MEGABYTE


def check_count(count: int, limit: int, things: str, fix: str) -> None:
    if count > limit:
        raise IntergroupError(f"That is {count:,} {things}, and the limit is {limit:,}. {fix}")


def check_size(size: int, limit: int, thing: str, fix: str) -> None:
    if size > limit:
        raise IntergroupError(f"The {thing} is over the limit of {limit // MEGABYTE:,} MB. {fix}")
