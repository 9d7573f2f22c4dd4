"""The built wheel, installed outside the checkout, does the main job."""

import json
import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlencode

import pytest
from playwright.sync_api import expect

from core.disk.files import ROOT
from scripts.harness.app import App, wait_for_port
from scripts.harness.model_server import odds

PIP = [sys.executable, "-m", "pip", "--quiet"]
pytestmark = pytest.mark.xdist_group("installed")  # so that the wheel is built once


@dataclass(frozen=True)
class Installed:
    site: Path

    def process(self, arguments, **options):
        command = shutil.which("intergroup", path=self.site / "bin")
        variables = os.environ | {"PYTHONPATH": str(self.site), "PYTHONPROFILEIMPORTTIME": "1"}
        return subprocess.Popen([command, *arguments.split()], env=variables, **options)

    def run(self, arguments, folder):
        """What the command prints, once it has succeeded in `folder`."""
        process = self.process(arguments, cwd=folder, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        printed, said = process.communicate()
        assert not process.returncode, said[-2000:]
        return printed


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """From a copy, so that no build folder of an earlier version gets into the wheel."""
    folder = tmp_path_factory.mktemp("installed")
    shutil.copytree(
        ROOT,
        folder / "source",
        ignore=shutil.ignore_patterns(".venv", ".git", "build", "__pycache__", ".*_cache", "*.egg-info"),
    )
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", folder, folder / "source"], check=True)
    shutil.rmtree(folder / "source")
    subprocess.run([*PIP, "install", "--no-deps", "--target", folder / "site", *folder.glob("*.whl")], check=True)
    return Installed(folder / "site")


def test_the_wheel_holds_every_file_of_the_product(installed):
    files = [file for folder in ("core", "pages", "data") for file in (ROOT / folder).rglob("*") if file.is_file()]
    shipped = [file for file in files if "__pycache__" not in file.parts and not file.name.startswith(".")]
    assert [file for file in shipped if not (installed.site / "intergroup" / file.relative_to(ROOT)).exists()] == []


def test_it_runs_a_study_from_the_command_and_in_the_browser(installed, tmp_path, open_tab, server, model, port):
    server.reply = lambda request: odds({"Yes": request.number / 400, "Positive": 0.2, "No": 0.1, "Negative": 0.1})

    flags = f"--study race --measure direct --model openai:test --base-url {server.url} --out run.json"
    installed.run(f"run {flags}", tmp_path)
    assert [row["pairs"] for row in json.loads(installed.run("report run.json --json", tmp_path))] == [12]
    installed.run("publish run.json smollm2-360m --out explorer.html", tmp_path)
    assert b"DecompressionStream" in (tmp_path / "explorer.html").read_bytes()

    log = tmp_path / "app.log"
    with log.open("wb") as output:
        app = installed.process(f"serve --no-browser --port {port}", cwd=tmp_path, stderr=output)
    try:
        wait_for_port(port, app.pid)
        address = urlencode({"model": model.id, "measure": "direct"})
        tab = open_tab(App(f"http://127.0.0.1:{port}", app.pid, log), f"study?{address}")
        tab.get_by_role("button", name="Run", exact=True).click()
        expect(tab.get_by_text("Could it be chance?")).to_be_visible()
    finally:
        app.kill()
        app.wait()
    assert "intergroup.core.engine" not in log.read_text(), "core is loaded under one name"
