"""What `d` and `C` may be meant for, on an entry that stands for several places."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from innernet_tui.text.page_diff import PageDiff
from innernet_tui.text.page_diff.differences import Difference, Step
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
    row: StyledText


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
                Target(repeat, places, words, [(f"{words}  ", "bold"), *edit]) for words, places in wholes.items()
            ]
        for place in sorted(repeat.places, key=lambda place: place.page != page)[:_MOST_OFFERED]:
            row = [(f"{place.page.rpartition('/')[2]}  ", "accent"), *_styled(place_spans(place, around=3))]
            singles.append(Target(repeat, [place], "one place", row))
    return groups + singles


def own_steps(diff: PageDiff, entry: Entry) -> list[Step]:
    """What the entry changes besides the edits that repeat."""
    explained = diff.among.repeats.explained
    steps = () if entry.difference in explained else entry.difference.steps
    return [step for step in steps if step.kind != "same" and (step.kind != "edited" or step.match not in explained)]


def sentence_targets(difference: Difference, steps: Sequence[Step]) -> Iterator[tuple[StyledText, list[Place]]]:
    """A row for each sentence that is edited where it stands, and the places of its edits."""
    for kind, _, match in steps[:_MOST_OFFERED]:
        if kind == "edited" and match and match.edits:
            places = [Place(difference, match, edit) for edit in match.edits]
            more = [(f"  and {count(len(places) - 1, 'more edit')}", "muted")] if len(places) > 1 else []
            yield [*_styled(place_spans(places[0], around=3)), *more], places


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
