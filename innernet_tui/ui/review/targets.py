"""What `d` and `C` may be meant for, on an entry that stands for several places."""

from collections.abc import Sequence
from typing import NamedTuple

from innernet_tui.text.page_diff.outline import Entry
from innernet_tui.text.page_diff.repeats import Place, Repeat
from innernet_tui.text.page_diff.rows import Span, description, place_spans
from innernet_tui.text.plurals import count
from innernet_tui.text.truncate import one_line
from innernet_tui.ui.kit.frame.styled_text import StyledText

_MOST_OFFERED = 500  # places of one repeat
_TONES = {"same": "", "removed": "error strike", "added": "success underline", "note": "muted"}


class Target(NamedTuple):
    """Some places of a repeat. `words` say which, to follow "in"."""

    repeat: Repeat
    places: Sequence[Place]
    words: str
    row: tuple[StyledText, StyledText]


def repeat_targets(entry: Entry) -> list[Target]:
    """For each repeat: all its places, and those on this page. Then each place alone, this page's first."""
    page = entry.difference.new.name
    groups, singles = [], []
    for repeat in (*entry.introduced, *entry.recalled):
        here = [place for place in repeat.places if place.page == page]
        edit = _styled(description(repeat))
        wholes = {f"all {count(len(repeat.places), 'place')}": repeat.places}
        if 1 < len(here) < len(repeat.places):
            wholes[f"this page's {len(here):,} places"] = here
        if len(repeat.places) > 1:
            groups += [
                Target(repeat, places, words, ([(f"{words}  ", "bold"), *edit], ())) for words, places in wholes.items()
            ]
        for place in sorted(repeat.places, key=lambda place: place.page != page)[:_MOST_OFFERED]:
            row = [(f"{place.page.rpartition('/')[2]}  ", "accent"), *_styled(place_spans(place, around=3))]
            singles.append(Target(repeat, [place], "one place", (row, ())))
    return groups + singles


def in_plain_words(repeat: Repeat) -> str:
    """For a comment: `“14” → “30”`."""
    spans = description(repeat)
    words = " → ".join(text if kind == "note" else f"“{one_line(text, 100)}”" for text, kind in spans)
    return f"{words} {spans[0].kind}" if len(spans) == 1 and spans[0].kind != "note" else words


def _styled(spans: Sequence[Span]) -> StyledText:
    pieces = []
    for index, (text, kind) in enumerate(spans):
        if kind == "added" and index and spans[index - 1].kind == "removed":
            pieces.append(("→", "muted"))
        pieces.append((text[:300], _TONES[kind]))
    return pieces
