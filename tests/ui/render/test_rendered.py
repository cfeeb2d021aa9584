import random
import re

import pytest

from innernet_tui.ui.kit.cells import cells
from innernet_tui.ui.kit.documents.document import walk
from innernet_tui.ui.kit.documents.lines import cells_of
from innernet_tui.ui.kit.documents.rendered import RenderedPage
from tests.ui.render.test_documents import screen, viewport

TABLE = "| plan | price |\n|---|--:|\n| [Team](https://example.com/a/very/long/address) | 12 |\n| Hobby | 0 |\n"


def shown(text, width=40):
    rows = screen(viewport(RenderedPage(text), width, 60))
    return "\n".join(row.rstrip() for row in rows).rstrip()


@pytest.mark.parametrize(
    ("source", "rendered"),
    [
        ("# *A* `b`\ntext\n## C ##", "A b\ntext\n\nC"),
        ("**a *b*** ~~c~~ a_b_c 2 * 3 \\* &amp; <name>", "a b c a_b_c 2 * 3 * & <name>"),
        ("[a](b) [c][d] [[e|f]] ![g](h) [x]\n\n[d]: y", "a c f ▣ g [x]"),
        ('[![b](i.svg)](x) [a]({% page "/a b/" %})', "▣ b a"),
        ("a\n\n<!-- x\n\ny -->\n\n<div>\n\nb<br>c", "a\n\nb\nc"),
        ("1. a\n1. b\n   - c\n     - d\n- [x] e\n- [ ] f", "1. a\n2. b\n   • c\n     ◦ d\n☑ e\n☐ f"),
        ("> [!NOTE]\n> a\n>\n> - b", "│ Note\n│ a\n│\n│ • b"),
        ("- a\n  ```sh\n  # *x*\n    y\n  ```", "• a\n   # *x*\n     y"),
        ("Done: the parser\nNext: its tests", "Done: the parser\nNext: its tests"),
        ("---\ntitle: Plan\n---\nText", "▸ front matter  Plan\n\nText"),
        ('!!! warning "Stop"\n\n    **a** b\n\n        code\n\nc', "│ Warning: Stop\n│ a b\n│\n│  code\n\nc"),
        ('???+ tip\n    a\n\n=== "Mac"\n\n    - b', "│ Tip\n│ a\n\n│ Mac\n│ • b"),
        ("1. a\n\n    !!! note\n\n        b\n2. c", "1. a\n\n   │ Note\n   │ b\n2. c"),
        ("??? ask the team\n\n!!! note\n\nb", "??? ask the team\n\n│ Note\n\nb"),
        (":::tip[Try *it*]\n\n- a\n\n:::\n\nb", "│ Tip: Try it\n│ • a\n\nb"),
        ("::::info\n::: danger No\n- a\n:::\nb\n::::", "│ Info\n│ │ Danger: No\n│ │ • a\n│ b"),
        ("/// note | Why\na\n///\n\n::: my_module\n\nb", "│ Note: Why\n│ a\n\n::: my_module\n\nb"),
        ("::: code-group\n```sh [npm]\n:::\n```\n:::", "│ Code group\n│  npm\n│  :::"),
        ("> [!faq]- Why?\n> a\n> > [!todo]\n> > b", "│ Faq: Why?\n│ a\n│ │ Todo\n│ │ b"),
        ("::: tip NOTE\n[a][^1]\n:::\n\n[a]: b", "│ NOTE\n│ a[1]"),
        ("a[^1]\n\n[^1]: b\n\n    *c*", "a[1]\n\n┆ [1] b\n┆\n┆ c"),
        ("!!! note\n    |a|b|\n    |-|-|\n    |c|d|", "│ Note\n│ a  │ b\n│ ───┼───\n│ c  │ d"),
        ("|a|b|\n|-|-|\n|web|80<br/> 443|", "a   │ b\n────┼────\nweb │ 80\n    │ 443"),
        ("|a|b|\n|-|-|\n|c|d|e|", "a  │ b\n───┼──────\nc  │ d | e"),
        (
            "<table><caption>Plans</caption>\n<tr><th>a<th>b\n\n<tr><td></td><td>**c** &lt;<td>d\n<tr><td>e</table> f",
            "Plans\na  │ b   │\n───┼─────┼───\n   │ c < │ d\ne  │     │\nf",
        ),
        (
            "<table>\n<tr><td rowspan=2>a<td>b<td>c\n<tr><td colspan='9'>wide\n</table>",
            "───┼────┼───\na  │ b  │ c\n↑  │ wide",
        ),
        (
            "<table><tr><td>\n\n- `<td>`\n- b\n\n```\nif *a*:\n  b\n```\n\n</td></tr></table>",
            "───────\n• <td>\n• b\nif *a*:\n  b",
        ),
        ("<table><tr><td>never closed\n\n# a", "never closed\n\na"),
        (TABLE, "plan  │ price\n──────┼──────\nTeam  │    12\nHobby │     0"),
    ],
)
def test_what_a_reader_sees(source, rendered):
    assert shown(source) == rendered


def test_a_table_that_cannot_fit_is_a_list_of_its_rows():
    table = "| a | b | c |\n|-|-|-|\n| the first long cell | the second long cell | the third long cell |\n"
    assert shown(table, 30).split("\n")[2:] == [
        "a  the first long cell",
        "b  the second long cell",
        "c  the third long cell",
    ]


def test_a_long_title_over_ticks_wraps_so_that_the_table_fits():
    table = "| shell | has a popup | has a search | has a proxy |\n|-|-|-|-|\n| zsh | ✓ | ✗ | ✓ |\n"
    assert shown(table, 32).split("\n")[-1].split() == ["zsh", "│", "✓", "│", "✗", "│", "✓"]


def test_no_word_is_lost_and_no_row_overflows_in_a_page_of_many_stretches():
    chance = random.Random(3)
    shapes = [
        "{}",
        "- {}",
        "  - *{}",
        "> {}",
        "1. [{}](x)",
        "",
        "",
        "## {}",
        "```\n{}\n\n```",
        "|a|b|\n|-|-|\n|{}|界|\n",
        "!!! note {}",
        '=== "{}"',
        "    {}",
        ":::tip {}",
        ":::",
        "> [!NOTE] {}",
        "[^a]: {}",
        "\n<table><tr><td colspan=2>界<br>{}\n\n<tr><td rowspan=3>a<td><table><tr><td>b</table></table>\n",
    ]
    text = "\n".join(chance.choice(shapes).format(f"w{number}") for number in range(3000))
    page = RenderedPage(text)
    words = " ".join(cell.text for _, row in walk(page) for cell in cells_of(row))
    assert re.findall(r"w\d+", words) == re.findall(r"w\d+", text)
    for width in (5, 17, 60):
        assert {cells(row) for row in screen(viewport(page, width, 200))} <= set(range(width + 1))


def test_an_indic_vowel_sign_takes_a_cell_as_it_does_in_a_terminal():
    assert (cells("हिन्दी"), cells("தமிழ்")) == (5, 4)
