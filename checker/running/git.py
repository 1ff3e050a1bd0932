"""The files of a commit, through git's plumbing, which runs no hook, filter or pager."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, NamedTuple

from checker.documents import limits
from checker.running.errors import SetupError

_LINK, _SUBMODULE = "120000", "160000"
# A hook sets these for its own repository, which may not be the one that is asked about.
_LOCATING = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
_DEEPEN = "fetch more with `git fetch --unshallow` (GitHub: `fetch-depth: 0`; GitLab: `GIT_DEPTH: 0`)"
# No note draws its text from these, and they are most of a course's bytes.
_NEVER_TEXT = frozenset(
    {".png", ".jpg", ".jpeg", ".gif", ".webp", ".svg", ".eps", ".pdf", ".pptx", ".key", ".mp4", ".mov"}
    | {".zip", ".gz", ".csv", ".npy", ".npz", ".pkl", ".pt", ".h5", ".mat", ".parquet", ".ttf", ".woff2"}
)
_CHUNK_BYTES = 1 << 20


class _Entry(NamedTuple):
    mode: str
    hash: str
    path: PurePath


@dataclass(frozen=True)
class Repository:
    root: Path

    def fork_point(self, revision: str) -> str:
        """The last commit that HEAD shares with a revision: what came after it there is not our change."""
        commit = self._commit(revision)
        if commit is None:
            if self._is_shallow():
                raise SetupError(f"this clone is too shallow to hold `{revision}`; {_DEEPEN}")
            raise SetupError(f"git knows no revision `{revision}`; check its name, or fetch it")
        shared = self._ask("merge-base", commit, "HEAD")
        if shared is None and self._is_shallow():
            raise SetupError(f"this clone is too shallow to show where it left `{revision}`; {_DEEPEN}")
        return shared or commit

    def ignored(self) -> list[Path]:
        """The files and folders that git keeps no history of, such as generated ones."""
        listed = self._run("ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory")
        return [self.root / name for name in listed.split("\0") if name]

    def export(self, commit: str, folder: Path) -> dict[Path, str]:
        """Write the files of a commit. Its links are only returned, so nothing is written through one."""
        links: dict[Path, str] = {}
        (folder / ".git").mkdir(parents=True, exist_ok=True)  # A search for a project's root stops here.
        with self._start("cat-file", "--batch") as reader:
            for entry in self._entries(commit):
                target = folder / entry.path
                if entry.mode == _SUBMODULE:
                    links |= self._export_submodule(entry, target)
                elif entry.mode == _LINK:
                    links[target] = os.fsdecode(self._blob(reader, entry) or b"")
                elif target.suffix.lower() not in _NEVER_TEXT:
                    content = self._blob(reader, entry)
                    # Two names of a commit may be one name on this file system.
                    with suppress(FileExistsError, NotADirectoryError, IsADirectoryError):
                        target.parent.mkdir(parents=True, exist_ok=True)
                        if content is not None:
                            target.write_bytes(content)
        return links

    def _export_submodule(self, entry: _Entry, folder: Path) -> dict[Path, str]:
        inner = Repository(self.root / entry.path)
        if os.path.realpath(inner.root) != str(inner.root) or not os.path.exists(inner.root / ".git"):
            return {}
        if inner._commit(entry.hash) is None:
            raise SetupError(f"the submodule {entry.path} is too shallow to hold {entry.hash}; {_DEEPEN}")
        return inner.export(entry.hash, folder)

    def _entries(self, commit: str) -> Iterator[_Entry]:
        for line in filter(None, self._run("ls-tree", "-r", "-z", "--full-tree", commit).split("\0")):
            description, _, name = line.partition("\t")
            mode, _, hash = description.split()
            # Git would check out no such name, but a commit can be made to hold one.
            if not (path := PurePath(name)).anchor and ".." not in path.parts:
                yield _Entry(mode, hash, path)

    def _blob(self, reader: "subprocess.Popen[bytes]", entry: _Entry) -> bytes | None:
        """None if it is too large to be read as a note."""
        assert reader.stdin and reader.stdout
        reader.stdin.write(f"{entry.hash}\n".encode())
        reader.stdin.flush()
        header = reader.stdout.readline().split()
        if len(header) != 3:
            raise SetupError(f"this clone lacks the earlier content of {entry.path}; fetch it in full")
        size, is_notebook = int(header[2]), entry.path.suffix.lower() == ".ipynb"
        if size > (limits.NOTEBOOK_BYTES if is_notebook else limits.FILE_BYTES):
            _skip(reader.stdout, size + 1)
            return None
        return reader.stdout.read(size + 1)[:-1]

    def _commit(self, revision: str) -> str | None:
        return self._ask("rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}")

    def _is_shallow(self) -> bool:
        return self._run("rev-parse", "--is-shallow-repository").strip() == "true"

    def _ask(self, *arguments: str) -> str | None:
        try:
            return self._run(*arguments).strip()
        except SetupError:
            return None

    def _run(self, *arguments: str) -> str:
        with self._start(*arguments, errors=subprocess.PIPE) as process:
            output, errors = process.communicate()
        if process.returncode:
            cause = os.fsdecode(errors).strip().partition("\n")[0]
            raise SetupError(f"git cannot read the repository {self.root}: {cause}")
        return os.fsdecode(output)

    def _start(self, *arguments: str, errors: int = subprocess.DEVNULL) -> "subprocess.Popen[bytes]":
        variables = {name: value for name, value in os.environ.items() if name not in _LOCATING}
        variables["GIT_CEILING_DIRECTORIES"] = str(self.root.parent)
        # Or Windows would prefer a git.exe among the files under review.
        os.environ.setdefault("NODEFAULTCURRENTDIRECTORYINEXEPATH", "1")
        command = ["git", "-C", str(self.root), "-c", "core.fsmonitor=false", *arguments]
        try:
            return subprocess.Popen(
                command, env=variables, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=errors
            )
        except FileNotFoundError:
            raise SetupError("--since needs git, which is not installed or not on the PATH") from None


def _skip(stream: IO[bytes], size: int) -> None:
    while size and (chunk := stream.read(min(size, _CHUNK_BYTES))):
        size -= len(chunk)
