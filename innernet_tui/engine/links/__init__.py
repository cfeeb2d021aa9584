"""Links between a memory's pages: what each leads to, which lead to a page, and keeping them whole through renames."""
