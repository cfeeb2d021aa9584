"""What `redact` found, and what it did."""

from innernet_tui.model.quick_dataclass import quick_dataclass


@quick_dataclass
class Occurrence:
    """`kind` is page, node, branch, capture, message, handoff, or a table beside the log, such as comments.

    `name` says which, and never holds the text itself. `count` is a page's versions, or a table's rows.
    """

    kind: str
    name: str
    count: int


@quick_dataclass
class Redaction:
    """`commit` records the redaction. It is None after a dry run, or if nothing was found.

    `commits` is how many get a new hash. `unreached` has a sentence for each place in the store that may still hold
    the text. `removes` names the store's copies from before a migration, which go.
    """

    found: tuple[Occurrence, ...]
    commits: int
    commit: str | None = None
    unreached: tuple[str, ...] = ()
    removes: tuple[str, ...] = ()
