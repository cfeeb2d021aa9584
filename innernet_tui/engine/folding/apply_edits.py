"""The one place where proposed edits are applied and committed, and the ledger is kept.

A fold changes its own lines freely. A line that a person wrote changes only if the capture names the value that
stands there. With `- Timeout: 30 seconds` on a person's page:

    Raise the timeout from 30 seconds to 60 seconds    changes the line
    Set the timeout to 5 seconds                       waits for review
    Change timeout to whatever the caller gives        is left alone

On a protected trunk the first waits too, and so does all that comes of an agent's capture.
"""

import re
from collections.abc import Callable, Container, Iterator, Mapping, Sequence
from itertools import islice

from innernet_tui.engine.folding import page_text
from innernet_tui.engine.folding.page_text import BLANK_PAGES, FactLine
from innernet_tui.engine.folding.parsed_capture import ParsedCapture, plain
from innernet_tui.engine.folding.rules import AddItem, Proposed, RemoveItems, RevertFact, Rewrite, SetFact
from innernet_tui.engine.folding.statements import Statement, same
from innernet_tui.engine.pages import save
from innernet_tui.engine.pages.ledger_limit import limited_afterwards
from innernet_tui.engine.scope import Scope
from innernet_tui.engine.store import captures, commits, contents, protection
from innernet_tui.engine.store.captures import FoldedFact
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.store.details import CommitDetails
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State, slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.errors import InvalidInput, NotFound
from innernet_tui.model.captures import Folded
from innernet_tui.model.limits import LEDGER_LINES
from innernet_tui.model.pages import ABSENT, Edit
from innernet_tui.text import facts, ledger
from innernet_tui.text.names import name_key
from innernet_tui.text.plurals import count
from innernet_tui.text.sentences import sentences
from innernet_tui.text.truncate import one_line

_VERSIONS_LOOKED_AT = 50
_MOST_FACTS = {"facts": 100, "releases": 20}
_LONGEST_VALUE = 12  # words; past that, it is prose


class WorkingPages:
    """The pages that a fold is working on, from the transaction that will commit them."""

    def __init__(self, view_of: Callable[[str], View]) -> None:
        """`view_of` gives the view that a slot is read from."""
        self._view_of = view_of
        self._read: dict[str, tuple[State | None, str]] = {}
        self._written: dict[str, tuple[str, str]] = {}
        self._kept_by_folds: dict[str, bool] = {}

    def __getitem__(self, name: str) -> str:
        slot = slot_of(name, "dimension")
        return self._written[slot][1] if slot in self._written else self._stored(name)[1]

    def __setitem__(self, name: str, text: str) -> None:
        self._written[slot_of(name, "dimension")] = name, text

    def edits(self) -> dict[str, Edit]:
        """Checked, and only for the pages that changed."""
        found = ((name, text, *self._stored(name)) for _, (name, text) in sorted(self._written.items()))
        return save.checked(
            [
                Edit(state.name if state else name, text, base=state.version if state else ABSENT)
                for name, text, state, stored in found
                if text != stored
            ]
        )

    def is_kept_by_folds(self, name: str) -> bool:
        """A `decisions` page that people began is theirs, until they merge a fold's lines into it."""
        if name not in self._kept_by_folds:
            self._kept_by_folds[name] = name_key(name) in BLANK_PAGES and self._is_new_or_folded(name)
        return self._kept_by_folds[name]

    def _is_new_or_folded(self, name: str) -> bool:
        state, text = self._stored(name)
        if state is None or page_text.has_dated_lines(text):
            return True
        view = self._view_of(state.slot)
        revisions = list(islice(view.revisions(state.lineage, _VERSIONS_LOOKED_AT), _VERSIONS_LOOKED_AT))
        # The oldest of these is the page's first version, or else shows who has been writing it.
        oldest = commits.with_serial(view.tx, revisions[-1].serial)
        return oldest.action == "fold" or text == BLANK_PAGES.get(name)

    def written_at(self, name: str, says_it: Callable[[str], bool], ignoring: Container[str] = ()) -> int:
        """When the stored page came to say something. 0 if it does not, or if that commit's action is ignored."""
        state = self._stored(name)[0]
        if state is None:
            return 0
        view, serial = self._view_of(state.slot), 0
        for revision in islice(view.revisions(state.lineage, _VERSIONS_LOOKED_AT), _VERSIONS_LOOKED_AT):
            if not revision.version or not says_it(contents.read(view.tx, revision.version)):
                break
            serial = revision.serial
        found = commits.with_serials(view.tx, [serial] if serial else [])
        return found[0].created_at if found and found[0].action not in ignoring else 0

    def _stored(self, name: str) -> tuple[State | None, str]:
        slot = slot_of(name, "dimension")
        if slot not in self._read:
            view = self._view_of(slot)
            state = view.get(slot)
            self._read[slot] = state, contents.read(view.tx, state.version) if state else BLANK_PAGES.get(name, "")
        return self._read[slot]


