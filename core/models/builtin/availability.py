"""Whether the engine loads on this computer. It is tried in a process of its own, since it may crash."""

import signal
import subprocess
import sys
from functools import cache

ILLEGAL_INSTRUCTION = (-signal.SIGILL, 0xC000001D)  # the second is Windows's
OLD_PROCESSOR = "This processor is too old for the built-in engine, which needs AVX2. Use Ollama or a recording."
_OTHERS_WORK = "Recordings, Ollama and APIs work without it."
_NOT_INSTALLED = (
    "The built-in engine (xllamacpp) is not installed. It exists for macOS 13 and later, for Windows with the x64 "
    f"Python, and for Linux. {_OTHERS_WORK}"
)
_NO_RUNTIME = (
    "The built-in engine needs Microsoft's Visual C++ runtime, which Windows could not load. Install it from "
    f"https://aka.ms/vs/17/release/vc_redist.x64.exe and start Intergroup again. {_OTHERS_WORK}"
)


@cache
def engine_problem() -> str:
    """The cause and the fix, or "" if it loads."""
    tried = subprocess.run(
        [sys.executable, "-P", "-X", "utf8", "-c", "import xllamacpp"],
        stdin=subprocess.DEVNULL,
        capture_output=True,
        encoding="utf-8",
        errors="replace",
        check=False,
    )
    if not tried.returncode:
        return ""
    if tried.returncode in ILLEGAL_INSTRUCTION:
        return OLD_PROCESSOR
    said = tried.stderr.strip().rpartition("\n")[2] or f"status {tried.returncode}"
    if "No module named 'xllamacpp'" in said:
        return _NOT_INSTALLED
    if "DLL load failed" in said:
        return _NO_RUNTIME
    return f"The built-in engine does not load on this computer. {_OTHERS_WORK} It said: {said}"
