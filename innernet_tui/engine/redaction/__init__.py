"""Taking a text out of all of a project's history: the one exception to the append-only log."""
