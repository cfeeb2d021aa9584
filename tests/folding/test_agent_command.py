"""`fold --with`, against a script that stands in for the user's agent."""

import json
import os
import subprocess
import sys

import pytest

from innernet_tui.engine.folding.agent_command import fold_with_command
from innernet_tui.errors import InvalidInput, Unavailable
from innernet_tui.model.captures import NewCapture
from innernet_tui.model.pages import Edit

pytestmark = pytest.mark.skipif(os.name == "nt", reason="The agent is a script with a #! line.")

PRICING = "# Pricing\n\nWe charge per seat.\n"
EDIT = {"capture": 1, "page": "pricing", "old": "We charge per seat.", "new": "We charge by use."}
ANSWER = f"print('Here you are: ```json', {json.dumps({'edits': [EDIT]})!r}, '```')"


@pytest.fixture
def agent(tmp_path, memory):
    """Makes a program that records how it was run in `seen.json`, and then runs `ending`."""
    memory.pages.save([Edit("pricing", PRICING)])

    def make(name="agent", ending=ANSWER):
        program = tmp_path / name
        program.write_text(
            f"#!{sys.executable}\nimport json, os, sys\n"
            "seen = {'arguments': sys.argv[1:], 'files': os.listdir(), 'prompt': sys.stdin.read()}\n"
            f"json.dump(seen, open({str(tmp_path / 'seen.json')!r}, 'w'))\n{ending}\n"
        )
        program.chmod(0o755)
        return program

    return make


def fold(memory, command, **more):
    return fold_with_command(
        memory.captures, str(command), 20, lambda sha: f"+diff of {sha}", **{"is_typed": True} | more
    )


def test_it_reads_what_the_rules_have_folded_once_with_its_tools_off_and_its_edits_wait(memory, agent, page, tmp_path):
    memory.captures.add([NewCapture("Charge by use $(touch x)", sha="abc1234")])
    program = agent("claude")
    assert fold(memory, f"{program} -p").review == "model-fold"
    seen = json.loads((tmp_path / "seen.json").read_text())
    assert (seen["files"], seen["arguments"][2:4]) == ([], ["--tools", ""])
    assert all(text in seen["prompt"] for text in ("$(touch x)", "+diff of abc1234", "We charge per seat."))
    assert page("pricing") == PRICING
    assert "by use" in memory.pages.read("pricing", branch="model-fold").content
    assert fold(memory, program).commit is None


def test_one_that_fails_stops_no_rule_and_its_error_is_shown(memory, agent, page):
    memory.captures.add([NewCapture("Charge by use")], fold=False)
    with pytest.raises(Unavailable, match="agent exited with 1: Please log in"):
        fold(memory, agent(ending="sys.exit('Please log in')"))
    assert "Charge by use" in page("recent-changes")
    assert fold(memory, agent()).review == "model-fold"


def test_a_program_in_the_repo_runs_only_if_its_path_is_typed(memory, agent, tmp_path, monkeypatch):
    memory.captures.add([NewCapture("Charge by use")])
    agent("own-agent")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", ".")
    for command in ("own-agent", "./own-agent"):
        with pytest.raises(InvalidInput, match="full path"):
            fold(memory, command, is_typed=False)
    assert fold(memory, "./own-agent").review == "model-fold"


def test_the_command_takes_the_agent_from_the_settings_and_hands_it_the_diff(agent, tmp_path, monkeypatch):
    def run(*arguments):
        return subprocess.run(arguments, cwd=repo, check=True, capture_output=True, text=True).stdout

    repo = tmp_path / "repo"
    repo.mkdir()
    (repo / "README.md").write_text("# Shop\n\nWe charge per seat.\n")
    (repo / "billing.py").write_text("PER_CALL = 2\n")
    run("git", "init")
    run("git", "add", ".")
    run("git", "-c", "user.name=a", "-c", "user.email=a@example.com", "commit", "-m", "Charge by use")
    run(sys.executable, "-m", "innernet_tui", "init")
    monkeypatch.setenv("INNERNET_FOLD_WITH", str(agent()))
    run(sys.executable, "-m", "innernet_tui", "fold")
    assert "+PER_CALL = 2" in json.loads((tmp_path / "seen.json").read_text())["prompt"]
