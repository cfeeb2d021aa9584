"""The one place where proposed edits are applied, and the ledger is kept.

A fold changes its own lines freely. A line that a person wrote changes only if the capture names the value that
stands there. With `- Timeout: 30 seconds` on a person's page:

    Raise the timeout from 30 seconds to 60 seconds    changes the line
    Set the timeout to 5 seconds                       waits for review
    Change timeout to whatever the caller gives        is left alone

On a protected trunk the first waits too, and so does all that comes of an agent's capture.
"""

from collections.abc import Iterator, Mapping, Sequence

from innernet_tui.engine.folding import dated_lists, fact_lines
from innernet_tui.engine.folding.code import has_same_code
from innernet_tui.engine.folding.edits import AddItem, Proposed, RemoveItems, RevertFact, Rewrite, SetFact, SwapValue
from innernet_tui.engine.folding.fact_lines import FactLine
from innernet_tui.engine.folding.parsed_capture import ParsedCapture, plain
from innernet_tui.engine.folding.statements import Statement, is_version, same
from innernet_tui.engine.folding.working_pages import WorkingPages
from innernet_tui.engine.store import captures, protection
from innernet_tui.engine.store.capture_details import is_unreviewed
from innernet_tui.engine.store.captures import FoldedFact
from innernet_tui.engine.store.projects import Tx
from innernet_tui.errors import InvalidInput, NotFound
from innernet_tui.text import facts, ledger
from innernet_tui.text.names import name_key
from innernet_tui.text.truncate import one_line

