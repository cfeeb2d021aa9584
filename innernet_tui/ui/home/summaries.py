"""The right side for a project, for trunk and for a handoff."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from innernet_tui.model.branches import Branch
from innernet_tui.model.changes import PatchList
from innernet_tui.model.handoffs import DEFAULT_SCOPE, Handoff
from innernet_tui.model.limits import PINNED_BYTES
from innernet_tui.model.overview import Overview
from innernet_tui.model.page_change import Change
from innernet_tui.model.pages import TRUNK
from innernet_tui.text.labels import whose_turn
from innernet_tui.text.plurals import count
from innernet_tui.text.truncate import one_line
from innernet_tui.ui.history.marks import change_mark, change_name, more_line
from innernet_tui.ui.home.pane import PaneScreen
from innernet_tui.ui.kit.documents.document import Document, Part, Stack
from innernet_tui.ui.kit.documents.lines import Line, rule, styled
from innernet_tui.ui.kit.documents.name_columns import NamedRow, Table
from innernet_tui.ui.kit.documents.rendered import RenderedPage
from innernet_tui.ui.kit.frame.labels import ago, first_line, local_time
from innernet_tui.ui.kit.frame.names import Name
from innernet_tui.ui.kit.preview.screen import Preview

LISTED = 100  # rows of a list, which is more than any screen shows at once
_BLANK = Line()


def section(title: str, note: str = "") -> Iterator[Part]:
    yield from (_BLANK, rule((title, "heading"), (f"  {note}" if note else "", "muted")))


def step(home: PaneScreen, does: str, *bindings: str) -> Line:
    """What to do next, after the user's own keys for it."""
    return styled(does, gutter=[(f"{' '.join(map(home.base.keymap.key_for, bindings)):<3}  ", "primary strong")])


def _waiting_row(branch: Branch, warnings: int | None) -> NamedRow:
    """`warnings` is None until they are known."""
    mark = ("! ", "conflict") if branch.conflicts else ("~ ", "modified")
    state, role = ("no conflict", "muted") if warnings is None else ("ready", "added")
    if warnings:
        state, role = count(warnings, "warning"), "modified"
    if branch.conflicts:
        state, role = count(branch.conflicts, "conflict"), "removed"
    if branch.open_threads:
        state, role = whose_turn(branch), "modified" if branch.your_turn else "muted"
    notes = [(f"{state:<12}  ", role), (first_line(branch.summary), "muted")]
    return NamedRow(mark, Name(branch.name), notes, [(state, role)])


def no_room_for_pinned(overview: Overview) -> str:
    return (
        f"The pinned pages no longer fit in a briefing's {PINNED_BYTES:,} bytes, so agents do not get all of "
        f"{one_line(', '.join(overview.pinned_without_room), 120)}. Shorten or unpin some."
    )


def _waiting(home: PaneScreen, overview: Overview) -> Iterator[Part]:
    if overview.pinned_without_room:
        yield from section("Briefing")
        yield styled((no_room_for_pinned(overview), "modified"))
    branches = [one for one in overview.branches.branches if one.added + one.modified + one.removed + one.conflicts]
    if branches:
        warnings = home.warnings.counts(overview)
        yield from section("Waiting for review")
        yield Table([_waiting_row(one, warnings.get(one.name)) for one in branches], home.detail)


def _first_steps(home: PaneScreen, overview: Overview) -> Iterator[Part]:
    if home.base.keymap.read_only:
        return
    if not overview.pages.total:
        yield from section("No page yet")
        yield step(home, "Write a page", "home.pane_3", "page.create")
        yield step(home, "Import a folder of Markdown", "home.pane_1", "project.import")
    if not overview.trail.total:
        yield from section("No handoff yet")
        yield step(home, "Note where you left off", "home.handoff")


