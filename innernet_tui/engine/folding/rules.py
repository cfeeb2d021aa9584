"""The rules that fold without a model. They propose only what a capture plainly says."""

import re
from collections.abc import Iterator
from functools import lru_cache

from innernet_tui.engine.folding import dated_lists, vocabulary
from innernet_tui.engine.folding.dated_lists import DECISIONS, IN_PROGRESS, LISTS, RECENT, DatedItem, ListSection
from innernet_tui.engine.folding.edits import (
    AddItem,
    Proposed,
    RemoveItems,
    RevertFact,
    SetFact,
    SwapValue,
)
from innernet_tui.engine.folding.parsed_capture import (
    ParsedCapture,
    plain,
    reason,
    split_scope,
)
from innernet_tui.engine.folding.statements import same, statements
from innernet_tui.text.commit_messages import names_a_cause
from innernet_tui.text.names import name_key
from innernet_tui.text.truncate import one_line

_REVERT = re.compile(r"(?i)(revert|reapply)(?:ed|s)?(?:\([^()]*\))?:? (?:[\"“'‘](.+)[\"”'’]|(.+))")
_UNDOES = re.compile(r"(?i)\b(?:revert|undo|roll(?:ed)? ?back|back out)")
_NOISE = re.compile(r"(?i)(?:fixup|squash|amend)! ")
_DECIDED = re.compile(
    r"(?i)(?:decision|decided|adr[ -]?\d*)\b"
    r"|(?:[\w() -]{1,30}: )?(?:we(?:'ve| have)? )?(?:decided|decide (?:to|on)|chose|agreed|settled? on)\b"
    r"|we(?:'ll| will| are going to|'re going with| now)\b"
)
_END = r"(?=$|[,;] (?:so|as|which|since|because)| \(| (?:for|in|to|as|when|because|since|so|on) )"
_CHOICES = tuple(
    re.compile(f"(?i){pattern}{_END}")
    for pattern in (
        r"(?:switch(?:ed)?|migrated?|moved?) (?:over )?from (?P<was>.+?) to (?P<now>.+?)",
        r"(?:used?|prefer|choose|chose|adopt(?:ed)?) (?P<now>.+?) (?:instead of|rather than|over) (?P<was>.+?)",
        r"replaced? (?P<was>.+?) (?:with|by) (?P<now>.+?)",
        r"(?:drop(?:ped)?|removed?) (?P<was>.+?) in favou?r of (?P<now>.+?)",
        r"(?:(?:switch(?:ed)?|migrated?)(?: back)? to|go back to|adopt(?:ed)?|standardi[sz]e on|go with|default to)"
        r" (?P<now>.+?)(?P<was>)",
    )
)
_RETIRES = re.compile(
    r"(?i)deprecate[ds]? |(?:drop|remove|end)\w* (?:\S+ ){0,4}support\b"
    r"|stop supporting |no longer support"
)
_PROPER_NAME = re.compile(r"[A-Z][\w.+#-]{0,11}(?: [A-Z\d]\S*)?")
_MANIFEST = re.compile(
    r"(?i)(?:^|/)(?:requirements[^/]*|package\.json|(?:cargo|pyproject)\.toml|setup\.(?:py|cfg)|go\.mod|gemfile|pom\.xml"
    r"|build\.gradle[^/]*|composer\.json)$"
)
_ABOUT_CODE = re.compile(r"(?i)#|\b(?:loops?|iterators?|occurrences|variables?|comments|callers)\b")
_UPKEEP_SCOPE = re.compile(
    r"(?i)\W*(?:chore|cleanup|refactor|docs?|test\w*|ci|style|build|deps|lint|clippy|nix|cargo|github|changelog)\b"
)
_UPKEEP = re.compile(
    r"(?i)\b(?:typos?|spelling|grammar|copyedit|whitespace|formatting|reformat|lint(?:ing|s)?|changelog|docstrings?|wip)\b"
    r"|^(?:bump|upgrade|pin|tidy|clean ?up|minor|refactor|inline|extract)\w* (?!version )"
    r"|^update (?:\S+\.\w+|dependencies)$"
    r"|^remove (?:\S+ )?(?:unused|redundant|dead) |^(?:add|fix|update|more) (?:\S+ )?(?:tests?|docs)\b"
)


