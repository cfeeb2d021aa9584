"""Keeping a result small enough for an agent's window. Sizes are bytes of JSON."""

from dataclasses import replace

from innernet_tui.errors import InvalidInput, Moved
from innernet_tui.model.attribution import Attributed
from innernet_tui.model.pages import Kind, Page, Proposal
from innernet_tui.model.quick_dataclass import quick_dataclass
from innernet_tui.text.tokens import clip, size, start_of

# Codex cuts the middle out of a result over 40,000 bytes, and a result may travel twice: as text and as structure. An
# agent that got the cut text would still hold the version to save with, and so drop lines that it never saw.
LONG_TEXT = 18_000  # the one text that was asked for; all of a list's texts together
_LONG_TEXT_FOR_CODEX = 10_500  # with a model that it has no record of, Codex cuts at 12,000 bytes
SHORT_TEXT = 400  # a message or a summary, in a list
ROWS = 50
LONG_ROWS = 20  # of rows that each hold a short text

_STAMP_DIGITS = 12


@quick_dataclass
class PageText(Attributed):
    """While `next` is set this is only part of the page, and has no `version` to save with."""

    name: str
    content: str
    version: str | None
    kind: Kind
    next: str | None


def room_for(client: str) -> int:
    return _LONG_TEXT_FOR_CODEX if "codex" in client.casefold() else LONG_TEXT


def part_of(text: str, stamp: str, cursor: str, room: int) -> tuple[str, str | None]:
    """As much of the text from `cursor` on as fits in `room`, and the cursor of the next part.

    A cursor is "OFFSET.STAMP". `stamp` changes whenever the text does, so parts of two versions are never joined.
    """
    stamp = stamp[:_STAMP_DIGITS]
    offset, _, stamped = (cursor or f"0.{stamp}").partition(".")
    if not (offset.isascii() and offset.isdigit() and len(offset) < 10 and stamped):
        raise InvalidInput("That is not a cursor of this text. Pass its `next` unchanged.")
    if stamped != stamp:
        raise Moved("The text changed since its last part was read. Read it again, with no `cursor`.")
    part = start_of(text[int(offset) :], room)
    end = int(offset) + len(part)
    return part, f"{end}.{stamp}" if end < len(text) else None


def page_text(page: Page, cursor: str = "", *, room: int) -> PageText:
    content, following = part_of(page.content, page.version, cursor, room)
    return PageText(page.name, content, None if following else page.version, page.kind, following, **page.label)


def bounded_proposal(proposal: Proposal, room: int) -> Proposal:
    """Part of a proposal could be saved as if it were the page, so one that does not fit is not sent."""
    reasons = tuple(clip(reason, SHORT_TEXT) for reason in proposal.reasons[:5])
    if proposal.content is not None and size(proposal.content) > room:
        return replace(proposal, content=None, reasons=(*reasons, "the merged text is too long to send here"))
    return replace(proposal, reasons=reasons)