class EditApplier:
    """`facts` has the facts that it set, by topic. `for_review` has the edits that it would not make on trunk."""

    def __init__(
        self, tx: Tx, pages: WorkingPages, mentions: Mapping[str, Sequence[str]], *, on_trunk: bool = True
    ) -> None:
        """`mentions` has, for a topic's key, the pages that may state it."""
        self._tx = tx
        self._mentions = mentions
        self._on_trunk = on_trunk
        self._is_protected = on_trunk and protection.is_protected(tx)
        self.pages = pages
        self.facts: dict[str, FoldedFact] = {}
        self.for_review: list[tuple[ParsedCapture, Proposed]] = []

    def apply(self, edit: Proposed, capture: ParsedCapture) -> Iterator[str]:
        """Make the edit if it is safe, and say what became of it."""
        is_held = capture.sender == "contributor" or (capture.sender == "agent" and self._is_protected)
        if self._on_trunk and is_held:
            self.for_review.append((capture, edit))
            return
        match edit:
            case SetFact(statement, then):
                yield from self._set(statement, then, capture)
            case RevertFact(statement, then):
                yield from self._revert(statement, then, capture)
            case AddItem() | RemoveItems() if self._on_trunk and not self.pages.is_kept_by_folds(edit.page):
                self.for_review.append((capture, edit))
            case AddItem(section, item):
                if section == page_text.FOUND:
                    self._move_older_findings()
                self.pages[section.page] = page_text.filed(self.pages[section.page], section, item)
                yield f"listed in {section.page}"
            case RemoveItems(page, matches, now):
                self.pages[page], gone = page_text.withdrawn(self.pages[page], matches)
                for item in gone if now else ():
                    yield self._record(page, "decision", plain(item.subject), now, capture)
            case Rewrite():
                yield self._rewrite(edit, capture)

    def _move_older_findings(self) -> None:
        if older := page_text.older_findings(self.pages[page_text.FINDINGS]):
            page = f"{page_text.FINDINGS}/{older[0].date}"
            text = self.pages[page] or f"# Findings up to {older[0].date}\n\nLater ones may have replaced these.\n"
            self.pages[page] = page_text.appended(text, "".join(item.text() for item in older))
            self.pages[page_text.FINDINGS], _ = page_text.withdrawn(self.pages[page_text.FINDINGS], older.__contains__)

    def _set(self, statement: Statement, then: Sequence[Proposed], capture: ParsedCapture) -> Iterator[str]:
        topic, now = statement.topic, statement.now
        page, line, known = self._find(statement, capture)
        names_the_value = line is not None and same(line.value, statement.was)
        if page is None or (statement.must_match and not names_the_value):
            return
        # Git's clock has whole seconds.
        if capture.at // 1000 < self._since(statement, known, page, line) // 1000:
            yield f"left {topic} alone: what {page} says is newer"
            return
        is_own = self._is_own(page, line, known) if line else self.pages.is_kept_by_folds(page)
        if line and same(line.value, now):
            yield f"{topic} is still {line.value.rstrip('.')}"
            if is_own:
                self._write(page, line, statement._replace(now=line.value), line.value, capture)
        elif line and is_own and capture.release and _is_later_version(line, now):
            yield f"left {topic} alone: {line.value} is later"
        elif is_own or (names_the_value and not self._is_protected) or not self._on_trunk:
            was = line.value.rstrip(".") if line else statement.was or (known.value if known else "")
            self._write(page, line, statement, was, capture)
            if was and not same(was, now):
                yield self._record(page, line.topic if line else topic, was, now, capture)
            else:
                yield f"{topic}: {now}, in {page}"
        else:
            self.for_review.append((capture, SetFact(statement)))
        for edit in then:
            yield from self.apply(edit, capture)

    def _write(self, page: str, line: FactLine | None, new: Statement, was: str, capture: ParsedCapture) -> None:
        text = self.pages[page]
        if line:
            date = capture.date if line.date or self.pages.is_kept_by_folds(page) else ""
            self.pages[page] = page_text.with_value(text, line, new.now, date)
        else:
            self.pages[page] = page_text.with_line(text, new.topic, new.now, capture.date, new.place)
        self.facts[_key(line or new)] = FoldedFact(page, new.now, was, capture.at)
        if not line:
            self._keep_short(page)

    def _revert(self, statement: Statement, then: Sequence[Proposed], capture: ParsedCapture) -> Iterator[str]:
        page, line, known = self._find(statement._replace(was=statement.now), capture)
        if page is None or line is None or not same(line.value, statement.now):
            return
        earlier = known.earlier if known and _has_folded_value(line, known) else statement.was
        if earlier:
            yield from self._set(statement._replace(now=earlier, was=statement.now), then, capture)
        elif known and self._is_own(page, line, known) and capture.at // 1000 >= known.since // 1000:
            self.pages[page] = page_text.without_line(self.pages[page], line)
            self.facts[_key(line)] = FoldedFact(page, "", "", capture.at)
            yield self._record(page, line.topic, line.value, "reverted", capture)

    def _rewrite(self, edit: Rewrite, capture: ParsedCapture) -> str:
        text = self.pages[edit.page]
        if edit.old:
            written = self.pages.written_at(edit.page, lambda version: edit.old in version, ignoring=("fold", "merge"))
            if capture.at // 1000 < written // 1000:
                return f"dropped an edit of {edit.page}: what it says is newer"
            try:
                changed = facts.supersede(text, edit.old, edit.new, date=capture.date, page=edit.page, topic=edit.topic)
            except (InvalidInput, NotFound):
                quoted = one_line(edit.old, 60, whole_words=True)
                return f"dropped an edit of {edit.page}: it does not say “{quoted}” exactly once"
        elif edit.new in text:
            return f"{edit.page} already says it"
        else:
            changed = page_text.appended(text, edit.new)
        if not page_text.has_same_code(text, changed):
            return f"dropped an edit of {edit.page}: it changes code"
        self.pages[edit.page] = changed
        return f"proposed an edit of {edit.page}" if edit.old else f"proposed an addition to {edit.page}"

    def _record(self, page: str, topic: str, was: str, now: str, capture: ParsedCapture) -> str:
        self.pages[page] = ledger.add_line(self.pages[page], ledger.ledger_line(capture.date, topic, was, now))
        return f"{topic}: {was} → {now}, in {page}"

    def _known(self, fact: Statement | FactLine) -> FoldedFact | None:
        return self.facts.get(_key(fact)) or captures.heard(self._tx, _key(fact))

    def _is_own(self, page: str, line: FactLine, known: FoldedFact | None) -> bool:
        return _has_folded_value(line, known) and self.pages.is_kept_by_folds(page)

    def _find(
        self, statement: Statement, capture: ParsedCapture
    ) -> tuple[str | None, FactLine | None, FoldedFact | None]:
        """The page and the line that a statement is about, and what folds know of it. With no line, where one may go.

        A line that names a file follows only the commits that touch that file. The other way round, a value from one
        file replaces that of a line which names none only if the old values agree.
        """
        placed = [line for line in page_text.lines_stating(self.pages["facts"], statement.topic) if line.place]
        for one in placed:
            is_meant = len(placed) == 1 or same(one.value, statement.was)
            if one.place in capture.files or (is_meant and not capture.files):
                return "facts", one, self._known(one)
        known = self._known(statement._replace(place=""))
        page, line = self._find_unplaced(statement, known)
        agrees = line and (same(line.value, statement.was) or same(line.value, statement.now))
        if statement.place and not agrees:
            return statement.home, None, self._known(statement)
        return page, line, known

    def _find_unplaced(self, statement: Statement, known: FoldedFact | None) -> tuple[str | None, FactLine | None]:
        last_page = [known.page] if known else []
        # The project's version is not any page's "version: 3".
        mentioned = () if statement.home == "releases" else self._mentions.get(name_key(statement.topic), ())
        for pages in (last_page, mentioned, [statement.home or "facts"]):
            found = [
                (page, line)
                for page in pages
                for line in page_text.lines_stating(self.pages[page], statement.topic)
                if not line.place and (_has_folded_value(line, known) or _could_become(line.value, statement))
            ]
            if len(found) > 1:
                found = [(page, line) for page, line in found if same(line.value, statement.was)]
            if len(found) == 1:
                return found[0]
        return statement.home, None

    def _since(self, statement: Statement, known: FoldedFact | None, page: str, line: FactLine | None) -> int:
        """Since when the memory has held its present view of the topic."""
        since = known.since if known else 0
        if line is None or _has_folded_value(line, known) or same(line.value, statement.was):
            return since

        def says_it(text: str) -> bool:
            return any(found.value == line.value for found in page_text.lines_stating(text, line.topic))

        return max(since, self.pages.written_at(page, says_it))

    def _keep_short(self, page: str) -> None:
        """The fact that was set longest ago leaves a full page. One that a person wrote never does."""
        lines = page_text.fact_lines(self.pages[page])
        if len(lines) > _MOST_FACTS[page]:
            with_facts = ((line, self._known(line)) for line in lines)
            own = [(known.since, line) for line, known in with_facts if known and _has_folded_value(line, known)]
            if len(own) > _MOST_FACTS[page]:
                self.pages[page] = page_text.without_line(self.pages[page], min(own)[1])


