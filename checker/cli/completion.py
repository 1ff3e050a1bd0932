"""`stepcheck completion`."""

import click
from click.shell_completion import shell_complete


@click.command()
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
@click.pass_context
def completion(context: click.Context, shell: str) -> None:
    """Print a shell's completion script.

    For bash, put this in ~/.bashrc: eval "$(stepcheck completion bash)"
    """
    root = context.find_root().command
    context.exit(shell_complete(root, {}, "stepcheck", "_STEPCHECK_COMPLETE", f"{shell}_source"))
