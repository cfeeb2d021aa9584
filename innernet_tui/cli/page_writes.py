"""Writing pages and nodes.

A `save` that names no version starts from the version that the user's text was copied from.

For example, `show pricing > mine.md` prints v1, a teammate saves v2, and a second `show` prints that. `mine.md` is
closer to v1, so `save pricing mine.md` merges it with v2 and keeps the teammate's edit. A user who was never shown the
page holds no copy of it, and their text is saved as it is. A file that `export` or `sync` wrote is a copy too, and its
folder's record says of which version.
"""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import click

from innernet_tui.cli.inputs import TEXT_FILE, read_input
from innernet_tui.cli.layout import short
from innernet_tui.cli.options import (
    TakesText,
    base_option,
    branch_option,
    message_option,
    node_option,
    page_argument,
    with_session,
)
from innernet_tui.cli.output import Line
from innernet_tui.cli.session import Session
from innernet_tui.cli.shown import SavedFile, ShownPage, ShownRecords
from innernet_tui.errors import InvalidInput, NotFound, StaleWrite
from innernet_tui.folders.state_paths import record_path
from innernet_tui.json_values import to_json
from innernet_tui.model.limits import PAGE_BYTES
from innernet_tui.model.log import LogFilter
from innernet_tui.model.pages import ABSENT, TRUNK, Edit, Kind, Page, Proposal, Ref, Saved, Stale
from innernet_tui.text.labels import still_stated_note
from innernet_tui.text.names import name_key


@click.command()
@page_argument
@click.argument("file", type=TEXT_FILE, required=False)
@branch_option()
@message_option
@base_option
@node_option
@click.option("--allow-empty", is_flag=True, help="Let an empty input blank a page that has text.")
@with_session
def save(
    session: Session,
    page: str,
    file: str | None,
    branch: str | None,
    message: str,
    base: str | None,
    kind: Kind,
    allow_empty: bool,
) -> None:
    """Write a page from FILE, or from standard input.

    If the page has changed since `show`, `export` or `sync` gave it to you, the edits are merged or a clash refused.
    With `--base`, a page that has moved is left alone, and the error's JSON carries its current text and a
    proposal. `--base absent` creates a page but never replaces one.
    """
    edit = Edit(page, read_input(session, file, PAGE_BYTES), kind, base)
    if edit.content == "" and not allow_empty:  # as a failed command before the pipe leaves it
        with suppress(NotFound):
            if session.memory.pages.read(page, kind=kind, branch=branch).content:
                raise InvalidInput(
                    f"The input is empty, and would blank {page!r}. If you mean that, add --allow-empty."
                )
    saved, was_merged = _save_from_shown(session, edit, branch, message, _folder_file(session, file, edit))
    answer_saved(session, saved, "Created" if saved.added else "Saved", page, branch)
    if was_merged:
        session.aside("The page had changed since it was shown to you. That change was kept, and your copy lacks it.")


@click.command()
@page_argument
@branch_option()
@message_option
@base_option
@node_option
@with_session
def remove(session: Session, page: str, branch: str | None, message: str, base: str | None, kind: Kind) -> None:
    """Remove a page. The log keeps it, and `undo` brings it back.

    If the page has changed since `show` gave it to you, it is left alone.
    """
    found = session.memory.pages.read(page, kind=kind, branch=branch)
    shown = _shown(session, Ref(found.name, kind), branch)
    # A version says that the user has seen the page, so a removal by someone who has not must name none.
    edit = Edit(found.name, None, kind, base or (found.version if shown.holds_a_copy else None))
    if base is None and shown.holds_a_copy and found.version not in shown.versions:
        raise _refusal(edit, found, None, "changed since it was shown to you")
    answer_saved(session, session.memory.pages.save([edit], branch=branch, message=message), "Removed", page, branch)
    ShownRecords(session, branch).keep_page(Ref(page, kind), ShownPage())


