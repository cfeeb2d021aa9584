"""What secrets look like: the one table behind `secret_check` and `secret_masking`.

The tokens follow the rule set of gitleaks 8.30 (https://github.com/gitleaks/gitleaks, MIT), with lengths as lower
bounds, because issuers lengthen their tokens. `benchmarks/score_secrets.py` lists what a newer gitleaks adds.
"""

from typing import NamedTuple


class Rule(NamedTuple):
    """One of the `prefixes`, which are plain text with spaces between, and then a pattern.

    What matches `sure` stops a page. What matches `likely` is only masked in a capture. If the pattern has a group,
    that alone is the secret, and it is sure only if it looks random. The secret half of a key pair has no prefix, and
    is known by what stands `near` it.
    """

    what: str
    prefixes: str = ""
    sure: str = ""
    likely: str = ""
    near: str = ""


_ALNUM = "[A-Za-z0-9]"
_HEX = "[0-9a-fA-F]"
_BASE64 = "[A-Za-z0-9+/=]"
_URL_SAFE = "[A-Za-z0-9_-]"
_MIXED = r"(?=[\w-]{0,80}?(?:\d|[a-z][A-Z]))"  # random, not words joined by dashes
_END = "(?![A-Za-z0-9])"
_USER = r"[^\s:/@]{0,100}(?:@[^\s:/@]{1,100}(?=:[^\s/]{1,200}@))?"  # `me@acme.org`, but not `git@host:org/repo@v1`
_AWS_NAMES = "A(?:KIA|SIA)[A-Z0-9]{16}|(?i:secret.?access.?key|(?:aws|s3).{0,20}secret)"
KEY_START = "-----BEGIN[ A-Z0-9]{0,40}PRIVATE KEY(?: BLOCK)?-----"

