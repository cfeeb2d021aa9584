"""The rows that show a difference, with no thought of a terminal or a width."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby, pairwise
from typing import Literal, NamedTuple

from innernet_tui.text.changed_words import INVISIBLE, with_spaces_shown
from innernet_tui.text.markdown.headings import Heading
from innernet_tui.text.markdown.line_shapes import is_blank
from innernet_tui.text.page_diff.differences import Difference, Step
from innernet_tui.text.page_diff.matching import Match, Move
from innernet_tui.text.page_diff.outline import Entry
from innernet_tui.text.page_diff.repeats import Place, Repeat
from innernet_tui.text.page_diff.units import Side, Unit, depth_of
from innernet_tui.text.plurals import count

# A note is the diff's own words. All else is the page's.
SpanKind = Literal["same", "removed", "added", "note"]
# Unchanged, edited, added, removed; moved here, moved away; changed only in form, repeated, under another heading.
Sign = Literal[" ", "~", "+", "-", "←", "→", "≈", "×", "§"]

GAP = "…"
_AROUND = 6  # words that stay on each side of an edit, in a long sentence
_WORTH_CUTTING = 4  # words
_EXCERPT, _LONGEST_EXCERPT = 7, 70  # words, and characters
_LONGEST_WORD = 60  # characters; text with no spaces is cut by this
_SHORT_LINE = 60  # characters; a line that ends sooner was ended on purpose


class Span(NamedTuple):
    text: str
    kind: SpanKind = "same"


class Row(NamedTuple):
    """`unit` is the first that it shows, if it shows the page's text."""

    sign: Sign
    spans: Sequence[Span]
    unit: Unit | None = None


def entry_rows(entry: Entry, *, most_pages: int | None = None, around: int = _AROUND) -> Iterator[Row]:
    """As few as tell what it does. A repeat's pages are named, or the first `most_pages` of them.

    A long sentence keeps so many words `around` each edit.
    """
    difference = entry.difference
    if entry.has_news and not difference.is_form:
        yield from _step_rows(entry, is_open=False, around=around)
        yield from _heading_notes(difference)
    yield from repeat_rows(entry, most_pages)


def repeat_rows(entry: Entry, most_pages: int | None) -> Iterator[Row]:
    """One for each repeat that it introduces or recalls."""
    difference = entry.difference
    for repeat in entry.introduced:
        yield _introduction(repeat, difference.new.name, most_pages)
    for repeat in entry.recalled:
        here = count(repeat.pages[difference.new.name], "place")
        yield Row(_sign(repeat), [*description(repeat), Span(f", as on other pages: {here} here", "note")])


def open_rows(difference: Difference) -> Iterator[Row]:
    """With nothing left out. A change of form shows its lines as they are written."""
    if not difference.is_form:
        yield from _step_rows(Entry(difference), is_open=True)
        yield from _heading_notes(difference)
        return
    old, new = difference.old.lines, difference.new.lines
    yield from (Row("-", [Span(_as_written(old[line]), "removed")]) for line in difference.old_lines)
    yield from (Row("+", [Span(_as_written(new[line]), "added")]) for line in difference.new_lines)


def row_above(difference: Difference, floor: int) -> Row | None:
    """The end of the text above, from line `floor` on, where the difference does not show its place by itself."""
    first = next((step for step in difference.steps if step.kind != "same"), None)
    if first is None or first is not difference.steps[0] or (first.kind == "edited" and first.unit.kind != "code"):
        return None
    side = difference.new
    above = (line for line in reversed(range(floor, difference.new_lines.start)) if not is_blank(side.lines[line]))
    line = next(above, None)
    heading = side.heading_above(difference.line)
    if line is None or (heading and side.offsets[line] < heading.end):
        return None
    return Row(" ", [Span(_last_words(side.lines[line].rstrip(), _AROUND))])


def unchanged_rows(side: Side, lines: range) -> Iterator[Row]:
    """A paragraph that is hard-wrapped is one row, so that it flows to any width."""
    start = lines.start
    for line in lines:
        is_full = len(side.lines[line]) >= _SHORT_LINE
        if line + 1 < lines.stop and is_full and side.is_inside_paragraph(line + 1):
            continue
        text = side.lines[start].removesuffix("\n")
        for wrapped in side.lines[start + 1 : line + 1]:
            text += " " + wrapped.lstrip("> \t").rstrip()
        yield Row(" ", [Span(text)], Unit(side, 0, "sentence", text, 0, 0, start))
        start = line + 1


