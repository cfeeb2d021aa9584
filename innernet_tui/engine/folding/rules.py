"""The edits that a fold may propose, and the rules that propose them without a model."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from innernet_tui.engine.folding import page_text
from innernet_tui.engine.folding.page_text import (
    DECISIONS,
    FINDINGS,
    IN_PROGRESS,
    LISTS,
    RECENT,
    DatedItem,
    ListSection,
)
from innernet_tui.engine.folding.parsed_capture import ParsedCapture, plain, reason, split_scope
from innernet_tui.engine.folding.statements import (
    Statement,
    after_mark,
    is_about_tests_or_docs,
    is_tentative,
    same,
    statements,
)
from innernet_tui.text.commit_messages import paragraphs
from innernet_tui.text.names import name_key
from innernet_tui.text.sentences import sentences
from innernet_tui.text.truncate import one_line

_FINDING_CHARACTERS = 2000

_REVERT = re.compile(r"(?i)(revert|reapply)(?:ed|s)?(?:\([^()]*\))?:? (?:[\"“'‘](.+)[\"”'’]|(.+))")
_UNDOES = re.compile(r"(?i)\b(?:revert|undo|roll(?:ed)? ?back|back out)")
_NOISE = re.compile(r"(?i)(?:fixup|squash|amend)! ")
_UPKEEP_SCOPE = re.compile(
    r"(?i)\W*(?:chore|cleanup|refactor|docs?|test\w*|ci|style|build|deps|lint|clippy|nix|cargo|github|changelog)\b"
)
_UPKEEP = re.compile(
    r"(?i)\b(?:typos?|spelling|grammar|copyedit|whitespace|formatting|reformat|lint(?:ing|s)?|changelog|docstrings?|wip)\b"
    r"|^(?:bump|upgrade|pin|tidy|clean ?up|minor|refactor|inline|extract)\w* (?!version )"
    r"|^update (?:\S+\.\w+|dependencies)$"
    r"|^remove (?:\S+ )?(?:unused|redundant|dead) |^(?:add|fix|update|more) (?:\S+ )?(?:tests?|docs)\b"
)


class SetFact(NamedTuple):
    """`then` follows only if the statement is the newest word on its topic."""

    statement: Statement
    then: "tuple[Proposed, ...]" = ()


class RevertFact(NamedTuple):
    """Put back what stood before the statement, if the statement still stands. `then` follows if it does."""

    statement: Statement
    then: "tuple[Proposed, ...]" = ()


class AddItem(NamedTuple):
    section: ListSection
    item: DatedItem

    @property
    def page(self) -> str:
        return self.section.page


class RemoveItems(NamedTuple):
    """Take items off a page. If they are superseded by something, that is `now`, and the ledger says so."""

    page: str
    matches: Callable[[DatedItem], bool]
    now: str = ""


class Rewrite(NamedTuple):
    """Replace the one `old` in a page's body by `new` or, with no `old`, add `new` to the body."""

    page: str
    old: str
    new: str
    topic: str = ""


Proposed: TypeAlias = SetFact | RevertFact | AddItem | RemoveItems | Rewrite


def propose(capture: ParsedCapture) -> Iterator[Proposed]:
    item = DatedItem(capture.subject, capture.date, capture.ref, reason(capture.body))
    is_news = not capture.is_bare_merge and not _NOISE.match(capture.subject)
    if capture.release:
        yield from (SetFact(statement) for statement in statements(capture))
        yield AddItem(page_text.TAGS, item._replace(subject=capture.release))
        return
    if capture.replaced:
        yield from _taking_back(capture.replaced, capture)
    if capture.unmerged:
        if is_news:
            yield AddItem(page_text.branch_section(capture.branch), item)
        return
    yield _landing(capture)
    if not is_news:
        return
    # A squashed copy of a commit is the same news.
    yield RemoveItems(RECENT, lambda old: plain(old.subject) == plain(capture.subject) and old.date <= item.date)
    depth, original = _reverts(capture)
    if depth % 2:
        yield from _reverting(original, capture)
        yield AddItem(page_text.CHANGES, item)
        yield from _keeping(capture, item)
        return
    filing = tuple(_filing(capture, original, item))
    for statement in statements(original):
        then = _superseding(name_key(statement.topic), capture)
        if name_key(statement.topic) == _topic_of(capture.subject, capture.is_commit) and statement.home:
            # Its subject states the value, so it is not listed if the memory has a newer one.
            then, filing = (*then, *filing), ()
        yield SetFact(statement, then)
    yield from filing


def is_upkeep(capture: ParsedCapture) -> bool:
    scope, action = split_scope(capture.subject)
    if _UPKEEP_SCOPE.match(scope) or _UPKEEP.search(action):
        return True
    return is_about_tests_or_docs("", capture.files) and not reason(capture.body)


