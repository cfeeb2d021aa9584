"""Whether a sentence gives its value as the rule today. Only the first of these does:

The trial is 14 days.
The trial used to last 14 days.          the past
Schools still get a 14-day trial.        an exception
Never promise a 14-day trial.            a denial
"""

import re

from innernet_tui.text.stamps import leading_date
from innernet_tui.text.values.statements import PageStatements, StatedValue

_PAST = re.compile(
    r"""(?ix)\b(?:was|were|had|used\ to|former(?:ly)?|previous(?:ly)?|originally|began|no\ longer|any\ ?more|until|ago
    |last\ year|old(?:er)?|legacy|deprecated|retired|dropped|removed|replace[ds]?|renamed|superseded|discontinued
    |end.of.life|(?:mov|migrat|switch|chang|upgrad|rais|lower|up\b|down\b|away\b)\w*\ (?:\w+\ ){0,3}(?:from|off))\b"""
)
_EXCEPTION = re.compile(
    r"""(?ix)\b(?:still|stays?\ (?:on|at)|remains?|except(?:ion)?|exempt|unlike|on\ purpose|different|instead
    |grandfathered|existing|^only|(?:keeps?|kept)\ (?:the|their|its))\b"""
)
# `The trial lasted` is the past, and `The trial is limited to` and `Logs are retained` are not.
_PAST_VERB = re.compile(r"(?is)^(?!.*\b(?:is|are|be|been|gets?)\b).*\w \w{3,}(?<!e)ed $")
_PAST_TITLE = re.compile(
    r"(?i)\d{4}-\d\d-\d\d|history|change ?log|recent.changes|release notes|archive|deprecated|superseded|legacy"
)
_FOLDED_ENTRY = re.compile(r" \(\d{4}-\d\d-\d\d, (?:[0-9a-f]{7}|capture \d+)\)$")
_DENIED_BEFORE = re.compile(
    r"(?i)(?:\b(?:not|never|avoid|refrain|stop|nobody|remove|uninstall|rather than)|^\W*no|n['’]t)\b"
    r"(?! (?:\w+ )?(?:exceed|more|longer|later|miss|forget))"
)
_DENIED_AFTER = re.compile(
    r"(?i)\b(?:forbidden|banned|discouraged|unsupported|wrong|obsolete|breaks|fails"
    r"|^ cannot|(?:not|never|\w+n['’]t) (?:be )?(?:work|allowed|supported|used))\b"
)


def is_current(stated: StatedValue, new: StatedValue | None) -> bool:
    """Neither the past nor an exception. A sentence that has the `new` value too knows of the change."""
    if new and new.value.meaning in (value.meaning for value in stated.other_values):
        return False
    return not (_EXCEPTION.search(_near(stated)) or is_past(stated))


def is_past(stated: StatedValue) -> bool:
    return bool(
        _PAST.search(_near(stated))
        or _PAST_VERB.search(stated.before[-80:])
        or leading_date(re.sub(r"^\W+", "", stated.before))  # an entry in a log
        or is_a_record(stated.page, stated.line)
    )


def is_a_record(page: PageStatements, line: int) -> bool:
    """Whether a line tells what happened on some day. That stays true when the value changes."""
    heading, text = page.heading_above(line), page.lines[line]
    is_dated = leading_date(re.sub(r"^\W+", "", text)) or _FOLDED_ENTRY.search(text)
    return bool(is_dated or _PAST_TITLE.search(f"{page.ref.name} {heading.title if heading else ''}"))


def is_denied(stated: StatedValue) -> bool:
    before, after = stated.clause
    return bool(_DENIED_BEFORE.search(before) or _DENIED_AFTER.search(after))


def _near(stated: StatedValue) -> str:
    """Less any path, as `src/legacy/a.py` says nothing of the past."""
    return " ".join(word for word in f"{stated.before[-120:]} {stated.after[:60]}".split(" ") if "/" not in word)
