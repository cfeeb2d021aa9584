"""Who really sent a text, and whether a person has reviewed it. `engine/attribution.py` decides both."""

from dataclasses import field
from operator import not_
from typing import TypedDict

from innernet_tui.model.quick_dataclass import quick_dataclass

# `to_json` and pydantic both leave such a field out, so a person's text costs an agent no tokens for it.
ONLY_IF_SET = {"exclude_if": not_}


class Label(TypedDict, total=False):
    """The two fields, to pass as `**label`."""

    sender: str
    unreviewed: bool


@quick_dataclass
class Attributed:
    """Has a text. `sender` is set unless a person stands for it, and reads like "agent codex (unreviewed)"."""

    sender: str = field(default="", compare=False, repr=False, kw_only=True, metadata=ONLY_IF_SET)
    unreviewed: bool = field(default=False, compare=False, repr=False, kw_only=True, metadata=ONLY_IF_SET)

    @property
    def label(self) -> Label:
        return Label(sender=self.sender, unreviewed=self.unreviewed)