RULES = (
    Rule("an innernet key", "innernet_", f"{_ALNUM}{{32,}}", f"{_MIXED}{_URL_SAFE}{{20,}}"),
    Rule("a 1Password key", "A3-", "[A-Z0-9]{6}-[A-Z0-9]{6}-?[A-Z0-9]{5}(?:-[A-Z0-9]{5}){3}"),
    Rule("a 1Password token", "ops_eyJ", f"{_BASE64}{{100,}}"),
    Rule("an Adobe secret", "p8e-", f"{_ALNUM}{{32,}}"),
    Rule("an age key", "AGE-SECRET-KEY-1", "[A-Z0-9]{50,}", "[A-Z0-9]{20,}"),
    Rule("an Airtable token", "pat", rf"{_ALNUM}{{14}}\.{_HEX}{{64}}"),
    Rule("an Alibaba Cloud key", "LTAI", f"{_ALNUM}{{20}}{_END}"),
    Rule("an Anthropic key", "sk-ant-", rf"[a-z]+\d\d-{_URL_SAFE}{{32,}}"),
    Rule("an Artifactory key", "AKCp cmVmd", f"{_ALNUM}{{59,69}}{_END}"),
    Rule("an Atlassian token", "ATATT3", "[A-Za-z0-9_=-]{100,}"),
    Rule("an AWS key", "AKIA ASIA ABIA ACCA", f"[A-Z0-9]{{16}}{_END}", r"[A-Z0-9]{16}\b"),
    Rule("an AWS Bedrock key", "ABSK bedrock-api-key-", f"{_BASE64}{{100,}}"),
    Rule("a Brevo key", "xkeysib-", f"{_HEX}{{64}}-{_ALNUM}{{16}}"),
    Rule("a ClickHouse key", "4b1d", f"(?=[a-z0-9]*[A-Z]){_ALNUM}{{38}}{_END}"),
    Rule("a Clojars token", "CLOJARS_", f"{_ALNUM}{{60,}}"),
    Rule("a Cloudflare key", "v1.0-", f"{_HEX}{{24}}-{_HEX}{{146}}"),
    Rule("a Databricks token", "dapi", f"{_HEX}{{32,}}"),
    Rule("a DigitalOcean token", "doo_v1_ dop_v1_ dor_v1_", f"{_HEX}{{64}}", f"{_ALNUM}{{30,}}"),
    Rule("a Docker token", "dckr_pat_", f"{_URL_SAFE}{{27,}}", f"{_URL_SAFE}{{20,}}"),
    Rule("a Doppler token", "dp.pt.", f"{_ALNUM}{{40,}}"),
    Rule("a Duffel token", "duffel_live_ duffel_test_", f"{_URL_SAFE}{{43,}}"),
    Rule("a Dynatrace token", "dt0c01.", rf"{_ALNUM}{{24}}\.{_ALNUM}{{64}}"),
    Rule("an EasyPost key", "EZAK EZTK", f"{_ALNUM}{{54}}{_END}"),
    Rule("an Entra secret", "~", r"(?<=[\w~.-]{3}[78]Q~)[\w~.-]{30,33}[\w~-]"),
    Rule("a Facebook token", "EAAM EAAC", f"{_ALNUM}{{100,}}(?![A-Za-z0-9+/=])"),
    Rule("a Fly.io token", "fo1_ fm1a_ fm1r_ fm2_", "[A-Za-z0-9+/=_-]{43,}"),
    Rule("a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", f"{_ALNUM}{{30,}}", f"{_ALNUM}{{20,}}"),
    Rule("a GitHub token", "github_pat_", r"\w{60,}", r"\w{20,}"),
    Rule(
        "a GitLab token",
        "glpat- glptt- gldt- glrt- glcbt- glft- glffct- glimt- glagent- gloas- glsoat- GR1348941",
        rf"{_URL_SAFE}{{20,}}(?:\.[a-z0-9.]{{9,12}}\b)?",
        r"[\w.-]{19,}\w",
    ),
    Rule("a Google key", "AIza", f"{_URL_SAFE}{{35,}}", f"{_URL_SAFE}{{30,}}"),
    Rule("a Google secret", "GOCSPX-", f"{_URL_SAFE}{{28,}}", f"{_URL_SAFE}{{20,}}"),
    Rule("a Google token", "ya29.", f"{_URL_SAFE}{{50,}}", r"[\w.-]{20,}"),
    Rule("a Grafana token", "glc_ glsa_ eyJrIjoi", "[A-Za-z0-9+/=_]{32,}"),
    Rule("a Groq key", "gsk_", f"{_ALNUM}{{48,}}", f"{_ALNUM}{{30,}}"),
    Rule("a Heroku key", "HRKU-", f"{_URL_SAFE}{{36,}}"),
    Rule("a Hugging Face token", "hf_ api_org_", f"{_ALNUM}{{34,}}", f"{_ALNUM}{{30,}}"),
    Rule("a Linear key", "lin_api_", f"{_ALNUM}{{40,}}", f"{_ALNUM}{{30,}}"),
    Rule("a New Relic key", "NRAK- NRII-", f"{_ALNUM}{{27,}}"),
    Rule("a Notion token", "ntn_", rf"\d{{11}}{_ALNUM}{{32,}}"),
    Rule("an npm token", "npm_", f"{_ALNUM}{{36,}}", f"{_ALNUM}{{30,}}"),
    Rule("an Octopus Deploy key", "API-", f"[A-Z0-9]{{26}}{_END}"),
    Rule("an OpenAI key", "sk-proj- sk-svcacct- sk-admin-", f"{_URL_SAFE}{{40,}}"),
    Rule("an OpenAI key", "sk-", f"{_ALNUM}{{40,}}", f"{_MIXED}{_URL_SAFE}{{20,}}"),
    Rule("an OpenRouter key", "sk-or-v1-", f"{_HEX}{{64}}"),
    Rule("an OpenShift token", "sha256~", f"{_URL_SAFE}{{43}}"),
    Rule("a Perplexity key", "pplx-", f"{_ALNUM}{{48,}}"),
    Rule("a PlanetScale token", "pscale_tkn_ pscale_oauth_ pscale_pw_", f"{_URL_SAFE}{{32,}}"),
    Rule("a Postman key", "PMAK-", f"{_HEX}{{24}}-{_HEX}{{34}}"),
    Rule("a Prefect token", "pnu_", f"{_ALNUM}{{36,}}"),
    Rule("a Pulumi token", "pul-", f"{_HEX}{{40}}"),
    Rule("a PyPI token", "pypi-AgE", f"{_URL_SAFE}{{50,}}", f"{_URL_SAFE}{{20,}}"),
    Rule("a ReadMe key", "rdme_", f"{_ALNUM}{{70}}"),
    Rule("a RubyGems key", "rubygems_", f"{_HEX}{{48}}"),
    Rule("a SendGrid key", "SG.", rf"{_URL_SAFE}{{20,}}\.{_URL_SAFE}{{40,}}", r"[\w-]{16,}\.[\w-]{16,}"),
    Rule("a Sentry token", "sntrys_ sntryu_", "[A-Za-z0-9+/=_]{64,}"),
    Rule("a Shippo token", "shippo_live_ shippo_test_", f"{_HEX}{{40}}"),
    Rule("a Shopify token", "shpat_ shpca_ shppa_ shpss_", f"{_HEX}{{32,}}", f"{_ALNUM}{{30,}}"),
    Rule(
        "a Slack token",
        "xoxa- xoxb- xoxe- xoxo- xoxp- xoxr- xoxs- xapp-",
        r"\d[A-Za-z0-9-]{20,}",
        f"{_URL_SAFE}{{10,}}",
    ),
    Rule("a Sourcegraph token", "sgp_", rf"(?:{_ALNUM}{{5,16}}_)?{_HEX}{{40}}"),
    Rule("a Square token", "sq0atp- sq0csp-", f"{_URL_SAFE}{{22,}}"),
    Rule(
        "a Stripe key", "sk_live_ sk_test_ sk_prod_ rk_live_ rk_test_ rk_prod_", f"{_ALNUM}{{20,}}", f"{_ALNUM}{{10,}}"
    ),
    Rule("a Stripe secret", "whsec_", f"{_BASE64}{{32,}}", f"{_BASE64}{{20,}}"),
    Rule("a Terraform token", "atlasv1.", "[A-Za-z0-9_=-]{60,}"),
    Rule("a Twilio key", "SK", f"{_HEX}{{32}}{_END}"),
    Rule("a Vault token", "hvs. hvb.", f"{_URL_SAFE}{{24,}}", f"{_URL_SAFE}{{20,}}"),
    Rule(
        "a JSON web token",
        "eyJ",
        rf"{_URL_SAFE}{{14,400}}+\.eyJ{_URL_SAFE}{{14,}}\.{_URL_SAFE}{{20,}}",
        r"[\w-]{8,}\.[\w-]{8,}\.[\w-]*",
    ),
    # Whoever has a webhook's address can post to it.
    Rule("a Discord webhook", "discord.com/api/ discordapp.com/api/", r"(?:v\d+/)?webhooks/\d+/([\w-]{50,})"),
    Rule("a Google Chat webhook", "chat.googleapis.com/v1/spaces/", r"\S{1,200}?token=([\w%-]{30,})"),
    Rule("a Mattermost webhook", "hooks/", r"([a-z0-9]{26})(?![\w/-]|\.\w)"),
    Rule("a Power Automate webhook", "triggers/manual/paths/invoke", r"\S{1,200}?sig=([\w-]{40,})"),
    Rule("a Slack webhook", "hooks.slack.com/", "(?:services|workflows|triggers)/[A-Za-z0-9/]{43,}"),
    Rule("a Teams webhook", "office.com/webhook", rf"(?:b2)?/[\w@-]{{36,80}}/IncomingWebhook/{_HEX}{{32}}[\w/-]*"),
    Rule("a Telegram token", "api.telegram.org/bot", r"\d+:([\w-]{34,})"),
    Rule("a password in a URL", "://", rf"{_USER}:(?!\d*[/?#])([^\s\"'`]{{10,200}}?)@(?![^\s/@,\"']*@)"),
    Rule("a password in a URL", "?password= &password= ;password=", r"([^\s&;\"'`)]{10,200})"),
    Rule("an AWS secret key", sure=f"{_BASE64}{{40}}", near=_AWS_NAMES),
    Rule("an Alibaba Cloud secret", sure=f"{_ALNUM}{{30}}", near=rf"LTAI{_ALNUM}{{12}}|(?i:access.?key.?secret)"),
    Rule("a Twilio secret", sure=f"{_ALNUM}{{32}}", near=rf"\bSK{_HEX}{{32}}"),
    # These are often examples, so they stop no page.
    Rule("a private key", likely=rf"{KEY_START}(?s:.*?)(?:-----END [A-Z0-9 ]{{0,50}}-----|\Z)"),
    Rule("a password in a URL", likely=r"://[^\s:/@]{0,100}:([^\s/]{1,200})(?=@)"),
    Rule("a key in a URL", likely=r"https?://([0-9A-Za-z]{20,200})(?=@)"),
    Rule("a signed URL", likely=r"[?&](?:sig|signature|X-Amz-Signature|key)=([\w%+/=-]{16,})"),
    Rule("a webhook", likely=r"(?:hooks\.slack\.com/services|discord(?:app)?\.com/api/webhooks)/([\w/-]{16,})"),
    Rule("curl's password", likely=r"\bcurl\b.{0,200}? (?:-u|--user) ?[\"']?[^\s:]{1,100}:(?![$<])([^\s\"']{1,200})"),
    Rule("a cookie", likely=r"(?i:\bcookie): ?[\w-]{1,50}=([^\s\"']{16,})"),
    Rule("a credential", likely=r"(?i:authorization[\"']?: ?[\"']?(?:bearer|basic|token)) ([\w.~+/=-]{8,})"),
    Rule("a bearer token", likely=rf"\b[Bb]earer {_MIXED}([\w.~+/=-]{{16,}})"),
)