def _key(fact: Statement | FactLine) -> str:
    """Two files may each have a timeout."""
    return name_key(f"{fact.topic}: {fact.place}" if fact.place else fact.topic)


def _has_folded_value(line: FactLine, known: FoldedFact | None) -> bool:
    return known is not None and line.value.rstrip(".") == known.value.rstrip(".")


def _could_become(value: str, statement: Statement) -> bool:
    """ "pytest: runs our tests" is not pytest's version, and several sentences are not a value."""
    if re.match(r"v?\d+\.\d", statement.now):
        return any(character.isdigit() for character in value)
    return len(value.split()) <= _LONGEST_VALUE and len(sentences(value)) <= 1


def _is_later_version(line: FactLine, tagged: str) -> bool:
    """A fix to an old series, such as 1.9.5 after 2.0, is not the latest version. Only a dated line is from a tag."""
    numbers = line.value.split(".")
    if not line.date or not all(number.isdecimal() for number in numbers):
        return False
    return [int(number) for number in numbers] > [int(number) for number in tagged.split(".")]


def commit_fold(
    scope: Scope,
    tx: Tx,
    edits: Mapping[str, Edit],
    outcomes: Mapping[int, Sequence[str]],
    facts: Mapping[str, FoldedFact] | None = None,
    message: str = "",
) -> Folded:
    """Save `checked` edits to trunk, and mark the captures in `outcomes` as folded."""
    details: CommitDetails = {"folded": [(number, "\n".join(lines)) for number, lines in sorted(outcomes.items())]}
    if facts:
        details["facts"] = dict(facts)
    if not message.strip():
        into = f" into {save.named_briefly([edit.name for edit in edits.values()])}" if edits else ""
        message = f"Fold {count(len(outcomes), 'capture')}{into}"
    before = View(tx, tx.trunk).get_many(edits)
    saved = save.save(scope, tx, tx.trunk, edits, message, "fold", details)
    pages = (
        page.name
        for slot, page in zip(edits, saved.pages, strict=True)
        if slot not in before or before[slot].version != page.version
    )
    return Folded(saved.commit, len(outcomes), tuple(pages))


def trim_ledgers(scope: Scope, tx: Tx, chain: Chain, edits: Mapping[str, Edit]) -> None:
    """A long fold may give a page more ledger lines than it keeps. They can go now, as the fold's commit holds them."""
    long = [slot for slot, edit in edits.items() if len(ledger.entries(edit.content or "")) > LEDGER_LINES]
    view = View(tx, chain)
    trimmed = [Edit(state.name, limited_afterwards(view, state)) for state in view.get_many(long).values()]
    save.save(scope, tx, chain, save.checked(trimmed), "Leave older ledger lines to the log", "fold")
