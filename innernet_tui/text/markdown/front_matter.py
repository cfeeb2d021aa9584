"""Front matter: YAML between `---` lines, or TOML between `+++` lines, at the very top of a page."""

import re

# The line that opens front matter, and the lines that may close it.
CLOSERS = {"---": ("---", "..."), "+++": ("+++",)}

# A page may also open with `---` as a horizontal rule. So YAML must start on the next line, or else with a `key:`.
_FRONT_MATTER = re.compile(
    r"""---[ \t\r]*\n (?=[\w"'\#{-] | \s*+[\w-]+:\s) (?:.*\n)*? (?:---|\.\.\.)[ \t\r]*(?:\n|\Z)
      | \+\+\+[ \t\r]*\n (?:.*\n)*? \+\+\+[ \t\r]*(?:\n|\Z)""",
    re.VERBOSE,
)


def front_matter_end(text: str) -> int:
    """The offset just past the line that closes the front matter, or 0 if there is none."""
    found = _FRONT_MATTER.match(text)
    return found.end() if found else 0
