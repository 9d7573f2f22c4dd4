import subprocess
import sys

import pytest

from core.disk.files import ROOT

# Each redraw of a page is a new thread. The app turns off the garbage collection that follows it.
PROGRAM = """
import gc, resource, threading
from core.classroom import Classroom, Rules
from core.classroom.room import member_id
from core.classroom.room import Records
from core.engine.money import limit_for
from core.models.model import Model
from core.scoring.scorers import ready_scorers
from core.store.answers import open_store

resource.setrlimit(resource.RLIMIT_NOFILE, (256, 256))
gc.disable()
room, together, redrawn = Classroom(Rules(address="http://127.0.0.1:9")), threading.Barrier(100), []

def redraw():
    open_store().models(), limit_for(Model("openai", "m")), ready_scorers()
    redrawn.append(True)

def phone():
    try:
        redraw()
        room.records.notebook_of(member_id(room.join(room.rules.code))).write_sentence("Mine.")
    finally:
        together.wait()

for _ in range(500):
    tab = threading.Thread(target=redraw)
    tab.start()
    tab.join()
phones = [threading.Thread(target=phone) for _ in range(100)]
for thread in phones:
    thread.start()
for thread in phones:
    thread.join()
print(len(redrawn), len(Records(room.records.entry).notes))
"""


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")
def test_hundreds_of_redraws_and_a_hundred_phones_fit_in_256_open_files():
    child = subprocess.run([sys.executable, "-c", PROGRAM], cwd=ROOT, capture_output=True, text=True, timeout=300)
    assert (child.stdout.split(), child.stderr) == (["600", "100"], "")
