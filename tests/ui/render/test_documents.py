"""Documents through a viewport, with no app."""

from collections import defaultdict
from itertools import pairwise
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len
from rich.style import Style

from innernet_tui.ui.diff.document import Collapsing, DiffDocument, Versions
from innernet_tui.ui.kit.cells import fit, safe, wrap
from innernet_tui.ui.kit.documents import lazy_lines
from innernet_tui.ui.kit.documents.document import Lines, Spot, Stack, walk
from innernet_tui.ui.kit.documents.lines import Columns, Line, cells_of
from innernet_tui.ui.kit.documents.paint import paint_row
from innernet_tui.ui.kit.documents.palette import Palette
from innernet_tui.ui.kit.documents.query import Query
from innernet_tui.ui.kit.documents.rendered import RenderedPage
from innernet_tui.ui.kit.documents.source import PageDocument
from innernet_tui.ui.kit.documents.view import next_match
from innernet_tui.ui.kit.documents.viewport import Viewport

PALETTE = Palette(Style(), defaultdict(Style, strong=Style(bold=True)))
GLYPHS = [
    "a",
    "word",
    " ",
    "漢",
    "👩‍👩‍👧",
    "❤️",
    "e\u0301",
    "\t",
    "\x1b",
    "\u202e",
    "\u200d",
    "**",
    "`",
    "- ",
    "🇫🇷",
    "\u0301",
]
AWKWARD = st.lists(st.sampled_from(GLYPHS), max_size=40).map("".join)


def viewport(document, width=40, height=10):
    port = Viewport()
    port.document = document
    port.configure(width, height, PALETTE)
    return port


def screen(port):
    return ["".join(segment.text for segment in row.segments).rstrip() for row in port.rows()]


def three(trunk, base, branch):
    return Versions("dimension", 1, ("trunk", trunk, "trunk"), ("fork", base, "removed"), ("idea", branch, "branch"))


def marked(document, role):
    lines = [line for _, row in walk(document) for line in cells_of(row)]
    return [line.text[start:end] for line in lines for start, end, own in line.marks if own == role]


def test_what_a_terminal_would_obey_or_hide_is_shown():
    assert safe("a\x1b[2Jb\u202ec\x07\td\n\U000e0041") == "a␛[2Jb⇄c␇    d␊�"
    assert safe("👩‍👩‍👧 🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f").count("�") == 0


@given(AWKWARD, st.integers(0, 30))
def test_fit_gives_exactly_the_width(text, width):
    assert cell_len(fit(text, width)) == width


@given(AWKWARD, st.integers(2, 30))
def test_wrapping_loses_nothing_and_fits(text, width):
    text = safe(text)
    starts = wrap(text, width)
    assert starts[0] == 0
    assert all(a < b and cell_len(text[a:b].rstrip(" ")) <= width for a, b in pairwise([*starts, len(text)]) if text)


@given(AWKWARD, AWKWARD, st.integers(2, 60), st.integers(0, 20), st.integers(0, 20))
def test_every_painted_row_has_the_width_whatever_is_marked(left, right, width, start, size):
    row = Columns(
        (Line(left, [(start, start + size, "strong")], gutter=[("+ ", "")]), PageDocument(right + "\n").child(0))
    )
    for segments in paint_row(row, width, PALETTE):
        assert sum(cell_len(segment.text) for segment in segments) == width


def test_a_list_item_wraps_under_its_first_word():
    assert screen(viewport(PageDocument("- one two three four"), 12)) == ["- one two", "  three four"]


def test_a_heading_in_a_fence_is_code():
    page = PageDocument("````\n# not one\n```\n````\n# one\n")
    assert [page.child(number).syntax("# x")[0][2] for number in (1, 2, 4)] == ["code", "code", "heading"]


@pytest.mark.parametrize("text", ["Line of text.\n" * 20_000, "word " * 200_000, "漢" * 300_000], ids=len)
def test_only_what_is_visible_is_painted(text, monkeypatch):
    painted = []

    def counting(row, *rest):
        painted.append(len(row.text))
        return paint_row(row, *rest)

    monkeypatch.setattr("innernet_tui.ui.kit.documents.viewport.paint_row", counting)
    port = viewport(PageDocument(text + "END"))
    port.to_end()
    assert screen(port)[-1].endswith("END")
    port.configure(60, 10, PALETTE)
    port.scroll(-10)
    assert len(screen(port)) == 10
    assert sum(painted) < 20_000


