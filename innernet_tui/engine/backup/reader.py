"""Reading a backup. The file may come from anywhere, so every line is checked before any is kept."""

import io
import json
from collections.abc import Iterator
from functools import cache
from typing import IO, Annotated, Any, Literal, NamedTuple

import zstandard
from pydantic import BaseModel, Field, TypeAdapter

from innernet_tui.engine.backup.replay import Replay
from innernet_tui.engine.backup.writer import COMMIT_FIELDS, FORMAT, FORMAT_VERSION
from innernet_tui.engine.folding.replay import ReplayedCaptures
from innernet_tui.engine.store import contents
from innernet_tui.engine.store.journal import is_about_captures
from innernet_tui.engine.store.records import HandoffRecord, Record, digest, kind_of, slot_of, to_json
from innernet_tui.engine.store.side_tables import every_side_table
from innernet_tui.errors import InvalidInput
from innernet_tui.model.limits import PAGE_BYTES
from innernet_tui.text.decoding import normalise, require_text
from innernet_tui.text.names import clean_page_name, clean_slug

_LONGEST_LINE = 128 << 20
_LATEST_TIME = 253_402_300_800_000  # the year 10000


class _Header(BaseModel):
    version: int
    slug: str
    commits: int
    handoffs: int
    rows: int = 0  # format 1 has no side tables


class _Genesis(BaseModel):
    name: str
    type: str
    tagline: str
    created_at: int


class _Details(BaseModel, strict=True):
    statuses: dict[str, Literal["active", "parked", "merged"]] = {}
    summary: str = ""
    merged: str = ""
    merged_head: str = ""
    written_by: list[str] = []
    reviewed_by: str = ""
    undoes: str = ""


_Text = Annotated[str, Field(pattern="^[^\0]*$")]
_Time = Annotated[int, Field(ge=0, lt=_LATEST_TIME)]


class _CaptureDetails(BaseModel, strict=True):
    number: int = 0
    key: _Text = ""
    at: _Time = 0
    source: _Text = ""
    tags: list[_Text] = []
    sha: _Text = ""
    branch: _Text = ""
    unmerged: bool = False
    replaces: _Text = ""
    closes: list[_Text] = []
    moves: list[tuple[_Text, _Text]] = []
    landed: list[int] = []
    repo: tuple[_Text, _Text, _Text] | None = None
    folded: list[tuple[int, _Text]] = []
    facts: dict[_Text, tuple[_Text, _Text, _Text, _Time]] = {}


_record_from = TypeAdapter(Record).validate_python
note_from = TypeAdapter(HandoffRecord).validate_python


def record_from(commit: dict[str, Any]) -> Record:
    return _record_from([commit[field] for field in COMMIT_FIELDS])


def row_from(line: dict[str, Any]) -> Any:
    """The row of a side table that a line holds, as that table's own type."""
    return _row_adapter(line["table"]).validate_python(line["row"])


@cache
def _row_adapter(table: str) -> TypeAdapter[Any]:
    return TypeAdapter(every_side_table()[table].row)


class Checked(NamedTuple):
    """The project's name, type, tagline and time, and the serial of the commit that each chain starts from."""

    about: tuple[str, str, str, int]
    forks: dict[str, int]


def slug_in(file: IO[bytes]) -> str:
    return _header(read_lines(file)).slug


def check(file: IO[bytes]) -> Checked:
    lines = read_lines(file)
    try:
        return _check(_header(lines), lines)
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError, zstandard.ZstdError) as error:
        cause = str(error).partition("\n")[0].rstrip(".")
        raise InvalidInput(f"The backup is damaged ({cause}). Nothing was restored. Use another copy.") from None


def read_lines(file: IO[bytes]) -> Iterator[dict[str, Any]]:
    file.seek(0)
    reader = io.BufferedReader(zstandard.ZstdDecompressor().stream_reader(file, closefd=False))
    while line := reader.readline(_LONGEST_LINE):
        yield json.loads(line)


