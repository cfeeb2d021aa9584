"""Nodes merge key by key, in regions cut so that any choice of sides leaves valid JSON."""

from collections.abc import Iterator

from innernet_tui.errors import InvalidInput
from innernet_tui.model.regions import Merged, Region, Span
from innernet_tui.text.merge.fields import merge_strings
from innernet_tui.text.merge.regions import conflict, join_regions, merge_whole, proposed, tidied, uncontested
from innernet_tui.text.nodes import Json, dump_node, dump_value, parse_node

Object = dict[str, Json]


def merge_node(base: str, trunk: str, branch: str) -> Merged:
    """Text that is not a canonical node is merged as one whole."""
    whole = merge_whole(base, trunk, branch, "both changed this node")
    try:
        old, ours, theirs = (parse_node(text) if text else None for text in (base, trunk, branch))
    except InvalidInput:
        old = ours = theirs = None
    if ours is None or theirs is None or (base, trunk, branch) != tuple(map(_dumped, (old, ours, theirs))):
        return Merged(tuple(tidied([whole])))
    return Merged(tuple(tidied(_merge_object(old, ours, theirs, 0, "", "\n"))))


def _dumped(node: Object | None) -> str:
    return "" if node is None else dump_node(node)


def _merge_object(old: Object | None, ours: Object, theirs: Object, depth: int, head: str, tail: str) -> list[Region]:
    """The regions of an object that both sides have. `head` and `tail` are the text before and after it.

    Any key's region may be dropped, and the commas must still be right. So one key that every version has is the pivot:
    keys before it carry the comma after them, and keys after it the comma before them. With pivot b, the regions are
    `"a": 1,` and `"b": 2` and `, "c": 3`.
    """
    pivots = [key for key in sorted(ours) if key in theirs and (old is None or key in old)]
    if not pivots:
        return [_merge_as_one_region(old, ours, theirs, depth, head, tail)]
    pivot = max(pivots, key=lambda key: ours[key] == theirs[key])
    opening, closing = head + "{", "\n" + "  " * depth + "}" + tail
    regions = [merge_whole("" if old is None else opening, opening, opening, "")]
    for key in sorted({*(old or ()), *ours, *theirs}):
        regions += _merge_member(key, old or {}, ours, theirs, depth + 1, "," * (key > pivot), "," * (key < pivot))
    return [*regions, merge_whole("" if old is None else closing, closing, closing, "")]


def _merge_member(
    key: str, old: Object, ours: Object, theirs: Object, depth: int, lead: str, tail: str
) -> list[Region]:
    head = f"{lead}\n{'  ' * depth}{dump_value(key)}: "
    was, a, b = (head + dump_value(side[key], depth) + tail if key in side else "" for side in (old, ours, theirs))
    if region := uncontested(was, a, b):
        return [region]
    if not (a and b):
        return [conflict(was, a, b, _why(key, removed=True))]
    before, here, there = old.get(key), ours[key], theirs[key]
    if isinstance(here, dict) and isinstance(there, dict):
        if isinstance(before, dict):
            return _merge_object(before, here, there, depth, head, tail)
        if not was:
            return [join_regions(_merge_object(None, here, there, depth, head, tail), "the edits touch different keys")]
    elif (items := _merge_string_lists(before, here, there)) is not None:
        result = _spans_by_author(head + dump_value(items, depth) + tail, was, a, b)
        return [proposed(was, a, b, result, "the edits touch different items")]
    return [conflict(was, a, b, _why(key, removed=False))]


def _why(key: str, *, removed: bool) -> str:
    return f"one side removed {key!r}, which the other changed" if removed else f"both changed {key!r}"


def _merge_as_one_region(old: Object | None, ours: Object, theirs: Object, depth: int, head: str, tail: str) -> Region:
    """With no key in all three versions there is no safe place to cut, so the object is one region."""
    was, a, b = ("" if side is None else head + dump_value(side, depth) + tail for side in (old, ours, theirs))
    if region := uncontested(was, a, b):
        return region
    merged: Object = {}
    for key in sorted({*ours, *theirs}):
        before, here, there = ([side[key]] if key in side else [] for side in (old or {}, ours, theirs))
        if here != there and before not in (here, there):
            return conflict(was, a, b, _why(key, removed=not (here and there)))
        for value in there if here == before else here:
            merged[key] = value
    result = _spans_by_author(head + dump_value(merged, depth) + tail, was, a, b)
    return proposed(was, a, b, result, "the edits touch different keys")


def _merge_string_lists(*versions: Json) -> list[Json] | None:
    lists = [[item for item in value if isinstance(item, str)] if isinstance(value, list) else [] for value in versions]
    merged = merge_strings(*lists) if lists == list(versions) else None
    return None if merged is None else [*merged]


def _spans_by_author(result: str, *versions: str) -> Iterator[Span]:
    was, a, b = ({line.rstrip(",") for line in text.split("\n")} for text in versions)
    for n, line in enumerate(result.split("\n")):
        bare = line.rstrip(",")
        yield Span(
            "\n" * bool(n) + line,
            "base" if bare in was else "branch" if bare not in a else "both" if bare in b else "trunk",
        )
