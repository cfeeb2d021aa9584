"""Keeping a page's ledger through a rewrite that leaves it out."""

from innernet_tui.text import ledger
from innernet_tui.text.lines import ended
from innernet_tui.text.markdown.headings import sections


def with_ledger(text: str, current: str, other_side: str = "") -> str:
    """The new `text` of a page, with the ledger of its `current` text.

    An agent often sends only the body, or the body and the one ledger line that it adds. Both keep the old lines. If
    it sends any old line, it has seen the ledger, and its version is taken as it is.

    When a conflict is resolved, `other_side` is the second text, and the ledgers of both are kept.
    """
    for entry in reversed(ledger.newest_first(ledger.entries(other_side))):
        if entry.text not in current:
            current = ledger.add_line(current, entry.text)
    old, old_heading = ledger.entries(current), ledger.history_heading(current)
    if not old or old_heading is None:
        return text
    held = {entry.text for entry in old}
    if not ledger.entries(text):
        text = _history_last(text, held)
    new = ledger.entries(text)
    if held.intersection(entry.text for entry in new):
        return text
    lines = "".join(f"{entry.text}\n" for entry in old)
    text = ended(text)
    if new:
        at = new[0].start if ledger.is_oldest_first(old) else new[-1].end
        return text[:at] + lines + text[at:]
    heading = ledger.history_heading(text)
    if heading and text[heading.end :].strip():
        return f"{_spaced(text)}{lines}"
    return _spaced(text[: heading.start] if heading else text) + current[old_heading.start :]


def _history_last(text: str, held: set[str]) -> str:
    """Move the ledger back to the end. With a section below it, its lines would count as the body's."""
    for _, _, start, end in sections(text):
        if held.intersection(entry.text for entry in ledger.entries(text[start:end])):
            return _spaced(text[:start] + text[end:]) + text[start:end].rstrip("\n") + "\n"
    return text


def _spaced(text: str) -> str:
    return text if not text or text.endswith("\n\n") else f"{ended(text)}\n"
