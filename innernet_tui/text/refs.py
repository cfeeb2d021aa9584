"""Refs: one short string for anything that an agent can fetch.

pricing    pricing#plans    node:postgres    ledger:pricing    commit:1f2e3d4c    capture:12    handoff:7
thread:3    blame:pricing
"""

import re
from typing import Literal, NamedTuple, get_args

RefKind = Literal["dimension", "node", "ledger", "commit", "capture", "handoff", "thread", "blame"]

_KINDS: dict[str, RefKind] = {kind: kind for kind in get_args(RefKind)}
_COMMIT_DIGITS = 12


class ParsedRef(NamedTuple):
    """`anchor` names one passage of a page or node."""

    kind: RefKind
    name: str
    anchor: str = ""


def ref_to(kind: RefKind, name: str, anchor: str = "") -> str:
    """A page goes by its bare name, unless that could be read as something else."""
    if kind == "commit":
        name = name[:_COMMIT_DIGITS]
    is_bare = kind == "dimension" and not (":" in name and name.partition(":")[0] in _KINDS)
    return (name if is_bare else f"{kind}:{name}") + (f"#{anchor}" if anchor or "#" in name else "")


def without_version(held: str) -> str:
    """The ref of a `ref@version`."""
    return re.sub(r"@[0-9a-f]{8}[0-9a-f.]{0,32}$", "", held)


def parse_ref(ref: str) -> ParsedRef:
    name, mark, anchor = ref.rpartition("#")
    if not mark:
        name, anchor = ref, ""
    kind, colon, rest = name.partition(":")
    return ParsedRef(_KINDS[kind], rest, anchor) if colon and kind in _KINDS else ParsedRef("dimension", name, anchor)
