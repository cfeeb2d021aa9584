"""The English that tells `pricing: per seat`, a fact, from `parser: fix a crash`, a change."""

import re
from collections.abc import Sequence

_VERBS = frozenset(
    """abort accept adapt add address adjust adopt align allow annotate append apply assert assume attach attempt avoid
    await backport be bind block box break bring build bump cache call cancel cap capture catch change check clarify
    clean cleanup clear clone close collapse collect combine comment compare compile complete compute configure connect
    consider consolidate construct continue convert copy copyedit correct count cover create cut debug declare decode
    decouple dedup dedupe defer define delay delegate delete deploy deprecate derive describe detect disable disallow
    discard display do document don't dont drop edit embed emit enable encode enforce enhance ensure escape evaluate
    exclude execute exercise exit expand expect explain export expose extend extract factor fail fall fetch fill filter
    find finish fix flatten flush fold follow forbid force format forward free gate generate get give group guard handle
    harden have hide highlight hoist honor honour ignore implement import improve include increase indicate infer init
    inline insert install integrate introduce invert keep leave let leverage lift limit link lint list load lock log
    look lower make map mark match mention merge migrate mock move name nest note omit open order output override parse
    pass patch permit persist pick pin place point polish populate port prefer prepare preserve prevent print process
    propagate protect provide prune publish pull push put quote raise read record recover reduce refactor refine refresh
    register reject relax release rely remove rename render repair replace report request require reserve reset resolve
    respect restore restrict retain retry return reveal revert review revise rework rewrite roll run save say scan
    select send separate serve set setup share ship shorten show shrink silence skip sort speed split squash start stop
    store streamline strip stub suggest support suppress surface swap switch sync take teach tell test throw tidy
    tighten toggle touch trace track translate treat trigger trim try tune turn tweak undo update upgrade upload use
    validate verify wait walk warn watch wire work wrap write yield""".split()  # noqa: SIM905
)
# These only end as verbs and adverbs do.
_NOUNS = ("daily", "weekly", "monthly", "quarterly", "yearly", "hourly", "annually", "enterprise", "netlify", "shopify")
_CHANGE_WORDS = re.compile(
    r"(?i)\b(?:fix(?:es|ed|up)?|bugfix|typos?|tweaks?|clean-?ups?|refactor\w*|updates?|changes?|improvements?|wip|nits?"
    r"|tests?|docs?|misc|minor|more|better|faster|initial|some|various|bugs?|also|now|should)(?![\w-])"
)
_TENTATIVE = re.compile(
    r"(?i)\?$|^\W*(?:propos(?:al|ed)|rfc|wip|draft|todo|idea|maybe|experiment|spike|poc|question)(?:\(.*?\))?(?:!?:|\])"
    r"|: (?:maybe|perhaps|probably|possibly|tbd|tbc|considering|should|could)\b"
)
_REMARK = re.compile(r"(?:[Ww]e|[Tt]hey|[Hh]e|[Ss]he|I|[Ii]t|[Yy]ou)\b|.* (?:wants?|said|says|asked|thinks?|likes?)\b")
_OCCASION = re.compile(
    r"(?i)(?:talked|spoke|met|heard|asked|from) |.*\b(?:(?<!on-)(?<!on )call|meeting|notes|feedback|reminder|fyi)$"
    r"|(?:call|meeting|chat) with |[a-z]+-\d+$"
)
_NOT_A_TOPIC = frozenset(
    """after alternative answer before bench breaking bug bugfix build cc changelog chore ci cleanup cli closes commit
    con cons context core date debug decided decision deps detail details dev doc docs edit error example examples
    expected feat feature fix fixed fixes fixme fixup from git hotfix idea info input issue lib link lint log merge misc
    nb new note notes now old output perf pr pro problem pros ps q question re readme reason ref refactor refs release
    resolves result revert see solution source src step style summary test tests ticket tip tl;dr to todo typo ui update
    usage util utils warning why wip""".split()  # noqa: SIM905
)
_SIDE_SCOPE = re.compile(
    r"(?i)\b(?:docs?|test\w*|ci|style|cleanup|refactor|lint|bench\w*|examples?|readme|changelog)\b"
)
_SIDE_FILE = re.compile(
    r"(?i)(?:^|/)(?:tests?|\.github|examples?|bench\w*)/|(?:^|/)test_|[._](?:test|spec)\.|\.lock$|^docs/"
)
# "Change the default from A to B" means nothing away from its diff.
_VAGUE = re.compile(
    r"(?i)\b(?:defaults?$|links?|urls?|names?|text|wording|comments?|code|copyright|years?|examples?|docs?|readme|ci"
    r"|tests?|all|some|few|types?|values?|version$|imports?|references?)\b"
)


def is_verb(word: str) -> bool:
    word = word.lower().strip(",.!")
    if "-" in word and not word.startswith(("re-", "un-", "de-")):
        return False
    stems = {word, *(re.sub(f"{ending}$", stem, word) for ending in ("e?s", "ed", "ing") for stem in ("", "e"))}
    stems |= {re.sub(r"(\w)\1$", r"\1", stem) for stem in stems}
    stems |= {re.sub("^(?:re|un|de|pre)-?", "", stem) for stem in stems}
    return not stems.isdisjoint(_VERBS) or bool(
        re.fullmatch(r"[a-z]{3,}(?:i[sz]e|ify|ly)", word) and word not in _NOUNS
    )


def describes_a_change(value: str) -> bool:
    first, *rest = value.split()
    acts = is_verb(first) and (bool(rest) or first.islower()) and not _is_a_state(value)
    return acts or bool(_CHANGE_WORDS.search(value))


def is_tentative(line: str) -> bool:
    """A question or a proposal, which settles nothing."""
    return bool(_TENTATIVE.search(line))


def is_a_remark(value: str) -> bool:
    """A sentence about someone, as in "Acme: they want SSO"."""
    return bool(_REMARK.match(value))


def _is_a_state(value: str) -> bool:
    """Words that would be verbs at the head of a subject, but here say how something stands."""
    return bool(re.fullmatch(r"(?i)(?:en|dis)abled|required|open|closed|blocked|free|open source|free tier", value))


def can_be_a_topic(key: str) -> bool:
    if not re.fullmatch(r"[^\W\d][\w ./-]*", key) or _OCCASION.match(key):
        return False
    first, *rest = key.lower().split()
    return first not in _NOT_A_TOPIC or (
        first in ("pro", "release", "test", "usage") and len(rest) == 1 and rest[0].isalpha()
    )


def is_code(text: str) -> bool:
    return bool(re.search(r"\(\)|::|\w_\w|\b_\w|[<>]|\.(?:py|rs|[jt]sx?|go|c|h|java|rb)\b", text))


def is_about_tests_or_docs(scope: str, files: Sequence[str]) -> bool:
    """Such a commit says nothing of the product: "test: set timeout to 5 seconds"."""
    return bool(_SIDE_SCOPE.search(scope)) or (bool(files) and all(_SIDE_FILE.search(file) for file in files))


def is_vague(topic: str) -> bool:
    return bool(_VAGUE.search(topic))


def are_amounts(*values: str) -> bool:
    """A number with at most its unit, as in "30 days". A version is not one."""
    return all(re.fullmatch(r"[$€£]?\d[\d,]*(?:\.\d+(?= ?[^\d.]))?(?: ?[^\W\d]+|%)?", value) for value in values)
