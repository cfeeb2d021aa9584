"""The words of a page that may be paths in a repo, and whether the page gives one as there today."""

import re
from bisect import bisect
from collections.abc import Iterator
from posixpath import dirname, relpath
from typing import NamedTuple

from innernet_tui.text import ledger
from innernet_tui.text.links.targets import joined
from innernet_tui.text.tree import folders_of
from innernet_tui.text.values.patterns import Value
from innernet_tui.text.values.stance import is_denied, is_past
from innernet_tui.text.values.statements import PageStatements, StatedValue

# Not the end of an address or of `$HOME/a`, nor the start of a pattern such as `src/*.py`.
# `app/(shop)/[id].tsx` is a path.
_PATH = re.compile(
    r"""(?x) (?<![\w/.@+~$}\\-]) (?<!\w:) (?:(?<=\]\()/)?
    [\w.@+-]++ (?:/(?:[\w.@+-]|\[[\w.-]+\]|\([\w-]+\)(?=/))++)*+ /?+
    (?![{<$\[]|\*[^*\s]|(?<=/)\*)"""
)
# Such a page tells of its own day, whatever its tense.
_A_RECORD = re.compile(
    r"""(?ix) (?:^|[/:])(?:adr|rfc|spec|proposal|plan|decision|blog|_?post|post-?mortem|incident|report|archive)s?/
    | (?:^|[/:])(?:adr|rfc|spec|proposal|plan|post-?mortem)[-_][^/]*$
    | (?:^|[/:])(?:(?:[a-z]+-)?0\d{2,3}|(?-i:[A-Z]{2,5})-\d+)[-_][^/]*$ | (?:plan|proposal|report|audit|research)\.\w+$
    | ^(?:recent-changes|in-progress)$"""
)
# So does a file that says so at its top, with a status, a date or its title.
_HEAD_OF_A_RECORD = re.compile(
    r"""(?imx) ^\W*(?:status|date|created|authors?)\b[\w *]{0,12}(?:[:|]|$)
    | ^\#\ .*\b(?:rfc|proposal|design|plan|spec(?:ification)?|report|review|analysis|summary)\b"""
)
_HEAD = 700  # characters
_DATED = re.compile(r"(?<![\w/-])\d{4}-\d\d-\d\d(?![\w-])")
# The rest of a link's label, and an address that names a commit or a version. Such a link outlives the path.
_OF_A_PERMALINK = re.compile(r"[^\[\]\n]*\]\(https?://[^\s)]*/(?:[0-9a-f]{7,40}|v\d+\.\d[\w.-]*)/")
_AN_EXAMPLE = re.compile(r"(?i)(?<![\w/])(?:e\.g\.|for (?:example|instance)|such as|like|example:|outputs?:)(?![\w/])")
_THE_READERS = re.compile(r"(?i)\b(?:your|create)\b(?:[^.,;]|\.\w){0,40}$")


class NamedPath(NamedTuple):
    written: str
    start: int
    is_linked: bool

    @property
    def end(self) -> int:
        return self.start + len(self.written)

    @property
    def is_a_name_alone(self) -> bool:
        return not self.is_linked and "/" not in self.written.removeprefix("./").rstrip("/")

    def readings(self, page: str) -> list[str]:
        """The paths that it may mean on the page with this path: from the page's folder first, and the root last."""
        folders = [] if self.written.startswith("/") else folders_of(page)[::-1]
        from_root = re.sub(r"^(?:\.*/)+", "", self.written)
        return list(dict.fromkeys([*(joined(folder, self.written) for folder in folders), joined("", from_root)]))

    def respelled(self, page: str, old: str, new: str) -> str:
        """`new`, written as this writes `old`. So `../src/a.py` becomes `../lib/a.py`."""
        bare, slash = self.written.rstrip("/"), "/" * self.written.endswith("/")
        old, new = old.rstrip("/"), new.rstrip("/")
        if self.is_linked and joined(dirname(page), bare) == old and not bare.startswith("/"):
            return relpath(f"/{new}", f"/{dirname(page)}").replace("\\", "/") + slash
        if bare.endswith(old):
            return bare.removesuffix(old) + new + slash
        return new.removeprefix(old.removesuffix(bare.removeprefix("./"))) + slash


def named_paths(text: str, start: int = 0, end: int | None = None) -> Iterator[NamedPath]:
    """Those with a slash inside, and a name alone if it is code or a link's target."""
    for found in _PATH.finditer(text, start, len(text) if end is None else end):
        written, before = found[0].rstrip("."), text[max(found.start() - 3, 0) : found.start()]
        is_linked = before.endswith(("](", "]: "))
        is_set_apart = is_linked or (before.endswith("`") and text.startswith("`", found.end()))
        if re.search(r"[^/]/[^/]*\w", written) or (is_set_apart and re.search(r"\.\w|\w/$|[a-z]file$", written)):
            yield NamedPath(written, found.start(), is_linked)


def opens_as_a_record(text: str) -> bool:
    return bool(_HEAD_OF_A_RECORD.search(text, 0, _HEAD))


def is_in_code(page: PageStatements, path: NamedPath) -> bool:
    return page.is_code(bisect(page.starts, path.start) - 1)


def is_given_as_present(page: PageStatements, path: NamedPath, new: str | None) -> bool:
    """Not in a ledger, a comment, an example or a record, nor in a sentence of the past or with the `new` path too.

    "Create `a/b`" does not say that it is there either. "Never edit `a/b`" needs mending only if that has moved.
    """
    line = bisect(page.starts, path.start) - 1
    is_code = page.is_code(line)
    if path.is_linked:  # in code, a link only shows how to write one
        is_meant = not is_code and page.text.count("`", page.starts[line], path.start) % 2 == 0
    else:
        is_meant = is_code or page.prose[path.start : path.end] == path.written
    if not is_meant or path.start >= len(ledger.body(page.text)) or _A_RECORD.search(page.ref.name):
        return False
    if _OF_A_PERMALINK.match(page.text, path.end):
        return False
    stated = StatedValue(page, Value("code", path.written, "", path.start, path.end), line, is_code=is_code)
    if not path.is_linked and _AN_EXAMPLE.search(_lead_in(page, line) if is_code else stated.before):
        return False
    knows_of_the_move = new is not None and new.rstrip("/") in f"{stated.before} {stated.after}"
    is_about_another_time = knows_of_the_move or is_past(stated) or _DATED.search(page.lines[line])
    return not (is_about_another_time or (new is None and is_denied(stated)) or _THE_READERS.search(stated.before))


def _lead_in(page: PageStatements, line: int) -> str:
    """The last line of text above the fenced code that has this line."""
    while page.is_code(line):
        line -= 1
    return next(filter(str.strip, reversed(page.lines[:line])), "")