def propose(capture: ParsedCapture) -> Iterator[Proposed]:
    item = DatedItem(capture.subject, capture.date, capture.ref, reason(capture.body))
    if capture.release:
        yield from (SetFact(statement) for statement in statements(capture))
        yield AddItem(dated_lists.TAGS, item._replace(subject=capture.release))
        return
    if capture.replaced:
        yield from _taking_back(capture.replaced, capture)
    if capture.unmerged:
        if not capture.is_bare_merge and not _NOISE.match(capture.subject):
            yield AddItem(dated_lists.branch_section(capture.branch), item)
        return
    yield _landing(capture)
    if capture.is_bare_merge or _NOISE.match(capture.subject):
        return
    # A squashed copy of a commit is the same news.
    yield RemoveItems(RECENT, lambda old: plain(old.subject) == plain(capture.subject) and old.date <= item.date)
    depth, original = reverts(capture.subject)
    if not depth and capture.reverted and _UNDOES.search(capture.subject):
        depth = 1  # git's own line, under a subject of one's own
    if depth % 2:
        yield from _reverting(capture.reverted if depth == 1 and capture.reverted else ParsedCapture(original), capture)
        yield AddItem(dated_lists.CHANGES, item)
        return
    said = statements(ParsedCapture(original, sha=capture.sha) if depth else capture)
    filing = tuple(_filing(capture, item))
    leading = _topic_of(capture.subject, capture.is_commit)
    for statement in said:
        if name_key(statement.topic) == leading and statement.home:
            yield SetFact(statement, (*_superseding(leading, capture), *filing))
            filing = ()
        else:
            yield SetFact(statement, _superseding(name_key(statement.topic), capture))
    yield from filing


def reverts(subject: str) -> tuple[int, str]:
    """How many reverts deep a subject is, and the subject at the bottom."""
    depth = 0
    while found := _REVERT.fullmatch(plain(subject)) or _REVERT.fullmatch(split_scope(subject)[1]):
        if found[3] and not statements(ParsedCapture(found[3], sha="0")):  # "Revert pricing to flat" quotes no subject
            break
        depth, subject = depth + (1 if found[1].lower() == "revert" else 2), found[2] or found[3]
    return depth, subject


def is_upkeep(capture: ParsedCapture) -> bool:
    scope, action = split_scope(capture.subject)
    moves_code = re.match("(?i)move|rename", action) and vocabulary.is_code(action)
    if moves_code or _UPKEEP_SCOPE.match(scope) or _UPKEEP.search(action):
        return True
    return vocabulary.is_about_tests_or_docs("", capture.files) and not reason(capture.body)


def _filing(capture: ParsedCapture, item: DatedItem) -> Iterator[Proposed]:
    if section := _decision_section(capture, item.reason):
        yield RemoveItems(DECISIONS, lambda old: same(plain(old.subject), plain(capture.subject)))
        was, now = _choice(capture.subject)

        def is_overturned(old: DatedItem) -> bool:
            given_up, chosen = _choice(old.subject)
            return old.date <= item.date and (same(chosen, was) if was else bool(now) and same(given_up, now))

        if was or re.search(r"(?i)\bback to ", capture.subject):
            yield RemoveItems(DECISIONS, is_overturned, plain(capture.subject))
        if was and not vocabulary.is_about_tests_or_docs(split_scope(capture.subject)[0], capture.files):
            yield SwapValue(was, now)
        yield AddItem(section, item)
    listed = item._replace(reason=item.reason or _steps(capture))
    yield AddItem(dated_lists.UPKEEP if is_upkeep(capture) and not section else dated_lists.CHANGES, listed)


def _steps(capture: ParsedCapture) -> str:
    """What went into a squashed commit, whose own subject is often just its branch's name."""
    steps = (ParsedCapture(line[2:200]) for line in capture.body.split("\n")[:200] if line.startswith("* "))
    said = (split_scope(step.subject)[1] for step in steps if not is_upkeep(step))
    fresh = dict.fromkeys(step for step in said if " " in step and step.lower() not in capture.subject.lower())
    return one_line(f"Includes: {'; '.join(list(fresh)[:4])}.", 240, whole_words=True) if fresh else ""


