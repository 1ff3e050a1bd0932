import os
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.fixture
def course(tmp_path, monkeypatch):
    """An empty repository as the working directory, with a cache of its own and no trace of a CI."""
    folder = tmp_path / "course"
    (folder / ".git").mkdir(parents=True)
    monkeypatch.chdir(folder)
    for name in list(os.environ):
        if name.startswith(("GITHUB_", "GIT_", "STEPCHECK_")) or name == "FORCE_COLOR":
            monkeypatch.delenv(name)
    monkeypatch.setenv("STEPCHECK_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    return folder


@pytest.fixture
def repository(course, monkeypatch):
    """The course as a real repository, untouched by the user's own settings of git."""
    settings = course.parent / "gitconfig"
    settings.write_text(
        '[user]\nname = test\nemail = test@example.invalid\n[protocol "file"]\nallow = always\n'
    )
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", str(settings))
    monkeypatch.setenv("GIT_CONFIG_NOSYSTEM", "1")
    subprocess.run(["git", "init", "--quiet", "--initial-branch=main"], check=True)
    return course


@pytest.fixture
def stepcheck(course):
    """Run the real command in the course."""

    def run(*arguments, stdin="", **variables):
        done = subprocess.run(
            [sys.executable, "-m", "checker", *arguments],
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            env=os.environ | variables,
            timeout=300,
        )
        assert "Traceback" not in done.stderr
        return done

    return run
