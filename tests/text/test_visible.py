import pytest

from innernet_tui.text.visible import visible

SCOTLAND = "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f"


@pytest.mark.parametrize(
    "text",
    [
        *("❤️ ☺︎ ©️ 1️⃣ 👍🏽 🇫🇷", "👩‍👩‍👧 🏳️‍🌈 🏳️‍⚧️ 👩🏽‍💻 🕵️‍♀️ 🙂‍↔️", SCOTLAND),
        *("می\u200cخواهم", "क्\u200dष", "ශ්\u200dරී", "ไป\u200bมา", "ᠠ\u180b", "שלום\u200f!", "葛\U000e0100城"),
    ],
)
def test_emoji_and_scripts_that_need_them_are_left_alone(text):
    assert visible(text) == text


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("a\u200bb\u200cc\u200dd\u2060e\ufeff\xad\u3164", "a�b�c�d�e���"),
        ("a\ufe0fb\U000e0100 1\ufe0f", "a�b� 1�"),
        ("❤\ufe0f\ufe0f 😀\U000e0141 葛\U000e0141", "❤�� 😀� 葛�"),
        ("می\u200c\u200d\u200cخواهم", "می���خواهم"),
        ("🏴\U000e0073\U000e006b\U000e0069\U000e0070\U000e007f", "🏴�����"),
        (SCOTLAND + "\U000e0041", "🏴�������"),
    ],
)
def test_any_other_that_does_not_show_is_marked(text, shown):
    assert visible(text) == shown
