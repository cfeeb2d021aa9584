"""Refusing a page that an agent has blanked, or has cut short with a placeholder such as "(rest unchanged)"."""

import re

from innernet_tui.errors import InvalidInput
from innernet_tui.text import ledger
from innernet_tui.text.markdown.blocks import prose_only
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
