"""Fenced code, in its language's colours. No key waits for them: they follow a moment later."""

import asyncio
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from typing import TYPE_CHECKING

from innernet_tui.text.markdown.line_shapes import is_fence
from innernet_tui.ui.kit.documents.lines import Mark

if TYPE_CHECKING:
    from pygments.lexer import Lexer

_PAUSE_SECONDS = 0.005  # for the key's own frame to reach the terminal
_LONGEST_BLOCK, _LONGEST_LINE = 20_000, 400  # characters; a longer block is read a line at a time
_KEPT_LINES = 20_000
_LANGUAGE = re.compile(r"[\w+#-]{1,30}")
_ROLES = {
    "Comment": "muted",
    "Generic.Deleted": "removed",
    "Generic.Inserted": "added",
    "Generic.Prompt": "muted",
    "Keyword": "keyword",
    "Literal.Number": "number",
    "Literal.String": "string",
    "Name.Attribute": "builtin",
    "Name.Builtin": "builtin",
    "Name.Class": "key",
    "Name.Decorator": "builtin",
    "Name.Function": "key",
    "Name.Tag": "key",
    "Name.Variable": "builtin",
    "Operator.Word": "keyword",
}

Text = tuple[str, str]  # a language, and a block or a line in it
_wanted: set[Text] = set()
_blocks_read: set[Text] = set()
_marks: dict[Text, list[Mark]] = {}
_lexers: "dict[str, Lexer | None]" = {}


@dataclass(frozen=True)
class Code:
    """The syntax of one fenced block: its opening `fence`, and its lines."""

    fence: str
    body: str

    @cached_property
    def _language(self) -> str:
        return found[0].lower() if (found := _LANGUAGE.search(self.fence)) else ""

    def __call__(self, text: str, *, at_once: bool = False) -> list[Mark]:
        """A line that is being typed is read `at_once`, or it would blink at each key."""
        language = self._language
        if is_fence(text):
            return [(0, len(text), "muted")]
        if not language or not _lexers.get(language, True):
            return [(0, len(text), "code")]
        line, block = (language, text), (language, self.body)
        if at_once and language in _lexers and line not in _marks:
            _read([line])
        # Strings and comments run over lines. But a line may not be the block's own: a merge weaves new ones.
        if len(self.body) <= _LONGEST_BLOCK and block not in _blocks_read:
            _wanted.add(block)
        elif line not in _marks:
            _wanted.add(line)
        return _marks.get(line, [])


def when_coloured(paint_again: Callable[[], None]) -> None:
    """Call this after painting. If any code went without its colours, a thread reads it."""

    def start() -> None:
        loop.run_in_executor(None, _read, texts).add_done_callback(finish)

    def finish(_: object) -> None:
        _wanted.difference_update(texts)
        paint_again()

    if texts := list(_wanted):
        loop = asyncio.get_running_loop()
        loop.call_later(_PAUSE_SECONDS, start)


def _read(texts: list[Text]) -> None:
    from pygments.lexers import get_lexer_by_name

    if len(_marks) + len(_blocks_read) > _KEPT_LINES:
        _blocks_read.clear()
        _marks.clear()
    for language, text in texts:
        lines = text.split("\n")
        if (language, text) in _blocks_read and (language, lines[0]) in _marks:
            continue
        try:
            lexer = _lexers[language] = _lexers.get(language) or get_lexer_by_name(language)
            _marks.update(zip(((language, line) for line in lines), _lexed(lexer, lines), strict=True))
        except Exception:  # there is no such language, or its lexer has a fault
            _lexers[language] = None
        _blocks_read.add((language, text))


def _lexed(lexer: "Lexer", lines: list[str]) -> list[list[Mark]]:
    marks: list[list[Mark]] = [[] for _ in range(len(lines) + 1)]
    number = at = 0
    for _, token, value in lexer.get_tokens_unprocessed("".join(f"{line[:_LONGEST_LINE]}\n" for line in lines)):
        role = _role(token)
        for index, piece in enumerate(value.split("\n")):
            if index:
                number, at = min(number + 1, len(lines)), 0
            if role and piece:
                marks[number].append((at, at + len(piece), role))
            at += len(piece)
    return marks[:-1]


@cache
def _role(token: tuple[str, ...]) -> str:
    return _ROLES.get(".".join(token[:2])) or _ROLES.get("".join(token[:1]), "")
