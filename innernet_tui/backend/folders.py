"""What a memory keeps about the folders that are imported into it."""

from typing import Protocol


class Folders(Protocol):
    pass