def test_scrolling_shows_every_word_of_a_very_long_line_once():
    words = [f"w{number}" for number in range(3000)]
    port, seen = viewport(PageDocument(" ".join(words)), height=1), []
    while words[-1] not in seen:
        seen += screen(port)[0].split()
        port.scroll(1)
    assert seen == words


def test_a_stack_builds_a_part_when_it_is_scrolled_to():
    built = []
    port = viewport(Stack(lambda n=n: built.append(n) or Lines([f"part {n}"] * 20) for n in range(50)))
    screen(port)
    port.to_end()
    assert (screen(port)[-1], built) == ("part 49", [0, 49])


def test_each_side_is_marked_against_the_fork_point_alone():
    base = "We charge $12 a seat. The trial lasts 14 days.\n"
    document = DiffDocument(three(base.replace("14", "30"), base, base.replace("$12", "$9")), layout="columns")
    assert (marked(document, "trunk-word"), marked(document, "branch-word")) == (["30"], ["$9"])
    assert sorted(marked(document, "removed-word")) == ["$12", "14"]


def test_rewrapping_marks_only_the_word_that_changed():
    versions = Versions(
        "dimension",
        0,
        ("a", "one two three\nfour five six\n", "removed"),
        ("b", "one two\nthree four 5 six\n", "added"),
    )
    assert marked(DiffDocument(versions), "added-word") == ["5"]


def test_an_edited_line_stands_beside_its_original_after_an_insertion():
    base = "The quick brown fox jumps.\n"
    document = DiffDocument(three(base, base, "Something new.\nThe quick red fox jumps.\n"), layout="columns")
    assert [[cell.text[:9] for cell in row.cells] for _, row in walk(document)] == [
        ["", "", "Something"],
        ["The quick"] * 3,
    ]


def test_a_lost_final_newline_is_a_visible_change():
    assert "(no final newline)" in "".join(screen(viewport(DiffDocument(three("a\n", "a\n", "a")))))


PAGES = st.lists(st.sampled_from(["a b c", "a b d", "", "x", "y z", "# h"]), max_size=12)


@given(PAGES, PAGES, PAGES)
def test_each_column_is_its_sides_whole_text_in_order(trunk, base, branch):
    versions = three(*("".join(f"{line}\n" for line in side) for side in (trunk, base, branch)))
    rows = [row.cells for _, row in walk(DiffDocument(versions, layout="columns", collapsing=Collapsing(False)))]
    for column, side in enumerate((trunk, base, branch)):
        assert [row[column].text for row in rows if row[column].number is not None] == side


def test_find_takes_the_query_as_text_and_goes_round():
    page, query = PageDocument("c++ one\nnone\nC++ two\n"), Query("c++")
    first = next_match(page, query, Spot((0,), -1))
    second = next_match(page, query, first)
    assert (first.path, second.path, next_match(page, query, second)) == ((0,), (2,), first)
    assert next_match(page, query, first, back=True) == second
    assert next_match(page, Query("absent"), first) is None


@given(st.text("a\n", max_size=30), st.integers(-5, 30), st.integers(-5, 30))
def test_lines_that_are_split_lazily_are_the_same_lines(text, start, stop):
    plain = lazy_lines.lines_of(text)
    with patch.object(lazy_lines, "_PIECE", 3):
        lazy = lazy_lines.lines_of(text)
    assert list(lazy) == [lazy[number] for number in range(len(lazy))] == plain
    assert lazy[start:stop] == plain[start:stop]


def test_find_in_a_rendered_page_sees_through_marks_and_accents():
    page = RenderedPage("# Menu\n\nThe **café** opens\nat nine.\n")
    assert next_match(page, Query("cafe opens"), Spot((), -1)) is not None
    assert next_match(page, Query("cafe closes"), Spot((), -1)) is None
