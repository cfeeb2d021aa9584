"""The log, blame, the full ledger and undo."""
