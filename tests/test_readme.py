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


# The commands of 0.3.0's tutorial, which started from a plain folder.
_EARLIER_TUTORIAL = Path(__file__).with_name("tutorial_of_0_3_0.sh")


def printed_by(script, folder):
    environment = os.environ | {"PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"}
    for role in ("AUTHOR", "COMMITTER"):
        environment |= {f"GIT_{role}_NAME": "Ana", f"GIT_{role}_EMAIL": "ana@example.com"}
    done = subprocess.run(["sh", "-ec", script], cwd=folder, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def commands_in(page):
    return re.findall(r"(?s)```sh\n(.*?)```", page.read_text("utf-8"))


@posix
def test_the_tutorial_s_commands(tmp_path):
    script = "".join(commands_in(ROOT / "docs" / "tutorial.md"))
    # `sh -e` would go on after a failure to the left of `&&`.
    printed = printed_by(script.replace(" && ", "\n"), tmp_path)
    assert "in 3 places" in printed and "proposal ready" in printed and 'faq says "14 days"' in printed
    blame = printed.partition("written by agent, reviewed by")[2]
    assert "It is 30 days now." in blame and "Fixed." in blame
    pages = {path.stem: path.read_text("utf-8") for path in (tmp_path / "handbook").glob("*.md")}
    assert pages.keys() == {"faq", "pricing", "support"}
    assert "We charge 4¢ a stop. The trial lasts 30 days." in pages["pricing"] and "30 days" in pages["faq"]


def test_the_readme_links_a_checkout_as_the_tutorial_does():
    linking = commands_in(ROOT / "docs" / "tutorial.md")[1].splitlines()
    shown = [line.partition("#")[0].strip() for line in commands_in(ROOT / "README.md")[1].splitlines()]
    assert shown == [*linking, "innernet-tui"]


@posix
def test_the_earlier_tutorial_s_commands(tmp_path):
    printed = printed_by(_EARLIER_TUTORIAL.read_text("utf-8"), tmp_path)
    assert "proposal ready" in printed and "14 days" in printed.partition("warning")[2]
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
