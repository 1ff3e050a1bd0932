"""What `--confine` refuses among the files that a run names: settings, baselines and outputs."""

from pathlib import Path

from checker.documents import files
from checker.running.errors import SetupError


def is_outside(path: str | Path, folder: Path | None) -> bool:
    return files.is_outside(path, str(folder) if folder else None)


def refuse_outside(path: str | Path | None, folder: Path | None, *, written: bool = False) -> None:
    """Nothing is written through a link, even one that stays inside: it could lead to a script."""
    if path is None or folder is None:
        return
    if written and Path(path).is_symlink():
        raise SetupError(f"{path}: it is a link, and --confine writes through none")
    if is_outside(path, folder):
        raise SetupError(f"{path}: it leads outside the files of {folder}, which --confine forbids")
