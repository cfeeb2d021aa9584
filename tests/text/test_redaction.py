"""Replacing a text in its several shapes, and following a redaction without knowing the text."""

import json

import pytest

from innernet_tui.errors import InvalidInput
from innernet_tui.text.redaction import Redactor, follow_redaction
from tests.text.test_secret_check import PRIVATE_KEY


def test_white_space_and_json_escapes_make_no_difference():
    redactor = Redactor('pa"ss é\r\nword\n')
    assert redactor.in_text('a pa"ss é\n    word b, pa"ss e\u0301 word') == "a [redacted] b, [redacted]"
    assert redactor.in_text(json.dumps('pa"ss é\nword')) == '"[redacted]"'
    assert redactor.in_text('PA"SS é word') == 'PA"SS é word'


def test_json_stays_json():
    assert Redactor("4711").in_json('{"a4711": 47110, "b": [1]}') == '{"a[redacted]": "[redacted]0", "b": [1]}'
    with pytest.raises(InvalidInput, match="only the secret value"):
        Redactor('"pin": 4711').in_json('{"pin": 4711}')


def test_a_message_that_cut_the_text_short_loses_that_too():
    redactor = Redactor("correct-horse-battery")
    assert (
        redactor.in_message("Supersede: correct-horse-b… → correct-house…") == "Supersede: [redacted]… → correct-house…"
    )


@pytest.mark.parametrize("text", ["", " \n", "abc", "dact", "x" * 30_000])
def test_a_text_that_cannot_be_removed_is_refused(text):
    with pytest.raises(InvalidInput):
        Redactor(text)


@pytest.mark.parametrize(
    ("base", "copy"),
    [
        ("# A\n\npin: {0}\n", "# A\n\npin: {0}\n"),
        ("pin: {0}\n", "pin: {0}\nI changed {0} today.\n"),
        ("{0}\nEnd\n", "{0}\nEnd\nMore\n"),
        ("The pin is {0}, and {0} again.\n", "New line.\nNow the pin is {0}, or so.\n"),
        ("Use `{0}`", "Use `{0}` daily\n"),
        ("pin: {0}\nEnd\n", "End\n"),
    ],
)
@pytest.mark.parametrize("secret", ["hunter two", PRIVATE_KEY])
def test_a_copy_follows_a_redaction_and_keeps_its_edits(base, copy, secret):
    assert follow_redaction(copy.format(secret), base.format("[redacted]")) == copy.format("[redacted]")
