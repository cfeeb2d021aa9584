"""Reading, saving and renaming pages and nodes."""
