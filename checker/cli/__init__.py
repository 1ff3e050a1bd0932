"""The `stepcheck` command, one module a subcommand."""

import atexit
import gc
from importlib import import_module
from typing import Any

import click

from checker.cli.console import prepare_streams, tell
from checker.running.errors import SetupError
from checker.running.gate import BROKEN

# Each is a module of this package that defines a command of the same name.
COMMANDS = ("check", "fix", "explain", "rule", "server", "completion")

_INTERRUPTED = 130


class _Commands(click.Group):
    """Imports only the command that runs, and turns whatever stops it into a message."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = getattr(import_module(f"{__name__}.{cmd_name}"), cmd_name)
        return command

    def main(self, *args: Any, **kwargs: Any) -> Any:
        # On Windows click would turn the pattern of `--exclude "draft*"` into paths to check.
        kwargs["windows_expand_args"] = False
        # Or Python would search all its objects for cycles, just before it ends.
        atexit.register(gc.freeze)
        return super().main(*args, **kwargs)

    def invoke(self, ctx: click.Context) -> Any:
        prepare_streams()
        try:
            return super().invoke(ctx)
        except (click.ClickException, click.exceptions.Exit):
            raise
        except KeyboardInterrupt:
            raise click.exceptions.Exit(_INTERRUPTED) from None
        except SetupError as error:
            tell(f"error: {error}")
        except OSError as error:
            tell(f"error: {error.filename}: {error.strerror}" if error.filename else f"error: {error}")
        except Exception as error:
            tell(f"internal error, please report it: {type(error).__name__}: {error}")
        raise click.exceptions.Exit(BROKEN)


@click.group("stepcheck", cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(None, "-V", "--version", package_name="stepcheck", message="stepcheck %(version)s")
def main() -> None:
    """Check the derivations in lecture notes, step by step."""
