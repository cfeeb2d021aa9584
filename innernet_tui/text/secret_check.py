"""Finding well-known tokens and private keys, so that they are stopped before the log keeps them for ever.

This errs towards letting text through, as a stop interrupts someone. `secret_masking.mask` errs the other way.

Only tokens whose issuer gave them a prefix are stopped, so that prose is never taken for one.
The forms follow the rule set of gitleaks 8.30 (https://github.com/gitleaks/gitleaks, MIT). Its rules that guess from
a nearby word, such as "password", are left out, and lengths are lower bounds, because issuers lengthen their tokens.
`benchmarks/score_secrets.py` lists the rules of a newer gitleaks that no form here covers.
"""

import re
import string
from base64 import urlsafe_b64decode
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from innernet_tui.errors import SecretFound

MASK = "[masked]"
ALLOW = "not-a-secret"
_ALLOW_MARKS = (ALLOW, "gitleaks:allow", "pragma: allowlist secret")  # other scanners' marks mean the same

_PRIVATE_KEY = r"-----BEGIN[ A-Z0-9]{0,40}PRIVATE KEY(?: BLOCK)?-----"
# Between a key's first line and its body: line ends, also as JSON escapes them, indentation, and `Name: value` lines.
_KEY_BODY = (
    r"(?:[\s>\"'+,#]|\\+[nr]|[A-Za-z-]{4,20}: [^\n\\]{0,100}+){0,200}+"
    r"(?P<body>[A-Za-z0-9+/]{40,}+(?:(?:[\s>\"',#]|\\+[nr]){1,200}+[A-Za-z0-9+/=]{16,}+)*+)"
    r"(?:[^-]{0,200}+-----END[ A-Z0-9]{0,60}-----)?"
)
_PLACEHOLDER_WORDS = r"(?i:example|placeholder|redacted|changeme|your[_-]?(?:api|key|token|secret|access)|xxxxxx)"
_FEWEST_RANDOM_CHARACTERS = 12

# Every token has 16 of these characters in a row, and few lines of prose do. Turning each into "a" lets one
# `bytes.find` pass over the rest of a page, some fifty times as fast as a regular expression would.
_TOKEN_CHARACTERS = (string.ascii_letters + string.digits + "_-").encode()
_AS_LETTER_A = bytes.maketrans(_TOKEN_CHARACTERS, b"a" * len(_TOKEN_CHARACTERS))
_LONG_RUN = b"a" * 16


class TokenForm(NamedTuple):
    """A token is one of `prefixes`, which are plain text, followed by what the pattern `rest` matches."""

    what: str
    prefixes: tuple[str, ...]
    rest: str


def _form(what: str, prefixes: str, rest: str) -> TokenForm:
    return TokenForm(what, tuple(prefixes.split()), rest)


_ALNUM = "[A-Za-z0-9]"
_HEX = "[0-9a-fA-F]"
_BASE64 = "[A-Za-z0-9+/=]"
_URL_SAFE = "[A-Za-z0-9_-]"
_END = "(?![A-Za-z0-9])"

