"""The rows, in the table's order. A row is a function that takes a `Bench` and yields `Result`s."""

from benchmarks.bench import Row
from benchmarks.rows import (
    commands,
    context,
    folders,
    links,
    reads,
    repo,
    rest,
    review_shapes,
    scale,
    screen,
    screen_shapes,
    shapes,
    writes,
)

ROWS: dict[str, Row] = {
    "start": screen.start,
    "keys": screen.keys,
    "long-diff": screen.long_diff,
    "log-end": screen.log_end,
    "save": writes.save,
    "fork": writes.fork,
    "merge": writes.diff_and_merge,
    "history": reads.page_history,
    "search": reads.search,
    "context": context.beside_search,
    "links": links.links,
    "disk": reads.disk,
    "commands": commands.whole_commands,
    "rest": rest.rest,
    "status": folders.status,
    "watch": folders.watch,
    "git-history": folders.git_history,
    "hooks": repo.hooks,
    "fold": repo.fold,
    "shapes": shapes.shapes,
    "screen-shapes": screen_shapes.screen_shapes,
    "review-shapes": review_shapes.review_shapes,
    "scale": scale.scaled,
}
