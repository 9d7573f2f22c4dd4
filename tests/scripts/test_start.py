"""start.py and its launchers in a toy project, installing from a mirror that only pip has been told of."""

import os
import re
import shutil
import subprocess
import sys
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from uv import find_uv_bin

from scripts.environment import ROOT
from scripts.installer import no_wheel_message, pip_settings, uv_variables

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="it is a shell script")


def add_wheel(mirror, name, version, files, tag="py3-none-any"):
    (mirror / name).mkdir(parents=True, exist_ok=True)
    about = f"{name}-{version}.dist-info"
    with zipfile.ZipFile(mirror / name / f"{name}-{version}-{tag}.whl", "w") as wheel:
        wheel.writestr(f"{about}/METADATA", f"Metadata-Version: 2.1\nName: {name}\nVersion: {version}\n")
        wheel.writestr(f"{about}/WHEEL", f"Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: {tag}\n")
        wheel.writestr(f"{about}/RECORD", "")
        for inner, path in files.items():
            wheel.write(path, inner)


@pytest.fixture
def mirror(tmp_path):
    folder, uv = tmp_path / "mirror", Path(find_uv_bin())
    add_wheel(folder, "uv", "1", {f"uv-1.data/scripts/{uv.name}": uv})
    for version in ("1", "2"):
        add_wheel(folder, "toy", version, {})
    add_wheel(folder, "xllamacpp", "1", {}, "py3-none-macosx_99_0_arm64")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


@pytest.fixture
def clone(tmp_path):
    folder = tmp_path / "Mes Téléchargements"
    shutil.copytree(ROOT / "scripts", folder / "scripts", ignore=shutil.ignore_patterns("__pycache__"))
    (folder / "requirements.txt").write_text("toy>=1\nxllamacpp>=1\n")
    (folder / "scripts" / "lock.txt").write_text("toy==1\nuv==1\nxllamacpp==1\n")
    (folder / "core.py").write_text(
        "import sys, importlib.metadata as m; toy = m.distribution('toy')\n"
        "print('toy', toy.version, 'by', toy.read_text('INSTALLER').strip(), sys.argv[1:])"
    )
    return folder


def start(clone, index, *arguments):
    variables = {name: value for name, value in os.environ.items() if not name.startswith(("PIP_", "UV_"))}
    variables |= {"PIP_CONFIG_FILE": os.devnull, "PIP_INDEX_URL": index, "PIP_NO_CACHE_DIR": "1", "UV_NO_CACHE": "1"}
    command = [sys.executable, clone / "scripts" / "start.py", *arguments]
    done = subprocess.run(command, env=variables, capture_output=True, text=True, errors="replace", check=False)
    return done.returncode, done.stdout + done.stderr


@pytest.mark.slow
def test_uv_installs_the_locked_version_without_the_engine_and_the_next_start_is_offline(clone, mirror, nobody):
    status, said = start(clone, mirror, "report")
    assert (status, "toy 1 by uv ['report']" in said) == (0, True), said
    assert "(xllamacpp) is not made for this computer" in said
    assert start(clone, nobody) == (0, "toy 1 by uv []\n")

    (clone / "requirements.txt").write_text("toy>=1\nabsent>=1\n")
    status, said = start(clone, mirror)
    assert (status, "The package absent can't be had" in said, "internet" in said) == (1, True, False), said


@pytest.mark.slow
def test_no_connection_is_not_taken_for_a_missing_package(clone, nobody):
    status, said = start(clone, nobody)
    assert (status, "Check the internet connection" in said) == (1, True), said


def test_pips_network_settings_reach_uv():
    listing = (
        ":env:.index-url='https://mirror.test/simple'\n"
        "global.cert='C:\\\\School CA\\\\root.pem'\n"
        "global.find-links='\\none\\ntwo'\n"
        "global.index-url='https://overridden.test'\n"
        "install.proxy='http://proxy.test:8080'\n"
    )
    expected = {
        "UV_DEFAULT_INDEX": "https://mirror.test/simple",
        "SSL_CERT_FILE": "C:\\School CA\\root.pem",
        "UV_FIND_LINKS": "one,two",
        "HTTPS_PROXY": "http://proxy.test:8080",
    }
    assert expected.items() <= uv_variables(pip_settings(listing)).items()


def test_windows_on_arm_is_sent_to_the_python_that_has_every_wheel():
    assert "64-bit" in no_wheel_message("pyarrow", "win-arm64")


@posix_only
@pytest.mark.parametrize("has_python", [True, False])
def test_the_macs_launcher_calls_start_or_says_where_python_is_and_waits(clone, tmp_path, has_python):
    (clone / "scripts" / "start.py").write_text("print('started')")
    launcher = clone / "scripts" / "start-on-mac.command"
    python = sys.executable if has_python else "false"
    launcher.write_text(re.sub("for python in .*;", f"for python in '{python}';", launcher.read_text()))
    said = subprocess.run([launcher], cwd=tmp_path, input="\n", capture_output=True, text=True, check=False).stdout
    assert ("started" in said, "python.org" in said, "Press Enter" in said) == (has_python, *[not has_python] * 2)


def test_the_windows_launcher_has_the_line_endings_that_its_labels_need():
    content = (ROOT / "scripts" / "start-on-windows.bat").read_bytes()
    assert content.count(b"\n") == content.count(b"\r\n")