TOKEN_FORMS = (
    _form("an innernet key", "innernet_", f"{_ALNUM}{{32,}}"),
    _form("a 1Password key", "A3-", "[A-Z0-9]{6}-[A-Z0-9]{6}-?[A-Z0-9]{5}(?:-[A-Z0-9]{5}){3}"),
    _form("a 1Password token", "ops_eyJ", f"{_BASE64}{{100,}}"),
    _form("an Adobe secret", "p8e-", f"{_ALNUM}{{32,}}"),
    _form("an age key", "AGE-SECRET-KEY-1", "[A-Z0-9]{50,}"),
    _form("an Airtable token", "pat", rf"{_ALNUM}{{14}}\.{_HEX}{{64}}"),
    _form("an Alibaba Cloud key", "LTAI", f"{_ALNUM}{{20}}{_END}"),
    _form("an Anthropic key", "sk-ant-", rf"[a-z]+\d\d-{_URL_SAFE}{{32,}}"),
    _form("an Artifactory key", "AKCp cmVmd", f"{_ALNUM}{{59,69}}{_END}"),
    _form("an Atlassian token", "ATATT3", "[A-Za-z0-9_=-]{100,}"),
    _form("an AWS key", "AKIA ASIA ABIA ACCA", f"[A-Z0-9]{{16}}{_END}"),
    _form("an AWS Bedrock key", "ABSK bedrock-api-key-", f"{_BASE64}{{100,}}"),
    _form("a Brevo key", "xkeysib-", f"{_HEX}{{64}}-{_ALNUM}{{16}}"),
    _form("a ClickHouse key", "4b1d", f"(?=[a-z0-9]*[A-Z]){_ALNUM}{{38}}{_END}"),
    _form("a Clojars token", "CLOJARS_", f"{_ALNUM}{{60,}}"),
    _form("a Cloudflare key", "v1.0-", f"{_HEX}{{24}}-{_HEX}{{146}}"),
    _form("a Databricks token", "dapi", f"{_HEX}{{32,}}"),
    _form("a DigitalOcean token", "doo_v1_ dop_v1_ dor_v1_", f"{_HEX}{{64}}"),
    _form("a Docker token", "dckr_pat_", f"{_URL_SAFE}{{27,}}"),
    _form("a Doppler token", "dp.pt.", f"{_ALNUM}{{40,}}"),
    _form("a Duffel token", "duffel_live_ duffel_test_", f"{_URL_SAFE}{{43,}}"),
    _form("a Dynatrace token", "dt0c01.", rf"{_ALNUM}{{24}}\.{_ALNUM}{{64}}"),
    _form("an EasyPost key", "EZAK EZTK", f"{_ALNUM}{{54}}{_END}"),
    _form("a Facebook token", "EAAM EAAC", f"{_ALNUM}{{100,}}(?![A-Za-z0-9+/=])"),
    _form("a Fly.io token", "fo1_ fm1a_ fm1r_ fm2_", "[A-Za-z0-9+/=_-]{43,}"),
    _form("a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", f"{_ALNUM}{{30,}}"),
    _form("a GitHub token", "github_pat_", r"\w{60,}"),
    _form(
        "a GitLab token",
        "glpat- glptt- gldt- glrt- glcbt- glft- glffct- glimt- glagent- gloas- glsoat- GR1348941",
        rf"{_URL_SAFE}{{20,}}(?:\.[a-z0-9.]{{9,12}}\b)?",
    ),
    _form("a Google key", "AIza", f"{_URL_SAFE}{{35,}}"),
    _form("a Google secret", "GOCSPX-", f"{_URL_SAFE}{{28,}}"),
    _form("a Google token", "ya29.", f"{_URL_SAFE}{{50,}}"),
    _form("a Grafana token", "glc_ glsa_ eyJrIjoi", "[A-Za-z0-9+/=_]{32,}"),
    _form("a Groq key", "gsk_", f"{_ALNUM}{{48,}}"),
    _form("a Heroku key", "HRKU-", f"{_URL_SAFE}{{36,}}"),
    _form("a Hugging Face token", "hf_ api_org_", f"{_ALNUM}{{34,}}"),
    _form("a Linear key", "lin_api_", f"{_ALNUM}{{40,}}"),
    _form("a New Relic key", "NRAK- NRII-", f"{_ALNUM}{{27,}}"),
    _form("a Notion token", "ntn_", rf"\d{{11}}{_ALNUM}{{32,}}"),
    _form("an npm token", "npm_", f"{_ALNUM}{{36,}}"),
    _form("an Octopus Deploy key", "API-", f"[A-Z0-9]{{26}}{_END}"),
    _form("an OpenAI key", "sk-proj- sk-svcacct- sk-admin-", f"{_URL_SAFE}{{40,}}"),
    _form("an OpenAI key", "sk-", f"{_ALNUM}{{40,}}"),
    _form("an OpenShift token", "sha256~", f"{_URL_SAFE}{{43}}"),
    _form("a Perplexity key", "pplx-", f"{_ALNUM}{{48,}}"),
    _form("a PlanetScale token", "pscale_tkn_ pscale_oauth_ pscale_pw_", f"{_URL_SAFE}{{32,}}"),
    _form("a Postman key", "PMAK-", f"{_HEX}{{24}}-{_HEX}{{34}}"),
    _form("a Prefect token", "pnu_", f"{_ALNUM}{{36,}}"),
    _form("a Pulumi token", "pul-", f"{_HEX}{{40}}"),
    _form("a PyPI token", "pypi-AgE", f"{_URL_SAFE}{{50,}}"),
    _form("a ReadMe key", "rdme_", f"{_ALNUM}{{70}}"),
    _form("a RubyGems key", "rubygems_", f"{_HEX}{{48}}"),
    _form("a SendGrid key", "SG.", rf"{_URL_SAFE}{{20,}}\.{_URL_SAFE}{{40,}}"),
    _form("a Sentry token", "sntrys_ sntryu_", "[A-Za-z0-9+/=_]{64,}"),
    _form("a Shippo token", "shippo_live_ shippo_test_", f"{_HEX}{{40}}"),
    _form("a Shopify token", "shpat_ shpca_ shppa_ shpss_", f"{_HEX}{{32,}}"),
    _form("a Slack token", "xoxa- xoxb- xoxe- xoxo- xoxp- xoxr- xoxs- xapp-", r"\d[A-Za-z0-9-]{20,}"),
    _form("a Slack webhook", "hooks.slack.com/services/ hooks.slack.com/workflows/", "[A-Za-z0-9/]{43,}"),
    _form("a Sourcegraph token", "sgp_", rf"(?:{_ALNUM}{{5,16}}_)?{_HEX}{{40}}"),
    _form("a Square token", "sq0atp- sq0csp-", f"{_URL_SAFE}{{22,}}"),
    _form("a Stripe key", "sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_", f"{_ALNUM}{{20,}}"),
    _form("a Stripe secret", "whsec_", f"{_BASE64}{{32,}}"),
    _form("a Terraform token", "atlasv1.", "[A-Za-z0-9_=-]{60,}"),
    _form("a Twilio key", "SK", f"{_HEX}{{32}}{_END}"),
    _form("a Vault token", "hvs. hvb.", f"{_URL_SAFE}{{24,}}"),
    _form("a JSON web token", "eyJ", rf"{_URL_SAFE}{{14,400}}+\.eyJ{_URL_SAFE}{{14,}}\.{_URL_SAFE}{{20,}}"),
)
_FORMS_AND_PREFIXES = [(form, prefix) for form in TOKEN_FORMS for prefix in form.prefixes]


