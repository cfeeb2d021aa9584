"""Replay a git repository's merges through a memory, and print each warning, to be read and judged.

    python -m benchmarks.replay_warnings REPOSITORY [--merges 150] [--skip 0]

A merge counts if both of its sides changed a Markdown file. Its first parent plays trunk and its second the branch.
"""

import argparse
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from innernet_tui.backend.memory import Memory
from innernet_tui.engine import open_engine
from innernet_tui.errors import SecretFound
from innernet_tui.model.actors import Actor
from innernet_tui.model.pages import Edit
from innernet_tui.text.names import name_key

Tree = dict[str, str]  # each page's name, with its blob


class Repository:
    def __init__(self, path: Path) -> None:
        self._git = ["git", "-C", str(path), "-c", "core.quotepath=off"]

    def run(self, *arguments: str) -> str:
        return subprocess.run([*self._git, *arguments], capture_output=True, check=False).stdout.decode(
            errors="replace"
        )

    def tree(self, commit: str) -> Tree:
        rows = (line.split(maxsplit=3) for line in self.run("ls-tree", "-r", commit).splitlines())
        pages = {name_key(path): (path[:-3], blob) for _, _, blob, path in rows if path.endswith(".md")}
        return dict(pages.values())

    def texts(self, blobs: list[str]) -> Iterator[str]:
        asked = "".join(f"{blob}\n" for blob in blobs).encode()
        output = subprocess.run(
            [*self._git, "cat-file", "--batch"], input=asked, capture_output=True, check=True
        ).stdout
        at = 0
        for _ in blobs:
            start = output.index(b"\n", at) + 1
            size = output[at:start].split()[-1]
            at = start + int(size) + 1 if size.isdigit() else start
            yield output[start : max(at - 1, start)].decode(errors="replace").replace("\0", "")

    def merges(self, wanted: int, skip: int) -> list[tuple[str, str, str, str]]:
        """Each with its fork point and two parents. They are picked in hash order, and given oldest first."""
        listed = self.run("rev-list", "--all", "--reverse", "--min-parents=2", "--max-parents=2", "--parents")
        by_age = {line: age for age, line in enumerate(listed.splitlines())}
        found = []
        for line in sorted(by_age):
            merge, *parents = line.split()
            base = self.run("merge-base", *parents).strip()
            if base and all(
                self.run("diff", "--name-only", "--no-renames", base, side, "--", "*.md") for side in parents
            ):
                found.append((by_age[line], (merge, base, parents[0], parents[1])))
            if len(found) == wanted + skip:
                break
        return [merge for _, merge in sorted(found[skip:])]


def write(memory: Memory, repository: Repository, before: Tree, after: Tree, branch: str | None) -> None:
    """Make the memory's pages those of `after`."""
    kept = {name_key(name) for name in after}
    changed = [name for name, blob in after.items() if before.get(name) != blob]
    texts = repository.texts([after[name] for name in changed])
    edits = [Edit(name, text) for name, text in zip(changed, texts, strict=True)]
    edits += [Edit(name, None) for name in before if name_key(name) not in kept]
    try:
        memory.pages.save(edits, branch=branch)
    except SecretFound:  # some pages show an example of a key
        memory.pages.save([_without_long_words(edit) for edit in edits], branch=branch)


def _without_long_words(edit: Edit) -> Edit:
    return Edit(edit.name, edit.content and re.sub(r"(?<![\w/#-])[\w+=]{16,}|PRIVATE KEY", "x", edit.content))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repository", type=Path)
    parser.add_argument("--merges", type=int, default=150)
    parser.add_argument("--skip", type=int, default=0, help="Pass over this many, to get merges that are new to you.")
    options = parser.parse_args()
    repository = Repository(options.repository)
    merges = repository.merges(options.merges, options.skip)
    warnings = 0
    with tempfile.TemporaryDirectory() as folder:
        engine = open_engine(f"{folder}/memory.db", Actor("replay", "cli"))
        memory = engine.memory(engine.create_project("replay").slug)
        on_trunk: Tree = {}
        for merge, *commits in merges:
            base, trunk, branch = map(repository.tree, commits)
            write(memory, repository, on_trunk, base, None)
            name = memory.branches.fork(merge[:10]).name
            write(memory, repository, base, branch, name)
            write(memory, repository, base, trunk, None)
            on_trunk = trunk
            for warning in memory.links.warnings(branch=name):
                warnings += 1
                print(name, warning.kind, warning.message)
                for place in filter(None, (warning.place, warning.cause)):
                    print(f"    {place.page}:{place.line}  {place.text}")
        engine.close()
    print(f"{warnings} warnings in {len(merges)} merges")


if __name__ == "__main__":
    main()
