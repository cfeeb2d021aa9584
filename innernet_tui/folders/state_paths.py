"""Where folders' links and records are kept. Every command looks there, so this imports little."""

import os
from hashlib import sha256
from pathlib import Path

import platformdirs


def state_folder() -> Path:
    return platformdirs.user_state_path("innernet-tui", appauthor=False) / "folders"


def state_of(folder: Path) -> Path:
    """Where everything about one folder is kept."""
    return state_folder() / _hashed_name(os.path.normcase(folder.resolve()))


def record_path(folder: Path, location: str, slug: str) -> Path:
    return state_of(folder) / f"{_hashed_name(f'{location} {slug}')}.json"


def records_of(location: str, slug: str) -> list[Path]:
    """Every folder's record of this project."""
    return sorted(state_folder().glob(f"*/{record_path(Path(), location, slug).name}"))


def _hashed_name(text: str) -> str:
    return sha256(os.fsencode(text)).hexdigest()[:20]