class Secret(NamedTuple):
    """`text[start:end]` is all of it. `is_allowed` if its writer marked it as no secret."""

    what: str
    start: int
    end: int
    is_allowed: bool


def find_secrets(text: str) -> list[Secret]:
    """In the order of the text, less obvious placeholders."""
    found: list[Secret] = []
    for secret in sorted([*_private_keys(text), *_tokens(text)], key=lambda secret: secret.start):
        if not found or secret.start >= found[-1].end:
            found.append(secret)
    return found


def refuse_secrets(text: str, where: str, known: Callable[[], Iterable[str]] = tuple) -> None:
    """Raise `SecretFound` for the first secret in `text`, which the message calls `where`: "the page 'plans'".

    One that stands in any of the `known` texts passes: it is already stored, and stopping an edit would not take
    it out. `known` is called only if there is a secret.
    """
    secrets = [secret for secret in find_secrets(text) if not secret.is_allowed]
    stored = list(known()) if secrets else []
    for secret in secrets:
        if not any(text[secret.start : secret.end] in other for other in stored):
            line = text.count("\n", 0, secret.start) + 1
            raise SecretFound(
                f"Line {line} of {where} holds what looks like {secret.what}, so it was not stored. "
                f"Take it out or, if it is no secret, write {ALLOW} on that line."
            )


def without_secrets(text: str, *, keep_allowed: bool = False) -> str:
    """The text with a mask in place of each secret. For text that is copied, where nobody is there to ask."""
    parts, done = [], 0
    for secret in find_secrets(text):
        if not (keep_allowed and secret.is_allowed):
            parts += [text[done : secret.start], MASK]
            done = secret.end
    return "".join([*parts, text[done:]])


