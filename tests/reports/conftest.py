import os

import pytest

from tests.reports import browsers
from tests.reports.findings_by_hand import render


@pytest.fixture(autouse=True)
def plain_environment(monkeypatch):
    for name in ("GITHUB_STEP_SUMMARY", "NO_COLOR", "FORCE_COLOR", "TTY_COMPATIBLE", "COLUMNS"):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("TERM", "xterm")


@pytest.fixture(scope="session", params=browsers.PROGRAMS)
def browser(request, tmp_path_factory):
    if browsers.program(request.param) is None:
        reason = f"{browsers.PROGRAMS[request.param][0]} is not installed"
        assert not os.environ.get("CI"), reason
        pytest.skip(reason)
    with browsers.start(request.param, tmp_path_factory.mktemp(request.param)) as started:
        yield started


@pytest.fixture
def show(browser):
    def open_page(*reports, width=1200, scripts=True, **view):
        return browser.open(render("html", *reports, **view), width, scripts=scripts)

    return open_page
