"""The links of a page or node, and the path and anchor that each one names."""

import posixpath
import re
from html import unescape
from typing import NamedTuple
from urllib.parse import unquote

from innernet_tui.model.limits import NAME_CHARACTERS
from innernet_tui.model.pages import Kind
from innernet_tui.text.markdown.links import LinkStyle, WrittenLink, links
from innernet_tui.text.markdown.properties import unescaped

_SCHEME = re.compile(r"[A-Za-z][A-Za-z0-9+.-]*:|//|www\.")
_ESCAPED = re.compile(r"\\([!-/:-@\[-`{-~])")
_PAGE_SUFFIX = re.compile(r"\.(?:mdx?|markdown|html?|node\.json)$", re.IGNORECASE)
# A stored node has one scalar a line, so this is each string that is not a key.
_NODE_STRING = re.compile(r'^ *(?:"(?P<key>(?:\\.|[^"\\])*+)": )?"(?P<value>(?:\\.|[^"\\])*+)",?$', re.MULTILINE)
INDEX_PAGES = ("readme", "index", "_index")  # what a link to a folder opens, in this order


class LinkAddress(NamedTuple):
    """A target's two parts, decoded. `tail` is all that is written after the path, such as `#plans`."""

    path: str
    anchor: str
    tail: str


def links_of(text: str, kind: Kind) -> list[WrittenLink]:
    """A node's are the links inside its strings, and each whole string that is short enough to be a name."""
    if kind == "dimension":
        return links(text)
    found = []
    line = counted = 0
    for string in _NODE_STRING.finditer(text):
        value, start = string["value"], string.start("value")
        line += text.count("\n", counted, start)
        counted = start
        inner = links(value)
        for link in inner:
            target = unescaped(link.target, "double")
            found.append(WrittenLink(link.style, target, start + link.start, start + link.end, line, quoting="double"))
        if not inner and string["key"] != "type" and 0 < len(value) <= NAME_CHARACTERS:
            found.append(WrittenLink("name", value, start, string.end("value"), line))
    return found


def address_of(style: LinkStyle, target: str) -> LinkAddress | None:
    """None for a link to the outside, and for one that a generator fills in, such as `{{ root }}/a` or `std::A`."""
    if style == "name":
        return LinkAddress(target.removeprefix("node:"), "", "")
    if style == "wiki":
        path, mark, anchor = target.partition("#")
        return LinkAddress(path.strip(), anchor.strip(), mark + anchor)
    if not target or _SCHEME.match(target) or "{" in target or "::" in target:
        return None
    written = re.split("(?<!&)#|[?]", target, maxsplit=1)[0]
    tail = target[len(written) :]
    return LinkAddress(_decoded(written), _decoded(tail.partition("#")[2]), tail)


def split_suffix(path: str) -> tuple[str, str]:
    """`team/plan.md` is the name `team/plan` and the suffix `.md`."""
    suffix = _PAGE_SUFFIX.search(path)
    return (path[: suffix.start()], suffix[0]) if suffix else (path, "")


def names_a_file(path: str) -> bool:
    """Whether it ends as a page's file does. `plan` and `plan.html` may be no more than a site's address for one."""
    return split_suffix(path)[1].lower() not in ("", ".htm", ".html")


def is_dotted(path: str) -> bool:
    return path.partition("/")[0] in (".", "..")


def joined(folder: str, path: str) -> str:
    """A path from the memory's root, which is "". It starts with `..` if it leaves the memory."""
    whole = posixpath.normpath(posixpath.join(folder, path.lstrip("/")))
    return "" if whole == "." else whole


def _decoded(written: str) -> str:
    if "&" in written and ";" in written:
        written = unescape(written)
    return unquote(_ESCAPED.sub(r"\1", written)) if "%" in written or "\\" in written else written
