"""Text on screen: documents describe lines, and one view wraps and styles those that are visible."""
