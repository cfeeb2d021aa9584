"""Writing pages, nodes and handoffs, so that no text is ever lost."""
