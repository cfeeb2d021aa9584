"""How often the answer to a question is in the focus, beside whole pages ranked by BM25 under the same budget.

    python -m benchmarks.retrieval PAGES QUESTIONS.jsonl [--embed]

Each line of QUESTIONS has a `question`, an `answer` quoted from the section that holds it, and the `half` and
`wording` that it is reported under. A question counts only if that whole quotation is in what was sent.
"""

import json
import re
import sqlite3
import tempfile
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import click

from innernet_tui.engine import open_engine
from innernet_tui.engine.embedding import update
from innernet_tui.folders.import_folder import import_folder
from innernet_tui.model.actors import Actor
from innernet_tui.model.context import DEFAULT_BUDGET
from innernet_tui.text.tokens import BYTES_PER_TOKEN


def whole_pages(index: sqlite3.Connection, folder: Path, budget: int) -> Callable[[str], str]:
    """SQLite's own BM25 and stemmer. The whole budget goes to page text, and the last page is cut where it ends."""
    index.execute("CREATE VIRTUAL TABLE pages USING fts5 (name, text, tokenize = 'porter unicode61')")
    pages = ((path.relative_to(folder).as_posix(), path.read_text("utf-8")) for path in sorted(folder.rglob("*.md")))
    index.executemany("INSERT INTO pages VALUES (?, ?)", pages)

    def answer(question: str) -> str:
        query = " OR ".join(f'"{word}"' for word in re.findall(r"\w+", question))
        best = index.execute("SELECT text FROM pages(?) ORDER BY rank LIMIT 50", (query,))
        return "\n".join(text for (text,) in best).encode()[: budget * BYTES_PER_TOKEN].decode(errors="ignore")

    return answer


def flat(text: str) -> str:
    """Line breaks and the marks of a block quote may fall inside a quotation."""
    return " ".join(word for word in text.split() if word != ">")


@click.command()
@click.argument("pages", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.argument("questions", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--budget", default=DEFAULT_BUDGET, show_default=True, help="Tokens for each answer.")
@click.option("--embed", is_flag=True, help="Match by meaning too, as after `innernet-tui embed`.")
def main(pages: Path, questions: Path, budget: int, embed: bool) -> None:
    asked = [json.loads(line) for line in questions.read_text("utf-8").splitlines()]
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(open_engine(Path(scratch, "memory.db"), Actor("benchmark", "cli"))) as backend,
        closing(sqlite3.connect(":memory:")) as index,
    ):
        import_folder(backend, pages, project="pages")
        memory, baseline = backend.memory("pages"), whole_pages(index, pages, budget)
        memory.handoffs.write("Where I left off. " * 200)  # as in a memory in use, it takes its share of the budget
        if embed:
            update.turn_on(memory.scope)
        groups: dict[str, list[tuple[bool, bool]]] = {}
        for row in asked:
            focus = "\n".join(excerpt.content for excerpt in memory.context(row["question"], budget=budget).focus)
            found = flat(row["answer"]) in flat(focus), flat(row["answer"]) in flat(baseline(row["question"]))
            for group in ("all", row["half"], f"{row['half']}, {row['wording']}"):
                groups.setdefault(group, []).append(found)
    click.echo("| questions | asked | missed by context | missed by whole-page BM25 |\n|---|--:|--:|--:|")
    for group, results in sorted(groups.items()):
        ours, theirs = (side.count(False) for side in zip(*results, strict=True))
        click.echo(f"| {group} | {len(results)} | {ours} | {theirs} |")


if __name__ == "__main__":
    main(prog_name="python -m benchmarks.retrieval")
