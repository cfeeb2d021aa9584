"""Past these, input is refused before any work is done."""

MB = 1024 * 1024

PAGE_BYTES = 5 * MB
PINNED_BYTES = 4000  # of a briefing, for all pinned pages together
MESSAGE_BYTES = 1 * MB  # a capture, a handoff, a commit message or a summary
PATH_BYTES = 2000  # of a file in a folder: PostgreSQL indexes no key much longer
REQUEST_BYTES = 50 * MB
NAME_CHARACTERS = 200
NODE_DEPTH = 64
LEDGER_LINES = 12
LIST_ROWS = 5000  # the most that one call returns; longer lists go on at `next`
