"""Which texts are stopped. Tokens are made here from random characters, so that no scanner trips on this file."""

import json
import random
import string

import pytest
from hypothesis import given
from hypothesis import strategies as st

from innernet_tui.errors import SecretFound
from innernet_tui.text.lines import new_lines
from innernet_tui.text.secret_check import find_secrets, may_add_a_secret, refuse_secrets, without_secrets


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
    "sk-or-v1-" + noise(64, "0123456789abcdef"),
]
HALF = f"{noise(19)}/{noise(20)}"
GUID = "-".join(noise(length, "0123456789abcdef") for length in (8, 4, 4, 4, 12))


@pytest.mark.parametrize("around", ["{}", "价格 `{}`.", "_{}_", "https://host/?a=1&key={}&b", '"a\\n{}"', "KEY%3D{}"])
def test_a_token_is_found_wherever_it_stands(around):
    for token in TOKENS:
        masked = without_secrets("First line.\n" + around.format(token))
        assert masked.rstrip("_") == "First line.\n" + around.format("[masked]").rstrip("_"), token


@pytest.mark.parametrize(
    ("around", "secret"),
    [
        ("postgresql://app:{}@db.acme.test:5432/shop", noise(24)),
        ("`redis://:{}@cache`", noise(32, "0123456789abcdef")),
        ("smtp://ops@acme.test:{}@mail.acme.test", noise(14)),
        ("amqp://app:{}@queue/a and me@acme.test", f"{noise(9)}@/{noise(8)}"),
        ("jdbc:mysql://db/shop?user=app&password={}&ssl=true", noise(16)),
        ("aws_secret_access_key = {}", HALF),
        ('{{"SecretAccessKey":\n  "{}"}}', HALF),
        ("AKIAIOSFODNN7EXAMPLE,{}", HALF),
        ("https://discord.com/api/webhooks/81736450918273645/{}", noise(68)),
        ("https://{}", "hooks.slack.com/" + f"triggers/T04KQ7ZB2/7318264590137/{noise(32)}"),
        (
            "https://acme.webhook.{}",
            f"office.com/webhookb2/{GUID}@{GUID}/IncomingWebhook/{GUID.replace('-', '')}/{GUID}",
        ),
        ("client secret: k2x8Q{}.", f"~{noise(20)}.{noise(13)}"),
    ],
)
def test_a_secret_with_no_prefix_of_its_own_is_known_by_its_place(around, secret):
    assert without_secrets(around.format(secret)) == around.format("[masked]")


def test_the_half_of_a_pair_is_found_by_a_line_that_the_edit_did_not_touch():
    stored = "The AWS secret is:\n"
    assert may_add_a_secret(f"{stored}{HALF}\n", stored)
    assert not may_add_a_secret(f"A checksum:\n{HALF}\n", "A checksum:\n")
    assert without_secrets(f"{HALF}\n{TOKENS[2]}") == "[masked]\n[masked]"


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
        *(f"mysql://app:{word}@db" for word in ("my-dev-database", "Winter2024-staging", "${DB_PW_V2}", "<pw4Xq7Zk2>")),
        f"http://localhost:8080/{noise(20)}@2x.png git+ssh://git@host:k8s/x9z-cfg2q.git@v1",
        f"The AWS secret moved in commit {noise(40, '0123456789abcdef')}.",
        f"aws_secret_access_key = {HALF[:30]}EXAMPLEKEY",
        "https://discord.com/api/webhooks/123456789012345678/" + "x" * 68,
        f"aws_secret_access_key = {HALF} # not-a-secret",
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


@given(st.lists(st.sampled_from([*TOKENS, PRIVATE_KEY, BEGIN, HALF]) | st.text(max_size=5), max_size=8))
def test_nothing_is_left_after_masking(parts):
    assert find_secrets(without_secrets(" ".join(parts))) == []


@pytest.mark.parametrize("seed", range(3))
def test_no_new_line_of_a_long_page_is_passed_over(seed):
    dice = random.Random(seed)
    for _ in range(300):
        old = "".join(dice.choices(["a" * 100, "é" * 28, "b", "\n"], k=dice.randrange(120)))
        start, end = sorted(dice.randrange(len(old) + 1) for _ in range(2))
        text = old[:start] + dice.choice(["", "c", "\n", "c\nc"]) + old[dice.choice([start, end]) :]
        assert set(text.split("\n")) - set(old.split("\n")) <= new_lines(text, old) <= set(text.split("\n"))