def place_rows(repeat: Repeat) -> Iterator[Row]:
    for place in repeat.places:
        yield Row(" ", [Span(f"  {place.page}  ", "note"), *place_spans(place)])


def place_spans(place: Place, around: int = _AROUND) -> list[Span]:
    """The sentence in which a repeat is made or, for whole lines, where they are."""
    if place.match:
        return _shortened(_edited_spans(place.match), around)
    heading = place.difference.new.heading_above(place.difference.line)
    return [Span(f"line {place.difference.line + 1:,}" + (f", under {heading.title}" if heading else ""), "note")]


def description(repeat: Repeat) -> list[Span]:
    place = repeat.places[0]
    if repeat.kind == "form":
        return [Span(f"only {_forms(repeat)} changed", "note")]
    if place.match is None:
        step = place.difference.steps[-1]
        return [
            Span(
                _first_words(step.unit.lead + step.unit.text, _EXCERPT), "added" if step.kind == "added" else "removed"
            )
        ]
    if place.edit is None:
        return _replaced(place.match.old[0].lead, place.match.new[0].lead)
    old, new = (text[start:end] for text, (start, end) in zip(place.match.texts, place.edit, strict=True))
    return _replaced(old, new)


def heading_text(heading: Heading) -> str:
    return f"{'#' * heading.level} {heading.title}"


def _step_rows(entry: Entry, *, is_open: bool, around: int = _AROUND) -> Iterator[Row]:
    """Sentences with one fate share a row, until their block ends."""
    lines = _by_line(entry.difference.steps)
    last: Row | None = None
    for steps, following in pairwise([*lines, []]):
        first = steps[0]
        is_leaving = first.kind == "moved_out"
        is_told_on_arrival = is_leaving and not is_open and first.move and first.move.is_within_page
        if first.move and first.match is first.move.matches[0] and not is_told_on_arrival:
            last = _move_row(first.move, is_arrival=not is_leaving)
            yield last

        row: Row | None = None
        if first.match is None or (is_leaving and is_open):
            row = _whole_row(steps)
        elif not is_leaving or first.move in entry.untold:
            row = _kept_row(steps, entry.collapsed, is_open=is_open, around=around)
        if row is None and not is_leaving:
            row = _placing_row(steps, last, following[0] if following else None)
        if (
            row
            and last
            and last.unit
            and last.sign == row.sign
            and (is_open or row.sign in "+-")
            and _is_apart(first.unit)
        ):
            yield Row(row.sign, [], row.unit)
        if row:
            yield row
        last = row


def _fate(step: Step) -> tuple[str, Move | None]:
    return ("same" if step.kind == "edited" else step.kind), step.move


def _by_line(steps: list[Step]) -> list[list[Step]]:
    lines: list[list[Step]] = []
    for step in steps:
        unit = step.unit
        is_unindented = unit.start == unit.side.offsets[unit.line]
        is_after_short_line = is_unindented and len(unit.side.lines[unit.line - 1]) < _SHORT_LINE
        if not lines or unit.opens or is_after_short_line or _fate(step) != _fate(lines[-1][-1]):
            lines.append([])
        lines[-1].append(step)
    return lines


def _is_apart(unit: Unit) -> bool:
    """Whether a blank line stands above it, other than one of code, which is a unit of its own."""
    above = unit.line - 1
    return unit.opens and above >= 0 and is_blank(unit.side.lines[above]) and not unit.side.is_code(above)


def _whole_row(steps: list[Step]) -> Row:
    first = steps[0]
    units = [unit for step in steps for unit in (step.match.old if step.match else [step.unit])]
    text = _opening(first.unit) + " ".join(unit.text for unit in units)
    if INVISIBLE.fullmatch(text):
        text = with_spaces_shown(text, [(0, len(text))])
    if first.kind == "moved_out":
        return Row("→", [Span(text)], first.unit)
    return (
        Row("+", [Span(text, "added")], first.unit)
        if first.kind == "added"
        else Row("-", [Span(text, "removed")], first.unit)
    )


def _opening(unit: Unit) -> str:
    """Its lead, or a sign that its paragraph began earlier."""
    return unit.lead if unit.opens or unit.starts_line else f"{GAP} "


