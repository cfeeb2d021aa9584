"""Which texts are stopped. Tokens are made here from random characters, so that no scanner trips on this file."""

import json
import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from innernet_tui.errors import SecretFound
from innernet_tui.text.secret_check import find_secrets, refuse_secrets, without_secrets


def noise(length, alphabet=string.ascii_letters + string.digits):
    return "".join(random.Random(length).choices(alphabet, k=length))


TOKEN = "ghp_" + noise(36)
BEGIN, END = (f"-----{edge} OPENSSH PRIVATE KEY-----" for edge in ("BEGIN", "END"))
PRIVATE_KEY = f"{BEGIN}\n{noise(70)}\n{noise(69)}+\n{noise(18)}==\n{END}"
TOKENS = [
    TOKEN,
    f"github_pat_{noise(22)}_{noise(59)}",
    "AKIA" + noise(16, string.ascii_uppercase + "234567"),
    f"sk-ant-api03-{noise(93)}AA",
    f"sk-proj-{noise(74)}",
    f"xoxb-123456789012-1234567890123-{noise(24)}",
    "innernet_" + noise(48, "0123456789abcdef"),
    f"glpat-{noise(20)}",
    f"AIza{noise(35)}",
    f"sk_live_{noise(24)}",
    f"eyJ{noise(33)}.eyJ{noise(41)}.{noise(43)}",
]


@pytest.mark.parametrize("around", ["{}", "价格 `{}`.", "_{}_", "https://host/?a=1&key={}&b", '"a\\n{}"', "KEY%3D{}"])
def test_a_token_is_found_wherever_it_stands(around):
    for token in TOKENS:
        masked = without_secrets("First line.\n" + around.format(token))
        assert masked.rstrip("_") == "First line.\n" + around.format("[masked]").rstrip("_"), token


@pytest.mark.parametrize(
    "shape", [str, json.dumps, lambda key: key.replace("\n", "\n    "), lambda key: key.replace("\n", "\r\n> ")]
)
def test_a_private_key_is_found_whole(shape):
    assert without_secrets(f"Before\n{shape(PRIVATE_KEY)}\nAfter").replace('"', "") == "Before\n[masked]\nAfter"


@pytest.mark.parametrize(
    "text",
    [
        "ghp_" + "x" * 36,
        "ghp_" + "0" * 36,
        "ghp_1234567890abcdefghijklmnopqrstuvwxyz",
        "AKIAIOSFODNN7EXAMPLE",
        "sk-ant-api03-your-api-key-goes-here-and-is-quite-long",
        "https://hooks.slack.com/services/T00000000/B00000000/XXXXXXXXXXXXXXXXXXXXXXXX",
        "innernet_save_context_with_a_very_long_tool_name and glpat-put-the-real-value-here",
        f"{BEGIN}\n...\n{END}",
        f"{BEGIN}\n{noise(64)}\n...\n{END}",
        f"A key starts with {BEGIN} and ends with {END}.",
        f"commit {noise(40, '0123456789abcdef')}, task-{noise(48)}",
        f"![](data:image/png;base64,iVBOR/AIza{noise(60)}==)",
        f"{TOKEN} # not-a-secret",
        f"<!-- not-a-secret -->\n{PRIVATE_KEY}",
    ],
)
def test_placeholders_and_marked_lines_pass(text):
    assert without_secrets(text, keep_allowed=True) == text
    refuse_secrets(text, "the page")


def test_a_mark_and_a_stored_token_excuse_nothing_else():
    with pytest.raises(SecretFound, match=r"Line 3 of a\.md .* an AWS key"):
        refuse_secrets(f"{TOKEN}\n{TOKENS[1]} not-a-secret\n{TOKENS[2]}", "a.md", lambda: [f"was {TOKEN}"])


@given(st.lists(st.sampled_from([*TOKENS, PRIVATE_KEY, BEGIN]) | st.text(max_size=5), max_size=8))
def test_nothing_is_left_after_masking(parts):
    assert find_secrets(without_secrets(" ".join(parts))) == []