def _reverts(capture: ParsedCapture) -> tuple[int, ParsedCapture]:
    """How many reverts deep a capture is, and the capture at the bottom. At an even depth, that holds again."""
    depth, subject = 0, capture.subject
    while found := _REVERT.fullmatch(plain(subject)) or _REVERT.fullmatch(split_scope(subject)[1]):
        if found[3] and not statements(ParsedCapture(found[3], sha="0")):  # "Revert pricing to flat" quotes no subject
            break
        depth += 1 if found[1].lower() == "revert" else 2
        subject = found[2] or found[3]
    if depth <= 1 and capture.reverted and _UNDOES.search(capture.subject):
        return 1, capture.reverted
    return depth, capture._replace(subject=subject, body="") if depth else capture


def _filing(capture: ParsedCapture, original: ParsedCapture, item: DatedItem) -> Iterator[Proposed]:
    decisions = list(_decisions(original, item))
    for decision in decisions:
        yield _withdrawing(decision.subject)
        yield AddItem(page_text.DECIDED, decision)
    section = page_text.UPKEEP if is_upkeep(capture) and not decisions else page_text.CHANGES
    yield AddItem(section, item)
    yield from _keeping(capture, item)


def _keeping(capture: ParsedCapture, item: DatedItem) -> Iterator[Proposed]:
    """News rolls off its page. A finding also stays, in its own words, and once however often it is made."""
    if not capture.finding or any(said.home == "releases" for said in statements(capture)):  # a deploy is only news
        return
    subject, _, body = (one_line(part, _FINDING_CHARACTERS) for part in capture.finding.partition("\n"))
    yield RemoveItems(FINDINGS, lambda old: (old.subject, old.reason) == (subject, body))
    yield AddItem(page_text.FOUND, item._replace(subject=subject, reason=body))


def _decisions(capture: ParsedCapture, item: DatedItem) -> Iterator[DatedItem]:
    """The subject, if it is marked or tagged as a decision. Or else each paragraph that opens with the mark."""
    if is_tentative(capture.subject):
        return
    if after_mark("decision", capture.subject) or "decision" in map(str.lower, capture.tags):
        yield item._replace(subject=capture.subject)
        return
    for paragraph in paragraphs(capture.body):
        if after_mark("decision", paragraph.partition("\n")[0]):
            decided, *why = sentences(paragraph)
            # "Decision: keep them public" means little away from its commit.
            about = f"{reason(' '.join(why))} From “{plain(capture.subject)}”.".lstrip()
            yield item._replace(subject=one_line(decided, 200, whole_words=True), reason=about)


def _withdrawing(decision: str) -> RemoveItems:
    """A decision that is made again is listed once."""
    return RemoveItems(DECISIONS, lambda old: same(plain(old.subject), plain(decision)))


@lru_cache(maxsize=256)
def _topic_of(subject: str, is_commit: bool) -> str | None:
    said = statements(ParsedCapture(subject, sha="0" * is_commit))
    return name_key(said[0].topic) if said else None


def _superseding(topic: str, capture: ParsedCapture) -> tuple[Proposed, ...]:
    """An item that gave the topic its old value would go on stating it. A finding that says more stays."""

    def states_it(item: DatedItem) -> bool:
        return item.ref != capture.ref and _topic_of(item.subject, not item.ref.startswith("capture")) == topic

    def says_no_more(item: DatedItem) -> bool:
        return states_it(item) and not item.reason and len(sentences(item.subject)) == 1

    return RemoveItems(RECENT, states_it), RemoveItems(DECISIONS, states_it), RemoveItems(FINDINGS, says_no_more)


def _landing(capture: ParsedCapture) -> RemoveItems:
    """A squashed commit's message lists the subjects that went into it."""
    subjects = {plain(line.strip().removeprefix("* ")) for line in (capture.subject, *capture.body.split("\n")[:500])}
    closed = {page_text.branch_section(branch).heading for branch in capture.closes}
    return RemoveItems(
        IN_PROGRESS, lambda old: old.ref == capture.ref or old.heading in closed or plain(old.subject) in subjects
    )


def _reverting(original: ParsedCapture, capture: ParsedCapture) -> Iterator[Proposed]:
    yield from (RevertFact(said, _superseding(name_key(said.topic), capture)) for said in statements(original))

    def is_original(item: DatedItem) -> bool:
        return plain(item.subject).lower() == plain(original.subject).lower()

    yield from (RemoveItems(page, is_original) for page in (RECENT, FINDINGS))
    in_the_ledger = "" if any(said.home for said in statements(original)) else "reverted"  # a fact has its own line
    yield RemoveItems(DECISIONS, lambda item: is_original(item) or item.ref == original.ref, in_the_ledger)


def _taking_back(old: ParsedCapture, new: ParsedCapture) -> Iterator[Proposed]:
    """A reworded commit stands in for its first wording."""
    yield from (RemoveItems(page, lambda item: item.ref == old.ref) for page in LISTS)
    if not old.unmerged and not new.unmerged:
        restated = {name_key(statement.topic) for statement in statements(new)}
        yield from (RevertFact(said) for said in statements(old) if name_key(said.topic) not in restated)
