"""What differs between the systems that the tests run on."""

import os
import shutil

import pytest

WINDOWS = os.name == "nt"

posix = pytest.mark.skipif(WINDOWS, reason="needs a POSIX shell, signals, devices, links or file modes")
needs_git = pytest.mark.skipif(not shutil.which("git"), reason="git is not installed")


def home_at(folder):
    """The variables that keep a process's settings, keys, drafts and store under `folder`."""
    return {
        "HOME": str(folder),
        "USERPROFILE": str(folder),
        "WIN_PD_OVERRIDE_LOCAL_APPDATA": str(folder / "local"),  # platformdirs reads no XDG variable on Windows
        **{f"XDG_{kind}_HOME": str(folder / kind.lower()) for kind in ("CONFIG", "DATA", "STATE", "CACHE")},
    }


def move_home(monkeypatch, folder):
    for name, value in home_at(folder).items():
        monkeypatch.setenv(name, value)
