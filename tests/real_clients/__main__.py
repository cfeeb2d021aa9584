"""Run the real clients through `agent setup`, a briefing, edits, a conflict, a comment and a handoff.

    npm install --prefix /tmp/clients @anthropic-ai/claude-code @openai/codex
    python -m tests.real_clients /tmp/clients/node_modules/.bin [claude] [codex]

Each gets an empty home and a new repo. It needs no account and no network, and telemetry and updates are off.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path

from tests.real_clients.scripted_model import SHELL, ScriptedModel

# Quotes and backslashes grow each time that a result is put inside JSON, which makes this the hardest kind of page.
LONG_PAGE = "".join(f'- Rule {number}: "quoted", in C:\\rules, and naïve.\n' for number in range(1500))
KILN = "The door is {}.\n\n## Heat\n\nFire the kiln at {} degrees.\n"
CALLS = [
    ("innernet_context", {"intent": "rule quoted", "budget": 20_000}),
    ("innernet_get_dimension", {"dimension_name": "rules"}),
    ("innernet_edit", {"dimension_name": "pricing", "old": "14 days", "new": "30 days"}),
    ("innernet_save_context", {"dimensions": {"team": "Four people.\n"}}),
    ("innernet_comment", {"name": "annual-plan", "thread": 1, "text": "Two months free.", "resolve": True}),
    ("innernet_edit", {"dimension_name": "pricing", "new": "Schools pay half."}),
    ("innernet_supersede", {"dimension_name": "pricing", "old": "half", "new": "a third", "message": "Few signed up"}),
    ("search", {"query": "kiln", "branch": "annual-plan", "project_slug": "atlas"}),
    ("innernet_branch_compare", {"name": "annual-plan", "dimension_name": "kiln"}),
    ("innernet_handoff_write", {"content": "The trial is 30 days now."}),
]
CODEX_CONFIG = """\
model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
features = {{ plugins = false, apps = false }}
model_providers.scripted = {{ name = "scripted", base_url = "{url}/v1", wire_api = "responses" }}
projects."{repo}".trust_level = "trusted"
"""


class Workplace:
    """A linked repo with a memory, and an environment that holds nothing of whoever runs the check."""

    def __init__(self, folder, programs):
        self.home, self.repo = folder / "home", folder / "atlas"
        self.home.mkdir()
        self.repo.mkdir()
        path = os.pathsep.join([programs, str(Path(sys.executable).parent), os.environ["PATH"]])
        self.environment = {"PATH": path, "HOME": str(self.home), "LANG": "C.UTF-8", "INNERNET_AUTHOR": "ana"}
        self.run("git", "init", "-q", "-b", "main")
        self.memory("init")
        self.memory("save", "pricing", text="The trial lasts 14 days.\n")
        self.memory("handoff", "write", "Next, lengthen the trial. " + "Ünd so on. " * 2000)
        self.memory("save", "rules", "-m", "Write the rules down", text=LONG_PAGE)
        self.memory("save", "kiln", text=KILN.format("red", 900))
        self.memory("branch", "new", "annual-plan")
        self.memory("save", "kiln", "-m", "Paint it", text=KILN.format("green", 950))
        self.memory("save", "kiln", "--branch", "annual-plan", text=KILN.format("red", 1100))
        self.memory("comment", "add", "annual-plan", "What is the discount?")

    def run(self, *command, text="", **environment):
        done = subprocess.run(
            command,
            cwd=self.repo,
            env=self.environment | environment,
            input=text,
            capture_output=True,
            encoding="utf-8",
            timeout=300,
        )
        if done.returncode:
            sys.exit(f"{' '.join(command)} failed:\n{done.stdout[-2000:]}{done.stderr[-2000:]}")
        return done.stdout

    def memory(self, *arguments, text=""):
        return self.run("innernet-tui", *arguments, text=text)


def only_loopback(model):
    return {"HTTP_PROXY": model.url, "HTTPS_PROXY": model.url, "NO_PROXY": "127.0.0.1"}


def run_claude(place, model):
    off = ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "DISABLE_TELEMETRY", "DISABLE_AUTOUPDATER")
    environment = {"ANTHROPIC_BASE_URL": model.url, "ANTHROPIC_API_KEY": "scripted", **dict.fromkeys(off, "1")}
    # As when the user says yes to the folder on their first start.
    trusted = {"projects": {str(place.repo): {"hasTrustDialogAccepted": True}}}
    (place.home / ".claude.json").write_text(json.dumps(trusted))
    place.run("claude", "-p", "Go on.", **environment, **only_loopback(model))


def run_codex(place, model):
    (place.home / ".codex").mkdir()
    (place.home / ".codex/config.toml").write_text(CODEX_CONFIG.format(url=model.url, repo=place.repo))
    # The flag stands in for the user's trusting, in /hooks, the hook that this check has just written.
    place.run("codex", "exec", "--dangerously-bypass-hook-trust", "Go on.", **only_loopback(model))


def findings(client, place):
    """Each thing that should hold, and whether it does."""
    (conflict,) = json.loads(place.memory("branch", "diff", "annual-plan", "--json"))["conflicts"]
    settle = {"name": "annual-plan", "dimension_name": "kiln", "version": conflict["version"], "clashes": ["branch"]}
    calls = [*CALLS, ("innernet_branch_resolve", settle)]
    if client == "codex":  # whose commands run in a sandbox that cannot write
        read = "innernet-tui context 'How many people?' && innernet-tui handoff read"
        calls = [*calls, (SHELL, {"cmd": read, "login": False, "yield_time_ms": 30_000})]
    place.memory("agent", "setup", client, "--no-protect")
    with ScriptedModel(calls) as model:
        (run_claude if client == "claude" else run_codex)(place, model)
    results = dict(zip((tool for tool, _ in calls), model.results, strict=False))
    told = ("Next, lengthen the trial", "Write the rules down", "annual-plan", "What is the discount?")
    is_cut = "tokens truncated" in model.opening or "Output too large" in model.opening
    yield "the first turn has the whole briefing", all(text in model.opening for text in told) and not is_cut
    yield "the first turn has the tools", "innernet_branch_park" in model.opening
    yield "the first turn explains their shared arguments", "`cursor` takes a result's `next`" in model.opening
    yield "the largest context arrives whole", is_whole(results.get("innernet_context", ""))
    yield "a long page's part arrives whole", is_whole(results.get("innernet_get_dimension", ""))
    yield "the edit is saved", "30 days" in place.memory("show", "pricing")
    yield "text is appended, and superseded with a reason", "Few signed up" in place.memory("log")
    yield "a branch is searched", "1100" in results.get("search", "")
    yield (
        "a clash is settled alone",
        place.memory("show", "kiln", "--branch", "annual-plan") == KILN.format("green", 1100),
    )
    yield "the new page is saved", "team" in place.memory("pages")
    yield "the comment is answered", "Two months free" in place.memory("comment", "list", "annual-plan", "--all")
    yield "the handoff is kept", "30 days now" in place.memory("handoff", "read")
    if SHELL in dict(calls):
        read = results.get(SHELL, "")
        yield "commands read from the sandbox", "Four people" in read and "30 days now" in read
    yield "no other host was asked for", not [asked for asked in model.refused if " /" not in asked]
    if os.environ.get("VERBOSE"):
        print(
            *(f"{tool} ({len(result):,}): {result[:500]}" for tool, result in results.items()), *model.refused, sep="\n"
        )


def is_whole(result):
    """Codex puts a line or two of its own first."""
    try:
        return "error" not in json.loads(result[result.index("{") :]) and "truncated" not in result
    except ValueError:
        return False


def main(programs, *clients):
    failures = 0
    for client in clients or ("claude", "codex"):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
            place = Workplace(Path(folder).resolve(), str(Path(programs).absolute()))
            print(place.run(client, "--version").strip())
            for what, holds in findings(client, place):
                print(f"  {'ok  ' if holds else 'FAIL'}  {what}")
                failures += not holds
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]) if sys.argv[1:] else __doc__)
