"""The files that `init` puts in the work tree. Each change is worked out before any is made."""

import json
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from innernet_tui.connect.connection_file import LINK_FILE
from innernet_tui.errors import InvalidInput, Refused
from innernet_tui.folders.atomic_write import replacing
from innernet_tui.repo import hook_files, hooks
from innernet_tui.repo.clone import FOLDER, LOG
from innernet_tui.repo.symlinks import followed
from innernet_tui.text.decoding import decode, decode_with_format

FileChanges = dict[Path, bytes | None]  # None removes the file

_BEGIN, _END = "<!-- innernet:begin -->", "<!-- innernet:end -->"
_IMPORT = "@AGENTS.md"
_FOR_AGENTS = """## Project memory

This repo's memory is the innernet project `{slug}`, {place}.
Every commit is captured into it, so say why in your commit messages.
Reach it over MCP (`innernet-tui mcp`) or from the command line:

| when | MCP tool | command |
|---|---|---|
| you start: what the last session left | `innernet_handoff_read` | `innernet-tui handoff read` |
| before a task: the current picture | `innernet_context` | `innernet-tui context "what you will do"` |
| you learn or decide something | `innernet_capture` | `innernet-tui capture "pricing: usage-based"` |
| part of a page is wrong | `innernet_edit` | `innernet-tui supersede PAGE OLD NEW` |
| a page is missing | `innernet_save_context` | `innernet-tui save PAGE FILE` |
| you stop | `innernet_handoff_write` | `innernet-tui handoff write "..."` |

A page's body states the present; what is superseded goes under `## history`.
Before you end a session, leave a handoff: what is done, what is next, and what is in the way."""


def to_link(root: Path, slug: str, server: str | None, *, write_link: bool, own_hooks: bool) -> FileChanges:
    """With `own_hooks`, git will run the committed hooks, so they are made exactly ours."""
    _require_real_folders(root)
    changes: FileChanges = {}
    if write_link:
        link = {"slug": slug} | ({"server": server} if server else {})
        changes[root / LINK_FILE] = (json.dumps(link, indent=2, ensure_ascii=False) + "\n").encode()
    for hook in hooks.HOOKS:
        file = root / hooks.SHARED / hook
        # Committed from Windows, a hook is not executable.
        if not file.exists() or (
            own_hooks and not (hook_files.line_for(hook) in file.read_bytes() and hook_files.can_run(file))
        ):
            changes[file] = hooks.shared_hook(hook)
    changes |= edited(root, f"{FOLDER}/.gitignore", lambda text: text if LOG in text.split() else f"{LOG}\n{text}")
    place = f"on {server}" if server else "in its owner's local store"
    changes |= edited(root, "AGENTS.md", lambda text: _with_block(text, _FOR_AGENTS.format(slug=slug, place=place)))
    if followed(root, "CLAUDE.md") != followed(root, "AGENTS.md"):
        changes |= edited(root, "CLAUDE.md", lambda text: text if _imports(text) else _with_block(text, _IMPORT))
    return changes


def to_unlink(root: Path) -> FileChanges:
    _require_real_folders(root)
    ours = [root / LINK_FILE, root / FOLDER / LOG, *(root / hooks.SHARED / hook for hook in hooks.HOOKS)]
    changes: FileChanges = {
        file: None
        for file in ours
        if file.is_file()
        and (file.name not in hooks.HOOKS or file.read_bytes().replace(b"\r", b"") == hooks.shared_hook(file.name))
    }
    changes |= edited(root, f"{FOLDER}/.gitignore", lambda text: text.replace(f"{LOG}\n", ""))
    return changes | edited(root, "AGENTS.md", without_block) | edited(root, "CLAUDE.md", without_block)


def apply(root: Path, changes: FileChanges) -> list[str]:
    """Make the changes, and return their paths from the root."""
    for file, data in changes.items():
        if data is None:
            file.unlink()
            continue
        file.parent.mkdir(parents=True, exist_ok=True)
        with replacing(file) as stream:
            stream.write(data)
        if file.name in hooks.HOOKS:
            file.chmod(0o755)
    for folder in (hooks.SHARED, FOLDER):
        with suppress(OSError):
            (root / folder).rmdir()
    return [
        file.relative_to(root.resolve() if file.is_relative_to(root.resolve()) else root).as_posix() for file in changes
    ]


def _require_real_folders(root: Path) -> None:
    for folder in (root / FOLDER, root / hooks.SHARED):
        if folder.is_symlink() or folder.is_file():
            raise Refused(f"{folder} is not a plain folder. Move it out of the way, then try again.")


def edited(root: Path, name: str, edit: Callable[[str], str]) -> FileChanges:
    """The file keeps its encoding, its BOM and its line ends. An edit that leaves no text removes it."""
    file, text = _within(root, name), text_of(root, name)
    try:
        new_text = edit(text)
    except InvalidInput as error:
        raise InvalidInput(f"{file} {error}") from None
    if new_text == text:
        return {}
    return {file: decode_with_format(_bytes_of(file))[1].encode(new_text) if new_text else None}


def text_of(root: Path, name: str) -> str:
    """A file's text with LF line ends, or "" if there is no such file."""
    file = _within(root, name)
    data = _bytes_of(file)
    text, line_end = decode(data, str(file)), decode_with_format(data)[1].line_end
    return text.replace(line_end, "\n") if line_end else text


def _within(root: Path, name: str) -> Path:
    file = followed(root, name)
    if file is None:
        raise Refused(f"{root / name} is a symlink that leads out of the work tree. Make it a file, then try again.")
    return file


def _bytes_of(file: Path) -> bytes:
    return file.read_bytes() if file.exists() else b""


def _imports(text: str) -> bool:
    return bool(re.search(r"(?m)(?:^|\s)@(?:\./)?AGENTS\.md\b", text))


def _block_in(text: str) -> tuple[int, int] | None:
    begins, ends = ([found.start() for found in re.finditer(rf"(?m)^{mark}", text)] for mark in (_BEGIN, _END))
    if not begins and not ends:
        return None
    if len(begins) != 1 or len(ends) != 1 or ends < begins:
        raise InvalidInput(f"should have one {_BEGIN} and then one {_END}. Put that right, or remove both.")
    return begins[0], ends[0] + len(_END)


def _with_block(text: str, body: str) -> str:
    block = f"{_BEGIN}\n{body}\n{_END}"
    if span := _block_in(text):
        return text[: span[0]] + block + text[span[1] :]
    # A file with no final line end stays one, so that taking the block out gives the same bytes back.
    if text and not text.endswith("\n"):
        return f"{text}\n\n{block}"
    return f"{text}\n{block}\n" if text else f"{block}\n"


def without_block(text: str) -> str:
    span = _block_in(text)
    if span is None:
        return text
    above, below = text[: span[0]], text[span[1] :]
    return above.removesuffix("\n").removesuffix("\n") + below if above else below.removeprefix("\n")
