"""Pairs the removed and added Markdown files of real commits, beside `git diff -M`.

    python -m benchmarks.score_moves GIT_DIR... [--commits 150] [--show]

Each commit is saved on a branch in two steps, first its new files and then its removals, so the pairs are those that a
review would list. `--show` prints each pair on which the two differ.
"""

import argparse
import subprocess
import sys
import tempfile
from collections import Counter
from contextlib import closing
from pathlib import Path

from innernet_tui.backend.memory import Backend
from innernet_tui.engine import open_engine
from innernet_tui.errors import InnernetError
from innernet_tui.model.actors import Actor
from innernet_tui.model.pages import Edit


def git(repository: str, *arguments: str, given: bytes = b"") -> bytes:
    command = ["git", "--git-dir", repository, *arguments]
    return subprocess.run(command, input=given, capture_output=True, check=True).stdout


def commits_that_may_move(repository: str) -> list[str]:
    """Those that both add and remove a page, newest first."""
    log = git(repository, "log", "--no-merges", "--no-renames", "--name-status", "--format=%x00%H", "--", "*.md")
    entries = (entry.splitlines() for entry in log.decode(errors="replace").split("\0")[1:])
    return [lines[0] for lines in entries if {"A", "D"} <= {line[:1] for line in lines[1:]}]


def pages_at(repository: str, commit: str) -> dict[str, str]:
    blobs = {}
    for entry in git(repository, "ls-tree", "-rz", commit).decode(errors="replace").split("\0"):
        about, _, path = entry.partition("\t")
        if path.endswith(".md") and about.startswith("100"):
            blobs[path.removesuffix(".md")] = about.split()[2]
    data, at, pages = git(repository, "cat-file", "--batch", given="\n".join(blobs.values()).encode()), 0, {}
    for name in blobs:
        start = data.index(b"\n", at) + 1
        end = start + int(data[at:start].split()[2])
        pages[name], at = data[start:end].decode(errors="replace"), end + 1
    return pages


def gits_pairs(repository: str, commit: str) -> set[tuple[str, str]]:
    options = ["-M", "-l0", "-z", "--diff-filter=R", "--name-status"]
    fields = git(repository, "diff", *options, f"{commit}^", commit, "--", "*.md").decode(errors="replace").split("\0")
    pairs = zip(fields[1::3], fields[2::3], strict=True)
    return {(old[:-3], new[:-3]) for old, new in pairs if old.lower() != new.lower()}


def our_pairs(backend: Backend, slug: str, before: dict[str, str], after: dict[str, str]) -> set[tuple[str, str]]:
    backend.create_project(slug, edits=[Edit(name, text) for name, text in before.items()])
    memory, kept = backend.memory(slug), {name.lower() for name in after}
    memory.branches.fork("moved")
    memory.pages.save([Edit(name, text) for name, text in after.items() if text != before.get(name)], branch="moved")
    memory.pages.save([Edit(name, None) for name in before if name.lower() not in kept], branch="moved")
    return {(change.old_name, change.name) for change in memory.branches.diff("moved").clean if change.old_name}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+")
    parser.add_argument("--commits", type=int, default=150)
    parser.add_argument("--show", action="store_true")
    options = parser.parse_args()
    for repository in options.repositories:
        counts = Counter[str]()
        with (
            tempfile.TemporaryDirectory() as folder,
            closing(open_engine(Path(folder) / "memory.db", Actor("scorer", "cli"))) as backend,
        ):
            for commit in commits_that_may_move(repository)[: options.commits]:
                try:
                    before, after = pages_at(repository, f"{commit}^"), pages_at(repository, commit)
                    ours, gits = our_pairs(backend, commit[:12], before, after), gits_pairs(repository, commit)
                except (InnernetError, subprocess.CalledProcessError, IndexError):  # a refused page, or a missing blob
                    counts["commits passed over"] += 1
                    continue
                counts.update({"commits": 1, "both": len(ours & gits)})
                for side, pairs in (("only git", gits - ours), ("only here", ours - gits)):
                    counts[side] += len(pairs)
                    for old, new in sorted(pairs) if options.show else ():
                        sys.stdout.write(f"  {side}: {commit[:8]} {old} -> {new}\n")
        sys.stdout.write(f"{repository}: {dict(counts)}\n")


if __name__ == "__main__":
    main()
