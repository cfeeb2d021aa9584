"""What a log says of its captures and folds, worked out apart from the tables. For `verify` and `restore`."""

from collections.abc import Iterator

from innernet_tui.engine.store.captures import CaptureRow, FoldedFact, repo_line_of, row_of
from innernet_tui.engine.store.journal import is_about_captures
from innernet_tui.engine.store.records import Record
from innernet_tui.model.captures import RepoLine
from innernet_tui.model.pages import TRUNK


class ReplayedCaptures:
    def __init__(self) -> None:
        self.rows: dict[int, CaptureRow] = {}
        self.heard: dict[str, FoldedFact] = {}
        self.repo_line: RepoLine | None = None
        self._keys: set[str] = set()

    def follow(self, record: Record) -> Iterator[str]:
        """Take in the next commit, and say what is wrong with it."""
        if not is_about_captures(record):
            return
        details = record.details
        if record.action == "capture":
            row = row_of(record)
            is_whole = record.attachment and record.branch == TRUNK and "at" in details
            if not is_whole or row.number != len(self.rows) + 1 or row.key in self._keys:
                yield "is not the next capture"
            self.rows[row.number] = row
            self._keys.add(row.key)
        landed, folded = details.get("landed", ()), dict(details.get("folded", ()))
        if not all(number in self.rows for number in (*landed, *folded)):
            yield "names a capture that does not exist"
            return
        for number in landed:
            self.rows[number] = self.rows[number]._replace(unmerged=0, fold=None, outcome="")
        for number, outcome in folded.items():
            self.rows[number] = self.rows[number]._replace(fold=record.serial, outcome=outcome)
        self.heard |= {topic: FoldedFact._make(fact) for topic, fact in details.get("facts", {}).items()}
        self.repo_line = repo_line_of(record) or self.repo_line
