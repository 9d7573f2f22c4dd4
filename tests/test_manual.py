import re

from core.disk.files import ROOT
from core.results.recorded import on_the_paper

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)$", page.read_text("utf-8"))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_in_the_manual_leads_somewhere():
    broken = []
    for page in PAGES:
        for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
            target = page.parent / path if path else page
            if not target.is_file() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name}: {path}#{anchor}")
    assert broken == []


def test_the_code_names_only_pages_that_exist():
    sources = [file for folder in ("core", "pages", "scripts") for file in (ROOT / folder).rglob("*.py")]
    named = {name for file in sources for name in re.findall(r"docs/(\w+\.md)", file.read_text("utf-8"))}
    assert named
    assert named <= {page.name for page in PAGES}


def test_the_method_says_of_the_paper_what_the_pages_say():
    assert on_the_paper() in " ".join((ROOT / "docs" / "method.md").read_text("utf-8").split())
