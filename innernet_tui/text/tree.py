"""Pages' names as a tree, in which each `/` is a folder."""

from collections.abc import Callable, Iterable, Sequence

from innernet_tui.model.pages import PageEntry
from innernet_tui.text.names import name_key


def folders_of(name: str) -> list[str]:
    """`a/b/c` is in `a/` and in `a/b/`."""
    return [name[: index + 1] for index, character in enumerate(name[:-1]) if character == "/"]


def order_of(entry: PageEntry) -> str:
    """Pages come before nodes, and each in name order."""
    return f"{entry.kind[0]}:{name_key(entry.name)}"


def tree_rows(after: Callable[[str], Sequence[PageEntry]], opened: Iterable[str]) -> list[PageEntry]:
    """The rows that show while these folders are open. A folder's row has a name that ends in `/`, and no version.

    `after` gives the next few pages past a place in `order_of`. What is inside a closed folder is jumped over.
    """
    open_keys = {name_key(folder) for folder in opened}
    rows: list[PageEntry] = []
    listed: set[str] = set()
    place = ""
    while entries := after(place):
        for entry in entries:
            if order_of(entry) <= place:
                continue
            place = order_of(entry)
            for folder in folders_of(entry.name) if entry.kind == "dimension" else ():
                key = name_key(folder)
                if key not in listed:
                    listed.add(key)
                    rows.append(PageEntry(folder, "dimension", ""))
                if key not in open_keys:
                    place = f"d:{key}\U0010ffff"
                    break
            else:
                rows.append(entry)
    return rows
