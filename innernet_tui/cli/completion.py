"""Shell completion's set-up script."""

import click
from click.shell_completion import get_completion_class

from innernet_tui.cli.root import PROGRAM, root


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish", "powershell"]))
def completion(shell: str) -> None:
    """Print the script for tab completion.

    It completes commands, options, projects, branches and pages.
    Add `eval "$(innernet-tui completion bash)"` to `~/.bashrc`, the same with `zsh` to `~/.zshrc`,
    `innernet-tui completion fish | source` to `config.fish`, or
    `innernet-tui completion powershell | Out-String | Invoke-Expression` to `$PROFILE`.
    """
    script = get_completion_class(shell)
    assert script is not None
    click.echo(script(root, {}, PROGRAM, "_INNERNET_TUI_COMPLETE").source())
