"""What a link means. `text/markdown/links.py` only finds where one is written.

| file | answers |
|---|---|
| `targets` | Which links does a page or node hold, and what path and anchor does each name? |
| `resolve` | Which page is that, as GitHub and Obsidian would find it? |
| `anchors` | Which line of that page? |
| `rewrite` | How is the link written once either page has another name? |
"""
