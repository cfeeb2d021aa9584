"""Where the cells of a rendered table's row go."""

from innernet_tui.ui.kit.cells import cells, crop, fit, safe
from innernet_tui.ui.kit.documents.lines import Columns, Line


def fitted_cells(row: Columns, width: int, widths: list[int]) -> tuple[Line, ...]:
    """Numbers lean right. Where rows wrap, every other one is shaded, or they would run together."""
    assert row.table is not None
    shade = " block" if row.place == "odd" and row.table.wraps(width) else ""
    fitted = []
    for line, size, leans_right in zip(row.cells, widths, row.table.leans_right, strict=True):
        spare = size - cells(safe(line.text)) if leans_right and not line.fill else 0
        fitted.append(line._replace(role=line.role + shade, gutter=[(" " * spare, "")] if spare > 0 else ()))
    return tuple(fitted)


def stacked_cells(row: Columns, width: int) -> dict[int, Line]:
    """For a table that is too wide: each cell that has text, on a line of its own after its title."""
    assert row.table is not None
    if row.place in ("header", "rule"):
        return {0: Line(fill="─") if row.place == "rule" else Line(" · ".join(row.table.titles), role="strong")}
    room = min(max(cells(crop(title, width // 3)) for title in row.table.titles), width // 3)
    shade = "block" if row.place == "odd" else ""
    return {
        index: line._replace(gutter=[(fit(title, room) + "  ", "muted")], role=shade)
        for index, (title, line) in enumerate(zip(row.table.titles, row.cells, strict=True))
        if line.text or not index
    }
