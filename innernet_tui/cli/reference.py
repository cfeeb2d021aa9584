"""The reference in docs/commands.md, made from the commands: `python -m innernet_tui.cli.reference` rewrites it."""

from collections.abc import Iterator
from pathlib import Path

import click

from innernet_tui.cli.root import PROGRAM, SECTIONS, load, root

PAGE = Path("docs/commands.md")

_MARK = "<!-- The rest is made by `python -m innernet_tui.cli.reference`. -->\n"
_SHARED = ("db", "remote", "project", "as_json", "help")


def with_reference(page: str) -> str:
    """The page with everything below its mark made anew."""
    context = click.Context(root, info_name=PROGRAM)
    blocks = []
    for heading, names in SECTIONS.items():
        blocks += ["", f"## {heading}", "", "| command | does | options |", "|---|---|---|"]
        for name in names:
            blocks += _describe(click.Context(load(name), context, name))
    return page.partition(_MARK)[0] + _MARK + "\n".join(blocks) + "\n"


def _describe(context: click.Context) -> Iterator[str]:
    command = context.command
    if isinstance(command, click.Group):
        for name, member in sorted(command.commands.items()):
            yield from _describe(click.Context(member, context, name))
        return
    path = context.command_path.removeprefix(f"{PROGRAM} ")
    arguments = [piece for piece in command.collect_usage_pieces(context) if piece != "[OPTIONS]"]
    options = [one for one in command.params if isinstance(one, click.Option) and one.name not in _SHARED]
    flags = " ".join(f"`{max(option.opts, key=len)}`" for option in options if not option.hidden)
    usage = " ".join([path, *arguments]).replace("|", "\\|")
    yield f"| `{usage}` | {command.get_short_help_str(200)} | {flags} |"


if __name__ == "__main__":
    PAGE.write_text(with_reference(PAGE.read_text("utf-8")), "utf-8", newline="\n")
