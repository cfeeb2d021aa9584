"""Getting commits to the memory, in order, also after time offline.

There are two steps. The hooks' events become captures in the outbox, which needs only git. Then the outbox is sent.
"""

import os
import re
import time
from collections.abc import Iterable, Iterator
from contextlib import closing, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from innernet_tui import connect
from innernet_tui.backend.memory import Backend, Memory
from innernet_tui.connect.clone_record import CloneRecord
from innernet_tui.errors import InnernetError, InvalidInput, Refused
from innernet_tui.folders.asking_git import Git
from innernet_tui.json_values import to_json
from innernet_tui.model.actors import Actor
from innernet_tui.model.captures import NewCapture
from innernet_tui.model.quick_dataclass import quick_dataclass
from innernet_tui.remote.address import same_server
from innernet_tui.repo.clone import Clone
from innernet_tui.repo.follow_docs import PublishedGuides, PublishedReadme
from innernet_tui.repo.new_commits import PULLED_AT_ONCE, HookEvent, NewCommits, SeenCommits
from innernet_tui.text.labels import short_hash

_CAPTURES_IN_A_FILE = 250
_SECONDS_TO_WRITE_AN_EVENT = 60


@quick_dataclass
class QueueReport:
    """`added` of the commits `sent` were new, and `tags` counts new tags. `problem` is why some still wait."""

    sent: int = 0
    added: int = 0
    waiting: int = 0
    problem: str | None = None
    tags: int = 0


def sync_for_a_hook(clone: Clone) -> None:
    """At most one job runs and one waits. Any further job exits at once: the one that waits will read its event."""
    in_line = FileLock(clone.folder / "next.lock")
    with suppress(Timeout):
        in_line.acquire(timeout=0)
        with _sync_lock(clone):
            in_line.release()
            _sync(clone, [], PULLED_AT_ONCE, fold=True)


def sync(clone: Clone, *, hook: str = "sync", limit: int = PULLED_AT_ONCE, fold: bool = True) -> QueueReport:
    """Send what waits, and whatever led to HEAD that no hook saw."""
    clone.require_record()
    sha, branch = Git(clone.root).head()
    with _sync_lock(clone):
        return _sync(clone, [HookEvent(hook, sha, branch)] if sha else [], limit, fold=fold)


def open_recorded(clone: Clone) -> Backend:
    """Open the store or server that `init` found, whatever environment the hook has inherited.

    A key is sent only to a server that the user named, and not to one that only the repo's own files name.
    """
    record = clone.require_record()
    if record.server is None:
        return connect.open_store(record.db, "cli")
    from innernet_tui.connect.keys import key_for
    from innernet_tui.remote import open_remote

    is_named = same_server(url, record.server) if (url := os.environ.get("INNERNET_URL")) else record.named
    hint = None if is_named else connect.RepoLink(record.slug, record.server, clone.root)
    return open_remote(record.server, key_for(record.server, hint), Actor(connect.author(), "cli"))


def queued(clone: Clone) -> int:
    return sum(len(clone.read(f"outbox/{file.name}")) for file in _files(clone.outbox))


def _sync_lock(clone: Clone) -> FileLock:
    return FileLock(clone.folder / "sync.lock")


def _sync(clone: Clone, extra: list[HookEvent], limit: int, *, fold: bool) -> QueueReport:
    record, trees, lines = clone.require_record(), {clone.root}, list[str]()
    sent = added = tags = 0
    problem = None
    try:
        just_queued = _queue_events(clone, record, trees, extra, limit)
        files = _files(clone.outbox)
        news = [docs for docs in (PublishedReadme(clone), PublishedGuides(clone)) if docs.is_news]
        if files or news:
            _require_same_place(record, trees)
            with closing(open_recorded(clone)) as backend:
                for file in files:
                    memory, folds = backend.memory(record.slug), fold and file == files[-1]
                    captures, new = _send(clone, memory, file, just_queued.get(file.name), fold=folds)
                    lines.append(_log_line(captures, new, f"{record.slug} ({backend.location})"))
                    if captures[0].release:
                        tags += new
                    else:
                        sent, added = sent + len(captures), added + new
                for docs in news:
                    lines += docs.follow(backend.memory(record.slug))
                connect.finish_folds(backend)
    except (InnernetError, OSError) as error:
        problem = str(error)
        lines.append(f"not sent, {queued(clone)} waiting: {problem}")
    if lines:
        clone.log(lines, trees)
    return QueueReport(sent, added, queued(clone), problem, tags)


