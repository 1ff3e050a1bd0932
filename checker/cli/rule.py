"""`stepcheck rule`."""

import sys

import click

from checker.cli.console import writing
from checker.cli.selection import complete_code
from checker.rules import RULES, page
from checker.running.errors import unknown


@click.command()
@click.argument("code", required=False, shell_complete=complete_code)
def rule(code: str | None) -> None:
    """Explain a finding's CODE, or list every code."""
    if code is not None and code not in RULES:
        raise click.UsageError(unknown("code", code, RULES))
    with writing(sys.stdout) as stream:
        if code is None:
            width = max(map(len, RULES))
            stream.writelines(f"{r.code:{width}}  {r.kind:11}  {r.title}\n" for r in RULES.values())
        elif stream.isatty():
            from rich.console import Console
            from rich.markdown import Markdown

            Console(file=stream).print(Markdown(page(code, level=3)))
        else:
            stream.write(page(code))
