"""Links between pages, and what a merge would break."""
