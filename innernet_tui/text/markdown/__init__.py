"""The one reader of Markdown's structure.

| file | answers |
|---|---|
| `front_matter`, `properties` | Where does a page's `---` or `+++` block end, and what values does it hold? |
| `line_state` | Is this line code, a heading or prose, given the lines above it? The block rules are here. |
| `blocks` | Where are a whole page's code, comments and headings? |
| `headings` | What are its headings and sections? |
| `links` | What does it link to, and where is each target written? |
| `line_shapes` | What does a line look like by itself, with no page around it? |
| `notes` | Does this line open a site generator's note, and of what type? |
| `layout`, `tables`, `shown_text` | What does its reader see? |

It follows CommonMark, but is not built on markdown-it-py: every save looks for the ledger's heading, and that library
takes longer to import than a save takes to run. The tests check this reader against it. It differs on purpose in three
ways. Markdown between HTML tags such as `<details>` is read even with no blank line after the tag, so that code
there is still code. A no-break space may follow a heading's hashes. And the indented body of a note or a footnote is
prose.
"""
