"""A node's text: one JSON object, written one way so that key order and spacing are no change."""

import json
from itertools import chain, pairwise
from typing import NoReturn, TypeAlias

from typing_extensions import override

from innernet_tui.errors import InvalidInput, TooLarge
from innernet_tui.model.limits import MB, NODE_DEPTH, PAGE_BYTES
from innernet_tui.model.pages import NODE_TYPES

DEFAULT_TYPE = "concept"


class Number:
    """A number as it was typed: a float would turn 1.10 into 1.1 and round long ones."""

    __slots__ = ("text",)

    def __init__(self, text: str) -> None:
        self.text = text

    @override
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Number) and other.text == self.text

    @override
    def __hash__(self) -> int:
        return hash(self.text)


Json: TypeAlias = "dict[str, Json] | list[Json] | str | Number | bool | None"


def parse_node(text: str, what: str = "The node") -> dict[str, Json]:
    def unique(pairs: list[tuple[str, Json]]) -> dict[str, Json]:
        found: dict[str, Json] = {}
        for key, value in pairs:
            if key in found:
                raise InvalidInput(f"{what} has the key {key!r} twice. Keep one.")
            found[key] = value
        return found

    def refuse(constant: str) -> NoReturn:
        raise InvalidInput(f"{what} holds {constant}, which is not JSON. Put it in quotes.")

    try:
        node = json.loads(text, object_pairs_hook=unique, parse_float=Number, parse_int=Number, parse_constant=refuse)
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise InvalidInput(f"{what} is not valid JSON: {error.msg.lower()} at {place}. Fix it there.") from None
    except RecursionError:
        raise _too_deep(what) from None
    if not isinstance(node, dict):
        raise InvalidInput(f'{what} must be a JSON object, such as {{"type": "decision", "content": ...}}.')
    if str(node.get("type", DEFAULT_TYPE)).strip().lower() not in NODE_TYPES:
        raise InvalidInput(f'{what} has an unknown "type". Use one of: {", ".join(NODE_TYPES)}.')
    return node


def dump_value(value: Json, depth: int = 0, what: str = "The node") -> str:
    """Sorted keys, two spaces a level, one scalar a line. The first line is not indented."""
    if isinstance(value, Number):
        return value.text
    if isinstance(value, dict | list) and depth >= NODE_DEPTH:
        raise _too_deep(what)
    if isinstance(value, dict) and value:
        ends = "{}"
        members = [f"{dump_value(key)}: {dump_value(value[key], depth + 1, what)}" for key in sorted(value)]
    elif isinstance(value, list) and value:
        ends = "[]"
        members = [dump_value(member, depth + 1, what) for member in value]
    else:
        return _scalar(value)
    outer = "\n" + "  " * depth
    return f"{ends[0]}{outer}  {f',{outer}  '.join(members)}{outer}{ends[1]}"


def dump_node(node: dict[str, Json], what: str = "The node") -> str:
    return dump_value(node, 0, what) + "\n"


def canonical_node(text: str, what: str = "The node") -> str:
    node = parse_node(text, what)
    _refuse_swelling(node, what)
    return dump_node(node, what)


_scalar = json.JSONEncoder(ensure_ascii=False).encode


def _refuse_swelling(node: Json, what: str) -> None:
    """Indenting can make a text sixty times its size, so the indents are counted before they are written."""
    level, size = [node], 0
    for depth in range(1, NODE_DEPTH + 1):
        holders = [
            value.values() if isinstance(value, dict) else value for value in level if isinstance(value, dict | list)
        ]
        if not holders:
            return
        if (size := size + sum(map(len, holders)) * (2 * depth + 2)) > PAGE_BYTES:
            raise TooLarge(f"{what} is over the limit of {PAGE_BYTES // MB} MB with one value a line. Split it.")
        level = list(chain.from_iterable(holders))


def _too_deep(what: str) -> TooLarge:
    return TooLarge(f"{what} is nested deeper than the limit of {NODE_DEPTH}. Flatten it.")


def mended_node(text: str) -> str:
    """The node as it is stored. Raises `InvalidInput` if more than its commas is wrong.

    Taking some lines of a node from one side and some from another can leave a comma too many or too few.
    """
    try:
        return canonical_node(text, "The result")
    except InvalidInput:
        lines = [line.rstrip().removesuffix(",") for line in text.split("\n") if line.strip()]
        mended = [
            line + ("" if line.endswith(("{", "[")) or after.lstrip().startswith(("}", "]")) else ",")
            for line, after in pairwise(lines)
        ]
        return canonical_node("\n".join(mended + lines[-1:]), "The result")
