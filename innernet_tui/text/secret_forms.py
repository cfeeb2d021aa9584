"""The token forms that are stopped: those whose issuer gave them a prefix, so that prose is never taken for one.

The forms follow the rule set of gitleaks 8.30 (https://github.com/gitleaks/gitleaks, MIT). Its rules that guess from
a nearby word, such as "password", are left out, and lengths are lower bounds, because issuers lengthen their tokens.
`benchmarks/score_secrets.py` lists the rules of a newer gitleaks that no form here covers.
"""

from typing import NamedTuple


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
