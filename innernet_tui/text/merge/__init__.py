"""The three-way merge. docs/merging.md gives its rules.

`lines` settles what one side alone changed; `passage` cuts the rest into sentences for the `rules`; `moves`
carries edits after moved text; and `guards` turn edits that are wrong together back into conflicts.
"""

from innernet_tui.model.pages import Kind
from innernet_tui.model.regions import Merged, Region, Span
from innernet_tui.text.lines import ended
from innernet_tui.text.merge.build import Side, fused, spans, tidied, unchanged
from innernet_tui.text.merge.guards import guard
from innernet_tui.text.merge.ledger import cut, merge_ledger
from innernet_tui.text.merge.lines import merge_lines
from innernet_tui.text.merge.moves import follow_moves
from innernet_tui.text.merge.nodes import merge_node

__all__ = ["merge_node", "merge_page", "merge_text"]


def merge_page(kind: Kind, base: str, trunk: str, branch: str) -> Merged:
    return (merge_node if kind == "node" else merge_text)(base, trunk, branch)


def merge_text(base: str, trunk: str, branch: str) -> Merged:
    """Merge Markdown. `base` is empty when both sides added the page."""
    given = base, trunk, branch
    texts = list(map(ended, given))
    unended = [len(text) < len(whole) for text, whole in zip(given, texts, strict=True)]
    if len(set(texts)) == 3 and (parts := cut(*texts)):
        regions = tidied(_merge_prose(*(part.body for part in parts)) + merge_ledger(*parts, _merge_prose))
    else:
        regions = _merge_prose(*texts)
    return Merged(tuple(_without_added_ends(regions, given, unended) if any(unended) else regions))


def _merge_prose(base: str, trunk: str, branch: str) -> list[Region]:
    regions = tidied(merge_lines(base, trunk, branch))
    if base != trunk != branch != base:
        pages: dict[Side, str] = {"trunk": trunk, "branch": branch}
        follow_moves(regions, base, pages)
        guard(regions, pages)
    return regions


def _without_added_ends(regions: list[Region], given: tuple[str, ...], unended: list[bool]) -> list[Region]:
    """Take back the final line feeds that were added for the merge. Having one merges like any other change."""
    start = len(regions) - 1
    while start and not (all(regions[start][1:4]) and (regions[start].result or regions[start].state == "conflict")):
        start -= 1
    kept, tail = regions[:start], regions[start:]
    if tail[0].state == "unchanged":
        above, feed, line = tail[0].base[:-1].rpartition("\n")
        kept.append(unchanged(above + feed))
        tail[0] = unchanged(line + "\n")
    last = fused(tail, "the edits touch different lines")
    base, trunk, branch = (text[: len(text) - lacks] for text, lacks in zip(last[1:4], unended, strict=True))
    result = last.result
    if result and (unended[2] if unended[0] == unended[1] else unended[1]):
        result = spans([*result[:-1], Span(result[-1].text.removesuffix("\n"), result[-1].origin)])
    state = "clean" if last.state == "unchanged" and not base == trunk == branch else last.state
    return tidied([*kept, Region(state, base, trunk, branch, result, last.why, last.link)])
