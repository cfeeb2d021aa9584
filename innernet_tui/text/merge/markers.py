"""Conflict markers, for outside editors and for git: written and read back without loss."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from innernet_tui.errors import InvalidInput
from innernet_tui.model.regions import Merged
from innernet_tui.text.diff import differing_lines, split_lines
from innernet_tui.text.lines import ended

GIT_SIZE = 7
_LOOK_ALIKE = re.compile(r"^(?:<{7,}|\|{7,}|={7,}|>{7,})", re.MULTILINE)


class Clash(NamedTuple):
    trunk: str
    base: str
    branch: str


def pieces(merged: Merged) -> list[str | Clash]:
    """The settled text, and a clash for each choice. What merged between a choice's conflicts is on all its sides."""
    found: list[str | Clash] = []
    number = 0
    for region in merged.regions:
        if region.state != "conflict":
            found.append(region.text)
            continue
        if number and region.choice_number == number:
            between = []
            while isinstance(found[-1], str):
                between.append(str(found.pop()))
            found.append(Clash(*["".join(reversed(between))] * 3))
        found.append(Clash(region.trunk, region.base, region.branch))
        number = region.choice_number
    return _tidy(found)


def pieces_by_region(merged: Merged) -> list[str | Clash]:
    """The settled text, and a clash for each conflict, however near the next one is."""
    return _tidy([Clash(r.trunk, r.base, r.branch) if r.state == "conflict" else r.text for r in merged.regions])


def render(
    pieces: Sequence[str | Clash], labels: tuple[str, str, str], *, size: int | None = None, diff3: bool = True
) -> tuple[str, int]:
    """The text with markers, and their size: by default longer than any look-alike in the text.

    `labels` name trunk, base and branch. Where a clash ends the text and a side has no final
    line feed, the closing marker has none either, which is how `parse` knows.
    """
    widened = whole_lines(pieces)
    if size is None:
        texts = (text for piece in widened for text in ([piece] if isinstance(piece, str) else piece))
        size = max((len(run) + 1 for text in texts for run in _LOOK_ALIKE.findall(text)), default=GIT_SIZE)
    opening, middle, closing = (
        f"{sign * size} {' '.join(label.splitlines())}\n" for sign, label in zip("<|>", labels, strict=True)
    )
    out = []
    for piece in widened:
        if isinstance(piece, str):
            out.append(piece)
            continue
        end = "" if _ends_lines(piece) else "\n"
        base = middle + piece.base + end if diff3 else ""
        out += [opening, piece.trunk, end, base, "=" * size, "\n", piece.branch, end, closing.removesuffix(end)]
    return "".join(out), size


def parse(text: str, size: int) -> list[str | Clash]:
    """Read back text with markers of exactly `size`. A clash with no base section has an empty base."""
    marker = re.compile(rf"(?:<{{{size}}}|\|{{{size}}}|>{{{size}}})(?:\s|$)|={{{size}}}\s*$")
    may_follow = {"": "<", "<": "|=", "|": "=", "=": ">"}
    found: list[str | Clash] = []
    sides: dict[str, list[str]] = {}
    inside, opened = "", 0
    for number, line in enumerate(split_lines(text), 1):
        sign = line[0] if marker.match(line) else ""
        # Outside a conflict, a row of equals signs underlines a heading.
        if not sign or (sign == "=" and not inside):
            (sides[inside] if inside else found).append(line)
        elif sign not in may_follow[inside]:
            raise InvalidInput(
                f"Line {number} has a conflict marker ({sign * size}) out of place. Remove it, or restore the others."
            )
        elif sign == ">":
            added = "" if line.endswith("\n") else "\n"
            found.append(Clash(*("".join(sides[side]).removesuffix(added) for side in "<|=")))
            inside = ""
        else:
            if sign == "<":
                sides, opened = {"<": [], "|": [], "=": []}, number
            inside = sign
    if inside:
        raise InvalidInput(
            f"The conflict that opens on line {opened} is never closed. Remove all its markers, or none."
        )
    return _tidy(found)


def whole_lines(pieces: Sequence[str | Clash]) -> list[str | Clash]:
    """Widen each clash to the lines it touches; clashes that share a line become one."""
    return _tidy(list(_widened(_tidy(pieces))))


def for_git(pieces: Sequence[str | Clash], *, trim: bool) -> list[str | Clash]:
    """Clashes as git shows them: whole lines, and with `trim` less the lines that both sides start and end with."""
    shown: list[str | Clash] = []
    for piece in whole_lines(pieces):
        if isinstance(piece, str):
            shown.append(piece)
            continue
        trunk, base, branch = map(ended, piece)
        head, trunk, branch, tail = differing_lines(trunk, branch) if trim else ("", trunk, branch, "")
        shown += [head, Clash(trunk, base, branch), tail]
    return _tidy(shown)


def _widened(pieces: list[str | Clash]) -> Iterator[str | Clash]:
    held: list[Clash] = []  # the line or lines still open
    clashing = False
    for piece in pieces:
        if isinstance(piece, Clash):
            held.append(piece)
            clashing = True
            continue
        if clashing:
            if not _ends_lines(_chained(held[-2:])):
                rest, feed, piece = piece.partition("\n")
                held.append(Clash(*[rest + feed] * 3))
                if not feed:
                    continue
            yield _chained(held)
        lines, feed, start = piece.rpartition("\n")
        yield lines + feed
        held, clashing = [Clash(start, start, start)], False
    if held:
        yield _chained(held) if clashing else held[0].base


def _chained(clashes: Sequence[Clash]) -> Clash:
    return Clash(*map("".join, zip(*clashes, strict=True)))


def _ends_lines(clash: Clash) -> bool:
    return all(side.endswith("\n") for side in clash if side)


def _tidy(pieces: Sequence[str | Clash]) -> list[str | Clash]:
    """Drop empty text and join neighbours of one kind."""
    tidy: list[str | Clash] = []
    for clashing, run in groupby(filter(None, pieces), key=lambda piece: isinstance(piece, Clash)):
        group = list(run)
        clashes = [piece for piece in group if isinstance(piece, Clash)]
        tidy.append(_chained(clashes) if clashing else "".join(map(str, group)))
    return tidy
