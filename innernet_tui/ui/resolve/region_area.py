"""The text area in which one choice's lines are edited."""

from innernet_tui.text.merge.rewrites import place_for
from innernet_tui.ui.kit.text_area import PageArea
from innernet_tui.ui.page_language import language_of
from innernet_tui.ui.resolve.resolver import Resolver


class RegionArea(PageArea):
    """Opens on the resolver's current choice, whose `text` it is given."""

    def __init__(self, resolver: Resolver, text: str) -> None:
        super().__init__(text.removesuffix("\n"), language_of(resolver.conflict.kind))
        self._before = text
        self.add_class("result")
        edit = resolver.small_edit
        blocks = resolver.blocks[resolver.span.start : resolver.span.stop]
        parts = [part for block in blocks for part in block.parts]
        if edit:
            self.border_title = "editing the rewrite · apply the marked edit"
            above = text[: place_for(edit, text)]
        elif any(part.undecided and part.typed is None for part in parts) and not resolver.conflict.is_removal:
            self.border_title = "editing · both sides are here: keep what you need"
            above = ""
        else:
            self.border_title = "editing"
            above = "".join(part.text for part in parts[: resolver.at.part])
        self.start = (above.count("\n"), len(above.rpartition("\n")[2]))

    @property
    def typed(self) -> str | None:
        """The text, if it differs from what it started with."""
        text = self.exact_text
        if text == self._before.removesuffix("\n"):
            return None
        return text + "\n" if text and (self._before.endswith("\n") or not self._before) else text