def _kept_row(steps: list[Step], collapsed: Collection[Match], *, is_open: bool, around: int) -> Row | None:
    """Sentences that stay, or moved here. Unless it `is_open`, only the edited ones are shown."""
    matches = [step.match for step in steps if step.match]
    is_shown = [is_open or (match.is_edited and match not in collapsed) for match in matches]
    if not any(is_shown):
        return None
    spans: list[Span] = []
    for index, match in enumerate(matches):
        if is_shown[index]:
            own = _edited_spans(match)
            spans += [Span(" ")] if spans else []
            spans += own if is_open else _shortened(own, around)
        elif not index:
            spans.append(Span(match.new[0].lead + GAP))
        elif is_shown[index - 1] and not spans[-1].text.endswith(GAP):
            spans.append(Span(f" {GAP}"))
    spans = _joined(spans)
    if not is_open:
        spans = [
            span._replace(text=span.text.replace(f"{GAP} {GAP}", GAP)) if span.kind == "same" else span
            for span in spans
        ]
    is_edited = any(match.is_edited for match in matches)
    return Row("~" if is_edited else "←" if steps[0].move else " ", spans, steps[0].unit)


def _placing_row(steps: list[Step], above: Row | None, below: Step | None) -> Row | None:
    """A few unchanged words, where they say what a new heading stands over, or where in them new text goes."""
    if above and above.sign == "+" and above.unit and above.unit.kind == "heading":
        first = steps[0].unit
        return Row(" ", [Span(_first_words(first.lead + first.text, _AROUND))], first)
    if below and below.kind in ("added", "removed", "moved_in", "moved_out") and steps[-1].match:
        if steps[-1].move and (below.move or below.kind == "removed"):
            return None
        last = steps[-1].match.new[-1]
        return Row(" ", [Span(_last_words(_opening(last) + last.text, _AROUND))], last)
    return None


def _edited_spans(match: Match) -> list[Span]:
    old, new = match.old[0], match.new[0]
    before, after = match.texts
    spans = _replaced(old.lead, new.lead) if match.is_reshaped else [Span(new.lead)]
    done = 0
    for (start, end), (new_start, new_end) in match.edits:
        spans += [Span(after[done:new_start]), *_replaced(before[start:end], after[new_start:new_end])]
        done = new_end
    spans.append(Span(after[done:]))
    if depth_of(old) and depth_of(new) and depth_of(old) != depth_of(new):
        spans.append(Span(f"  (depth {depth_of(old)} → {depth_of(new)})", "note"))
    return _joined(spans)


def _replaced(old: str, new: str) -> list[Span]:
    """Where the two would look the same, their spaces and invisible characters are drawn."""
    spans = [Span(old, "removed"), Span(new, "added")]
    if INVISIBLE.sub("", old) == INVISIBLE.sub("", new):
        for index, (text, kind) in enumerate(spans):
            spans[index] = Span(with_spaces_shown(text, [found.span() for found in INVISIBLE.finditer(text)]), kind)
    return [span for span in spans if span.text]


def _joined(spans: list[Span]) -> list[Span]:
    runs = groupby((span for span in spans if span.text), lambda span: span.kind)
    return [Span("".join(span.text for span in run), kind) for kind, run in runs]


def _shortened(spans: list[Span], around: int = _AROUND) -> list[Span]:
    """A long sentence keeps only the words near its edits. What changed is never shortened."""
    short = []
    for index, (text, kind) in enumerate(spans):
        if kind == "same" and index == 0:
            text = _last_words(text, around)
        elif kind == "same" and index == len(spans) - 1:
            text = _first_words(text, around)
        elif kind == "same":
            start, end = _first_words(text, around), _last_words(text, around)
            is_cut = len(start) + len(end) + _WORTH_CUTTING * len(" word") < len(text)
            text = start + end.removeprefix(GAP) if is_cut else text
        short.append(Span(text, kind))
    return short


def _first_words(text: str, words: int) -> str:
    most = words * _LONGEST_WORD
    indent = len(text) - len(text.lstrip(" "))
    parts = text[indent : indent + most].split(" ")
    if len(parts) >= words + _WORTH_CUTTING:
        return f"{text[:indent]}{' '.join(parts[:words])} {GAP}"
    return text if len(text) <= indent + most else f"{text[: most // 4]} {GAP}"


def _last_words(text: str, words: int) -> str:
    return _first_words(text[-2 * words * _LONGEST_WORD :][::-1], words)[::-1]


