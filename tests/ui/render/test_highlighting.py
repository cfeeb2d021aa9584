"""Code, tables and line breaks as they are painted."""

import asyncio

from innernet_tui.model.pages import Edit
from innernet_tui.ui.diff.document import DiffDocument, Versions
from innernet_tui.ui.home.app import InnernetApp
from innernet_tui.ui.kit.cells import wrap
from innernet_tui.ui.kit.documents import code
from innernet_tui.ui.kit.documents.document import walk
from innernet_tui.ui.kit.documents.source import PageDocument, Source
from tests.ui.driver import drive
from tests.ui.render.test_documents import viewport

PYTHON = '```python\ndef plan():\n    """First.\n    if only\n    """\n```\n'
TABLE = "| city | stops |\n|-|-:|\n| 東京 | 5 |\n| São Paulo \\| SP | 1200 |\n"


def shown(document, width=40):
    return ["".join(segment.text for segment in row.segments).rstrip() for row in viewport(document, width).rows()]


def roles(syntax, line):
    async def colour():
        syntax(line)
        while code._wanted:
            painted = asyncio.Event()
            code.when_coloured(painted.set)
            await painted.wait()
            syntax(line)

    asyncio.run(colour())
    return {line[start:end].strip(): role for start, end, role in syntax(line)}


def test_code_is_highlighted_by_its_language_and_a_string_runs_over_lines():
    source = Source(PYTHON)
    assert roles(source.syntax_at(1), source.lines[1]) == {"def": "keyword", "plan": "key"}
    assert roles(source.syntax_at(3), source.lines[3]) == {"if only": "string"}


def test_an_unknown_language_and_an_unclosed_fence_are_plain_code():
    assert roles(Source("```no-such\n# def").syntax_at(1), "# def") == {"# def": "code"}


def test_a_merged_block_may_open_and_close_fences():
    inside, _, after = Source(PYTHON).syntaxes(1, ["pass", "```", "# Title"])
    assert (roles(inside, "pass"), roles(after, "# Title")["# Title"]) == ({"pass": "keyword"}, "heading")


async def test_the_screen_is_painted_again_when_the_colours_have_come(backend, memory, monkeypatch):
    monkeypatch.setattr(code, "_marks", {})
    memory.pages.save([Edit("plan", PYTHON)])
    async with drive(InnernetApp(backend, "atlas")) as user:
        await user.see("plan")
        await user.do("3")
        await user.until(
            lambda: any(part.text == "def" for strip in user.app.screen.detail._strips or () for part in strip)
        )


def test_a_table_is_lined_up_where_that_fits():
    assert shown(PageDocument(TABLE)) == [
        "| city            | stops |",
        "|-----------------|------:|",
        "| 東京            |     5 |",
        "| São Paulo \\| SP |  1200 |",
    ]
    assert shown(PageDocument(TABLE), 26) == TABLE.splitlines()


def test_no_row_starts_with_a_full_stop():
    assert wrap("配送ルート。次", 10) == [0, 4]


def test_a_rewritten_paragraph_has_no_marked_words():
    texts = (
        "We charge for every seat,\nmonthly and in advance.\n",
        "Cobramos por cada parada,\nsemanalmente y al final.\n",
    )
    versions = Versions("dimension", 0, ("before", texts[0], "removed"), ("after", texts[1], "added"))
    assert [list(row.marks) for _, row in walk(DiffDocument(versions))] == [[]] * 4
