"""Backlinks and warnings, in process. Every page of the large memory first gets five links and an amount."""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.bench import Bench, Result, timed
from benchmarks.content import LARGE, Prose, Size, page_name, rare_word
from benchmarks.memories import git
from innernet_tui.backend.memory import Memory
from innernet_tui.model.pages import Edit

_BRANCH_PAGES = 50


def links(bench: Bench, size: Size = LARGE) -> Iterator[Result]:
    memory, repo, prose = bench.memory(size), bench.repo(size), Prose(5)
    texts = {}
    for number in range(size.pages):
        others = [page_name((number * step + 1) % size.pages) for step in (1, 3, 7, 11, 13)]
        facts = f"The {rare_word(number)} trial lasts {number + 2} days.\n"
        name = page_name(number)
        texts[name] = memory.pages.read(name).content + facts + "".join(f"- [See](../{other}.md)\n" for other in others)
    _write(memory, repo, texts, None)

    ours, theirs = bench.medians(
        lambda run: timed(memory.links.of, page_name(run * 211 % size.pages)),
        lambda run: timed(git, repo, "grep", "-l", page_name(run * 211 % size.pages)),
    )
    assert len(memory.links.of(page_name(7)).backlinks) >= 4
    yield Result("backlinks of a page, in process", "`git grep` for its name", ours, theirs, 0.25, 0.05)

    def diverge(run: int) -> None:
        """Each side edits 50 pages. The branch also changes an amount that trunk then repeats."""
        first = run * 2 * _BRANCH_PAGES % (size.pages - 2 * _BRANCH_PAGES - 2)  # never the same page twice
        names = [page_name(first + offset) for offset in range(2 * _BRANCH_PAGES)]
        ours, theirs = ({name: prose.edited(texts[name]) for name in half} for half in (names[::2], names[1::2]))
        ours[names[0]] = texts[names[0]].replace(" days", "0000 days")
        theirs[names[1]] += f"\nThe {rare_word(first)} trial is {first + 2} days long.\n"
        memory.branches.fork(f"run-{run}")
        git(repo, "checkout", "-qb", f"run-{run}")
        _write(memory, repo, ours, f"run-{run}")
        git(repo, "checkout", "-q", "main")
        _write(memory, repo, theirs, None)

    def both(run: int) -> tuple[float, float]:
        diverge(run)
        mine = timed(memory.links.warnings, branch=f"run-{run}")
        assert [warning.kind for warning in memory.links.warnings(branch=f"run-{run}")] == ["stale_value"]
        memory.branches.merge(f"run-{run}")
        return mine, timed(git, repo, "merge", "-q", "--no-edit", f"run-{run}")

    ((ours, theirs),) = bench.all_medians(both)
    yield Result("warnings for a 50-page branch, in process", "`git merge` of that branch", ours, theirs, 2, 0.5)


def _write(memory: Memory, repo: Path, texts: dict[str, str], branch: str | None) -> None:
    memory.pages.save([Edit(name, text) for name, text in texts.items()], branch=branch)
    for name, text in texts.items():
        (repo / f"{name}.md").write_text(text, encoding="utf-8")
    git(repo, "commit", "-qam", "Edit")
