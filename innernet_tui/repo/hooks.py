"""Getting git to run our hook script, in a way that hook managers leave alone.

Git LFS, lefthook and pre-commit each want `post-commit` and its like for themselves. So there are three ways:

- "config": `hook.NAME.command` in the clone's config, which newer gits run beside the hook files.
- "refs": the one file `reference-transaction`, which no manager wants. It is for an older git with a manager, as git
  runs it for every ref that a fetch moves.
- "files": a line in each of `HOOKS`.
"""

import re
import shlex
import shutil
import sys
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

from innernet_tui.errors import Refused
from innernet_tui.folders.asking_git import Git
from innernet_tui.repo import hook_files
from innernet_tui.repo.clone import FOLDER, Clone
from innernet_tui.repo.hook_files import REF_HOOK

HOOKS = ("post-commit", "post-merge", "post-rewrite", "post-applypatch")
SHARED = f"{FOLDER}/hooks"

_WAYS = ("config", "refs", "files")
_MANAGERS = ("git-lfs", "lefthook", "pre-commit")
_MANAGERS_FILES = ("*lefthook*.y*ml", "*lefthook*.toml", ".pre-commit-config.yaml", ".lfsconfig")
_FIRST_GIT_WITH_REF_HOOK = (2, 28)
# Git adds the hook's arguments to the end of the command, so it ends in a call. Only a worktree needs to ask git.
_CONFIG_COMMAND = (
    "tell() {{ (hook={hook} innernet=.git/innernet; "
    '[ -d "$innernet" ] || innernet="$(git rev-parse --git-common-dir)/innernet"; '
    '. "$innernet/hook.sh") {quietly}; }}; tell'
)


class HookStatus(NamedTuple):
    """`folder` is where git looks for hook files. If it is not `ours` to change, the user adds the `missing` lines.

    `through` says how git calls us, once none is missing.
    """

    folder: Path
    ours: bool
    missing: tuple[str, ...]
    through: str


def shared_hook(hook: str) -> bytes:
    about = b"# Tells the memory of new commits, in a clone where `innernet-tui init` has run. It never fails.\n"
    return hook_files.SHEBANG + about + hook_files.line_for(hook)


def script() -> bytes:
    """The text of this clone's `hook.sh`.

    It names Python and `nice` by their full paths, as a graphical git client's PATH may have neither. `-P` stops
    Python from importing anything from the working directory.
    """
    nice = [found] if (found := shutil.which("nice")) and sys.platform != "win32" else []
    program = shlex.join([*nice, Path(sys.executable).as_posix(), "-P", "-m", "innernet_tui"])
    return _template().replace("@PROGRAM@", program).encode(errors="surrogateescape")


def fault_in_script(clone: Clone) -> str | None:
    """What is wrong with this clone's `hook.sh`. One from another release may still start that release's program."""
    file = clone.folder / "hook.sh"
    if not file.is_file():
        return "The hook script is missing."
    before, _, after = _template().partition("@PROGRAM@")
    text = file.read_bytes().decode(errors="surrogateescape")
    if not (text.startswith(before) and text.endswith(after)):
        return "The hook script is from another release of innernet-tui."
    command = shlex.split(text.removeprefix(before).removesuffix(after))
    if "-P" not in command or not all(Path(program).exists() for program in command[: command.index("-P")]):
        return "The hook script starts a Python that is gone."
    return None


def _template() -> str:
    return (files(__package__) / "hook.sh").read_text("utf-8")


def inspect(clone: Clone) -> HookStatus:
    default = clone.git.folder / "hooks"
    folder = clone.root / Git(clone.root).run("rev-parse", "--git-path", "hooks").rstrip("\n")
    ours = not default.is_symlink() and folder.resolve() == default
    if _in_config(clone) == HOOKS and _runs_config_hooks(clone):
        return HookStatus(folder, ours, (), f"{', '.join(HOOKS)} in git's config")
    if hook_files.calls_us(folder, REF_HOOK):
        return HookStatus(folder, ours, (), f"{REF_HOOK} in {folder}")
    missing = tuple(hook for hook in HOOKS if not hook_files.calls_us(folder, hook))
    return HookStatus(folder, ours, missing, f"{', '.join(HOOKS)} in {folder}")


