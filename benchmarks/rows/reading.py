"""The diff of a bold branch: moves within and between pages, rewrapped pages, edits, and a swept phrase."""

import random
import re
import textwrap
from collections.abc import Iterator
from contextlib import closing

from benchmarks.bench import Bench, Result, timed
from benchmarks.content import Prose
from benchmarks.memories import ACTOR, git
from innernet_tui.cli.diffs import patches_lines
from innernet_tui.engine import open_engine
from innernet_tui.model.changes import Patch
from innernet_tui.model.pages import Edit, Ref

_PAGES, _SECTIONS = 50, 6

Pages = dict[str, str]


def bold_diff(bench: Bench) -> Iterator[Result]:
    """Ours reads the texts from the store, and lays out every line that `branch diff` prints."""
    before, after = _bold_branch()
    repo = bench.folder()
    git(repo, "init", "--quiet")
    for pages in (before, after):
        for name, text in pages.items():
            (repo / f"{name}.md").write_text(text)
        git(repo, "add", ".")
        git(repo, "commit", "--quiet", "-m", "Edit")

    with closing(open_engine(bench.folder() / "memory.db", ACTOR)) as engine:
        engine.create_project("bold", edits=[Edit(name, text) for name, text in before.items()])
        memory = engine.memory("bold")
        memory.branches.fork("bold")
        memory.pages.save([Edit(name, text) for name, text in after.items()], branch="bold")

        def diff() -> None:
            compared = memory.branches.compare("bold", [Ref(name) for name in after])
            assert len(compared) == _PAGES
            list(patches_lines([Patch(one.change, one.base, one.branch) for one in compared]))

        flags = ("-M", "--word-diff", "--color-moved")
        ours, theirs = bench.medians(lambda _: timed(diff), lambda _: timed(git, repo, "diff", *flags, "HEAD^", "HEAD"))
    yield Result("the diff of a bold 50-page branch, in process", f"`git diff {' '.join(flags)}`", ours, theirs, 10, 3)


def _bold_branch() -> tuple[Pages, Pages]:
    prose, pick = Prose(0), random.Random(0)

    def section(number: int) -> str:
        paragraphs = [" ".join(prose.sentence() for _ in range(3)) for _ in range(2)]
        return "\n\n".join([f"## Part {number}", *paragraphs])

    pages = [[f"# Page {page}\n\nAsk Acme Corp.", *map(section, range(_SECTIONS))] for page in range(_PAGES)]
    before = {f"page-{number}": "\n\n".join(sections) + "\n" for number, sections in enumerate(pages)}
    for number, sections in enumerate(pages):
        edited = pick.randrange(1, len(sections))
        sections[edited] = re.sub(r"\w+\.$", "instead.", sections[edited])
        if number % 5 == 0:
            sections[1:] = ["\n\n".join(textwrap.fill(one, 72) for one in text.split("\n\n")) for text in sections[1:]]
        elif number % 5 == 1:
            sections.append(sections.pop(1))
        elif number % 5 == 2:
            pick.choice(pages).append(sections.pop(2))
        elif number % 5 == 3:
            sections[3] = section(_SECTIONS)
    texts = ("\n\n".join(sections).replace("Acme Corp", "Globex") + "\n" for sections in pages)
    return before, dict(zip(before, texts, strict=True))
