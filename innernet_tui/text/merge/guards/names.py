"""The guard against new text that still uses a name, path or number which the other side replaced.

It asks for less than the warnings in `text/values` do, which compare pages: on one page, the same name is
enough, in code too and whatever the sentences are about.
"""

import re
from collections import Counter
from collections.abc import Iterator
from functools import lru_cache

from innernet_tui.text.diff import hunks
from innernet_tui.text.markdown.line_shapes import CODE_SPAN, DEFINITION, ITEM_NUMBER
from innernet_tui.text.merge.guards.unchecked import Finding, UncheckedMerge
from innernet_tui.text.merge.regions import OTHER, SIDES, Side, side_of

_NAME = re.compile(rf"{CODE_SPAN}|\[(?![xX]\])\^?[\w-]{{1,99}}\](?!\()|[$€£¥#]?\w++(?:[-./]\w++|(?<=\d),\d++)*+%?")
_SURELY_A_NAME = re.compile(r"[`\[$€£¥#]|.*[\d_]|.*[a-z].*[A-Z]|[A-Z]{3}|.*\w\w[./]\w\w")
# Words in capitals or code marks that name nothing.
_ORDINARY = re.compile(
    r"`?(?:must|shall|should|may|not|all|and|any|only|never|note|todo|yes|no|true|false|null|none|and/or)`?",
    re.IGNORECASE,
)
_COUNTS = re.compile(rf"^[ \t>]*+{ITEM_NUMBER}(?!\S)|\| *+\d\d? *+(?=\|)", re.MULTILINE)
# This passes over a run of plain words in one step.
_NAME_AMONG_WORDS = re.compile(rf"(?:[A-Za-z][a-z]*+[,.]?\s++)++|({_NAME.pattern})")
_DEFINED = re.compile(rf"^ *({DEFINITION})", re.MULTILINE)
# An edit of more names than this on a side is a rewrite, in which nothing takes the place of any one name.
_LONGEST_REPLACEMENT = 4
_MOST_SEARCHES = 100


def removed_name_used(merge: UncheckedMerge) -> Iterator[Finding]:
    """A name that one side replaced and no longer has on the page, and that the other side's new text uses.

    Trunk turns every `get_user` into `load_user`, and the branch adds a line that calls `get_user`. A name that only
    went with the sentence around it is no alarm, unless it was a link's definition.
    """
    changed = {side: _changed_lines(merge, side) for side in SIDES}

    for remover in SIDES:
        user = OTHER[remover]
        (removed, instead), (_, written) = changed[remover], changed[user]
        shorter, longer = sorted((removed, written), key=len)
        gone = _among(_distinct_names(shorter), longer)
        gone -= _among(gone, instead)
        uses = {
            n: used
            for n, region in (merge.changed_by[user].items() if gone else ())
            if _among(gone, merge.results[n])
            and (used := gone.intersection(Counter(_names(merge.results[n])) - Counter(_names(region.base))))
        }
        if not uses:
            continue
        page = merge.pages[remover]
        if stale := gone - _among(gone, page):
            unmarked = (f"`{word}`" for word in _words(page))  # taking the code marks off a word replaces nothing
            stale = stale.intersection(_replaced(merge, remover)).difference(unmarked)
        for n, used in uses.items():
            if used & stale:
                yield [n], f"uses {min(used & stale)[:40]}, which the other side removed or replaced"


def _changed_lines(merge: UncheckedMerge, side: Side) -> tuple[str, str]:
    """The lines that a side no longer has, and those that it wrote. Looking at these first spares the diffs."""
    regions = merge.changed_by[side].values()
    before = Counter("\n".join([region.base for region in regions]).split("\n"))
    after = Counter("\n".join([side_of(region, side) for region in regions]).split("\n"))
    return "\n".join(before.keys() - after.keys()), "\n".join(after - before)


def _among(names: set[str], text: str) -> set[str]:
    """Those of the names that the text has. A few are searched for first, which is quicker than reading the text."""
    if len(names) <= _MOST_SEARCHES:
        found = [bare for name in names if (bare := name.strip("`")) in text]
        text = "\n".join(line for line in text.split("\n") if any(map(line.__contains__, found))) if found else ""
    return names & _distinct_names(text)


def _distinct_names(text: str) -> set[str]:
    return {name for word in set(_NAME_AMONG_WORDS.findall(_COUNTS.sub("", text))) for name in _names_in(word)}


def _replaced(merge: UncheckedMerge, side: Side) -> set[str]:
    found: set[str] = set()
    for region in merge.changed_by[side].values():
        found.update(label[:-1] for label in _DEFINED.findall(region.base))
        old, new = _words(region.base), _words(side_of(region, side))
        for i, i_end, j, j_end in hunks(old, new):
            if j < j_end and max(i_end - i, j_end - j) <= _LONGEST_REPLACEMENT:
                found.update(name for word in old[i:i_end] for name in _names_in(word))
    return found


def _words(text: str) -> list[str]:
    """The words of a text, less the numbers of its steps and the small numbers that fill a table's cell."""
    return _NAME.findall(_COUNTS.sub("", text))


def _names(text: str) -> list[str]:
    return [name for word in _words(text) for name in _names_in(word)]


@lru_cache(maxsize=20_000)
def _names_in(word: str) -> tuple[str, ...]:
    """A name, with or without code marks, and the folders that it lies in if it is a path."""
    if not _SURELY_A_NAME.match(word[:100]) or _ORDINARY.fullmatch(word):
        return ()
    name = word.strip("`")
    folders = (name[: slash.end()] for slash in re.finditer(r"(?<=\w)/", name[:200]))
    return (name if _SURELY_A_NAME.match(name[:100]) else word), *folders
