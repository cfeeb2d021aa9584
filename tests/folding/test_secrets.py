import pytest

from innernet_tui.text.secret_masking import mask

RANDOM = "q7Zk2" * 8
HEX = "9f86" * 8


@pytest.mark.parametrize(
    "form",
    [
        *("innernet_", "ghp_", "github_pat_", "glpat-", "sk-ant-", "sk_live_", "xoxb-", "AIza", "npm_", "hf_"),
    ],
)
def test_a_token_is_masked_whole(form):
    assert mask(f"Rotate ({form}{RANDOM}), then deploy") == "Rotate ([masked]), then deploy"


@pytest.mark.parametrize(
    ("text", "masked"),
    [
        ("AKIA" + "Q7" * 8, "[masked]"),
        (f"eyJ{RANDOM}.{RANDOM}.{RANDOM}", "[masked]"),
        (f"a\n-----BEGIN RSA PRIVATE KEY-----\n{RANDOM}\n-----END RSA PRIVATE KEY-----\nb", "a\n[masked]\nb"),
        (f"-----BEGIN OPENSSH PRIVATE KEY-----\n{RANDOM}", "[masked]"),
        ("postgresql://app:p@ss@db/main", "postgresql://app:[masked]@db/main"),
        (f"curl -H 'Authorization: Bearer {RANDOM}'", "curl -H 'Authorization: Bearer [masked]'"),
        ("DB_PASSWORD=swordfish", "DB_PASSWORD=[masked]"),
        ('{"password": "two words"}', '{"password": "[masked]"}'),
        ("password: swordfish", "password: [masked]"),
        ("Set the password to hunter2.", "Set the password to [masked]."),
        (f"AWS_SECRET_ACCESS_KEY = {RANDOM}/+", "AWS_SECRET_ACCESS_KEY = [masked]"),
        (f"STRIPE_KEY={RANDOM}", "STRIPE_KEY=[masked]"),
        (f"the new token {RANDOM}", "the new token [masked]"),
        (f"token ghp_{RANDOM} password=abcd", "token [masked] password=[masked]"),
        ("a secret password=swordfish", "a secret password=[masked]"),
        (f"--api-key={RANDOM}", "--api-key=[masked]"),
        ("Change the password from Hunter22 to swordfish.", "Change the password from [masked] to [masked]."),
        (f"Rotate token from `{HEX}` to `{HEX}`", "Rotate token from `[masked]` to `[masked]`"),
        (f"Maps key: {HEX}", "Maps key: [masked]"),
        ("pw: hunter2", "pw: [masked]"),
        (f"https://{HEX}@errors.example.com/1", "https://[masked]@errors.example.com/1"),
        ("curl -s -u admin:swordfish example.com", "curl -s -u admin:[masked] example.com"),
        (f"Cookie: session={HEX}", "Cookie: session=[masked]"),
        (f"Use {RANDOM[:3]}Xb9Lm4TqW8vRc2YhN6dJs0Pf3Ga for now", "Use [masked] for now"),
    ],
)
def test_a_secret_is_masked_and_the_rest_kept(text, masked):
    assert mask(text) == masked


@pytest.mark.parametrize(
    "text",
    [
        "token: add an expiry",
        "Read the password from S3, and the token from oauth2_client.settings",
        "cache key: build-2026-linux-x64",
        "password: check its length",
        "Make the password field wider",
        "This reverts commit " + "0123456789" + "abcdef" * 5,
        "innernet_handoff_write and innernet_list_projects_with_their_rooms",
        "Use sk-learn-compatible-estimators-only",
        "API_KEY=${{ secrets.KEY }} token=$TOKEN password=<yours>",
        "http://localhost:8080/a@b",
        "Rename Http2ConnectionPoolTimeoutError and TestParseUtf8Base64Headers2",
    ],
)
def test_ordinary_text_is_kept(text):
    assert mask(text) == text