def _header(lines: Iterator[dict[str, Any]]) -> _Header:
    try:
        first = next(lines)
        if first["format"] != FORMAT:
            raise ValueError
        if first["version"] > FORMAT_VERSION:
            raise InvalidInput(f"The backup has format {first['version']}, which is newer. Upgrade innernet-tui.")
        return _Header.model_validate(first)
    except (StopIteration, ValueError, KeyError, TypeError, RecursionError, zstandard.ZstdError):
        raise InvalidInput("That is not an innernet backup, or it is cut off. Make one with `backup`.") from None


def _check(header: _Header, lines: Iterator[dict[str, Any]]) -> Checked:
    genesis = next(lines, {})
    about = _Genesis.model_validate(genesis["commit"]["details"])
    _require(0 <= about.created_at < _LATEST_TIME, "a time is out of range")
    require_text(about.name + about.type + about.tagline, "The project's name")
    replay, captured, versions = Replay(), ReplayedCaptures(), set[str]()
    _check_commit(replay, captured, versions, genesis)
    trunk_heads, handoffs, rows = set[int](), 0, 0
    for line in lines:
        if "text" in line:
            text, slot = line["text"], line["slot"]
            _require(isinstance(text, str) and normalise(text, "A text", PAGE_BYTES) == text, "a text is not as stored")
            _require(isinstance(slot, str), "a text has no slot")
            if kind_of(slot or "d") == "node":
                contents.stored_form(text, slot[2:], "node")
            versions.add(digest(text.encode()))
        elif "commit" in line:
            _check_commit(replay, captured, versions, line)
        elif "row" in line:
            _check_row(replay.serial, versions, line)
            rows += 1
        else:
            note, handoffs = note_from(line["handoff"]), handoffs + 1
            trunk_heads = trunk_heads or set(replay.trunk_serials.values())
            fits = note.number == handoffs and note.head in trunk_heads and 0 <= note.created_at < _LATEST_TIME
            _require(fits and note.hash() == line["hash"], f"handoff {note.number} does not match its hash or place")
            require_text(note.scope + note.author + note.content, "A handoff")
    _require((replay.serial, handoffs, rows) == (header.commits, header.handoffs, header.rows), "it ends early")
    forks = {name: chain.fork for name, chain in replay.chains.items()}
    return Checked((about.name, about.type, about.tagline, about.created_at), forks)


def _check_commit(replay: Replay, captured: ReplayedCaptures, versions: set[str], line: dict[str, Any]) -> None:
    record = record_from(line["commit"])
    details = _Details.model_validate(record.details)
    if faults := replay.follow(line["hash"], record):
        raise ValueError(faults[0])
    if is_about_captures(record):
        _CaptureDetails.model_validate_json(to_json(record.details))
        for fault in captured.follow(record):
            raise ValueError(f"a commit {fault}")
    require_text(record.message + record.author, "A commit")
    _require(0 <= record.created_at < _LATEST_TIME, "a time is out of range")
    _require(record.branch == clean_slug(record.branch, "branch's name"), "a branch's name is not a slug")
    _require(record.action != "merge" or bool(details.merged and details.merged_head), "a merge names no branch")
    for effects in ([write.slot for write in record.writes], [shift[:2] for shift in record.shifts]):
        _require(len(set(effects)) == len(effects), "a commit changes one page twice")
    numbers = [write.lineage for write in record.writes] + [number for shift in record.shifts for number in shift[2:]]
    _require(all(0 <= (number or 0) < 1 << 53 for number in numbers), "a number is out of range")
    for write in record.writes:
        name = clean_page_name(write.name, "page's name") if write.version else write.name
        _require(write.slot == slot_of(name, kind_of(write.slot or "d")), f"{name!r} is in the wrong slot")
        _require(not write.version or bool(write.lineage), f"{name!r} has no lineage")
    _require(record.versions().keys() <= versions, "a text is missing or changed")


def _check_row(commits: int, versions: set[str], line: dict[str, Any]) -> None:
    _require(line["table"] in every_side_table(), f"it has rows of an unknown table, {line['table']!r:.60}")
    row = row_from(line)
    for value in row:
        if isinstance(value, str):
            require_text(value, "A row")
        else:
            _require(abs(value or 0) < _LATEST_TIME, "a number is out of range")
    for fault in every_side_table()[line["table"]].faults(row, line["hash"], commits, versions.__contains__):
        raise ValueError(fault)


def _require(condition: bool, fault: str) -> None:
    if not condition:
        raise ValueError(fault)
