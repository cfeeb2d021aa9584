"""The guard against new text that still uses a name, path or number which the other side replaced.

`text/values` says what was replaced. The warnings there compare pages, and so ask what each sentence is about.
On one page the same name is enough, in code and in a link's target too.
"""

import re
from collections.abc import Iterator
from itertools import islice

from innernet_tui.text.diff import hunks
from innernet_tui.text.markdown.line_shapes import DEFINITION
from innernet_tui.text.merge.guards.unchecked import Finding, UncheckedMerge
from innernet_tui.text.merge.regions import OTHER, SIDES, Side, side_of

# A code span, or else a word, path or address without the marks around it.
_WORD = re.compile(r"`[^`\n]{1,200}+`|[$€£¥#@/]?\w++(?:(?:[-./]|://|(?<=\d),(?=\d))\w++)*+%?")
# A step's number, and a small number that fills a table's cell.
_COUNTS = re.compile(r"^[ \t>]*+\d++[.)](?!\S)|\| *+\d\d? *+(?=\|)", re.MULTILINE)
# A plain or capitalised word names too many things, and so do some in capitals or code marks.
_ORDINARY = re.compile(
    r"[^\W\d][^\W\dA-Z_]*+|[A-Z]{2}"
    r"|(?i:`?(?:must|shall|should|may|not|all|and|any|only|never|note|todo|yes|no|true|false|null|none)`?)"
)
_DEFINED = re.compile(rf"^ *({DEFINITION})", re.MULTILINE)
# An edit of more words than this on a side is a rewrite, in which nothing takes the place of any one name.
_LONGEST_REPLACEMENT = 4
_MOST_EDITS = 500


def removed_name_used(merge: UncheckedMerge) -> Iterator[Finding]:
    """A name that one side replaced and no longer has on the page, and that the other side's new text uses.

    Trunk turns every `get_user` into `load_user`, and the branch adds a line that calls `get_user`. A name that only
    went with the sentence around it is no alarm, unless it was a link's definition.
    """
    for remover in SIDES:
        edits = merge.changed_by[OTHER[remover]]
        new_text = "\n".join(merge.results[n] for n in edits)
        for name in _replaced(merge, remover, new_text):
            uses = re.compile(rf"(?<![\w-])(?<!\w[./]){re.escape(name)}" + r"(?![\w-]|[./]\w)" * (name[-1] != "/"))
            for n, region in edits.items() if not uses.search(merge.pages[remover]) else ():
                before, after = (len(uses.findall(_COUNTS.sub("", text))) for text in (region.base, merge.results[n]))
                if after > before:
                    yield [n], f"uses {name[:40]}, which the other side removed or replaced"


def _replaced(merge: UncheckedMerge, side: Side, wanted: str) -> list[str]:
    """The names that a side replaced and that the text `wanted` has. A file that moved gives its old folder too."""
    found: set[str] = set()
    edits: set[tuple[str, str]] = set()
    for region in merge.changed_by[side].values() if wanted.strip() else ():
        text = side_of(region, side)
        found.update(label[:-1] for label in _DEFINED.findall(region.base) if label not in text)
        if not text:  # a removal replaces nothing, so its words need not be read
            continue
        old, new = (_WORD.findall(_COUNTS.sub("", version)) for version in (region.base, text))
        if new and _may_be_wanted(sorted(set(old).difference(new)), wanted):
            small = (
                hunk for hunk in hunks(old, new) if hunk.b_start < hunk.b_end and hunk.size <= _LONGEST_REPLACEMENT
            )
            edits.update((" ".join(old[i:i_end]), " ".join(new[j:j_end])) for i, i_end, j, j_end in small)
    for was, now in sorted(edits)[:_MOST_EDITS]:
        if _may_be_wanted(_WORD.findall(was), wanted):
            found.update(_values_gone(was, now))
    return sorted(name for name in found if name in wanted)


def _may_be_wanted(words: list[str], wanted: str) -> bool:
    """A quick test for a name among the words that `wanted` has too, or whose folder it has."""
    names = (word.strip("`") for word in words if not _ORDINARY.fullmatch(word))
    return any((name.rpartition("/")[0] or name) in wanted for name in islice(names, _MOST_EDITS))


def _values_gone(was: str, now: str) -> Iterator[str]:
    # Imported late: it takes longer to load than most merges take, and few of them need it.
    from innernet_tui.text.values.replacements import values_replaced

    # A word at the start of a sentence might have its capital only for that.
    for old, new in values_replaced(f"a {was}", f"a {now}"):
        name = old.written if old.value.sort in ("code", "name") else _WORD.findall(old.written)[0]
        written = f"`{name}`" if f"`{name}`" in was and _ORDINARY.fullmatch(name) else name
        # Taking the code marks off a word replaces nothing, and one day is mentioned for many reasons.
        if not (_ORDINARY.fullmatch(written) or name in now.split() or old.value.sort == "date"):
            yield written
        folder, _, file = name.rpartition("/")
        if folder and new and new.written.endswith(f"/{file}") and not folder.endswith(":/"):  # a scheme is no folder
            yield f"{folder}/"
