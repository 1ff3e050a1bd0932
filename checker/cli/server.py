"""`stepcheck server`."""

import sys
from pathlib import Path

import click

from checker.cli.selection import FILE
from checker.running.config import Config, Settings, load_config
from checker.running.gate import FAILED, PASSED
from checker.running.patterns import absolute


@click.command()
@click.option("--config", type=FILE, help="Use this configuration file for every document.")
@click.option("--isolated", is_flag=True, help="Read no configuration file.")
@click.option(
    "--timeout",
    metavar="SECONDS",
    type=click.FloatRange(0, 86400, min_open=True),
    default=30,
    show_default=True,
    help="Give up on a formula after this long.",
)
# Some editors pass it to every server.
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)
def server(config: Path | None, isolated: bool, timeout: float) -> None:
    """Serve an editor, by the Language Server Protocol on standard input and output."""
    if config and isolated:
        raise click.UsageError("--config and --isolated exclude each other")
    from checker.server.protocol import Server

    def settings() -> Settings:
        return Settings(fixed=load_config(absolute(config)) if config else Config() if isolated else None)

    settings()  # A file that was named and cannot be used is refused at once.
    running = Server(settings, timeout)
    running.start_io()
    sys.exit(PASSED if running.was_shut_down else FAILED)
