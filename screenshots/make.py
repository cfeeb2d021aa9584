"""`python -m screenshots.make` takes the pictures that the docs show, from the real app."""

import asyncio
from pathlib import Path

from screenshots.shots import SHOTS, take

_USUAL = (132, 38)
# A file's name, and the shot, size and look that it shows.
PICTURES = {
    "home": ("branch", _USUAL, "dark"),
    "review": ("review", _USUAL, "dark"),
}

if __name__ == "__main__":
    shots = {shot.name: shot for shot in SHOTS}
    for file, (name, size, look) in PICTURES.items():
        asyncio.run(take(shots[name], size, look, Path(__file__).with_name(f"{file}.png")))
