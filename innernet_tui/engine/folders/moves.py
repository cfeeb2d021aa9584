"""Seeing a move in a file that is gone and a new one that reads much the same."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from innernet_tui.engine.store import contents
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State, digest, slot_of
from innernet_tui.model.folders import SentFile

_LEAST_SHARED = 0.5
_MOST_PAIRS = 10_000  # past this, only files that were moved without an edit are paired


def with_moves(tx: Tx, files: Sequence[SentFile], pages: Mapping[str, State]) -> list[SentFile]:
    """Each pair becomes one file, with the base of the one that is gone. `pages` are by slot.

    A file that has a page's name is paired only if that page was moved the same way in the memory.
    """
    gone = {file.path: file for file in files if file.content is None and file.base}
    new = {file.path: file for file in files if gone and file.content is not None and not file.base}
    gone_pages = {file.base.page: path for path, file in gone.items() if file.base}
    moved_alike = []
    for path, file in list(new.items()):
        page = pages.get(slot_of(file.name, file.kind))
        if page and page.lineage in gone_pages:
            moved_alike.append((gone_pages[page.lineage], path))
        elif page:
            del new[path]
    moved: dict[str, SentFile] = {}
    for old_path, path in chain(moved_alike, _likeliest_pairs(tx, gone, new)):
        if old_path in gone and path in new and gone[old_path].kind == new[path].kind:
            old = gone.pop(old_path)
            moved[path] = replace(new.pop(path), base=old.base, old_path=old_path, waits=old.waits)
    left = {file.old_path for file in moved.values()}
    return [moved.get(file.path, file) for file in files if file.path not in left]


def _likeliest_pairs(tx: Tx, gone: Mapping[str, SentFile], new: Mapping[str, SentFile]) -> Iterator[tuple[str, str]]:
    """The caller takes pairs out of `gone` and `new` as it goes, so that only what is left is read and compared."""
    by_version: dict[str, list[str]] = {}
    for path, file in gone.items():
        by_version.setdefault(file.base.version if file.base else "", []).append(path)
    for same_name_only in (True, False):
        for path, file in list(new.items()):
            for old_path in by_version.get(digest((file.content or "").encode()), ()):
                if not same_name_only or old_path.rpartition("/")[2] == path.rpartition("/")[2]:
                    yield old_path, path
    if not new or len(gone) * len(new) > _MOST_PAIRS:
        return
    before = {
        path: _word_pairs(contents.read(tx, file.base.version))
        for path, file in gone.items()
        if file.base and contents.holds(tx, file.base.version)
    }
    after = {path: _word_pairs(file.content or "") for path, file in new.items()}
    scores = [(_shared(was, now), old_path, path) for old_path, was in before.items() for path, now in after.items()]
    yield from ((old_path, path) for score, old_path, path in sorted(scores, reverse=True) if score >= _LEAST_SHARED)


def _word_pairs(text: str) -> Counter[tuple[str, str]]:
    """Pairs, because any two pages share many single words, and wrapping changes every line."""
    words = text.split()
    return Counter(zip(["", *words], words, strict=False))


def _shared(one: Counter[tuple[str, str]], other: Counter[tuple[str, str]]) -> float:
    return 2 * (one & other).total() / max(one.total() + other.total(), 1)
