import pytest


@pytest.fixture
def tree(tmp_path, monkeypatch):
    """Lay out files, by name and text, in a repository that is the working directory."""
    root = tmp_path / "repository"
    (root / ".git").mkdir(parents=True)
    monkeypatch.chdir(root)

    def lay_out(files):
        for name, text in files.items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_text(text, encoding="utf-8")
        return root

    return lay_out
