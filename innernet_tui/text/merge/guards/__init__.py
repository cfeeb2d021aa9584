"""Guards find edits that are each fine but wrong together, and make conflicts of them.

A guard reads the whole merged page and changes nothing. It yields findings: the regions at fault, and the reason.
"""

from innernet_tui.model.regions import Region
from innernet_tui.text.merge.guards.leaning import leaning_edits
from innernet_tui.text.merge.guards.names import removed_name_used
from innernet_tui.text.merge.guards.repeats import filed_two_ways, moved_and_removed, moved_two_ways, repeated_text
from innernet_tui.text.merge.guards.rivals import rival_additions
from innernet_tui.text.merge.guards.structure import blank_line_filled, fence_left_open, list_form_changed
from innernet_tui.text.merge.guards.unchecked import UncheckedMerge
from innernet_tui.text.merge.regions import Side, group_regions

_GUARDS = (
    moved_two_ways,
    filed_two_ways,
    rival_additions,
    repeated_text,
    moved_and_removed,
    removed_name_used,
    leaning_edits,
    list_form_changed,
    blank_line_filled,
    fence_left_open,
)


def apply_guards(regions: list[Region], pages: dict[Side, str]) -> None:
    """Turn the regions of every finding into conflicts that take a side together. The first reason found is shown."""
    merge = UncheckedMerge(regions, pages)
    findings = [(list(found), why) for check in _GUARDS for found, why in check(merge)]
    if not findings:
        return
    group_regions(regions, [found for found, _ in findings])
    own_reasons: dict[int, str] = {}
    group_reasons: dict[int, str] = {}
    for found, reason in findings:
        for n in found:
            if regions[n].group:
                group_reasons.setdefault(regions[n].group, reason)
            else:
                own_reasons.setdefault(n, reason)
    for n, region in enumerate(regions):
        why = group_reasons.get(region.group) or own_reasons.get(n)
        if why and region.state != "conflict":
            regions[n] = region._replace(state="conflict", result=(), why=why)
