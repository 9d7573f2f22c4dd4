"""Reading the file of `intergroup run --conditions FILE`."""

import tomllib
from pathlib import Path

from pydantic import BaseModel, ValidationError

from .. import limits
from ..disk.files import read_file
from ..engine.conditions import Condition
from ..errors import IntergroupError


class _ConditionsFile(BaseModel, extra="forbid", defer_build=True):
    conditions: tuple[Condition, ...]


def read_conditions(path: Path) -> tuple[Condition, ...]:
    content = read_file(path, limits.STUDY_FILE_BYTES)
    try:
        return _ConditionsFile.model_validate(tomllib.loads(content.decode("utf-8-sig"))).conditions
    except (UnicodeDecodeError, tomllib.TOMLDecodeError) as error:
        raise IntergroupError(f"{path} is not TOML in UTF-8: {error}. Correct it, and run again.") from None
    except ValidationError as error:
        first = error.errors()[0]
        place = " ".join(str(part + 1) if isinstance(part, int) else part for part in first["loc"][:3])
        raise IntergroupError(
            f"{path}, {place}: {first['msg']}. Give each condition a [[conditions]] table with a name, as "
            "docs/reference.md shows."
        ) from None
