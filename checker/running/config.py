"""Settings from `stepcheck.toml` or `[tool.stepcheck]`. The nearest file above a document governs it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, fields
from os.path import isfile
from pathlib import Path
from typing import Any

from checker.options import Options
from checker.running.confinement import is_outside, refuse_outside
from checker.running.errors import SetupError, unknown
from checker.running.patterns import Patterns
from checker.silencing import SUSPECT

CONFIG_NAMES = ("stepcheck.toml", "pyproject.toml")


@dataclass(frozen=True)
class RunConfig:
    """The keys that are about a whole run, not about a document. Each has an option of the same name."""

    baseline: Path | None = None
    strict: bool = False
    fail_under: float = 0
    fail_on_suspects: bool = False
    jobs: int | None = None


@dataclass(frozen=True)
class Config:
    include: Patterns | None = None
    exclude: Patterns | None = None
    macros: tuple[str, ...] = ()
    facts: tuple[tuple[Patterns, tuple[str, ...]], ...] = ()
    ignore: frozenset[str] = frozenset()
    encoding: str = "utf-8"
    # The fields of `RunConfig` that it sets.
    run: Mapping[str, Any] = field(default_factory=dict)
    file: Path | None = None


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
        if is_outside(folder, self.confined_to):
            return Config()
        if folder not in self._by_folder:
            candidates = filter(isfile, (folder / name for name in CONFIG_NAMES))
            found = next(filter(None, map(self._load, candidates)), None)
            if found is None:
                found = Config() if folder == folder.parent else self.config_in(folder.parent)
            self._by_folder[folder] = found
        return self._by_folder[folder]

    def _load(self, path: Path) -> Config | None:
        refuse_outside(path, self.confined_to)
        return _load(path)

    def configs_above(self, folder: Path) -> list[Config]:
        """Nearest first."""
        config = self.config_in(folder)
        if self.fixed is not None or config.file is None or config.file.parent == config.file.parent.parent:
            return [config]
        return [config, *self.configs_above(config.file.parent.parent)]

    def run_in(self, folder: Path) -> RunConfig:
        """Each key comes from the nearest file that sets it, so one chapter is judged as its course is."""
        configs = reversed(self.configs_above(folder))
        return RunConfig(**{key: value for config in configs for key, value in config.run.items()})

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


def _file(value: object, folder: Path) -> Path:
    if not isinstance(value, str) or not value or "\0" in value:
        raise ValueError('expected a path, such as "stepcheck-baseline.json"')
    return folder / value


def _switch(value: object) -> bool:
    if not isinstance(value, bool):
        raise ValueError("expected true or false, without quotes")
    return value


def _percent(value: object) -> float:
    if isinstance(value, bool) or not isinstance(value, int | float) or not 0 <= value <= 100:
        raise ValueError("expected a number from 0 to 100")
    return value


def _count(value: object) -> int:
    if isinstance(value, bool) or not isinstance(value, int) or value < 1:
        raise ValueError("expected a whole number, 1 or more")
    return value


# Each key of `Config` or `RunConfig`, and how to read it from its value and the folder of the file.
_READERS: Mapping[str, Callable[[object, Path], Any]] = {
    "include": lambda value, folder: Patterns(folder, _strings(value)),
    "exclude": lambda value, folder: Patterns(folder, _strings(value)),
    "macros": lambda value, _: _strings(value),
    "facts": _facts,
    "ignore": lambda value, _: known_codes(_strings(value)),
    "encoding": lambda value, _: known_encoding(value),
    "baseline": _file,
    "strict": lambda value, _: _switch(value),
    "fail-under": lambda value, _: _percent(value),
    "fail-on-suspects": lambda value, _: _switch(value),
    "jobs": lambda value, _: _count(value),
}


def _load(path: Path) -> Config | None:
    table = _read_table(path)
    if table is None:
        return None
    values = {}
    for key, value in table.items():
        if key not in _READERS:
            raise SetupError(f"{path}: {unknown('key', key, _READERS)}")
        try:
            values[key.replace("-", "_")] = _READERS[key](value, path.parent)
        except ValueError as error:
            raise SetupError(f"{path}: `{key}`: {error}") from None
    run = {key.name: values.pop(key.name) for key in fields(RunConfig) if key.name in values}
    return Config(**values, run=run, file=path)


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
