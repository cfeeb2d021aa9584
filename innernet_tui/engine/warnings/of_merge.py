"""All the warnings for one branch."""

from collections.abc import Sequence

from innernet_tui.engine.links.mentions import Mentions
from innernet_tui.engine.store.chains import Chain
from innernet_tui.engine.warnings.dead_links import dead_links
from innernet_tui.engine.warnings.findings import not_dismissed
from innernet_tui.engine.warnings.large_removals import large_removals
from innernet_tui.engine.warnings.sides import MergeSides, ThreeWay
from innernet_tui.engine.warnings.stale_values import StaleValues
from innernet_tui.model.links import PageWarning


def merge_warnings(mentions: Mentions, branch: Chain, changes: Sequence[ThreeWay]) -> tuple[PageWarning, ...]:
    if not changes:
        return ()
    sides = MergeSides(mentions, branch, changes)
    return not_dismissed(mentions.tx, [*dead_links(sides), *StaleValues(sides).warnings(), *large_removals(sides)])
