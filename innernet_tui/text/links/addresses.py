"""The other paths that lead to a page on a site or in a vault. They are compared by `parts`, and from their ends."""

import re
from collections.abc import Iterable
from posixpath import dirname

from innernet_tui.text.links.targets import INDEX_PAGES, joined, split_suffix
from innernet_tui.text.markdown.properties import properties, unescaped
from innernet_tui.text.names import name_key

_NAMING_KEYS = ("id", "slug", "permalink", "url", "alias", "aliases", "redirect_from")
_LOGSEQ_PROPERTIES = re.compile(r"(?:(?:- |  )?[\w-]++:: .*\n?)*+")
_LOGSEQ_JOURNAL = re.compile(r"(\d{4})_(0[1-9]|1[0-2])_(\d\d)$")  # `2027_03_01` is `[[Mar 1st, 2027]]`
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_SLASH = re.compile("/|___|%2[Ff]")  # Logseq's files have the last two
_SPACE = re.compile(r"[\s_-]+")
_ORDER_NUMBER = re.compile(r"^\d++[\s._-]++(?=\D)")
_DATE = re.compile(r"\d{4}-\d\d-\d\d-(?=.)")
_FORMAT_OR_LANGUAGE = re.compile(r"(?<=.)\.(?:html?|[a-z]{2}(?:-\w{2,4})?)$")


def parts(path: str) -> list[str]:
    """`/Ops/On call/index` has the parts `ops` and `on-call`. Spaces, hyphens and underscores are all one."""
    found = [_SPACE.sub("-", part).strip("-") for part in _SLASH.split(name_key(path)) if part not in ("", ".", "..")]
    return found[:-1] if found and found[-1] in INDEX_PAGES else found


def served_at(name: str) -> str:
    """Where a site generator puts a page.

    | page | path |
    |---|---|
    | `01-guide/02-install`, `guide/install.html`, `guide/install.en` | `guide/install` |
    | `guide/index.html`, `guide/guide` | `guide` |
    | `_posts/2027-03-01-launch` | `launch`, under whatever the site puts before it |
    """
    *folders, last = name.split("/")
    last = _FORMAT_OR_LANGUAGE.sub("", last)
    if folders and (name_key(last) in INDEX_PAGES or last == folders[-1]):
        last = folders.pop()
    if date := _DATE.match(last):
        return last[date.end() :]
    return "/".join(_ORDER_NUMBER.sub("", part) for part in (*folders, last))


def declared_paths(name: str, text: str) -> tuple[str, ...]:
    """Those that a page gives itself: `id: fees` on `faq/LateFees` is `faq/fees`, and so is Logseq's `alias:: fees`."""
    values = [
        unescaped(text[found.start : found.end], found.quoting).partition(" #")[0]
        for found in properties(text)
        if found.key in _NAMING_KEYS
    ]
    logseq = _LOGSEQ_PROPERTIES.match(text)
    for listed in re.findall(r"(?:alias|title):: (.*)", logseq[0] if logseq else ""):
        values += listed.split(",")
    if journal := _LOGSEQ_JOURNAL.search(name):
        year, month, day = map(int, journal.groups())
        ending = "th" if 4 <= day <= 20 else {1: "st", 2: "nd", 3: "rd"}.get(day % 10, "th")
        values.append(f"{_MONTHS[month - 1]} {day}{ending}, {year}")
    paths = (split_suffix(value.strip(" \r[]"))[0] for value in values)
    folder = served_at(dirname(name))
    return tuple(joined("" if path.startswith("/") else folder, path) for path in paths if path.isprintable() and path)


def page_terms(name: str, declared: Iterable[str] = ()) -> set[str]:
    """The `term` of each path that leads to a page."""
    return {term(path) for path in (name, split_suffix(name)[0], served_at(name), *declared)}


def term(path: str) -> str:
    """What a path is indexed by. Every folder may have a README, so that goes by its folder."""
    return "".join(parts(path)[-1:])