_MOST_FACTS = {"facts": 100, "releases": 20}
_LONGEST_VALUE = 12  # words; past that, it is prose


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
        if self._on_trunk and is_unreviewed(capture.sender, self._is_protected):
            self.for_review.append((capture, edit))
            return
        match edit:
            case SetFact(statement, then):
                yield from self._set(statement, then, capture)
            case RevertFact(statement, then):
                yield from self._revert(statement, then, capture)
            case SwapValue(was, now):
                holders = [line for line in fact_lines.lines(self.pages["facts"]) if same(line.value, was)]
                if len(holders) == 1:
                    yield from self._set(Statement(holders[0].topic, now, was), (), capture)
            case AddItem() | RemoveItems() if self._on_trunk and not self.pages.is_kept_by_folds(edit.page):
                self.for_review.append((capture, edit))
            case AddItem(section, item):
                self.pages[section.page] = dated_lists.filed(self.pages[section.page], section, item)
                yield f"listed in {section.page}"
            case RemoveItems(page, matches, now):
                self.pages[page], gone = dated_lists.withdrawn(self.pages[page], matches)
                for item in gone if now else ():
                    yield self._record(page, "decision", plain(item.subject), now, capture)
            case Rewrite():
                yield self._rewrite(edit, capture)

    def _set(self, statement: Statement, then: Sequence[Proposed], capture: ParsedCapture) -> Iterator[str]:
        topic, now = statement.topic, statement.now
        known = self._known(topic)
        page, line = self._place(statement, known)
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
        elif is_own or (names_the_value and not self._is_protected) or (statement.home and not self._on_trunk):
            was = line.value.rstrip(".") if line else statement.was or (known.value if known else "")
            self._write(page, line, statement, was, capture)
            if was and not same(was, now):
                yield self._record(page, line.topic if line else topic, was, now, capture)
            else:
                yield f"{topic}: {now}, in {page}"
        elif statement.home or names_the_value:
            self.for_review.append((capture, SetFact(statement)))
        else:
            yield f"left {topic} alone: the capture does not name the value that {page} has"
            return
        for edit in then:
            yield from self.apply(edit, capture)

    def _write(self, page: str, line: FactLine | None, new: Statement, was: str, capture: ParsedCapture) -> None:
        text = self.pages[page]
        if line:
            date = capture.date if line.date or self.pages.is_kept_by_folds(page) else ""
            self.pages[page] = fact_lines.with_value(text, line, new.now, date)
        else:
            self.pages[page] = fact_lines.with_line(text, new.topic, new.now, capture.date)
        self.facts[name_key(new.topic)] = FoldedFact(page, new.now, was, capture.at)
        if not line:
            self._keep_short(page)

    def _revert(self, statement: Statement, then: Sequence[Proposed], capture: ParsedCapture) -> Iterator[str]:
        known = self._known(statement.topic)
        page, line = self._place(statement._replace(was=statement.now), known)
        stands = same(line.value, statement.now) if line else known is None and bool(statement.was)
        if page is None or not stands:
            return
        if known is None or line is None or not _has_folded_value(line, known):
            earlier = statement.was
        else:
            earlier = known.earlier
        if earlier:
            yield from self._set(Statement(statement.topic, earlier, statement.now, statement.home), then, capture)
        elif line and known and self._is_own(page, line, known) and capture.at // 1000 >= known.since // 1000:
            self.pages[page] = fact_lines.without(self.pages[page], line)
            self.facts[name_key(line.topic)] = FoldedFact(page, "", "", capture.at)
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
            changed = dated_lists.appended(text, edit.new)
        if not has_same_code(text, changed):
            return f"dropped an edit of {edit.page}: it changes code"
        self.pages[edit.page] = changed
        return f"proposed an edit of {edit.page}" if edit.old else f"proposed an addition to {edit.page}"

    def _record(self, page: str, topic: str, was: str, now: str, capture: ParsedCapture) -> str:
        self.pages[page] = ledger.add_line(self.pages[page], ledger.ledger_line(capture.date, topic, was, now))
        return f"{topic}: {was} → {now}, in {page}"

    def _known(self, topic: str) -> FoldedFact | None:
        return self.facts.get(name_key(topic)) or captures.heard(self._tx, name_key(topic))

    def _is_own(self, page: str, line: FactLine, known: FoldedFact | None) -> bool:
        return _has_folded_value(line, known) and self.pages.is_kept_by_folds(page)

    def _place(self, statement: Statement, known: FoldedFact | None) -> tuple[str | None, FactLine | None]:
        """The one line that states the topic; or else the page where a new line may go."""
        last_page = [known.page] if known else []
        # The project's version is not any page's "version: 3".
        mentioned = () if statement.home == "releases" else self._mentions.get(name_key(statement.topic), ())
        for pages in (last_page, mentioned, [statement.home or "facts"]):
            found = [
                (page, line)
                for page in pages
                for line in fact_lines.stating(self.pages[page], statement.topic)
                if _has_folded_value(line, known) or _could_become(line.value, statement)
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
            return any(found.value == line.value for found in fact_lines.stating(text, line.topic))

        return max(since, self.pages.written_at(page, says_it))

    def _keep_short(self, page: str) -> None:
        """The fact that was set longest ago leaves a full page. One that a person wrote never does."""
        lines = fact_lines.lines(self.pages[page])
        if len(lines) > _MOST_FACTS[page]:
            with_facts = ((line, self._known(line.topic)) for line in lines)
            own = [(known.since, line) for line, known in with_facts if known and _has_folded_value(line, known)]
            if len(own) > _MOST_FACTS[page]:
                self.pages[page] = fact_lines.without(self.pages[page], min(own)[1])


def _has_folded_value(line: FactLine, known: FoldedFact | None) -> bool:
    return known is not None and line.value.rstrip(".") == known.value.rstrip(".")


def _could_become(value: str, statement: Statement) -> bool:
    """ "pytest: runs our tests" is not pytest's version, and several sentences are not a value."""
    if is_version(statement.now) and "." in statement.now:
        return any(character.isdigit() for character in value)
    return len(value.split()) <= _LONGEST_VALUE and ". " not in value


def _is_later_version(line: FactLine, tagged: str) -> bool:
    """A fix to an old series, such as 1.9.5 after 2.0, is not the latest version. Only a dated line is from a tag."""
    numbers = line.value.split(".")
    if not line.date or not all(number.isdecimal() for number in numbers):
        return False
    return [int(number) for number in numbers] > [int(number) for number in tagged.split(".")]
