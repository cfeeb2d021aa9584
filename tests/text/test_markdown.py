import random

import pytest
from markdown_it import MarkdownIt

from innernet_tui.text.markdown.blocks import fences, prose_only, verbatim_blocks
from innernet_tui.text.markdown.front_matter import front_matter_end
from innernet_tui.text.markdown.headings import headings
from innernet_tui.text.markdown.line_state import NOTHING_OPEN, PAGE_START, after, after_lines
from innernet_tui.text.markdown.links import links
from innernet_tui.text.truncate import one_line, truncate

COMMONMARK = MarkdownIt("commonmark")
COMMONMARK.normalizeLink = lambda target: target

MARKS = ["", "", "", "", "", " ", "  ", "   ", "> ", ">", "- ", "* ", "1. ", "12) ", "> - ", "- > ", "  - "]
LINES = ["", "", "", "text", "more text", "```", "```sh", "````", "~~~", "~~~~ a`b", "``` a`b", "# One", "## Two ##"]
LINES += ["#tag", "===", "---", "-", "***", "<!-- a -->"]


def random_pages(count):
    chance = random.Random(7)
    for _ in range(count):
        lines = [chance.choice(MARKS) + chance.choice(LINES) for _ in range(chance.randint(1, 12))]
        if chance.random() < 0.3:
            lines.insert(chance.randrange(len(lines)), "\n" + chance.choice(["    ", "\t", "      "]) + "```")
        yield "\n" + "\n".join(lines) + "\n"


def written_lines(page, spans):
    lines = page.split("\n")
    return {number for start, end in spans for number in range(start, end) if lines[number].strip("> ")}


def test_code_and_headings_are_where_markdown_it_finds_them():
    for page in random_pages(2500):
        tokens = COMMONMARK.parse(page)
        expected = [token.map for token in tokens if token.type == "fence"]
        assert [[block.line, block.end_line] for block in fences(page)] == expected, page

        verbatim = [token.map for token in tokens if token.type in ("fence", "code_block", "html_block")]
        found = [(block.line, block.end_line) for block in verbatim_blocks(page)]
        assert written_lines(page, found) == written_lines(page, verbatim), page

        titled = [(token, tokens[at + 1]) for at, token in enumerate(tokens) if token.type == "heading_open"]
        expected = [(int(token.tag[1]), title.content.split(), token.map[0]) for token, title in titled]
        assert [(h.level, h.title.split(), h.line) for h in headings(page, nested=True)] == expected, page


def test_skipping_prose_gives_the_state_that_reading_each_line_does():
    for page in random_pages(500):
        state, lines = NOTHING_OPEN, page.splitlines(keepends=True)
        for line in lines:
            state = after(state, line)
        assert after_lines(NOTHING_OPEN, lines) == state, page


@pytest.mark.parametrize("end", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "matter",
    ["---\n# a comment\ntitle: x\n---\n", "+++\n# draft = true\n+++\n", "---\n---\n", "---\n\ntitle: x\n...\n"],
)
def test_front_matter_holds_no_heading(matter, end):
    matter = matter.replace("\n", end)
    page = f"{matter}# Plan{end}"
    assert front_matter_end(page) == len(matter)
    assert [heading.title for heading in headings(page)] == ["Plan"]
    assert prose_only(page).split() == ["#", "Plan"]
    assert after_lines(PAGE_START, matter.splitlines()[:-1]).front_matter == matter[:3]


@pytest.mark.parametrize(
    "page", ["---\n\nA rule, then text.\n\n---\n", "---\ntitle: never closed\n", "\n---\na: b\n---\n"]
)
def test_other_dashes_are_no_front_matter(page):
    assert front_matter_end(page) == 0


def test_a_comment_hides_headings_and_fences_but_other_html_does_not():
    page = "<!--\n# Old\n```\n-->\n<details>\n```\n# code\n```\n</details>\n\n# New\n> # Quoted\n"
    assert [heading.title for heading in headings(page)] == ["New"]
    assert [(block.line, block.end_line, block.is_unclosed) for block in fences(page)] == [(5, 8, False)]


@pytest.mark.parametrize(
    "page",
    [
        "[a](one.md) and ![b](two.png 'Title') and [c](<three four.md> \"T\")",
        "[a [nested] one](one_(1).md#x) [![badge](b.svg)](two.md) [wrapped\ntext](\nthree.md)",
        "`[a](code.md)` ``[b](`code`.md)`` \\[c](escaped.md) [`d]`](one.md) <!-- [e](hidden.md) -->",
        "[a](has space.md) b](one.md) [c\n\nd](two.md) [e] (three.md)",
        "- a ` tick\n- [b](one.md) and ` another",
        "[a][One] [two] [three][]\n\n[one]: one.md\n[two]: <t w o.md> 'T'\n[THREE]:\n  three.md\n[four]: unused.md",
        "- item\n\n      [a](code.md)\n\n    [b](one.md)\n\n> ~~~\n> [c](code.md)\n\n[d](two.md)",
    ],
)
def test_links_are_those_that_markdown_it_finds(page):
    inline = [child for token in COMMONMARK.parse(page) for child in token.children or ()]
    expected = [
        token.attrs.get("href") or token.attrs["src"] for token in inline if token.type in ("link_open", "image")
    ]
    assert sorted(link.target for link in links(page) if not link.is_unused) == sorted(expected)


@pytest.mark.parametrize(
    "opening", ["!!! note", '!!! custom inline "A title"', "???+ tip", '=== "Tab"', "[^1]: Text.", "Text.\n!!! danger"]
)
@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_the_indented_body_of_a_note_is_prose(opening, end):
    body = "\n\n    [a](one.md)\n\n\t```\n\t[b](code.md)\n\t```\n\n        [c](code.md)\n\nText.\n\n    [d](code.md)\n"
    page = (opening + body).replace("\n", end)
    assert [link.target for link in links(page)] == ["one.md"]
    assert len(fences(page)) == 1


@pytest.mark.parametrize("line", ["??? ask the team", "!!!", "=== Tab", "    !!! note"])
def test_a_line_that_only_looks_like_a_note_opens_none(line):
    assert links(f"{line}\n\n    [a](code.md)\n") == []


def test_wiki_and_html_links():
    page = '---\nup: "[[Home]]"\n---\n[[A#b|c]] ![[d]] `[[code]]`\n| [[e\\|f]] | <a class="x" href="g.md">\n[[1]](h.md)'
    assert [(link.style, page[link.start : link.end], link.line) for link in links(page)] == [
        ("wiki", "Home", 1),
        ("wiki", "A#b", 3),
        ("wiki", "d", 3),
        ("wiki", "e", 4),
        ("html", "g.md", 4),
        ("inline", "h.md", 5),
    ]


def test_truncating():
    assert [truncate("per operation", limit) for limit in (13, 9, 1, 0)] == ["per operation", "per oper…", "…", ""]
    assert one_line(" per\n operation now", 14, whole_words=True) == "per operation…"
    assert one_line("operation", 5, whole_words=True) == "oper…"
