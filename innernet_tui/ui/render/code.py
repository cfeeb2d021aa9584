"""Fenced code, highlighted by its language. A lexer takes longer to load than a key may, so a thread loads it."""

import re
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import TYPE_CHECKING

from innernet_tui.ui.render.lines import Mark

if TYPE_CHECKING:
    from pygments.lexer import Lexer

LOAD_SECONDS = 0.02  # between looks at whether a lexer has come
_LONGEST_BLOCK, _LONGEST_LINE = 2500, 400  # characters; a longer block is read a line at a time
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
_LOADER = ThreadPoolExecutor(1, "lexers")

asked: set[str] = set()
lexers: "dict[str, Lexer | None]" = {}
"""A view that painted while this had fewer languages than were `asked` for must paint again."""


@dataclass(frozen=True)
class Code:
    """The syntax of one fenced block. `info` follows its opening fence, and `body` is its lines."""

    info: str
    body: str

    def __call__(self, text: str) -> list[Mark]:
        if text.lstrip().startswith(("```", "~~~")):
            return [(0, len(text), "muted")]
        language = found[0].lower() if (found := _LANGUAGE.search(self.info)) else ""
        if language and language not in lexers:
            if language not in asked:
                asked.add(language)
                _LOADER.submit(_load, language)
            return []
        if not (lexer := lexers.get(language)):
            return [(0, len(text), "code")]
        # Strings and comments run over lines. But the line may not be the block's own: a merge weaves new ones.
        if len(self.body) <= _LONGEST_BLOCK and text in (block := _lexed(lexer, self.body)):
            return block[text]
        return _lexed(lexer, text[:_LONGEST_LINE]).get(text[:_LONGEST_LINE], [])


def _load(language: str) -> None:
    from pygments.lexers import get_lexer_by_name

    lexer = None
    with suppress(Exception):  # there is no such language, or it is a broken plugin's
        lexer = get_lexer_by_name(language)
    lexers[language] = lexer


@lru_cache(512)
def _lexed(lexer: "Lexer", text: str) -> dict[str, list[Mark]]:
    """Each line's marks, by its text."""
    marks: list[list[Mark]] = [[]]
    at = 0
    for _, token, value in lexer.get_tokens_unprocessed(text + "\n"):
        role = _role(token)
        for number, piece in enumerate(value.split("\n")):
            if number:
                marks.append([])
                at = 0
            if role and piece:
                marks[-1].append((at, at + len(piece), role))
            at += len(piece)
    return dict(zip(text.split("\n"), marks, strict=False))


@cache
def _role(token: tuple[str, ...]) -> str:
    return _ROLES.get(".".join(token[:2])) or _ROLES.get("".join(token[:1]), "")
