"""Settings from `stepcheck.toml` or `[tool.stepcheck]`. The nearest file above a document governs it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from os.path import isfile
from pathlib import Path
from typing import Any

from checker.options import Options
from checker.running.errors import SetupError, unknown
from checker.running.patterns import Patterns
from checker.silencing import SUSPECT

CONFIG_NAMES = ("stepcheck.toml", "pyproject.toml")


@dataclass(frozen=True)
class Config:
    include: Patterns | None = None
    exclude: Patterns | None = None
    macros: tuple[str, ...] = ()
    facts: tuple[tuple[Patterns, tuple[str, ...]], ...] = ()
    ignore: frozenset[str] = frozenset()
    encoding: str = "utf-8"


@dataclass
class Settings:
    """The command line's choices, laid over the configuration of each document. Paths are absolute."""

    quick: bool = False
    encoding: str | None = None
    ignore: frozenset[str] = frozenset()
    exclude: Patterns | None = None
    # Used for every document, in place of a search.
    fixed: Config | None = None
    # A real path. No configuration can set it or lift it.
    confined_to: Path | None = None
    # The root file through which discovery came to each chapter.
    roots: dict[Path, str] = field(default_factory=dict)
    _by_folder: dict[Path, Config] = field(default_factory=dict)

    def config_in(self, folder: Path) -> Config:
        if self.fixed is not None:
            return self.fixed
        if folder not in self._by_folder:
            candidates = filter(isfile, (folder / name for name in CONFIG_NAMES))
            found = next(filter(None, map(_load, candidates)), None)
            if found is None:
                found = Config() if folder == folder.parent else self.config_in(folder.parent)
            self._by_folder[folder] = found
        return self._by_folder[folder]

    def options_for(self, path: Path) -> Options:
        config = self.config_in(path.parent)
        facts = tuple(fact for where, facts in config.facts if where.match(path) for fact in facts)
        confined_to = str(self.confined_to) if self.confined_to else None
        return Options(
            self.quick,
            self.encoding or config.encoding,
            config.macros,
            facts,
            confined_to,
            self.roots.get(path),
        )

    def ignored_in(self, path: Path) -> frozenset[str]:
        return self.ignore | self.config_in(path.parent).ignore

    def excludes(self, path: Path, *, is_folder: bool = False) -> bool:
        both = (self.exclude, self.config_in(path.parent).exclude)
        return any(patterns and patterns.match(path, is_folder=is_folder) for patterns in both)


def load_config(path: Path) -> Config:
    config = _load(path)
    if config is None:
        raise SetupError(f"{path}: there is no [tool.stepcheck] table")
    return config


def known_codes(codes: Iterable[str]) -> frozenset[str]:
    """Raises `ValueError` for a code that no finding has."""
    for code in (listed := list(codes)):
        from checker.rules import RULES

        if code not in (known := [*RULES, SUSPECT]):
            raise ValueError(unknown("code", code, known))
    return frozenset(listed)


def known_encoding(name: object) -> str:
    if not isinstance(name, str):
        raise ValueError('expected a string, such as "gbk"')
    try:
        "".encode(name)
    except LookupError:
        raise ValueError(f"unknown encoding `{name}`") from None
    return name


def _strings(value: object) -> tuple[str, ...]:
    if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
        raise ValueError("expected a list of strings")
    return tuple(value)


def _facts(value: object, folder: Path) -> tuple[tuple[Patterns, tuple[str, ...]], ...]:
    if not isinstance(value, dict) or any(isinstance(facts, dict) for facts in value.values()):
        raise ValueError("expected a table of quoted patterns, such as \"notes/*.md\" = ['A = A^T']")
    return tuple((Patterns(folder, [pattern]), _strings(facts)) for pattern, facts in value.items())


# Each key of `Config`, and how to read it from its value and the folder of the file.
_READERS: Mapping[str, Callable[[object, Path], Any]] = {
    "include": lambda value, folder: Patterns(folder, _strings(value)),
    "exclude": lambda value, folder: Patterns(folder, _strings(value)),
    "macros": lambda value, _: _strings(value),
    "facts": _facts,
    "ignore": lambda value, _: known_codes(_strings(value)),
    "encoding": lambda value, _: known_encoding(value),
}


def _load(path: Path) -> Config | None:
    table = _read_table(path)
    if table is None:
        return None
    config = Config()
    for key, value in table.items():
        if key not in _READERS:
            raise SetupError(f"{path}: {unknown('key', key, _READERS)}")
        try:
            config = replace(config, **{key: _READERS[key](value, path.parent)})
        except ValueError as error:
            raise SetupError(f"{path}: `{key}`: {error}") from None
    return config


def _read_table(path: Path) -> dict[str, object] | None:
    shared = path.name == "pyproject.toml"
    try:
        content = path.read_bytes()
        # Another tool's pyproject.toml is not ours to judge, even if it is broken.
        if shared and b"stepcheck" not in content:
            return None
        import tomllib

        table: Any = tomllib.loads(content.decode("utf-8-sig"))
    except OSError as error:
        raise SetupError(f"{path}: {error.strerror}") from None
    except ValueError as error:
        hint = "; put LaTeX in 'single quotes', where a backslash is plain" if "\\" in str(error) else ""
        raise SetupError(f"{path}: not valid TOML: {error}{hint}") from None
    for name in ("tool", "stepcheck") if shared else ():
        table = table.get(name) if isinstance(table, dict) else None
    return table if isinstance(table, dict) else None
