"""Hard-wrapped paragraphs flow to the pane, and every other line break stays."""

from textwrap import fill, wrap

import pytest

from innernet_tui.ui.kit.documents.document import walk
from innernet_tui.ui.kit.documents.prose import ProseDocument
from innernet_tui.ui.kit.documents.query import Query
from tests.ui.render.test_documents import screen, viewport

WORDS = " ".join(f"word{number}" for number in range(60))
FULL = WORDS[:75]


def rows(text):
    return [row.text for _, row in walk(ProseDocument(text))]


@pytest.mark.parametrize("column", [72, 80, 100])
def test_a_paragraph_fills_a_narrow_pane(column):
    assert screen(viewport(ProseDocument(fill(WORDS, column)), 46, 30)) == wrap(WORDS, 46)


def test_each_item_flows_by_itself():
    item = fill(WORDS, 80, initial_indent="- ", subsequent_indent="  ")
    assert rows(f"{item}\n{item}\n") == [f"- {WORDS}"] * 2


@pytest.mark.parametrize(
    "text",
    [
        "A short line\nand another",
        f"{FULL}  \nafter a hard break",
        f"# {FULL}\nunder a heading",
        f"{FULL}\n1. a step",
        f"{FULL}\nowner: sales",
        f"{FULL}\n---",
        f"| {FULL} |\nunder a table",
        f"```\n{FULL}\ncode\n```",
        f"    {FULL}\n    code",
        f"---\ntitle: {FULL}\n  more\n---",
        f"{WORDS}\nafter a line that was never wrapped",
    ],
)
def test_a_break_that_was_meant_stays(text):
    assert rows(text) == text.split("\n")


def test_a_line_and_a_phrase_are_found_in_their_paragraph():
    first, second, *_ = lines = wrap(WORDS, 80)
    document = ProseDocument("\n".join(["# Title", "", *lines]))
    assert document.path_of(4) == (2,)
    assert document.expose(Query(f"{first.split()[-1]} {second.split()[0]}"))


def test_an_endless_paragraph_loses_no_word_and_scrolls_to_its_end():
    text = fill(" ".join([WORDS] * 200) + " last", 80)
    assert " ".join(rows(text)).split() == text.split()
    port = viewport(ProseDocument(text))
    port.to_end()
    assert screen(port)[-1].endswith("last")
