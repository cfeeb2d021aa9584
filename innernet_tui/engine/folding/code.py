"""Telling a page's code from its prose, since no fold edits code."""

import re

from innernet_tui.text.markdown.blocks import prose_only

# Code that is fenced by something other than Markdown: HTML, Jekyll and Hugo tags, and a span over several lines.
_OTHER_FENCES = re.compile(
    r"(?is)<(pre|code|script|style|textarea)\b.*?(?:</\1>|\Z)"
    r"|\{%-? *(highlight|raw|codeblock)\b.*?(?:\{%-? *end\2|\Z)"
    r"|\{\{[<%] *(highlight|code)\b.*?(?:\{\{[<%] */\3|\Z)"
    r"|(?m:^`{1,2}\n.*?^`{1,2}$)"
)
_SPANS = re.compile(r"`[^`\n]*`")


def outside_code(text: str) -> str:
    """The page with its code blocks and front matter turned into spaces. Offsets stay true."""
    prose = prose_only(text)
    # A tag that is only mentioned, as in "wrap it in `<pre>`", opens nothing.
    searched = _SPANS.sub(lambda span: " " * len(span[0]) if len(span[0]) > 2 else span[0], prose)
    parts, done = [], 0
    for code in _OTHER_FENCES.finditer(searched):
        parts += [prose[done : code.start()], re.sub(r"[^\n]", " ", code[0])]
        done = code.end()
    return "".join(parts) + prose[done:]


def has_same_code(before: str, after: str) -> bool:
    return _code_of(before) == _code_of(after)


def _code_of(text: str) -> str:
    return "".join(own for own, shown in zip(text, outside_code(text), strict=True) if own != shown)