def project_document(home: PaneScreen, overview: Overview) -> Document:
    project = overview.project
    active = f"{overview.branches.active:,} active branch{'es' * (overview.branches.active != 1)}"
    return Stack(
        [
            styled((project.name or project.slug, "title")),
            *([Line(project.tagline)] if project.tagline else []),
            styled((f"{count(overview.pages.total, 'page')} · {count(overview.log.total, 'commit')}", "muted")),
            styled((f"{active} · {count(overview.trail.total, 'handoff')}", "muted")),
            *_first_steps(home, overview),
            *_waiting(home, overview),
        ]
    )


def _handoff_parts(home: PaneScreen, handoff: Handoff, changes: Sequence[Change] | None, total: int) -> Iterator[Part]:
    yield RenderedPage(handoff.content)
    yield from section("Since then", f"{count(handoff.behind, 'commit')} on trunk" if handoff.behind else "")
    if not changes:
        yield styled(("loading…" if changes is None else "No page has changed.", "note"))
        return
    yield Table([NamedRow(change_mark(one), Name(change_name(one))) for one in changes], home.detail)
    if total > len(changes):
        yield more_line(total - len(changes))


def _handoff_title(handoff: Handoff) -> str:
    scope = "" if handoff.scope == DEFAULT_SCOPE else f" · {handoff.scope}"
    return f"handoff{scope} · {ago(handoff.created_at)}"


def _signature(handoff: Handoff) -> str:
    return f"{handoff.sender or handoff.author}, {local_time(handoff.created_at)}"


def handoff_preview(home: PaneScreen, handoff: Handoff) -> Preview:
    from innernet_tui.ui.history.documents import SHOWN, patch_parts

    def fetch() -> tuple[PatchList, PatchList]:
        since = partial(memory.history.patches, TRUNK, since=handoff.head)
        first = since(limit=SHOWN)
        return first, since(limit=LISTED, texts=False) if first.next else first

    def build(found: tuple[PatchList, PatchList] | None) -> Document:
        patches, total = (found[0].patches, found[0].total) if found else ((), 0)
        changes = [patch.change for patch in found[1].patches] if found else []
        return Stack([*_handoff_parts(home, handoff, changes, total), *patch_parts(patches, total)])

    memory = home.viewpoint.memory
    return Preview(
        (memory.slug, handoff.number),
        _handoff_title(handoff),
        build,
        fetch if handoff.behind else None,
        handoff.behind,
        _signature(handoff),
        meanwhile=lambda: Stack(_handoff_parts(home, handoff, None, 0)),
    )


def trunk_preview(home: PaneScreen, overview: Overview) -> Preview:
    """Where the work was left, what has happened since, and what waits. The overview holds all of it."""
    subject = overview.project.slug, TRUNK
    version = (overview.revision, home.inbox.listed, len(home.warnings.counts(overview)))
    if not overview.trail.handoffs:
        return Preview(
            subject, TRUNK, lambda _: Stack([*home.inbox.parts(), project_document(home, overview)]), version=version
        )
    handoff = overview.trail.handoffs[0]

    def build(_: None) -> Document:
        if home.inbox.total:  # it says more than what has changed since the handoff
            who = handoff.sender or handoff.author
            left_off = rule(("Handoff", "heading"), (f"  {who}, {ago(handoff.created_at)}", "muted"))
            return Stack([*home.inbox.parts(), left_off, RenderedPage(handoff.content), *_waiting(home, overview)])
        since = _handoff_parts(home, handoff, overview.since_handoff, overview.changed_since_handoff)
        return Stack([*since, *_waiting(home, overview)])

    if home.inbox.total:
        return Preview(subject, "inbox", build, version=version)
    return Preview(subject, _handoff_title(handoff), build, version=version, subtitle=_signature(handoff))


def invitation(home: PaneScreen, title: str, does: str, binding: str) -> Preview:
    """For a pane with nothing in it."""
    is_viewer = home.base.keymap.read_only
    steps = [] if is_viewer else [_BLANK, step(home, does, binding)]
    return Preview(title, title, lambda _: Stack(steps), version=is_viewer)