def _queue_events(
    clone: Clone, record: CloneRecord, trees: set[Path], extra: list[HookEvent], limit: int
) -> dict[str, list[NewCapture]]:
    """Returns what it has put in the outbox, by the file's name."""
    new_files = {}
    files = sorted(clone.events.iterdir(), key=lambda file: (file.stat().st_mtime_ns, len(file.name), file.name))
    written = {file: os.fsdecode(file.read_bytes()) for file in files}
    texts = {file: text for file, text in written.items() if text.endswith("\n")}
    events = [*_events(texts.values(), trees), *extra]
    if events:
        seen = SeenCommits(clone.read("seen.json"))
        finder, before = NewCommits(clone.git, seen, record.first_branch), seen.as_json()
        captures = [capture for event in events for capture in finder.after(event, limit)]
        # A tag fires no hook, so it is older than the commit that it is found with. Tags get a file of their own.
        batches = [finder.releases()]
        batches += (captures[at : at + _CAPTURES_IN_A_FILE] for at in range(0, len(captures), _CAPTURES_IN_A_FILE))
        number = max((int(file.stem) for file in _files(clone.outbox)), default=0)
        for batch in filter(None, batches):
            number += 1
            name = f"{number:09}.json"
            new_files[name] = batch
            clone.write(f"outbox/{name}", to_json(batch))
        # The outbox is written first. A crash between the two then sends a commit twice, which is harmless.
        if seen.as_json() != before:
            clone.write("seen.json", seen.as_json())
    for file in files:
        # An event with no line end may still be being written. If it is old, its hook was killed: drop it.
        if file in texts or time.time() - file.stat().st_mtime > _SECONDS_TO_WRITE_AN_EVENT:
            file.unlink()
    return new_files


def _events(texts: Iterable[str], trees: set[Path]) -> Iterator[HookEvent]:
    for line in "".join(texts).split("\n"):
        hook, sha, ref, tree = [*line.split(" ", 3), "", "", ""][:4]
        if len(sha) in (40, 64) and not sha.strip("0123456789abcdef"):
            trees.add(Path(re.sub(r"^/(\w)/", r"\1:/", tree) if os.name == "nt" else tree))  # Git Bash says /c/
            yield HookEvent(hook, sha, ref.removeprefix("refs/heads/") if ref.startswith("refs/heads/") else "")


def _require_same_place(record: CloneRecord, trees: set[Path]) -> None:
    """A capture meant for a server never lands in a local file."""
    for tree in trees if record.server is None else ():
        if (link := connect.find_link(tree)) and link.server:
            raise Refused(
                f"{link.file} now names a server, and this clone is linked to a local store. Run `innernet-tui init`."
            )


def _send(
    clone: Clone, memory: Memory, file: Path, captures: list[NewCapture] | None, *, fold: bool
) -> tuple[list[NewCapture], int]:
    """The file is read only if its `captures` are not at hand, as that takes pydantic, which is slow to import."""
    try:
        captures = captures or _captures_in(file)
        added = memory.captures.add(captures, fold=fold).added
    except InvalidInput as error:  # it would fail for ever, and hold up all that follow
        clone.refused.mkdir(exist_ok=True)
        kept = file.replace(clone.refused / f"{os.urandom(4).hex()}-{file.name}")
        raise Refused(f"Some captures were refused, and are set aside in {kept}. {error}") from None
    file.unlink()
    return captures, added


def _captures_in(file: Path) -> list[NewCapture]:
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(list[NewCapture]).validate_json(file.read_bytes())
    except ValidationError:
        raise InvalidInput("The file is damaged.") from None


def _log_line(captures: list[NewCapture], added: int, place: str) -> str:
    last = captures[-1]
    subject = last.content.partition("\n")[0][:72]
    return f"sent {len(captures)} to {place}, {added} new, up to {short_hash(last.sha) or 'the tag'} {subject}"


def _files(folder: Path) -> list[Path]:
    return sorted(folder.glob("[0-9]*.json"))