def install(clone: Clone) -> bool:
    """Use the best way, and take out any other. Returns whether anything changed."""
    changed = hook_files.write(clone.folder / "hook.sh", script())
    found = inspect(clone)
    way = _best_way(clone, found)
    wanted = {"config": (), "refs": (REF_HOOK,), "files": HOOKS}[way]
    unwanted = tuple(hook for hook in (*HOOKS, REF_HOOK) if hook not in wanted)
    changed |= hook_files.remove_lines(clone.git.folder / "hooks", unwanted)
    changed |= _set_config_hooks(clone, HOOKS if way == "config" else ())
    for hook in wanted if found.ours else ():
        if not hook_files.calls_us(found.folder, hook):
            found.folder.mkdir(exist_ok=True)
            hook_files.add_line(found.folder / hook)
            changed = True
    return changed


def require_no_other_hooks(clone: Clone) -> None:
    """Before `core.hooksPath` is pointed at the committed folder, which turns off every hook elsewhere."""
    found = inspect(clone)
    if found.folder == clone.root / SHARED:
        return
    way_out = "Run `innernet-tui init` without --hooks-path."
    if not found.ours:
        raise Refused(f"This repo already has its hooks in {found.folder}, and they would stop running. {way_out}")
    hooks = (file for file in sorted(found.folder.glob("*")) if file.is_file() and file.suffix != ".sample")
    others = [file.name for file in hooks if hook_files.is_anothers(file)]
    if others:
        raise Refused(f"--hooks-path would turn off {', '.join(others)} in {found.folder}. {way_out}")


def use_shared(clone: Clone) -> bool:
    if clone.git.ask("config", "core.hooksPath") == SHARED:
        return False
    uninstall(clone)
    clone.git.run("config", "--local", "core.hooksPath", SHARED)
    return True


def uninstall(clone: Clone) -> None:
    if clone.git.ask("config", "--local", "core.hooksPath") == SHARED:
        clone.git.run("config", "--local", "--unset", "core.hooksPath")
    hook_files.remove_lines(clone.git.folder / "hooks", (*HOOKS, REF_HOOK))
    _set_config_hooks(clone, ())


def _best_way(clone: Clone, found: HookStatus) -> str:
    if not found.ours and all(hook_files.calls_us(found.folder, hook) for hook in HOOKS):
        return "files"  # the committed hooks, or lines that the user has added to their own
    chosen = clone.git.ask("config", "innernet.hooks")  # for a graphical client whose own git is older
    if chosen in _WAYS:
        return chosen
    if _runs_config_hooks(clone):
        return "config"
    version = tuple(map(int, re.findall(r"\d+", clone.git.ask("version"))[:2]))
    is_free = found.ours and version >= _FIRST_GIT_WITH_REF_HOOK and not hook_files.is_anothers(found.folder / REF_HOOK)
    return "refs" if is_free and _has_a_manager(clone.root) else "files"


def _has_a_manager(root: Path) -> bool:
    return any(map(shutil.which, _MANAGERS)) or any(any(root.glob(pattern)) for pattern in _MANAGERS_FILES)


def _runs_config_hooks(clone: Clone) -> bool:
    probe = ("-c", "hook.innernet-probe.event=post-commit", "-c", "hook.innernet-probe.command=:")
    return "innernet-probe" in clone.git.ask(*probe, "hook", "list", "post-commit")


def _in_config(clone: Clone) -> tuple[str, ...]:
    names = clone.git.ask("config", "--local", "--name-only", "--get-regexp", r"^hook\.innernet-").split()
    return tuple(hook for hook in HOOKS if f"hook.innernet-{hook}.event" in names)


def _set_config_hooks(clone: Clone, wanted: tuple[str, ...]) -> bool:
    present = _in_config(clone)
    for hook in HOOKS:
        section = f"hook.innernet-{hook}"
        if hook in wanted and hook not in present:
            command = _CONFIG_COMMAND.format(hook=hook, quietly=hook_files.QUIETLY)
            clone.git.run("config", "--local", f"{section}.command", command)
            clone.git.run("config", "--local", f"{section}.event", hook)
        elif hook in present and hook not in wanted:
            clone.git.run("config", "--local", "--remove-section", section)
    return present != wanted
