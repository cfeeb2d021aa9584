"""Taking in a repo's guides. Nobody edits one here, so git's text simply replaces the last."""

from collections.abc import Collection, Sequence

from innernet_tui.engine.store import contents, guides, sent_files, vectors
from innernet_tui.engine.store.git_sources import SOURCES, SourceRow
from innernet_tui.engine.store.guides import GUIDES, GuideRow
from innernet_tui.engine.store.projects import Tx
from innernet_tui.model.git import GitFile
from innernet_tui.model.pages import TRUNK
from innernet_tui.text.secret_check import without_secrets


def take(tx: Tx, source: SourceRow, files: Sequence[GitFile], repo_name: str, *, is_whole: bool) -> None:
    """If it `is_whole`, the guides that `files` do not name are gone."""
    every = [row for row in GUIDES.rows(tx) if row.version]
    own = {row.path: row for row in every if row.source == source.id}
    of_other_repos = {row.name for row in every if row.source != source.id}
    texts: dict[str, str | None] = dict.fromkeys(own if is_whole else ())
    for file in files:
        if file.is_unread:  # it stays as it was
            texts.pop(file.path, None)
        elif file.path.isprintable() and without_secrets(file.path) == file.path:
            texts[file.path] = file.content
    texts |= dict.fromkeys(_held_as_pages(tx, source, texts))

    changed = []
    for path, text in texts.items():
        name = f"{without_secrets(repo_name)}/{path}" if path in of_other_repos else path
        row = own.get(path) or GuideRow(name, source.id, path, None, 0)
        version = None
        if text and name not in of_other_repos:
            stored = contents.stored_form(without_secrets(text, keep_allowed=True), path, "dimension")
            version = contents.add(tx, stored, row.version)
        if version != row.version:
            changed.append(row._replace(version=version))
    _write(tx, changed)


def drop_those_held(tx: Tx, pages: SourceRow) -> None:
    """A folder may be linked after `init`, and then its files must not be found twice."""
    for source in _of_the_same_repo(tx, pages, "guides"):
        rows = {row.path: row for row in GUIDES.rows(tx, source=source.id) if row.version}
        _write(tx, [rows[path]._replace(version=None) for path in _held_as_pages(tx, source, rows)])


def _held_as_pages(tx: Tx, source: SourceRow, paths: Collection[str]) -> list[str]:
    held = []
    for pages in _of_the_same_repo(tx, source, "pages"):
        inside = [path.removeprefix(pages.prefix) for path in paths if path.startswith(pages.prefix)]
        held += [pages.prefix + row.path for row in sent_files.of_paths(tx, pages.id, inside) if row.version]
    return held


def _of_the_same_repo(tx: Tx, source: SourceRow, kind: str) -> list[SourceRow]:
    """A shallow clone knows no first commit, and one with no remote no address."""
    marks = {source.root, source.remote, source.tip} - {""}
    return [one for one in SOURCES.rows(tx, kind=kind, branch=TRUNK) if marks & {one.root, one.remote, one.tip}]


def _write(tx: Tx, rows: Sequence[GuideRow]) -> None:
    if rows:
        number = guides.last_number(tx) + 1
        GUIDES.put_unchecked(tx, *(row._replace(number=number) for row in rows))
        vectors.mark_behind(tx)
