"""Seeing a move in a file that is gone and a new one that reads much the same."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from innernet_tui.engine.store import contents
from innernet_tui.engine.store.projects import Tx
from innernet_tui.engine.store.records import State, slot_of
from innernet_tui.model.folders import SentFile
from innernet_tui.text.moved_texts import pair_moves


def with_moves(tx: Tx, files: Sequence[SentFile], pages: Mapping[str, State]) -> list[SentFile]:
    """Each pair becomes one file, with the base of the one that is gone. `pages` are by slot.

    A file that has a page's name is paired only if that page was moved the same way in the memory.
    """
    by_path = {file.path: file for file in files}
    gone = {file.path: file.base for file in files if file.content is None and file.base}
    if not gone:
        return list(files)
    paths_of_pages = {base.page: path for path, base in gone.items()}
    new_paths: dict[str, str] = {}
    new_texts = {}
    for file in files:
        if file.content is None or file.base:
            continue
        page = pages.get(slot_of(file.name, file.kind))
        if page is None:
            new_texts[file.path] = file.content
        elif page.lineage in paths_of_pages:
            new_paths[paths_of_pages.pop(page.lineage)] = file.path

    if new_texts:
        unpaired = {path: base.version for path, base in gone.items() if path not in new_paths}
        old_texts = {
            path: contents.read(tx, version) for path, version in unpaired.items() if contents.holds(tx, version)
        }
        new_paths |= pair_moves(old_texts, new_texts, staying=lambda likely: ())

    for old_path, path in new_paths.items():
        old = by_path[old_path]
        if old.kind == by_path[path].kind:
            del by_path[old_path]
            by_path[path] = replace(by_path[path], base=old.base, old_path=old_path, waits=old.waits, before=old.before)
    return list(by_path.values())


def is_like(one: str, other: str) -> bool:
    """Whether two texts are enough alike to be versions of one page."""
    return bool(pair_moves({"": one}, {"": other}, staying=lambda likely: ()))
