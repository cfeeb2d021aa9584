"""What a file must pass before it is compared. A file that fails is refused by itself, and the rest go on."""

import re
from collections.abc import Iterable
from dataclasses import replace

from innernet_tui.engine.folders.bases import FileOrigin
from innernet_tui.engine.store import contents, sent_files
from innernet_tui.engine.store.commits import last_redaction
from innernet_tui.engine.store.contents import stored_form
from innernet_tui.engine.store.records import digest
from innernet_tui.engine.store.views import View
from innernet_tui.errors import InvalidInput
from innernet_tui.model.folders import Base, Sender, SentFile
from innernet_tui.text.names import clean_page_name
from innernet_tui.text.secret_check import may_add_a_secret, refuse_secrets, without_secrets

_CONFLICT_MARKER = re.compile(r"^(?:<{7,}|>{7,})(?: (?!>).*)?$", re.MULTILINE)


class Screening:
    """With `masks`, a secret is masked and not refused: nobody can take one out of a file's past."""

    def __init__(self, view: View, sender: Sender, *, masks: bool = False) -> None:
        self._masks = masks
        self._view, self._tx, self._sender = view, view.tx, sender
        self._redacted_at = last_redaction(view.tx)

    def passed(self, file: SentFile, origin: FileOrigin) -> tuple[SentFile, FileOrigin]:
        """The file with its text as it may be stored. Raises `InvalidInput`."""
        if clean_page_name(file.name, "file's name") != file.name:
            raise InvalidInput(f"The name of {file.path} has spaces at an end, or is not in composed form. Rename it.")
        if self._redacted_at and origin.base and not contents.holds(self._tx, origin.base.version):
            origin = origin._replace(base=self._as_redacted(origin.base, file))
        if file.content is None:
            return file, origin
        text = stored_form(file.content, file.name, file.kind)
        if self._redacted_at:
            text = self._without_redacted(text, file, origin)
        page = origin.page
        refuse_secrets(file.path, "the file's name", lambda: [page.name] if page else [])
        stored = contents.read(self._tx, page.version) if page else ""
        if may_add_a_secret(text, stored):
            if self._masks:
                text = without_secrets(text, keep_allowed=True)
            refuse_secrets(text, file.path, lambda: [stored])
        if (conflicts := _conflicts_in(text)) and conflicts > _conflicts_in(stored):
            raise InvalidInput(
                f"{file.path} holds git's conflict markers. Settle that conflict in the file or, if they are an "
                "example, put them in a code block."
            )
        return (file if text == file.content else replace(file, content=text)), origin

    def masked(self, file: SentFile, earlier: Iterable[str | None]) -> str:
        """A text that git has, as the memory keeps such a text. It is no page's, so only its secrets matter.

        git still has what was redacted from the file's `earlier` versions.
        """
        text = without_secrets(stored_form(file.content or "", file.name, file.kind), keep_allowed=True)
        if self._redacted_at and not contents.holds(self._tx, digest(text.encode())):
            from innernet_tui.text.redaction import follow_redaction

            for version in filter(None, earlier):
                text = follow_redaction(text, contents.read(self._tx, version))
        return text

    def _as_redacted(self, base: Base, file: SentFile) -> Base | None:
        """A redaction gave this text another version. Its commit's number and the memory's own rows still find it."""
        for row in reversed(sent_files.of_paths(self._tx, self._sender.folder, [file.old_path or file.path])):
            if row.version and (row.point, row.received) == (base.point, base.received):
                return base._replace(version=row.version)
        then = View(self._tx, self._view.chain, base.point).find(base.page)
        if then is None:
            return None
        return base._replace(version=then.version)

    def _without_redacted(self, text: str, file: SentFile, origin: FileOrigin) -> str:
        """Nothing is kept of a redacted text, so it is known only by standing where a page has the mark."""
        if origin.page and digest(text.encode()) == origin.page.version:
            return text
        has_received_since = origin.is_own and origin.base is not None and origin.base.received >= self._redacted_at
        if not has_received_since:
            text = self._with_the_marks(text, file, origin)
        self._refuse_old_version(text, file, origin.lineage)
        return text

    def _with_the_marks(self, text: str, file: SentFile, origin: FileOrigin) -> str:
        """A file from before a redaction may hold the text wherever its base, or what waits of it, has the mark."""
        from innernet_tui.text.redaction import REDACTED, follow_redaction

        came_from = []
        if start := origin.base or origin.page:
            came_from.append(contents.read(self._tx, start.version))
        if origin.row and origin.row.waiting:
            came_from.append(contents.read(self._tx, origin.row.waiting))
        for source in came_from:
            text = follow_redaction(text, source)
        if origin.page:
            text = follow_redaction(text, contents.read(self._tx, origin.page.version))
        if any(text.count(REDACTED) < source.count(REDACTED) for source in came_from):
            raise InvalidInput(
                f"{file.path} may still hold text that was redacted from its page. "
                f"Write {REDACTED} in the file wherever the page has it, and run this again."
            )
        return text

    def _refuse_old_version(self, text: str, file: SentFile, lineage: int) -> None:
        """An old version can come back at any time, as by `git checkout`."""
        from innernet_tui.text.redaction import REDACTED, follow_redaction

        for version in {revision.version for revision in self._view.revisions(lineage) if revision.version}:
            past = contents.read(self._tx, version)
            if text != past and follow_redaction(text, past) == past:
                raise InvalidInput(
                    f"{file.path} is a version of its page with other text in place of {REDACTED}, so it may be what "
                    "was redacted. Take that out or, if it is something else, make this change in the app."
                )


def _conflicts_in(text: str) -> int:
    """How many lines outside code blocks open or close one of git's conflicts."""
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return 0
    from innernet_tui.text.markdown.blocks import blanked, fences

    return len(_CONFLICT_MARKER.findall(blanked(text, fences(text))))
