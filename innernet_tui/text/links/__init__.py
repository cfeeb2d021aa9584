"""What a link means. `text/markdown/links.py` only finds where one is written.

| file | answers |
|---|---|
| `targets` | Which links does a page or node hold, and what path and anchor does each name? |
| `addresses` | Which other paths lead to a page, on a site or in a vault? |
| `resolve` | Which page is that, as GitHub, Obsidian or a site generator would find it? |
| `anchors` | Which line of that page? |
| `rewrite` | How is the link written once either page has another name? |
"""