def _as_written(line: str) -> str:
    text = line.removesuffix("\n")
    shown = with_spaces_shown(text, [(len(text.rstrip()), len(text))])
    return shown if line.endswith("\n") else f"{shown} (no final newline)"


def _move_row(move: Move, *, is_arrival: bool) -> Row:
    source, target = move.source, move.target
    if not move.is_within_page:
        where = f"here from {_address(source)}" if is_arrival else f"to {_address(target)}"
    else:
        was, now = (unit.side.heading_above(unit.line) for unit in (source, target))
        where = f"from line {source.line + 1:,} to line {target.line + 1:,}"
        if was and now and was.title != now.title:
            where = f"from “{was.title}” to “{now.title}”"
    units = [unit for match in move.matches for unit in (match.new if is_arrival else match.old)]
    telling = next((unit for unit in units if unit.kind != "code" and unit.words), units[0])
    opening = telling.lead.lstrip() + telling.text
    excerpt = _first_words(opening, _EXCERPT)
    if len(excerpt) > _LONGEST_EXCERPT:
        excerpt = f"{excerpt[:_LONGEST_EXCERPT]}{GAP}"
    elif len(units) > 1 and excerpt == opening:
        excerpt += f" {GAP}"
    size = count(sum(len(unit.words) for match in move.matches for unit in match.new), "word")  # alike at both ends
    edited = ", with edits" if not is_arrival and any(match.is_edited for match in move.matches) else ""
    return Row("←" if is_arrival else "→", [Span(f"{size} moved {where}{edited}: ", "note"), Span(excerpt)])


def _address(unit: Unit) -> str:
    heading = unit.side.heading_above(unit.line)
    return f"{unit.side.name} › {heading.title}" if heading and heading.level > 1 else unit.side.name


def _heading_notes(difference: Difference) -> Iterator[Row]:
    for one in difference.new_headings:
        was, now = (f"“{heading.title}”" if heading else "no heading" for heading in (one.was, one.now))
        text = _first_words(difference.new.lines[one.line].strip(), _EXCERPT)
        yield Row("§", [Span(f"now under {now}, was under {was}: ", "note"), Span(text)])


def _sign(repeat: Repeat) -> Sign:
    return "≈" if repeat.kind == "form" else "×"


def _introduction(repeat: Repeat, page: str, most_pages: int | None) -> Row:
    pages = repeat.pages
    places = count(len(repeat.places), "place")
    where = "on this page" if list(pages) == [page] else f"on {count(len(pages), 'page')}"
    if len(repeat.places) == 1:
        return Row(
            "≈", [Span(f"only {_forms(repeat)} changed at line {repeat.places[0].difference.line + 1:,}", "note")]
        )
    if len(pages) > 1 and most_pages != 0:
        where += f": {_named(repeat, most_pages)}"
    spans = [Span("the same", "note")] if repeat.kind == "lines" else description(repeat)
    return Row(_sign(repeat), _joined([*spans, Span(f" in {places} {where}", "note")]))


def _named(repeat: Repeat, most: int | None) -> str:
    names = [repeat.short_names[page] for page in repeat.pages]
    more = len(names) - len(names[:most])
    return ", ".join(names[:most]) + (f" and {more:,} more" if more else "")


def _forms(repeat: Repeat) -> str:
    found = set()
    for place in repeat.places:
        found.add(_form(place.difference))
    *others, last = [
        form for form in ("wrapping", "spacing", "paragraph breaks", "list marks", "heading marks") if form in found
    ]
    return f"{', '.join(others)} and {last}" if others else last


def _form(difference: Difference) -> str:
    """The weightiest way in which its form changed."""
    pairs = [(step.match.old[0], step.match.new[0]) for step in difference.steps if step.match]
    if any(old.opens != new.opens for old, new in pairs):
        return "paragraph breaks"
    if any(old.lead.strip() != new.lead.strip() for old, new in pairs):
        return "list marks"
    if any(old.kind == "heading" and old.written.split() != new.written.split() for old, new in pairs):
        return "heading marks"
    return (
        "spacing"
        if _words_a_line(difference.old, difference.old_lines) == _words_a_line(difference.new, difference.new_lines)
        else "wrapping"
    )


def _words_a_line(side: Side, lines: range) -> list[str]:
    return ["".join(side.lines[line].replace("-", "").split()) for line in lines if not is_blank(side.lines[line])]
