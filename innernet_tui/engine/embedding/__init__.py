"""Matching by meaning: an optional extra that `innernet-tui embed` turns on for a project.

Only `model` imports its libraries, and it is loaded only for such a project.
"""

from __future__ import annotations

import os
from pathlib import Path
from typing import TYPE_CHECKING

import platformdirs

from innernet_tui.errors import Unavailable

if TYPE_CHECKING:
    from innernet_tui.engine.embedding.model import Model


def model_folder() -> Path:
    if chosen := os.environ.get("INNERNET_EMBED_MODEL"):
        return Path(chosen).expanduser()
    return platformdirs.user_data_path("innernet-tui", appauthor=False) / "all-MiniLM-L6-v2"


def load_model(*, download: bool = False) -> Model:
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # onnxruntime reports to its maker unless this is set before it loads
    try:
        from innernet_tui.engine.embedding import model

        if download:
            model.download(model_folder())
    except ImportError as error:
        raise Unavailable(
            f"Matching by meaning needs {error.name}, which is not installed. "
            "Install innernet-tui with its `embed` extra."
        ) from None
    return model.load(model_folder())
