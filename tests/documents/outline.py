"""A document in one string: `<<inline>>`, `[[display]]`, `#1 heading#`, `!!declaration!!` and `¶`."""

from checker.documents import read_file, read_text
from checker.documents.model import Declaration, Formula, Heading
from checker.options import Options


def spelled(tokens):
    return "".join(token.text for token in tokens).strip()


def outline_of(document):
    parts = []
    for block in document.blocks:
        if isinstance(block, Formula):
            label = f"@{block.label}" if block.label else ""
            parts.append(("[[{}]]" if block.display else "<<{}>>").format(spelled(block.tokens())) + label)
        elif isinstance(block, Heading):
            parts.append(f"#{block.level} {block.text}#")
        elif isinstance(block, Declaration):
            parts.append(f"!!{spelled(block.formula.tokens())}!!")
        else:
            parts.append(block.text.replace("\n\n", "¶"))
    return "".join(parts).strip("¶ ")


def outline(text, format="markdown", **options):
    return outline_of(read_text(text, format, Options(**options)))


def read_tree(folder, name, files):
    (folder / ".git").mkdir(exist_ok=True)
    for path, text in files.items():
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_text(text, encoding="utf-8")
    return read_file(folder / name, Options())
