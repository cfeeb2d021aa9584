"""The help screen and the command palette, both made from the table of keys."""