def _private_keys(text: str) -> Iterator[Secret]:
    """A first line with no body after it is how documentation shows a key."""
    if "PRIVATE KEY" not in text:
        return
    for key in re.finditer(_PRIVATE_KEY + _KEY_BODY, text):
        body = key["body"]
        is_cut_short = len(body) < 200 and text[key.end("body") :][:40].lstrip().startswith(("...", "…"))
        if not is_cut_short and not _is_placeholder(body[:200]):
            # The mark may stand on the line above, because on a key's own line it would spoil the key.
            before = text[max(key.start() - 500, 0) : key.start()].split("\n")[-2:]
            after = text[key.start() : key.start() + 10_000].partition("\n")[0]
            yield Secret("a private key", key.start(), key.end(), _is_marked("".join(before) + after))


def _tokens(text: str) -> Iterator[Secret]:
    lines = [(offset, _without_images(line)) for offset, line in _lines_with_long_words(text)]
    # No token has a space in it, so its prefix is in the same long word.
    words = " ".join(line for _, line in lines).split()
    long_words = " ".join([word for word in words if len(word) >= len(_LONG_RUN)])
    for form, prefix in _FORMS_AND_PREFIXES if lines else ():
        if prefix in long_words:
            pattern = _pattern(prefix, form.rest)
            for offset, line in lines:
                tokens = [token for token in pattern.finditer(line) if not _is_made_up(token)]
                is_allowed = bool(tokens) and _is_marked(line)
                yield from (Secret(form.what, offset + one.start(), offset + one.end(), is_allowed) for one in tokens)


@cache
def _pattern(prefix: str, rest: str) -> re.Pattern[str]:
    """A token may follow `_` (Markdown's emphasis), `%3D` in a URL, or `\\n` in JSON, but no other letter or digit.

    That is checked by looking back from after the prefix, as a pattern that starts with plain text is found faster.
    """
    start = re.escape(prefix)
    edge = rf"(?:(?<![A-Za-z0-9]{start})|(?<=\\[nrt]{start})|(?<=%[0-9A-F]{{2}}{start}))"
    return re.compile(f"{start}{edge}({rest})", re.ASCII)


def _without_images(line: str) -> str:
    """Enough base64 holds any short prefix by chance. Offsets stay true."""
    if ";base64," not in line:
        return line
    return re.sub(";base64,[A-Za-z0-9+/=]+", lambda data: " " * len(data[0]), line)


def _lines_with_long_words(text: str) -> Iterator[tuple[int, str]]:
    """Each with its offset."""
    shape = text.encode("ascii", "replace").translate(_AS_LETTER_A)  # one byte for each character
    end = 0
    while (at := shape.find(_LONG_RUN, end)) >= 0:
        start, end = shape.rfind(b"\n", 0, at) + 1, shape.find(b"\n", at)
        end = len(text) if end < 0 else end
        yield start, text[start:end]


def _is_marked(line: str) -> bool:
    return any(mark in line for mark in _ALLOW_MARKS)


def _is_made_up(token: re.Match[str]) -> bool:
    return _is_placeholder(token[1][:500]) or (token[0].count(".eyJ") == 1 and _is_sample_jwt(token[0]))


def _is_placeholder(value: str) -> bool:
    """Whether it says so, is made of words, or has too little left once runs such as `0000` and `abcd` are gone.

    Of `123456789012-abcdefghijkl` only "012-" is left. Of a random token nearly everything is.
    """
    if re.search(_PLACEHOLDER_WORDS, value) or re.fullmatch(
        r"(?:[a-z]+[_-]){2,}[a-z]+|(?:[A-Z]+[_-]){2,}[A-Z]+", value
    ):
        return True
    runs = [1]
    for before, character in zip(value.lower(), value.lower()[1:], strict=False):
        if ord(character) - ord(before) in (0, 1):
            runs[-1] += 1
        else:
            runs.append(1)
    return sum(length for length in runs if length < 5) < _FEWEST_RANDOM_CHARACTERS


def _is_sample_jwt(token: str) -> bool:
    """Tutorials copy the token of jwt.io, or one with its made-up claims."""
    claims = token.split(".")[1]
    try:
        return bool(re.search(rb'John Doe|"1234567890"|example\.(?:com|org)', urlsafe_b64decode(claims + "==")))
    except ValueError:
        return True
