"""The one place where proposed edits are applied, and the ledger is kept."""

from collections.abc import Iterator, Mapping, Sequence

from innernet_tui.engine.folding import dated_lists, fact_lines
from innernet_tui.engine.folding.edits import (
    AddItem,
    DropDependency,
    Proposed,
    RemoveItems,
    RevertFact,
    Rewrite,
    SetFact,
    SwapValue,
)
from innernet_tui.engine.folding.parsed_capture import ParsedCapture, plain, shortened
from innernet_tui.engine.folding.statements import Statement, is_version, same
from innernet_tui.engine.folding.working_pages import WorkingPages
from innernet_tui.engine.scope import iso_time
from innernet_tui.engine.store import captures
from innernet_tui.engine.store.captures import FoldedFact
from innernet_tui.engine.store.projects import Tx
from innernet_tui.errors import InvalidInput, NotFound
from innernet_tui.text import facts, ledger
from innernet_tui.text.names import name_key

_MOST_FACTS = {"facts": 100, "dependencies": 50, "releases": 20}
_LONGEST_VALUE = 12  # words; past that, it is prose


class EditApplier:
    def __init__(self, tx: Tx, drafts: WorkingPages, mentions: Mapping[str, Sequence[str]]) -> None:
        """`mentions` has, for a topic's key, the pages that may state it."""
        self._tx = tx
        self._mentions = mentions
        self.drafts = drafts
        self.heard: dict[str, FoldedFact] = {}

    def apply(self, edit: Proposed, capture: ParsedCapture) -> Iterator[str]:
        """Make the edit if it is safe, and say what became of it."""
        match edit:
            case SetFact(statement, then):
                yield from self._set(statement, then, capture)
            case RevertFact(statement, then):
                yield from self._revert(statement, then, capture)
            case SwapValue(was, now):
                holders = [line for line in fact_lines.lines(self.drafts["facts"]) if same(line.value, was)]
                if len(holders) == 1:
                    yield from self._set(Statement(holders[0].topic, now, was), (), capture)
            case DropDependency(name, replacement):
                for line in fact_lines.stating(self.drafts["dependencies"], name.strip("`"))[:1]:
                    yield from self._drop(
                        "dependencies", line, f"replaced by {replacement}" if replacement else "dropped", capture
                    )
            case AddItem(section, item):
                self.drafts[section.page] = dated_lists.filed(self.drafts[section.page], section, item)
                yield f"listed in {section.page}"
            case RemoveItems(page, matches, now):
                self.drafts[page], gone = dated_lists.withdrawn(self.drafts[page], matches)
                for item in gone if now else ():
                    yield self._record(page, "decision", plain(item.subject), now, capture)
            case Rewrite():
                yield self._rewrite(edit, capture)

    def _set(self, statement: Statement, then: Sequence[Proposed], capture: ParsedCapture) -> Iterator[str]:
        topic, now = statement.topic, statement.now
        heard = self._last_heard(topic)
        page, line = self._place(statement, heard)
        if page is None:
            return
        # Git's clock has whole seconds.
        if capture.at // 1000 < self._since(statement, heard, page, line) // 1000:
            yield f"left {topic} alone: what {page} says is newer"
            return
        current = line.value.rstrip(".") if line else heard.value if heard else ""
        # A bump knows better than we do which version it changed from. Any other words must reach the ledger.
        is_bump = statement.home in ("dependencies", "releases")
        was = current if line and not (is_bump and _is_ours(line, heard)) else statement.was or current
        if line and same(current, now):
            was = now = current
            yield f"{topic} is still {now}"
        else:
            text = self.drafts[page]
            self.drafts[page] = (
                fact_lines.with_value(text, line, now) if line else fact_lines.with_line(text, topic, now)
            )
            is_change = was and not same(was, now)
            yield (
                self._record(page, line.topic if line else topic, was, now, capture)
                if is_change
                else f"{topic}: {now}, in {page}"
            )
        self.heard[name_key(topic)] = FoldedFact(page, now, was, capture.at)
        if not line:
            self._keep_short(page)
        for edit in then:
            yield from self.apply(edit, capture)

    def _revert(self, statement: Statement, then: Sequence[Proposed], capture: ParsedCapture) -> Iterator[str]:
        heard = self._last_heard(statement.topic)
        page, line = self._place(statement, heard)
        stands = same(line.value, statement.now) if line else heard is None and bool(statement.was)
        if page is None or not stands:
            return
        if earlier := heard.earlier if heard and line and _is_ours(line, heard) else statement.was:
            yield from self._set(Statement(statement.topic, earlier, statement.now, statement.home), then, capture)
        elif line:
            yield from self._drop(page, line, "reverted", capture)

    def _drop(self, page: str, line: fact_lines.FactLine, why: str, capture: ParsedCapture) -> Iterator[str]:
        heard = self._last_heard(line.topic)
        if heard and _is_ours(line, heard) and capture.at // 1000 >= heard.since // 1000:
            self.drafts[page] = fact_lines.without(self.drafts[page], line)
            self.heard[name_key(line.topic)] = FoldedFact(page, "", "", capture.at)
            yield self._record(page, line.topic, line.value, why, capture)

    def _rewrite(self, edit: Rewrite, capture: ParsedCapture) -> str:
        text = self.drafts[edit.page]
        if not edit.old:
            if edit.new in text:
                return f"{edit.page} already says it"
            self.drafts[edit.page] = dated_lists.appended(text, edit.new)
            return f"proposed an addition to {edit.page}"
        written = self.drafts.written_at(edit.page, lambda version: edit.old in version, ignoring=("fold", "merge"))
        if capture.at // 1000 < written // 1000:
            return f"dropped an edit of {edit.page}: what it says is newer"
        try:
            self.drafts[edit.page] = facts.supersede(
                text, edit.old, edit.new, date=iso_time(capture.at)[:10], page=edit.page, topic=edit.topic
            )
        except (InvalidInput, NotFound):
            return f"dropped an edit of {edit.page}: it does not say “{shortened(edit.old, 60)}” exactly once"
        return f"proposed an edit of {edit.page}"

    def _record(self, page: str, topic: str, was: str, now: str, capture: ParsedCapture) -> str:
        line = ledger.ledger_line(iso_time(capture.at)[:10], topic, was, now)
        self.drafts[page] = ledger.add_line(self.drafts[page], line)
        return f"{topic}: {was} → {now}, in {page}"

    def _last_heard(self, topic: str) -> FoldedFact | None:
        return self.heard.get(name_key(topic)) or captures.heard(self._tx, name_key(topic))

    def _place(self, statement: Statement, heard: FoldedFact | None) -> tuple[str | None, fact_lines.FactLine | None]:
        """The one line that states the topic; or else the page where a new line may go."""
        kept = [heard.page] if heard else []
        for pages in (kept, self._mentions.get(name_key(statement.topic), ()), [statement.home or "facts"]):
            found = [
                (page, line)
                for page in pages
                for line in fact_lines.stating(self.drafts[page], statement.topic)
                if _is_ours(line, heard) or _could_become(line.value, statement)
            ]
            if len(found) > 1:
                found = [(page, line) for page, line in found if same(line.value, statement.was)]
            if len(found) == 1:
                return found[0]
        return statement.home, None

    def _since(
        self, statement: Statement, heard: FoldedFact | None, page: str, line: fact_lines.FactLine | None
    ) -> int:
        """Since when the memory has held its present view of the topic."""
        since = heard.since if heard else 0
        if line is None or _is_ours(line, heard) or same(line.value, statement.was):
            return since

        def says_it(text: str) -> bool:
            return any(found.value == line.value for found in fact_lines.stating(text, line.topic))

        return max(since, self.drafts.written_at(page, says_it))

    def _keep_short(self, page: str) -> None:
        """The fact that was heard of longest ago leaves a full page. One that a person wrote never does."""
        lines = fact_lines.lines(self.drafts[page])
        if len(lines) > _MOST_FACTS[page]:
            ours = [
                (heard.since, line)
                for line in lines
                if (heard := self._last_heard(line.topic)) and _is_ours(line, heard)
            ]
            if len(ours) > _MOST_FACTS[page]:
                self.drafts[page] = fact_lines.without(self.drafts[page], min(ours)[1])


def _is_ours(line: fact_lines.FactLine, heard: FoldedFact | None) -> bool:
    return heard is not None and line.value.rstrip(".") == heard.value.rstrip(".")


def _could_become(value: str, statement: Statement) -> bool:
    """ "pytest: runs our tests" is not pytest's version, and several sentences are not a value."""
    if statement.home in ("dependencies", "releases"):
        return is_version(value.rstrip(".").split()[-1]) if value.strip(". ") else False
    return len(value.split()) <= _LONGEST_VALUE and ". " not in value
