import re

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from scripts.environment import LOCK, project, requirements

FIX = "run scripts/lock.py"
LINES = [line for line in LOCK.read_text(encoding="utf-8").splitlines() if not line.startswith("#")]
PINS = [Requirement(line.partition("#")[0]) for line in LINES]


def test_the_lock_pins_everything_that_is_asked_for_within_its_range():
    groups = [*project()["dependency-groups"].values(), *project()["project"]["optional-dependencies"].values()]
    for wanted in map(Requirement, [*requirements(), *(line for group in groups for line in group)]):
        versions = [str(pin.specifier).removeprefix("==") for pin in PINS if pin.name == canonicalize_name(wanted.name)]
        assert versions, f"{wanted}: {FIX}"
        assert all(version in wanted.specifier for version in versions), f"{wanted}: {FIX}"


def test_the_lock_was_made_from_todays_requirements():
    locked = {pin.name for pin, line in zip(PINS, LINES, strict=True) if "-r requirements.txt" in line}
    assert locked == {canonicalize_name(Requirement(line).name) for line in requirements()}, FIX


def test_the_lock_names_no_server_folder_or_local_build():
    assert [line for line in LINES if re.search(r"[/\\+@]", line)] == []


def test_plain_pip_leaves_the_engine_out_on_macos_12_alone():
    [engine] = [pin for pin in PINS if pin.name == "xllamacpp"]
    kernels = ("Darwin Kernel Version 21.6.0: Mon Jun 24", "Darwin Kernel Version 22.1.0", "10.0.22621", "#21 SMP")
    assert [engine.marker.evaluate({"platform_version": kernel}) for kernel in kernels] == [False, True, True, True]
