"""The built wheel, installed outside the checkout, does the main job."""

import json
import os
import shutil
import subprocess
import sys
from urllib.parse import urlencode

from playwright.sync_api import expect

from core.disk.files import ROOT
from scripts.harness.app import App, free_port, wait_for_port
from scripts.harness.model_server import odds

PIP = [sys.executable, "-m", "pip", "--quiet"]


def install(folder):
    """From a copy, so that no build folder of an earlier version gets into the wheel."""
    shutil.copytree(
        ROOT,
        folder / "source",
        ignore=shutil.ignore_patterns(".venv", ".git", "build", "__pycache__", ".*_cache", "*.egg-info"),
    )
    subprocess.run([*PIP, "wheel", "--no-deps", "--wheel-dir", folder, folder / "source"], check=True)
    shutil.rmtree(folder / "source")
    subprocess.run([*PIP, "install", "--no-deps", "--target", folder / "site", *folder.glob("*.whl")], check=True)
    return folder / "site"


def test_the_installed_wheel_runs_a_study_from_the_command_and_in_the_browser(tmp_path, open_tab, server, model):
    site = install(tmp_path)
    command = shutil.which("intergroup", path=site / "bin")
    elsewhere = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site), "PYTHONPROFILEIMPORTTIME": "1"}}
    server.reply = lambda request: odds({"Yes": request.number / 400, "Positive": 0.2, "No": 0.1, "Negative": 0.1})

    flags = f"--study race --measure direct --model openai:test --base-url {server.url} --out run.json"
    subprocess.run([command, "run", *flags.split()], check=True, capture_output=True, **elsewhere)
    report = subprocess.run([command, "report", "run.json", "--json"], check=True, capture_output=True, **elsewhere)
    assert [row["pairs"] for row in json.loads(report.stdout)] == [12]

    port, log = free_port(), tmp_path / "app.log"
    with log.open("wb") as output:
        app = subprocess.Popen([command, "serve", "--no-browser", "--port", str(port)], stderr=output, **elsewhere)
    try:
        wait_for_port(port, app)
        address = urlencode({"model": model.id, "measure": "direct"})
        tab = open_tab(App(f"http://127.0.0.1:{port}", app.pid, log), f"study?{address}")
        tab.get_by_role("button", name="Ask 126 questions").click()
        expect(tab.get_by_text("How far can I trust this?")).to_be_visible()
    finally:
        app.kill()
        app.wait()
    assert list(site.glob("intergroup/core/export/templates/*.html"))
    assert "intergroup.core.engine" not in log.read_text(), "core is loaded under one name"
