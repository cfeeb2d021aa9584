"""The three-way merge of a page. It is pure: three texts in, regions out. docs/merging.md gives its rules.

A Markdown page goes through these steps:

- `ledger` takes the dated history lines off the end, and merges them as a set.
- `passes` settles the lines that one side alone changed, and cuts the rest into blocks and sentences, by way of
  `tokens`, `words` and `word_edits`.
- `rules` settles each such `piece`, or leaves it as a conflict. It asks `containment` about edits that overlap, and
  `spelling` whether two words are one. `form` carries one side's form into the other's rewrite, `fields` settles
  stamps and tags, and `additions` takes over where both sides added text.
- `sorted_lists` puts both sides' new items in order.
- `moves` carries an edit to the place where the other side moved the text.
- `guards` turns edits that are wrong together back into conflicts.
- `removals` cuts a long removal down to the sections that the other side edited, and names the links that go.
- `wrappers` ties the two ends of a fence or an element together, and `choices` says which conflicts are asked as one.

`nodes` merges JSON. `markers` and `file_formats` serve git and outside editors. `both_sides` and
`combined_words` give what a person may choose for a conflict.
"""

from innernet_tui.model.pages import Kind
from innernet_tui.model.regions import Merged, Region, Span
from innernet_tui.text.lines import ended
from innernet_tui.text.merge.choices import number_choices
from innernet_tui.text.merge.guards import apply_guards
from innernet_tui.text.merge.ledger import merge_ledger, split_ledgers
from innernet_tui.text.merge.moves import follow_moves
from innernet_tui.text.merge.nodes import merge_node
from innernet_tui.text.merge.passes import merge_lines
from innernet_tui.text.merge.regions import DIFFERENT_LINES, Side, join_regions, spans, tidied, unchanged
from innernet_tui.text.merge.removals import name_dropped_targets, narrow_removals
from innernet_tui.text.merge.sorted_lists import keep_sorted
from innernet_tui.text.merge.wrappers import tie_wrappers

__all__ = ["merge_node", "merge_page", "merge_text"]


def merge_page(kind: Kind, base: str, trunk: str, branch: str) -> Merged:
    """Merge a page of either kind. The proposal is full when the result's `text` is not None."""
    return (merge_node if kind == "node" else merge_text)(base, trunk, branch)


def merge_text(base: str, trunk: str, branch: str) -> Merged:
    """Merge Markdown. `base` is empty when both sides added the page."""
    given = base, trunk, branch
    texts = list(map(ended, given))
    unended = [len(text) < len(whole) for text, whole in zip(given, texts, strict=True)]
    parts = split_ledgers(*texts) if len(set(texts)) == 3 else None
    if parts:
        regions = tidied(_merge_prose(*(part.body for part in parts)) + merge_ledger(*parts, _merge_prose))
    else:
        regions = _merge_prose(*texts)
    if any(unended):
        regions = _without_added_ends(regions, given, unended)
    tie_wrappers(regions)
    name_dropped_targets(regions)
    number_choices(regions)
    return Merged(tuple(regions))


def _merge_prose(base: str, trunk: str, branch: str) -> list[Region]:
    regions = tidied(merge_lines(base, trunk, branch))
    if base != trunk != branch != base:
        pages: dict[Side, str] = {"trunk": trunk, "branch": branch}
        keep_sorted(regions)
        follow_moves(regions, base, pages)
        apply_guards(regions, pages)
        regions = narrow_removals(regions, base, pages)
    return regions


def _without_added_ends(regions: list[Region], given: tuple[str, ...], unended: list[bool]) -> list[Region]:
    """Take back the final line feeds that were added to the texts for the merge.

    `unended` says which of base, trunk and branch had none. The result ends as the side that changed the ending does:
    base "a", trunk "A" and a branch that only added the line feed give "A" with a line feed.
    """
    # The last region may be empty on a side, so go back to one that has a line feed to take on every side.
    start = len(regions) - 1
    while start and not (all(regions[start][1:4]) and (regions[start].result or regions[start].state == "conflict")):
        start -= 1
    kept, tail = regions[:start], regions[start:]
    if tail[0].state == "unchanged":
        above, feed, line = tail[0].base[:-1].rpartition("\n")
        kept.append(unchanged(above + feed))
        tail[0] = unchanged(line + "\n")
    last = join_regions(tail, DIFFERENT_LINES)
    base, trunk, branch = (text[: len(text) - lacks] for text, lacks in zip(last[1:4], unended, strict=True))
    result = last.result
    base_unended, trunk_unended, branch_unended = unended
    result_unended = branch_unended if trunk_unended == base_unended else trunk_unended
    if result and result_unended:
        result = spans([*result[:-1], Span(result[-1].text.removesuffix("\n"), result[-1].origin)])
    state = "clean" if last.state == "unchanged" and not base == trunk == branch else last.state
    return tidied([*kept, Region(state, base, trunk, branch, result, last.why, last.group)])