@click.command(cls=TakesText)
@page_argument
@click.argument("old")
@click.argument("new")
@click.option("--topic", default="", help="What the ledger line calls the fact.")
@message_option
@branch_option()
@base_option
@with_session
def supersede(
    session: Session, page: str, old: str, new: str, topic: str, message: str, branch: str | None, base: str | None
) -> None:
    """Replace the fact OLD with NEW, and note it in the page's ledger."""
    records, ref = ShownRecords(session, branch), Ref(page)
    seen = records.page(ref).versions
    before = _current(session, ref, branch) if seen else None
    saved = session.memory.pages.supersede(page, old, new, topic=topic, branch=branch, base=base, message=message)
    if before and before.version in seen:  # the user's own change is nothing that they have not seen
        records.add_version(ref, saved.pages[0].version)
    places = session.memory.links.still_stated(old, new, branch=saved.branch or branch) if saved.commit else ()
    lines = _saved_lines(saved, "Superseded a fact in", page, branch)
    if here := [place for place in places if name_key(place.page) == name_key(saved.pages[0].name)]:
        from innernet_tui.cli.links import place_line

        lines += [["The page still has the old value:"], *map(place_line, here)]
    if elsewhere := [place for place in places if place not in here]:
        lines.append([(still_stated_note(elsewhere), "quiet")])
    session.answer({**to_json(saved), "still_stated": places}, lines)


def answer_saved(session: Session, saved: Saved, did: str, page: str, branch: str | None) -> None:
    session.answer(saved, _saved_lines(saved, did, page, branch))


def _saved_lines(saved: Saved, did: str, page: str, branch: str | None) -> list[Line]:
    if saved.commit is None:
        return [[(page, "name"), " is unchanged."]]
    versions = "".join(f"  version {entry.version}" for entry in saved.pages if entry.version != ABSENT)
    where = f" on {saved.branch}, where it waits for review." if saved.branch else f" on {branch or TRUNK}."
    refused: list[Line] = [[(line, "modified")] for line in saved.refused]
    return [[short(saved.commit), f"  {did} ", (page, "name"), where, (versions, "quiet")], *refused]


class _SaveOutcome(NamedTuple):
    saved: Saved
    was_merged: bool = False


class _Copy(NamedTuple):
    """A text that the user may have started from. `text` is None if the memory no longer has it."""

    version: str
    text: str | None


class _FolderFile(NamedTuple):
    """A file that a folder's record knows, and the version of the page that it came from."""

    path: Path
    base: str


def _folder_file(session: Session, file: str | None, edit: Edit) -> _FolderFile | None:
    if file is None or file == "-":
        file = "/dev/stdin"  # on Linux this leads to the file of `save PAGE < FILE`
    path = Path(file).resolve()
    for folder in path.parents:
        record = record_path(folder, session.backend.location, session.memory.slug)
        if not os.path.exists(record):  # noqa: PTH110 (it passes over a state folder that cannot be searched)
            continue
        from innernet_tui.folders.record import load

        kept, _ = load(record)
        entry = kept.files.get(path.relative_to(folder).as_posix())
        if entry and entry.base.version and name_key(entry.base.name) == name_key(edit.name):
            return _FolderFile(path, entry.base.version)
    return None


def _shown(session: Session, ref: Ref, branch: str | None) -> ShownPage:
    shown = ShownRecords(session, branch).page(ref)
    if branch and not shown.holds_a_copy:
        shown.versions = _copied_from_trunk(session, ref, branch, shown)
    return shown


def _with_folder_file(shown: ShownPage, file: _FolderFile, last: SavedFile) -> ShownPage:
    """The file comes from its own last save, or else its base, unless the user has since put a shown version in it."""
    shown_since = [version for version in shown.versions if version not in (shown.saved, file.base)]
    if last.base == file.base:
        return replace(shown, versions=shown_since, sent=last.text, is_redacted=last.is_redacted)
    return replace(shown, versions=[file.base, *shown_since], sent=None)


def _save_from_shown(
    session: Session, edit: Edit, branch: str | None, message: str, file: _FolderFile | None
) -> _SaveOutcome:
    ref, records = Ref(edit.name, edit.kind), ShownRecords(session, branch)
    shown = _shown(session, ref, branch)
    copies = _with_folder_file(shown, file, records.saved_file(file.path)) if file else shown
    try:
        if copies.holds_a_copy and edit.base is None:
            outcome = _save_copy(session, edit, branch, message, copies)
        else:
            outcome = _SaveOutcome(session.memory.pages.save([edit], branch=branch, message=message))
    except StaleWrite:
        records.keep_page(ref, replace(shown, refused=True))
        raise
    version = outcome.saved.pages[0].version
    if file:
        records.keep_saved_file(file.path, SavedFile(file.base, edit.content or ""))
        if shown.holds_a_copy and not outcome.was_merged:  # a copy from `show` is another one, and still stands
            records.keep_page(ref, replace(shown, versions=[*shown.versions, version], saved=version, refused=False))
    elif outcome.was_merged:  # the user's file still lacks what the merge brought in
        records.keep_page(ref, ShownPage(sent=edit.content))
    else:
        records.keep_page(ref, ShownPage([version] if shown.holds_a_copy else [], saved=version))
    return outcome


