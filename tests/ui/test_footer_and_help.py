"""What the footer and the help say, on every screen that the walk of screenshots reaches."""

import re

import pytest

from screenshots.shots import SHOTS, Shot, reached

_SAME_KEYS_AS_ANOTHER = ("awkward-", "review-long-comment", "notes", "source", "help-pages", "help-review")
SCREENS = [shot for shot in SHOTS if not shot.name.startswith(_SAME_KEYS_AS_ANOTHER)]
TAKE_ENTER_AS_TEXT = ("editor", "review-editing")
REFUSE_AGAIN = ("import", "fork", "fork-unnamed")  # forms that already show why they cannot be sent
BY_NAME = {shot.name: shot for shot in SHOTS}


def hints(user):
    """Each key in the footer, with its word. A message stands further right, after its mark."""
    keys = re.split(r" [✓✗!] |   ", user.footer)[0]
    return dict(hint.split(" ", 1) for hint in keys.strip().split("  ") if hint)


@pytest.mark.parametrize("shot", SCREENS, ids=lambda shot: shot.name)
async def test_a_screen_has_eight_keys_at_most_one_screenful_of_help_and_an_honest_enter(shot):
    async with reached(shot, (240, 24)) as user:
        if shot.name == "folded":  # its message comes before the screen has read that nothing is left to fold
            await user.until(lambda: "F" not in hints(user), "the key to go")
        wide = hints(user)
        assert 1 <= len(wide) <= 8
        await user.resize(80, 24)
        assert hints(user).items() <= wide.items()
        assert hints(user).get("enter") == wide.get("enter")

        if "?" in wide:
            await user.do("?")
            await user.see("Keys · here")
            assert not re.search(r"\d/\d", next(line for line in user.lines if "Keys · here" in line))
            listed = {key for line in user.lines[:-1] for key in re.findall(r"│  (\S+)", line)}
            assert wide.keys() - {"?"} <= listed
            await user.do("escape")

        before = user.text
        await user.do("enter")
        if "enter" in wide and shot.name not in REFUSE_AGAIN:
            await user.until(lambda: user.text != before, "enter to do something")
        elif "enter" not in wide and shot.name not in TAKE_ENTER_AS_TEXT:
            assert user.lines[:-3] == [line.ljust(80) for line in before.split("\n")[:-3]]


@pytest.mark.parametrize(
    ("name", "keys", "word", "then"),
    [
        ("page", "", "read", "o outline"),
        ("tree", "", "close", "▸ sales/"),
        ("tree", "enter", "open", "▾ sales/"),
        ("shelf", "", "list parked", "self-hosted"),
        ("merged", "", "changes", "merge of"),
        ("compare", "", "compare", "Changes"),
        ("review", "", "accept", "✓ pricing"),
        ("remove", "", "yes", "Removed"),
    ],
)
async def test_the_word_for_enter_follows_the_state(name, keys, word, then):
    async with reached(BY_NAME[name], (120, 30)) as user:
        await user.do(*keys.split())
        assert hints(user)["enter"] == word
        await user.do("enter")
        await user.see(then)


async def test_a_narrow_footer_keeps_enter_and_help():
    async with reached(BY_NAME["branch"], (120, 30)) as user:
        await user.resize(24, 12)
        assert hints(user) == {"enter": "review", "?": "help"}


async def test_the_other_keys_are_within_reach_of_the_help_and_enter_alone_does_nothing_there():
    async with reached(Shot("merge-help", "j m ?", "Merge, as previewed"), (80, 24)) as user:
        await user.do("enter")
        assert "Keys · here" in user.text
        await user.do("tab", "G")
        await user.see("Marks")
        await user.do("tab", "/", *"supersede")
        await user.see("Supersede a fact")


async def test_the_comment_box_grows_with_its_text_until_it_fills_the_screen():
    async with reached(Shot("comment", "j enter M", "Comment on"), (80, 24)) as user:
        await user.type("first " + "word " * 150 + "last")
        await user.see("first", "last")
        await user.type(" word" * 150 + " end")
        await user.see("Comment on", "word end", "╰", "enter ok  esc cancel ─")
