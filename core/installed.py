"""The installed command. It runs `core` under that name, as the pages do, so that one copy holds all the state."""

import sys
from importlib import import_module
from pathlib import Path


def main() -> None:
    sys.path.insert(0, str(Path(__file__).resolve().parent.parent))
    import_module("core.__main__")
