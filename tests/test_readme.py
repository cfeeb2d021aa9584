"""The tutorial's commands work as written, and the docs' links lead somewhere."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from innernet_tui.text.merge.__init__ import merge_page
from tests.systems import posix

ROOT = Path(__file__).parent.parent


@posix
def test_the_tutorial_s_commands(tmp_path):
    blocks = re.findall(r"(?s)```sh\n(.*?)```", (ROOT / "docs" / "tutorial.md").read_text("utf-8"))
    script = "".join(blocks)
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    done = subprocess.run(["sh", "-ec", script], cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "proposal ready" in done.stdout and "14 days" in done.stdout.partition("warning")[2]
    assert "We charge 4¢ a stop. The trial lasts 30 days." in (tmp_path / "notes" / "pricing.md").read_text("utf-8")
    assert "30 days" in (tmp_path / "notes" / "faq.md").read_text()


def test_the_readme_s_conflict_is_settled():
    sides = dict(re.findall(r"(?m)^(fork point|trunk|branch|innernet) +(.*)", (ROOT / "README.md").read_text("utf-8")))
    assert merge_page("dimension", sides["fork point"], sides["trunk"], sides["branch"]).text == sides["innernet"]


@pytest.mark.parametrize("page", [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))], ids=lambda p: p.name)
def test_links(page):
    prose = re.sub(r"(?s)```.*?```|`[^`\n]*`", "", page.read_text("utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            titles = re.findall(r"(?m)^#+ (.*)", target.read_text("utf-8"))
            assert anchor in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles], path
