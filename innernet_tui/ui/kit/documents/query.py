"""What a person typed to find in a document."""

import re

from innernet_tui.text.same_word import any_spelling


class Query:
    """It is plain text. Accents never count, and letter case counts only if it has a capital."""

    def __init__(self, typed: str) -> None:
        self.typed = typed
        self.pattern = re.compile(any_spelling(typed, keep_case=typed != typed.lower()))
        self._longest_word = re.compile(any_spelling(max(re.findall(r"[^\W_]+", typed), key=len, default="")))

    def is_in(self, text: str) -> bool:
        return self.pattern.search(text) is not None

    def may_show_in(self, markdown: str) -> bool:
        """Marks and line breaks may stand between the words of a match, so only the longest word is looked for."""
        return self._longest_word.search(markdown) is not None
