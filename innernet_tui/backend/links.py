"""Links between pages, and what a merge would break."""

from typing import Protocol


class Links(Protocol):
    pass
