"""Users' text stays text, at any size."""

import pytest
from rich.cells import cell_len

from innernet_tui.model.pages import Edit

MARKUP = "[/] [b [@click=app.quit]x[/]"
WIDE = "👨‍👩‍👧 漢字 e\u0301 🇯🇵"
CONTROLS = "\x1b[2J\x07\t\u202eevil\x9b"
# Each tour ends on the home screen.
TOURS = [
    ("1", "2", "j", "3", "4", "5", "l", "z", "escape"),
    ("3", "w", "enter", "escape", "escape", "t", "escape", "s", "enter", "escape", "escape"),
    ("3", "e", "escape", "R", "escape", "d", "escape", "/", "[", "/", "]", "escape"),
    ("4", "u", "escape", "S", "x", "escape", "?", "escape", "ctrl+p", "[", "escape"),
]


@pytest.fixture
def nasty(memory):
    name, text = f"{MARKUP} {WIDE} \u202e".replace("/", "|"), f"{MARKUP}\t{WIDE} {CONTROLS}"
    memory.pages.save([Edit(name, f"{text}\n\n## history\n- 2026-01-01 — {text}\n")], message=text)
    memory.handoffs.write(text, scope=MARKUP)
    memory.branches.fork("漢字", summary=text)
    memory.pages.save([Edit(name, f"{text} more\n")], branch="漢字")


def assert_sound(user):
    width = user.app.size.width
    for line in user.lines:
        assert cell_len(line) == width, line
        assert not set(line) & set("\x1b\x07\t\u202e\x9b"), line


@pytest.mark.parametrize("tour", TOURS)
async def test_markup_controls_and_wide_glyphs_break_nothing(app, nasty, tour):
    async with app((100, 30)) as user:
        await user.see(MARKUP, "␛[2J")
        for key in tour:
            await user.do(key)
            assert_sound(user)
        await user.see("Pages")


@pytest.mark.parametrize("size", [(1, 1), (7, 4), (40, 9), (63, 12)])
async def test_no_size_crashes_it(app, nasty, size):
    async with app() as user:
        await user.resize(*size)
        for tour in TOURS:
            await user.do(*tour)
        await user.resize(80, 24)
        await user.see("1 Projects", "5 Handoffs")
        assert_sound(user)


async def test_a_narrow_screen_shows_the_lists_and_the_right_side_in_turn(app, atlas):
    async with app((50, 24)) as user:
        await user.do("3", "enter")
        await user.see("• price: $12 a seat")
        await user.do("escape")
        await user.see("5 Handoffs")
