"""What a real commit takes away, and what the commands then say."""

import json

from innernet_tui.repo.new_commits import PULLED_AT_ONCE
from tests.repo.test_guides import write


def stale(repo):
    repo.settle()
    return {
        (one["page"], one["place"]["found"]): one["fix"]
        for one in json.loads(repo.run("check", "--json").out)["warnings"]
    }


def test_only_what_is_really_gone_is_warned_of(plain):
    paths = ["src/old/a.py", "src/old/b.py", "src/half/a.py", "src/half/b.py", "conf/.env", "bin/run", "tmp/deep/x.py"]
    guide = f"Use {', '.join(paths[1:])}, `src/old/`, `src/half`, `tmp/`, `tmp/deep/` and `never/was.py`.\n"
    files = {"AGENTS.md": guide, "docs/a.md": "See [it](../src/old/a.py#L1).\n", "src/README.md": "Run `old/a.py`.\n"}
    files["manual/README.md"] = "The tool runs `bin/run` and reads `conf/tool.yml`, in `tmp/`.\n"
    paths.append("conf/tool.yml")
    write(plain, "Begin", {**{path: f"# {path}\n" for path in paths}, **files})
    plain.run("init")
    write(plain, "Link the memory", {})
    assert stale(plain) == {}
    plain.git("mv", "src/old", "src/new")
    plain.git("mv", "bin", "tools")
    plain.git("rm", "-q", "src/half/a.py", "conf/.env", "conf/tool.yml", "tmp/deep/x.py")
    (plain.path / "bin").symlink_to("tools")
    write(plain, "Tidy up", {".gitignore": ".env\n"})
    write(plain, "Tell of another repo", {"other/README.md": "There, run `src/half/a.py`.\n"})
    assert stale(plain) == {
        ("guide:AGENTS.md", "src/old/b.py"): "src/new/b.py",
        ("guide:AGENTS.md", "src/old/"): "src/new/",
        ("guide:AGENTS.md", "src/half/a.py"): None,
        ("guide:AGENTS.md", "tmp/deep/x.py"): None,
        ("guide:AGENTS.md", "tmp/deep/"): None,
        ("guide:docs/a.md", "../src/old/a.py"): "../src/new/a.py",
        ("guide:src/README.md", "old/a.py"): "new/a.py",
    }
    assert "stale: old/a.py has moved to new/a.py" in plain.run("context", "run old").out
    first = json.loads(plain.run("check", "--fix", "--json").out)["warnings"][0]
    assert "Change it in git" in plain.run("check", "--fix", first["id"]).err


def test_a_guide_that_only_quotes_a_path_is_not_warned_of(plain):
    command = "```sh\npython src/a.py\n```\n"
    quoting = {
        "CLAUDE.md": "Link as `./a.py`, or as `a.py`.\n\nName it, e.g. `src/a.py`.\n\nCreate `v1.2` (`src/a.py`).\n",
        "CONTRIBUTING.md": f"Give the command, for example:\n\n{command}",
        "docs/README.md": f"Try it:\n\n{command}",
        "docs/arch/widgets.md": "# Widgets\n\n**Status**: done\n\nIt goes in `src/a.py`.\n",
        "src/deep/notes.md": "See [the file beside this one](a.py).\n",
        "docs/fixes.md": "# Fixes\n\n- [x] `src/a.py`\n",
        "docs/arch/gadgets.md": "# Gadget design\n\nIt goes in `src/a.py`.\n",
    }
    pointing = {
        "AGENTS.md": f"Status: current\n\nRun:\n\n{command}",
        "docs/architecture.md": "# Map\n\nIt is in `src/a.py`.\n",
        "docs/more.md": "See, for example, [this](../src/a.py).\n",
    }
    write(plain, "Begin", {"src/a.py": "A = 1\n", "src/b.py": "B = 1\n", **quoting, **pointing})
    plain.run("init")
    plain.git("mv", "src/a.py", "src/c.py")
    write(plain, "Rename it", {})
    assert {page for page, _ in stale(plain)} == {f"guide:{path}" for path in pointing}


def test_a_long_pull_brings_the_moves_of_the_commits_that_it_passes_over(plain):
    write(plain, "Begin", {"AGENTS.md": "Run `src/a.py`.\n", "src/a.py": "A = 1\n"})
    write(plain, "Add a store", {"store/b.py": "B = 1\n", "CLAUDE.md": "See `bin/go`.\n", "bin/go": "Go\n"})
    plain.git("rm", "-q", "bin/go")
    (plain.path / "backends").mkdir()
    plain.git("mv", "store", "backends")
    write(plain, "Rename the store", {})
    plain.run("init")
    unseen = ("-c", "core.hooksPath=/dev/null", "commit", "--allow-empty", "-qm")
    plain.git("mv", "src", "lib")
    (plain.path / "HACKING.md").write_text("- `web/`\n  - `store/b.py` is the page's state.\n")
    plain.git("checkout", "HEAD~", "--", "bin/go")
    plain.git("add", "HACKING.md")
    for step in range(PULLED_AT_ONCE + 1):
        plain.git(*unseen, f"Step {step}")
    plain.run("sync")
    assert stale(plain) == {("guide:AGENTS.md", "src/a.py"): "lib/a.py"}
