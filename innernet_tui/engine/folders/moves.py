"""Where a new file came from: a file that is gone and read much the same, or one that a drive has copied."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from innernet_tui.engine.pages.moves import staying_texts
from innernet_tui.engine.store import contents
from innernet_tui.engine.store.records import State, slot_of
from innernet_tui.engine.store.views import View
from innernet_tui.model.folders import Base, SentFile
from innernet_tui.model.pages import Kind
from innernet_tui.text.moved_texts import pair_moves

# iCloud's `pricing 2` and Google Drive's `pricing (1)`. A year is no such number.
_NUMBERED = re.compile(r"(.*[^/ ])(?: [2-9]| [1-9]\d| ?\([1-9]\d?\))")
_WORD = re.compile(r"\w+")
_NEARLY_EQUAL = 0.75  # of their words


def with_moves(view: View, files: Sequence[SentFile], pages: Mapping[str, State]) -> list[SentFile]:
    """Each pair becomes one file, with the base of the one that is gone. `pages` are by slot."""
    by_path = {file.path: file for file in files}
    for kind in {file.kind for file in files if file.content is None}:
        of_the_kind = [file for file in files if file.kind == kind]
        for old_path, path in _new_paths(view, of_the_kind, kind, pages).items():
            old = by_path.pop(old_path)
            by_path[path] = replace(by_path[path], base=old.base, old_path=old_path, waits=old.waits, before=old.before)
    return [file for file in by_path.values() if not file.only_if_moved]


def _new_paths(view: View, files: Sequence[SentFile], kind: Kind, pages: Mapping[str, State]) -> dict[str, str]:
    """By old path. A file that has a page's name is paired only if that page was moved the same way in the memory."""
    gone: dict[str, Base] = {file.path: file.base for file in files if file.content is None and file.base}
    paths_of_pages = {base.page: path for path, base in gone.items()}
    new_paths: dict[str, str] = {}
    new_texts = {}
    for file in files:
        if file.content is None or file.base:
            continue
        page = pages.get(slot_of(file.name, kind))
        if page is None:
            new_texts[file.path] = file.content
        elif page.lineage in paths_of_pages:
            new_paths[paths_of_pages.pop(page.lineage)] = file.path
    if not new_texts:
        return new_paths

    old_texts = {}
    for path, base in gone.items():
        if path not in new_paths and contents.holds(view.tx, base.version):
            old_texts[path] = contents.read(view.tx, base.version)

    def staying(likely: Mapping[str, str]) -> Iterator[str]:
        slots = {file.path: slot_of(file.base.name if file.base else file.name, kind) for file in files}
        near = [slots[path] for pair in likely.items() for path in pair]
        texts = [file.content for file in files if file.content is not None and file.path not in new_texts]
        # A gone file's own page is no rival to it, under whatever name the memory has given that since.
        own_pages = [view.find(gone[path].page) for path in likely if slots[path] not in pages]
        texts += staying_texts(view, near, dict.fromkeys([*slots.values(), *(page.slot for page in own_pages if page)]))
        # A file that arrives unchanged has moved, even if a copy of it stays.
        unchanged = {old_texts[old] for old, new in likely.items() if old_texts[old] == new_texts[new]}
        return (text for text in texts if text not in unchanged)

    return new_paths | pair_moves(old_texts, new_texts, staying)


def is_like(one: str, other: str) -> bool:
    """Whether two texts are enough alike to be versions of one page."""
    return bool(pair_moves({"": one}, {"": other}, staying=lambda likely: ()))


def unnumbered(name: str) -> str | None:
    """The name that a drive would have numbered in this way for a copy, when two machines saved one file."""
    numbered = _NUMBERED.fullmatch(name)
    return numbered[1] if numbered else None


def nearly_equal(one: str, other: str) -> bool:
    words, other_words = Counter(_WORD.findall(one)), Counter(_WORD.findall(other))
    shared = (words & other_words).total()
    return shared > 0 and 2 * shared >= _NEARLY_EQUAL * (words.total() + other_words.total())
