"""How the panes share the height of the screen."""

from collections.abc import Sequence

ROOMY = 34  # below this height the panes share edges, and only the focused one grows and has a frame of its own


def pane_heights(height: int, rows: Sequence[int], leader: int) -> list[int]:
    """Each pane's height with its frame, for panes that hold so many `rows`. Every heading shows if it can."""
    panes = range(len(rows))
    roomy = height >= ROOMY
    frames = [2 if roomy or pane in (leader, panes[-1]) else 1 for pane in panes]
    spare = height - sum(frames)
    if spare < 1:
        return [height if pane == leader else 0 for pane in panes]
    weights = [1 if roomy or pane != leader else 3 for pane in panes]
    if leader != 0:
        rows = [min(rows[0], 3 if roomy else 1), *rows[1:]]  # projects are seldom switched
    given = [0 for _ in panes]
    for _ in range(spare):
        hungry = [pane for pane in panes if given[pane] < max(rows[pane], 1)] or panes[1:]
        given[min(hungry, key=lambda pane: (given[pane] / weights[pane], -weights[pane]))] += 1
    return [frame + inside for frame, inside in zip(frames, given, strict=True)]