def _decision_section(capture: ParsedCapture, why: str) -> ListSection | None:
    scope, action = split_scope(capture.subject)
    if vocabulary.is_tentative(plain(capture.subject)):
        return None
    if _DECIDED.match(capture.subject) or "decision" in map(str.lower, capture.tags):
        return dated_lists.DECIDED
    if re.search(r"(?i)(?:^|\. )(?:we (?:have )?(?:decided|chose|agreed)|decision:)", why):
        return dated_lists.DECIDED
    if vocabulary.is_about_tests_or_docs(scope, capture.files) or _UPKEEP.search(action):
        return None
    if _RETIRES.match(action):
        return dated_lists.RETIRED
    names_identifiers = re.search(r"`\w+`.*`\w+`|\b[A-Z][a-z]+[A-Z][a-z]\w+ (?:instead|with|to)", action)
    if vocabulary.is_code(action) or _ABOUT_CODE.search(action) or (names_identifiers and not why):
        return None  # a choice between two identifiers is the code's own business
    is_switch = re.match(r"(?i)switch\w* \w+ to |(?:switch|migrate)\w* .+ from .+ to ", action)
    is_explained = re.match(r"(?i)(?:use|choose|keep|prefer|store|require) ", action) and names_a_cause(action)
    if is_explained or ((is_switch or _choice(capture.subject)[1]) and _is_the_projects_choice(capture, why)):
        return dated_lists.CHOICES
    return None


def _is_the_projects_choice(capture: ParsedCapture, why: str) -> bool:
    """Most commits that "use X instead of Y" choose between two ways to write a function, which nobody looks up.

    One is kept if it is between named things, or changes a fact, or gives a reason and changes the dependencies.
    """
    was, now = _choice(capture.subject)
    is_between_names = all(_PROPER_NAME.fullmatch(name) for name in (was or now, now))
    changes_dependencies = not capture.files or any(_MANIFEST.search(file) for file in capture.files)
    changes_a_fact = any(statement.home for statement in statements(capture))
    return is_between_names or changes_a_fact or (bool(why) and changes_dependencies)


@lru_cache(maxsize=256)
def _choice(subject: str) -> tuple[str, str]:
    """What was given up, if that is said, and what was chosen."""
    action = re.sub(r"(?i)^(?:we )?(?:decided? to |will )?", "", split_scope(subject)[1])
    found = next(filter(None, (pattern.match(action) for pattern in _CHOICES)), None)
    if found is None and (used := re.match(f"(?i)use (.+?){_END}", action)) and names_a_cause(action):
        return "", used[1]
    return (found["was"], found["now"]) if found else ("", "")


@lru_cache(maxsize=256)
def _topic_of(subject: str, is_commit: bool) -> str | None:
    said = statements(ParsedCapture(subject, sha="0" * is_commit))
    return name_key(said[0].topic) if said else None


def _superseding(topic: str, capture: ParsedCapture) -> tuple[Proposed, ...]:
    """An item that gave the topic its old value would go on stating it."""

    def states_it(item: DatedItem) -> bool:
        return item.ref != capture.ref and _topic_of(item.subject, not item.ref.startswith("capture")) == topic

    return RemoveItems(RECENT, states_it), RemoveItems(DECISIONS, states_it)


def _landing(capture: ParsedCapture) -> RemoveItems:
    """A squashed commit's message lists the subjects that went into it."""
    subjects = {plain(line.strip().removeprefix("* ")) for line in (capture.subject, *capture.body.split("\n")[:500])}
    closed = {dated_lists.branch_section(branch).heading for branch in capture.closes}
    return RemoveItems(
        IN_PROGRESS, lambda old: old.ref == capture.ref or old.heading in closed or plain(old.subject) in subjects
    )


def _reverting(original: ParsedCapture, capture: ParsedCapture) -> Iterator[Proposed]:
    yield from (RevertFact(said, _superseding(name_key(said.topic), capture)) for said in statements(original))

    def is_original(item: DatedItem) -> bool:
        return plain(item.subject).lower() == plain(original.subject).lower()

    yield RemoveItems(RECENT, is_original)
    yield RemoveItems(DECISIONS, is_original, "" if statements(original) else "reverted")


def _taking_back(old: ParsedCapture, new: ParsedCapture) -> Iterator[Proposed]:
    """A reworded commit stands in for its first wording."""
    yield from (RemoveItems(page, lambda item: item.ref == old.ref) for page in LISTS)
    if not old.unmerged and not new.unmerged:
        restated = {name_key(statement.topic) for statement in statements(new)}
        yield from (RevertFact(said) for said in statements(old) if name_key(said.topic) not in restated)