def _copied_from_trunk(session: Session, ref: Ref, branch: str, on_branch: ShownPage) -> list[str]:
    """Trunk's shown versions, if someone else has written the page on the branch: a copy would erase that."""
    on_trunk = ShownRecords(session, None).page(ref).versions
    current = on_trunk and _current(session, ref, branch)
    if not current or current.version == on_branch.saved:
        return []
    last = session.memory.history.log(branch=branch, where=LogFilter(*ref), limit=1).commits
    return on_trunk if last and last[0].branch != TRUNK else []


def _save_copy(session: Session, edit: Edit, branch: str | None, message: str, shown: ShownPage) -> _SaveOutcome:
    def save(text: str | None, base: str) -> Saved:
        return session.memory.pages.save([replace(edit, content=text, base=base)], branch=branch, message=message)

    current = _current(session, Ref(edit.name, edit.kind), branch)
    if current is None:
        raise _refusal(edit, None, None, "was removed or renamed since it was shown to you")
    copies = []
    if shown.sent is not None:
        if shown.is_redacted:
            from innernet_tui.text.redaction import follow_redaction

            edit = replace(edit, content=follow_redaction(edit.content or "", shown.sent))
        copies.append(_Copy(current.version if shown.sent == current.content else "", shown.sent))
    for version in shown.versions:
        if version == current.version:
            copies.append(_Copy(version, current.content))
            continue
        try:  # The refusal of a stale write carries the text of the version that it named.
            return _SaveOutcome(save(edit.content, version))
        except StaleWrite as error:
            copies.append(_Copy(version, error.pages[0].base))
    start = _closest(copies, edit.content or "", shown.shown_after_refusal)
    if start.version == current.version or edit.content == current.content:
        return _SaveOutcome(save(edit.content, current.version))
    merged = _merged(edit, current, start, saw_current=current.version in shown.versions)
    return _SaveOutcome(save(merged, current.version), was_merged=merged != edit.content)


def _merged(edit: Edit, current: Page, start: _Copy, *, saw_current: bool) -> str:
    from innernet_tui.text.merge import merge_page

    if start.text is None:
        raise _refusal(edit, current, None, "changed since it was shown to you")
    merged = merge_page(edit.kind, start.text, current.content, edit.content or "")
    if merged.text is None:
        cause = "changed since it was shown to you, and your edit clashes with that change"
        raise _refusal(edit, current, start.text, cause, merged.choices)
    if saw_current and merged.text == current.content:
        # This may be an old copy or a deliberate way back. Saving nothing, and calling it done, would hide the second.
        raise _refusal(edit, current, start.text, "is newer than your text, which would only take changes back")
    return merged.text


def _closest(copies: list[_Copy], text: str, preferred: str) -> _Copy:
    """A tie goes to the oldest, which loses nothing, unless the user was refused and has since seen `preferred`."""
    known = [copy for copy in copies if copy.text is not None]
    if len(known) < 2:
        return (known or copies)[0]
    from innernet_tui.text.closest_copy import distance

    return min(known, key=lambda copy: (distance(copy.text or "", text), not preferred or copy.version != preferred))


def _current(session: Session, ref: Ref, branch: str | None) -> Page | None:
    try:
        return session.memory.pages.read(ref.name, kind=ref.kind, branch=branch)
    except NotFound:
        session.memory.pages.versions([ref], branch=branch)  # says so if it is the branch or project that is missing
        return None


def _refusal(edit: Edit, current: Page | None, base: str | None, cause: str, conflicts: int = 1) -> StaleWrite:
    if current and edit.content is None:
        way_out = f"`show` it again, or remove it as it is now with --base {current.version}."
    elif current:
        way_out = f"`show` it again and redo your edit there, or replace it as it is now with --base {current.version}."
    else:
        way_out = f"`innernet-tui log` says what happened. To create it again, add --base {ABSENT}."
    stale = Stale(edit.name, edit.kind, base, current, Proposal(edit.name, None, conflicts, (f"it {cause}",)))
    return StaleWrite(f"{edit.name!r} {cause}, so nothing was written. {way_out}", (stale,))
