"""Folding with the user's own agent: a command that reads the question on standard input and prints its edits.

It runs on the user's machine, wherever the memory is. Commit text is untrusted, so the command starts in an empty
folder, with no shell, and with its tools off if it is a client that we know.
"""

import json
import os
import shlex
import shutil
import subprocess
import tempfile
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from innernet_tui.backend.captures import Captures
from innernet_tui.engine.folding.model_fold import INSTRUCTIONS, edits_in, question, quoted
from innernet_tui.errors import InvalidInput, Unavailable
from innernet_tui.model.captures import Folded

_LOOKED_BACK = 24  # the rules fold each capture as it arrives, so the agent also gets the newest that they have folded
_CLAUDE_TOOLS_OFF = ("--print", "--tools", "", "--strict-mcp-config", "--no-session-persistence")
_CODEX_FEATURES = "shell_tool view_image multi_agent goals apps plugins browser_use computer_use image_generation"


def fold_with_command(
    captures: Captures, command: str, timeout: float, diff_of: Callable[[str], str], *, is_typed: bool
) -> Folded:
    """The rules, and then the command. `diff_of` gives a commit's diff. `is_typed`: it is not from the settings."""
    done = captures.fold(model=False)
    after, read = captures.list(limit=1).total - max(done.captures, _LOOKED_BACK), 0
    try:
        arguments = _arguments(command, is_typed)
        while (given := captures.for_model(after=after)).captures:
            diffs = {capture.number: diff_of(capture.sha) for capture in given.captures if capture.sha}
            prompt = f"{INSTRUCTIONS}\n\n{question(given, diffs)}\n"
            edits = edits_in(_run(arguments, prompt, timeout)) if given.pages else []
            numbers = [capture.number for capture in given.captures]
            folded = captures.propose(numbers, [page.name for page in given.pages], edits)
            after, read = max(numbers), read + len(numbers)
            done = done.then(replace(folded, captures=read))
    except (Unavailable, InvalidInput) as error:
        raise type(error)(f"{error} (The rules folded the captures. Fold again to ask again.)") from None
    return done


def _arguments(command: str, is_typed: bool) -> list[str]:
    try:
        name, *rest = shlex.split(command.replace("\\", "\\\\") if os.name == "nt" else command)
    except ValueError:
        raise InvalidInput(f'{command!r} is not a command. Write it like "claude -p".') from None
    program = Path(name).expanduser()
    if program.name == name:
        # A relative folder on PATH would find a program in the repo.
        folders = [Path(folder) for folder in os.get_exec_path() if Path(folder).is_absolute()]
        found = next(filter(None, (shutil.which(str(folder / name)) for folder in folders)), None)
    elif program.is_absolute() or is_typed:
        found = shutil.which(str(program.absolute()))
    else:
        raise InvalidInput(f"The setting `with` names {name}, which would be a file in the repo. Give its full path.")
    if found is None:
        raise InvalidInput(f"There is no program {name!r} to run. Install it, or give its full path.")
    client = program.stem.lower()
    if client == "codex":
        return [found, *([] if {"exec", "e"} & set(rest) else ["exec"]), *rest, *_codex_tools_off(found)]
    return [found, *rest, *(_CLAUDE_TOOLS_OFF if client == "claude" else ())]


def _codex_tools_off(program: str) -> list[str]:
    """Codex has no one switch for this, and each of the user's MCP servers must be turned off by name."""
    try:
        servers = [server["name"] for server in json.loads(_run([program, "mcp", "list", "--json"], "", 60))]
    except (ValueError, LookupError, TypeError):
        servers = []
    settings = ['web_search="disabled"', *(f"features.{name}=false" for name in _CODEX_FEATURES.split())]
    settings += [f"mcp_servers.{name}.enabled=false" for name in servers]
    options = [word for setting in settings for word in ("-c", setting)]
    return ["--sandbox", "read-only", "--skip-git-repo-check", "--ephemeral", *options]


def _run(arguments: list[str], prompt: str, timeout: float) -> str:
    name = Path(arguments[0]).name
    # Nothing leads it back to the repo, or hands it the memory's key.
    hidden = ("GIT_", "INNERNET_", "OLDPWD")
    environment = {key: value for key, value in os.environ.items() if not key.startswith(hidden)}
    with tempfile.TemporaryDirectory(prefix="innernet-fold-", ignore_cleanup_errors=True) as folder:
        try:
            done = subprocess.run(
                arguments,
                input=prompt.encode(errors="replace"),
                capture_output=True,
                cwd=folder,
                env=environment | {"PWD": folder},
                timeout=timeout,
            )
        except subprocess.TimeoutExpired:
            raise Unavailable(f"{name} took more than {timeout:g} seconds. Raise `timeout` in fold.toml.") from None
        except OSError as error:
            raise Unavailable(f"Cannot run {name}: {error.strerror}.") from None
    reply = done.stdout.decode(errors="replace")
    if done.returncode:
        said = (done.stderr.decode(errors="replace").strip() or reply.strip())[-300:]
        raise Unavailable(f"{name} exited with {done.returncode}: {quoted(said) or 'it gave no reason.'}")
    return reply
