"""Problems that stop a whole run, as opposed to one file."""

from collections.abc import Iterable


class SetupError(Exception):
    """A setting, or a file that it names, cannot be used. The message says where and why."""


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """A message about a misspelt name that offers the nearest known one."""
    from difflib import get_close_matches

    nearest = get_close_matches(name, list(known), n=1, cutoff=0)[0]
    return f"unknown {kind} `{name}`; the nearest known one is `{nearest}`"
