"""What an agent's rewrite of a page leaves out.

A page that is blanked, or cut short with a placeholder such as "(rest unchanged)", is refused. A ledger is kept.
"""

import re
from collections.abc import Sequence

from innernet_tui.errors import InvalidInput
from innernet_tui.text import ledger
from innernet_tui.text.lines import ended
from innernet_tui.text.markdown.blocks import prose_only
from innernet_tui.text.markdown.headings import sections
from innernet_tui.text.tokens import clip

_LONGEST_PLACEHOLDER = 200
_SHORT_LINE = 80
_KEPT = (
    r"unchanged|unmodified|untouched|omitted|elided|truncated|snip(?:ped)?|for brevity|no (?:other |further )?changes?"
    r"|as (?:before|above|is|it was|previously)|(?:remains?|stays?|is|are) the same|(?:goes|go|continues?) here"
    r"|unverändert|inchangée?s?|sin cambios|inalterad[oa]s?|invariat[oaie]|без изменений"
)
_SAYS_KEPT = re.compile(rf"(?i)\b(?:{_KEPT})\b|不变|不變|省略|変更なし|そのまま|생략|동일")
_NAMES_THE_REST = re.compile(
    r"(?i)\b(?:rest|remainder) of (?:the |this )?(?:page|file|doc|content|text|section|list)"
    r"|\b(?:existing|previous|original|remaining|other) (?:content|text|sections?|lines)\b"
)
_ELLIPSIS = r"(?:\.{3}|…)"
# A line that only trails off, as "...", "// ... more rules" and "[…]" do.
_TRAILS_OFF = re.compile(rf"^[\W_]*{_ELLIPSIS}|(?<!\w)[\[(<] ?{_ELLIPSIS} ?[\])>]")
# A line that is all one remark: in brackets, in italics or a comment. A link is none.
_REMARK = re.compile(r"[-*>#/ _]*(?:\([^()]*\)|\[[^\[\]]*\]|（.*）|\{.*\}|<!--.*-->|<[^<>]* [^<>]*>)[*_. ]*")


def refuse_if_cut(name: str, new: str, current: str) -> None:
    """A shorter page with no placeholder is taken as meant."""
    old_body, new_body = ledger.body(current), ledger.body(new)
    heading = ledger.history_heading(new_body)
    if heading and not ledger.history_heading(old_body):  # a placeholder for the ledger does no harm, as that is kept
        new_body = new_body[: heading.start]
    if old_body.strip() and not new_body.strip():
        raise InvalidInput(
            f"That would blank {name!r}, so nothing was written. Send its whole text, or null to remove the page. "
            "If you do mean to empty it, call again with `allow_removal` true."
        )
    placeholder = _placeholder(old_body, new_body)
    if placeholder:
        raise InvalidInput(
            f"{clip(placeholder, 120)!r} stands where {name!r} has text, so nothing was written: a save replaces the "
            "whole page. To change a part, use innernet_edit; or send every line. If you do mean to remove that "
            "text, leave the placeholder out, or call again with `allow_removal` true."
        )


def _placeholder(old: str, new: str) -> str | None:
    """A new line that stands in for lines that are gone. The more is gone, the less plainly it has to say so."""
    old_lines, new_lines = ([line.strip() for line in text.split("\n") if line.strip()] for text in (old, new))
    old_set, new_set = set(old_lines), set(new_lines)
    gone = sum(len(line) for line in old_lines if line not in new_set)
    most_is_gone = len(old) > 2 * len(new)
    is_shorter = len(new) < len(old)
    in_prose = {line.strip() for line in prose_only(new).split("\n")}
    for line in (line for line in new_lines if line not in old_set):
        ending = line[-_LONGEST_PLACEHOLDER:]
        says_kept, names_the_rest = _SAYS_KEPT.search(ending), _NAMES_THE_REST.search(ending)
        says_so = says_kept or names_the_rest
        trails_off = _TRAILS_OFF.search(ending) and (says_so or (len(line) <= _SHORT_LINE and line in in_prose))
        is_aside = trails_off or _REMARK.fullmatch(ending)
        if most_is_gone and (says_so or is_aside):
            return ending
        # An edited line takes away about as much as it adds. A placeholder takes away far more.
        is_marked = trails_off or (says_so and (is_aside or ending[-1] in ")]")) or (says_kept and names_the_rest)
        if is_marked and is_shorter and gone > 2 * len(line):
            return ending
    return None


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


def ledger_note(names: Sequence[str]) -> str | None:
    """What a reply says of the pages that `with_ledger` changed."""
    listed = clip(", ".join(map(repr, names)), _LONGEST_PLACEHOLDER)
    return f"The ledger, `## history`, was put back at the end of {listed}." if names else None


def _history_last(text: str, held: set[str]) -> str:
    """Move the ledger back to the end. With a section below it, its lines would count as the body's."""
    for _, _, start, end in sections(text):
        if held.intersection(entry.text for entry in ledger.entries(text[start:end])):
            return _spaced(text[:start] + text[end:]) + text[start:end].rstrip("\n") + "\n"
    return text


def _spaced(text: str) -> str:
    return text if not text or text.endswith("\n\n") else f"{ended(text)}\n"
