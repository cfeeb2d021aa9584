"""How a client starts us, and how to tell a command that we wrote from one that a person did."""

import re
import shlex
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple

import platformdirs

PROGRAM = "innernet-tui"

_AS_A_MODULE = ("-P", "-m", "innernet_tui")
_OPTIONS_THAT_WE_WRITE = ((), ("--project",), ("--project", "--db"), ("--project", "--remote"))


class Launch(NamedTuple):
    """The program, and the options that name the memory."""

    program: tuple[str, ...]
    options: tuple[str, ...]

    @property
    def server(self) -> list[str]:
        return [*self.program, "mcp", *self.options]

    def hook(self, client: str) -> str:
        return shlex.join([*self.program, "agent", "brief", "--client", client, *self.options])


def launch_of_hook(client: str, command: str) -> Launch | None:
    """None unless the command is, letter for letter, one that `Launch.hook` gives."""
    try:
        launch = _launch_around(shlex.split(command), ("agent", "brief", "--client", client))
    except ValueError:  # a quote is left open
        return None
    return launch if launch and launch.hook(client) == command else None


def launch_of_server(entry: object) -> Launch | None:
    if not isinstance(entry, dict) or not isinstance(entry.get("args"), list):
        return None
    return _launch_around([str(word) for word in (entry.get("command"), *entry["args"])], ("mcp",))


def _launch_around(words: Sequence[str], command: tuple[str, ...]) -> Launch | None:
    if tuple(words[1:4]) == _AS_A_MODULE:
        program = tuple(words[:4])
    elif words and PurePosixPath(words[0]).stem.lower() == PROGRAM:
        program = (words[0],)
    else:
        return None
    rest = tuple(words[len(program) :])
    options = rest[len(command) :]
    is_ours = rest[: len(command)] == command and options[::2] in _OPTIONS_THAT_WE_WRITE
    return Launch(program, options) if is_ours else None


def this_program() -> tuple[str, ...]:
    """The bare name works for teammates too. But a client may not have a virtual environment's folder on its PATH."""
    found = shutil.which(PROGRAM)
    if found and not (Path(found).resolve().parent == Path(found).parent and _is_in_a_venv(Path(found))):
        return (PROGRAM,)
    script = shutil.which(PROGRAM, path=str(Path(sys.executable).parent))
    return (Path(script).as_posix(),) if script else (Path(sys.executable).as_posix(), *_AS_A_MODULE)


def _is_in_a_venv(program: Path) -> bool:
    return (program.parent.parent / "pyvenv.cfg").exists()


def warning_of_a_cache(program: str, then: str) -> str | None:
    """Under `uvx` or `pipx run`, the path that we would record is in a cache. `then` is what follows its clearing."""
    if not Path(program).is_absolute():
        return None
    # uv tags every environment as a cache too, so only the folders above it count.
    for folder in Path(program).parents[2:]:
        is_uvs = re.fullmatch(r"(?:archive|environments)-v\d+", folder.name)
        if is_uvs or folder == platformdirs.user_cache_path() or (folder / "CACHEDIR.TAG").exists():
            return (
                f"{program} is in a cache, and will not last. Once that is cleared, {then}. "
                f"Install it for good, as with `uv tool install {PROGRAM}`, and run this again."
            )
    return None
